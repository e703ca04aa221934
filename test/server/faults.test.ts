import { join } from "node:path";
import { expect, it } from "vitest";
import { faultRun } from "../../scripts/faults-run.js";
import { ownCluster } from "../support/postgres.js";
import { scratchFolder } from "../support/world.js";

function expectSound({ counts, violations }) {
  expect(Object.entries(violations).filter(([, count]) => count !== 0)).toEqual([]);
  for (const what of ["reviewed", "executed", "denied_by_limit"]) expect(counts[what], what).toBeGreaterThan(0);
}

it("loses no answer and releases nothing twice when servers on SQLite are killed", async () => {
  expectSound(await faultRun({ db: join(scratchFolder(), "rungs.db"), kills: 2, seed: 1 }));
});

it("nor when servers on PostgreSQL are killed, and the database crashes", async () => {
  // A crash of the process loses nothing that fsync would keep. It does if Rungs fails to overrule the second setting.
  const cluster = await ownCluster({ fsync: "off", synchronous_commit: "off" });
  const report = await faultRun({ db: cluster.url, cluster, kills: 2, seed: 1 });
  expectSound(report);
  expect(report.counts.database_crashes).toBe(1);
});
