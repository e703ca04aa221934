import { statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { AUTONOMOUS, behind, emptyDb } from "../audit/helpers.js";
import { world } from "../support/world.js";

describe.each(["sqlite", "postgres"])("on %s", (store) => {
  it.each([
    ["stops", "DELETE FROM stops"],
    ["tokens", "UPDATE tokens SET doc = replace(doc, 'auditor', 'admin')"],
    ["tokens", "UPDATE tokens SET hash = 'another'"],
    ["policy", `UPDATE policy SET doc = replace(doc, '"policy_version":1', '"policy_version":2')`],
  ])("verify finds an edit to %s, and a rebuild undoes it: %s", async (table, edit) => {
    const w = await world(AUTONOMOUS, { db: emptyDb(store), door: "open" });
    await w.rungs.stop({ agent: "support" });
    await w.rungs.createToken({ name: "audit", role: "auditor" });
    await behind(w.db, edit);
    expect((await w.rungs.verify()).first_bad.problem).toContain(`the table ${table}`);
    await w.rungs.rebuild();
    expect((await w.rungs.verify()).ok).toBe(true);
  });

  it("answers calls that come during a rebuild once it is over", async () => {
    const w = await world(AUTONOMOUS, { db: emptyDb(store), door: "open" });
    const [, , calls] = await Promise.all([w.calls(3), w.rungs.rebuild(), w.calls(3), w.rungs.rebuild()]);
    expect(calls).toHaveLength(3);
    expect((await w.rungs.listDecisions()).items).toHaveLength(6);
  });
});

it("makes a new ledger that only its owner can read", async () => {
  const w = await world(AUTONOMOUS, { db: emptyDb("sqlite"), door: "open" });
  for (const file of [w.db, `${w.db}-wal`]) expect(statSync(file).mode & 0o777).toBe(0o600);
});
