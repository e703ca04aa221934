import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Finding } from "./finding.js";
import { finishedRuns } from "./long-task.js";
import { EFFECTS, resume } from "./mortal-job.js";

const RUNS = 10_000;
const CHILD = fileURLToPath(new URL("mortal-child.ts", import.meta.url));
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

async function finishing(name: string, every: number, tries: number): Promise<Finding> {
  const expected = (1 - (1 - 0.95 ** every) ** tries) ** (50 / every);
  const margin = 1.96 * Math.sqrt((expected * (1 - expected)) / RUNS);
  const rate = (await finishedRuns(RUNS, every, tries)).filter(Boolean).length / RUNS;
  return {
    name: `50 steps at 0.95 finish, ${name}`,
    measured: percent(rate),
    target: `${percent(expected)} ± ${percent(margin)}`,
    met: Math.abs(rate - expected) <= margin,
  };
}

async function killedAtEachBoundary(): Promise<Finding> {
  const results: Awaited<ReturnType<typeof resume>>[] = [];
  for (let killed = true; killed; ) {
    const folder = mkdtempSync(join(tmpdir(), "rungs-bench-"));
    const child = spawnSync(process.execPath, ["--import", "tsx", CHILD, folder, `${results.length}`], {
      stdio: "inherit",
    });
    killed = child.signal === "SIGKILL";
    if (killed) results.push(await resume(folder));
    rmSync(folder, { recursive: true });
  }
  const wrong = results.filter(({ effects, sound }) => effects !== EFFECTS || !sound).length;
  const stopped = results.filter((result) => result.stopped).length;
  return {
    name: "Killed at each boundary in turn, runs with an effect repeated or lost",
    measured: `${wrong} of ${results.length} (${stopped} stopped on an unknown outcome)`,
    target: "none",
    met: wrong === 0 && results.length > 0,
  };
}

export async function benchCheckpoints(): Promise<Finding[]> {
  return [
    await finishing("with a check every 10 and three tries", 10, 3),
    await finishing("with no checkpoints", 50, 1),
    await killedAtEachBoundary(),
  ];
}
