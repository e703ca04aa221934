// npm run faults -- [--kills N] [--seed N] [sqlite] [postgres]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type FaultReport, faultRun } from "./faults-run.js";
import { findOrInstallPostgres, HOW_TO_GET_POSTGRES, startCluster } from "./postgres-cluster.js";

const { values, positionals } = parseArgs({
  options: { kills: { type: "string", default: "100" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
const plan = {
  kills: Number(values.kills),
  seed: Number(values.seed),
  onKill(done: number): void {
    if (done % 10 === 0) console.error(`${done} of ${values.kills} kills`);
  },
};

const RUNS: Record<string, () => Promise<FaultReport>> = {
  sqlite() {
    const folder = mkdtempSync(join(tmpdir(), "rungs-faults-"));
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    return faultRun({ ...plan, db: join(folder, "rungs.db") });
  },
  async postgres() {
    const programs = findOrInstallPostgres();
    if (!programs) throw new Error(HOW_TO_GET_POSTGRES);
    // Rungs must overrule this setting. If it did not, a crash would lose commits that it had answered.
    const cluster = await startCluster(programs, { synchronous_commit: "off" });
    return faultRun({ ...plan, db: cluster.url, cluster }).finally(cluster.remove);
  },
};

if (!(plan.kills >= 1 && Number.isInteger(plan.seed) && positionals.every((name) => Object.hasOwn(RUNS, name)))) {
  console.error("Usage: npm run faults -- [--kills N] [--seed N] [sqlite] [postgres]");
  process.exit(2);
}
// Exiting is what removes the servers and the cluster.
process.once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));

for (const [name, run] of Object.entries(RUNS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const start = performance.now();
  const { counts, violations } = await run();
  const sound = Object.values(violations).every((count) => count === 0);
  const seconds = Math.round((performance.now() - start) / 1000);
  console.log(`${name}, seed ${plan.seed}, ${seconds} s: ${sound ? "passed" : "FAILED"}`);
  for (const [what, count] of Object.entries({ ...counts, ...violations })) {
    console.log(`  ${what.replaceAll("_", " ").padEnd(26)}${count.toLocaleString("en-US").padStart(9)}`);
  }
  if (!sound) process.exitCode = 1;
}
