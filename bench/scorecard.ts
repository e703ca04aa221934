import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { withProgress } from "../src/cli/terminal/progress.js";
import { number } from "../src/cli/terminal/words.js";
import type { Finding } from "./finding.js";
import type { ScorecardTiming } from "./scorecard-child.js";
import { Traffic } from "./traffic.js";

const AT_ONCE = 128;
/** Each run makes three decisions. */
const RUNS = Math.ceil(1_000_000 / 3 / AT_ONCE) * AT_ONCE;
const JUDGED_ONE_IN = 5;
const MAX_MB = 300;
const MAX_SLOWDOWN = 5;
const MAX_SHARE_FOR_A_DAY = 0.05;

/** Scores a large ledger in a process of its own, while the gate in that process goes on deciding. */
export async function benchScorecard(): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  try {
    const path = join(folder, "rungs.db");
    await withProgress(`Writing ${number(RUNS * 3)} decisions`, (onProgress) => write(path, onProgress));
    const child = fileURLToPath(new URL("scorecard-child.ts", import.meta.url));
    const printed = execFileSync(process.execPath, ["--import", "tsx", child, path, String(RUNS)], {
      encoding: "utf8",
    });
    return findingsOf(JSON.parse(printed));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function write(path: string, onProgress: (done: number, total: number) => void): Promise<void> {
  const traffic = await Traffic.start(path);
  try {
    for (let done = 0; done < RUNS; done += AT_ONCE) {
      onProgress(done, RUNS);
      await traffic.serve(AT_ONCE);
      await traffic.assess(AT_ONCE, JUDGED_ONE_IN);
    }
  } finally {
    await traffic.close();
  }
}

function findingsOf({ runs, seconds, day_seconds, peak_mb, idle, during }: ScorecardTiming): Finding[] {
  const latency = (name: string, share: number): Finding => {
    const [alone = 0, beside = 0] = [idle, during].map((times) => times[Math.floor(share * times.length)]);
    return {
      name: `The gate's ${name} latency during it, against idle`,
      measured: `${(beside / alone).toFixed(1)}× (${beside.toFixed(1)} ms against ${alone.toFixed(1)} ms)`,
      target: `at most ${MAX_SLOWDOWN}×`,
      met: beside / alone <= MAX_SLOWDOWN,
    };
  };
  return [
    {
      name: `A scorecard over ${number(runs * 3)} decisions`,
      measured: `${peak_mb.toFixed(0)} MB at peak, ${seconds.toFixed(0)} s, longest decision ${during.at(-1)?.toFixed(0)} ms`,
      target: `under ${MAX_MB} MB`,
      met: peak_mb < MAX_MB && runs === RUNS,
    },
    latency("median", 0.5),
    latency("99th-percentile", 0.99),
    {
      name: "A scorecard for one day of it, against the whole",
      measured: `${(day_seconds / seconds).toFixed(3)}× (${day_seconds.toFixed(2)} s)`,
      target: `at most ${MAX_SHARE_FOR_A_DAY}×`,
      met: day_seconds / seconds <= MAX_SHARE_FOR_A_DAY,
    },
  ];
}
