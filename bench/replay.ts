import { execFile } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { parsePolicy } from "../src/policy/load.js";
import type { Finding } from "./finding.js";
import type { Timing } from "./replay-child.js";

const ROWS = 1_000_000;
const BATCH = 10_000;
const ROUNDS = 3;
const MAX_RATIO = 3;
const MAX_PEAK_MB = 500;

/** True success rates: two that reach the ceiling, and three that keep being tested and change rung. */
const ACTIONS = [
  { name: "order.lookup", success: 0.999 },
  { name: "email.send", success: 0.99 },
  { name: "refund.issue", success: 0.96 },
  { name: "order.cancel", success: 0.92 },
  { name: "address.change", success: 0.85 },
];

const POLICY = `version: 1
agents:
  support:
    actions:
${ACTIONS.map(({ name }) => `      ${name}: { tools: [${name}], effect: reversible }`).join("\n")}
`;

/** Replays a simulated history of a million rows, against parsing the same file and nothing else. */
export async function benchReplay(): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
  try {
    const files = { CSV: join(folder, "history.csv"), "JSON Lines": join(folder, "history.jsonl") };
    writeHistory(files.CSV, files["JSON Lines"]);
    const policy = join(folder, "policy.json");
    writeFileSync(policy, JSON.stringify(parsePolicy(POLICY)));
    // Bundled as the command is, so that no loader takes part in the time or the memory.
    const child = join(folder, "child.mjs");
    const entry = fileURLToPath(new URL("replay-child.ts", import.meta.url));
    await build({ entryPoints: [entry], outfile: child, bundle: true, platform: "node", format: "esm" });

    const findings: Finding[] = [];
    for (const [format, file] of Object.entries(files)) {
      const parses: Timing[] = [];
      const replays: Timing[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        parses.push(await time([child, "parse", file]));
        replays.push(await time([child, "replay", file, policy]));
      }
      findings.push(...compare(format, parses, replays));
    }
    return findings;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function time(args: string[]): Promise<Timing> {
  const timing: Timing = JSON.parse((await promisify(execFile)(process.execPath, args)).stdout);
  if (timing.rows !== ROWS) throw new Error(`${args[1]} read ${timing.rows} of ${ROWS} rows`);
  return timing;
}

/** The quickest round of each is the one that other work on the machine disturbed least. */
function compare(format: string, parses: Timing[], replays: Timing[]): Finding[] {
  const parse = Math.min(...parses.map(({ seconds }) => seconds));
  const replay = Math.min(...replays.map(({ seconds }) => seconds));
  const peak = Math.max(...replays.map(({ peak_mb }) => peak_mb));
  const name = `Replay of ${ROWS.toLocaleString("en-US")} rows, ${format}`;
  return [
    {
      name: `${name}: time against parsing alone`,
      measured: `${(replay / parse).toFixed(2)}× (${replay.toFixed(1)} s against ${parse.toFixed(1)} s)`,
      target: `at most ${MAX_RATIO}×`,
      met: replay / parse <= MAX_RATIO,
    },
    {
      name: `${name}: peak memory`,
      measured: `${Math.round(peak)} MB`,
      target: `under ${MAX_PEAK_MB} MB`,
      met: peak < MAX_PEAK_MB,
    },
  ];
}

/** A call every 30 seconds, in overlapping runs of about four calls. Seven rows in ten have an outcome. */
function writeHistory(csv: string, jsonLines: string): void {
  let seed = 1;
  const random = (): number => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  writeFileSync(csv, "time,agent,action,outcome,run\n");
  for (let first = 0; first < ROWS; first += BATCH) {
    const rows = Array.from({ length: BATCH }, (_, offset) => {
      const index = first + offset;
      const { name, success } = ACTIONS[Math.floor(random() * ACTIONS.length)] as (typeof ACTIONS)[number];
      return {
        time: new Date(Date.UTC(2026, 0, 1) + index * 30_000).toISOString(),
        agent: "support",
        action: name,
        outcome: random() < 0.3 ? "" : random() < success ? "good" : "bad",
        run: `ticket-${Math.floor(index / 4 + random() * 2)}`,
      };
    });
    appendFileSync(csv, rows.map((row) => `${Object.values(row).join(",")}\n`).join(""));
    appendFileSync(jsonLines, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }
}
