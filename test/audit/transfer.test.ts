import { copyFileSync, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { connect } from "rungs";
import { describe, expect, it } from "vitest";
import { MODULES } from "../../src/app/modules.js";
import { APPROVE, idOf, refused, ruled } from "../gate/helpers.js";
import { opened, withFile } from "../ledger/helpers.js";
import { server } from "../support/server.js";
import { expectSound, MINUTE, world } from "../support/world.js";
import { AUTONOMOUS, behind, emptyDb, move } from "./helpers.js";

const POLICY = {
  refund: {
    start: "autonomous",
    approve_if: "args.amount > 100",
    limits: [{ sum: "args.amount", max: 1000, per: "24h" }],
    redact: ["card"],
  },
  actions: { email: { tools: ["send_email"], effect: "irreversible", start: "assisted", veto: "5m" } },
};
const payer = (rungs) => (amount, key) =>
  rungs.agent("support").decide({ tool: "issue_refund", args: { amount, card: "4242" }, key });

describe.each([
  ["sqlite", "postgres"],
  ["postgres", "sqlite"],
])("from %s to %s", (from, to) => {
  it("a copy goes on with holds, limits, keys and tokens", async () => {
    const w = await world(POLICY, { db: emptyDb(from) });
    await payer(w.rungs)(100, "spent");
    const held = await payer(w.rungs)(500, "held");
    const { token } = await w.rungs.createToken({ name: "lead", role: "admin" });
    const db = emptyDb(to);
    expect(await move("copy", w.db, db)).toMatchObject({ ...(await w.rungs.verify()), missed: 0, stopped: null });
    await refused(move("copy", w.db, db), "conflict");

    const copy = await connect({ url: (await server({ db, clock: w.clock })).url, token });
    const pay = payer(copy);
    await copy.review(held.id, APPROVE);
    expect(await pay(500, "held")).toMatchObject({ id: held.id, verdict: "execute", args: { card: "4242" } });
    expect([(await pay(100, "spent")).rule, (await pay(401)).rule]).toEqual(["already_released", "limit"]);
    await expectSound(copy);
  });

  it("a restored ledger is stopped, and hands out no old leave", async () => {
    const w = await world(POLICY, { db: emptyDb(from) });
    const approved = await payer(w.rungs)(200, "approved");
    await w.rungs.review(approved.id, APPROVE);
    const held = await payer(w.rungs)(300, "held");
    const email = (rungs) => rungs.agent("support").decide({ tool: "send_email", args: {}, key: "veto" });
    const silent = await email(w.rungs);
    const steps = [{ tool: "send_email", args: {} }];
    const plan = await w.agent.proposePlan({ run: "planned", summary: "Write", steps });
    await w.rungs.reviewPlan(plan.id, APPROVE);
    const backup = emptyDb("sqlite");
    expect((await move("backup", w.db, backup)).ok).toBe(true);
    expect(statSync(backup).mode & 0o777).toBe(0o600);
    expect(readdirSync(dirname(backup))).toEqual(["rungs.db"]);
    w.advance(6 * MINUTE);
    expect([(await payer(w.rungs)(200, "approved")).verdict, (await email(w.rungs)).verdict]).toEqual([
      "execute",
      "execute",
    ]);

    const db = emptyDb(to);
    const { stopped } = await move("restore", backup, db, { clock: w.clock });
    expect(stopped).toEqual({ withdrawn: [approved.id, silent.id, plan.id], held: [held.id] });
    const restored = await opened(db, { clock: w.clock });
    const pay = payer(restored);
    expect((await pay(1)).rule).toBe("stopped");
    await restored.resume();
    const again = [await pay(200, "approved"), await email(restored), await pay(300, "held"), await pay(1)];
    expect(again.map(({ verdict }) => verdict)).toEqual(["deny", "deny", "hold", "execute"]);
    await expectSound(restored);
  });

  it("the gate works during a copy, which is one snapshot and says that it fell behind", async () => {
    const w = await world(AUTONOMOUS, { db: emptyDb(from) });
    await w.calls(3);
    const { events } = await w.rungs.verify();
    const db = emptyDb(to);
    let call: Promise<string> | undefined;
    const result = await move("copy", w.db, db, { onProgress: () => (call ??= ruled(w.refund({}))) });
    expect(await call).toBe("executed: rung");
    expect(result).toMatchObject({ ok: true, events, stopped: { withdrawn: [], held: [] } });
    expect(result.missed).toBeGreaterThan(0);
    expect((await (await opened(db)).listStops()).items).toHaveLength(1);
  });

  it("a ledger that does not verify leaves nothing", async () => {
    const w = await world(AUTONOMOUS, { db: emptyDb(from), audit: false });
    await w.calls(1);
    await behind(w.db, "UPDATE events SET time = time + 1 WHERE seq = 2");
    const db = emptyDb(to);
    expect(await move("copy", w.db, db)).toMatchObject({ ok: false, first_bad: { event: 2 } });
    expect(to === "sqlite" ? readdirSync(dirname(db)) : await behind(db, "SELECT seq FROM events")).toEqual([]);
  });
});

describe("a copy", () => {
  it("carries every row of every table, to PostgreSQL and back", async () => {
    const [first, between, last] = ["sqlite", "postgres", "sqlite"].map(emptyDb);
    copyFileSync(new URL("../fixtures/format-1/rungs.db", import.meta.url), first);
    await (await opened(first)).close();
    await move("copy", first, between);
    await move("copy", between, last);
    const rowsOf = (db) =>
      withFile(db, (query) =>
        query("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").map(({ name }) => [
          name,
          query(`SELECT * FROM ${name} ORDER BY 1`).map(({ revision, ...row }) => row),
        ]),
      );
    expect(rowsOf(last)).toEqual(rowsOf(first));
  });

  it("pages by count and by size", async () => {
    const w = await world(AUTONOMOUS, { db: emptyDb("sqlite"), audit: false });
    await w.calls(1050);
    const large = Array.from({ length: 10 }, (_, n) => idOf(w.refund({ n, text: "x".repeat(1_000_000) })));
    const last = (await Promise.all(large)).at(-1);
    const db = emptyDb("sqlite");
    expect(await move("backup", w.db, db)).toMatchObject({ ...(await w.rungs.verify()), ok: true });
    expect((await (await opened(db)).getDecision(last)).args.text).toHaveLength(1_000_000);
  });

  it("refuses an empty file or ledger as its source, and a name whose log was left behind", async () => {
    const w = await world({}, { db: emptyDb("sqlite") });
    const [empty, db] = [emptyDb("sqlite"), emptyDb("sqlite")];
    writeFileSync(empty, "");
    await refused(move("restore", empty, db), "not_found");
    await opened(empty);
    await refused(move("restore", empty, db), "invalid_input", /no events/);
    writeFileSync(`${db}-wal`, "stale");
    await refused(move("restore", w.db, db), "conflict", /-wal exists/);
    expect(existsSync(db)).toBe(false);
  });
});

it("never upgrades the ledger of an earlier release in place, and still restores its backup", async () => {
  const w = await world(AUTONOMOUS, { db: emptyDb("sqlite"), door: "open" });
  await w.calls(2);
  const backup = emptyDb("sqlite");
  await move("backup", w.db, backup);
  const added = { migrations: [{ id: "later-1", statements: () => ["CREATE TABLE later (id TEXT)"] }] };
  const later = { modules: [...MODULES, { ...added, projections: [], folds: [] }] };
  await refused(move("backup", w.db, emptyDb("sqlite"), later), "conflict", /earlier release/);
  expect(await move("restore", backup, emptyDb("sqlite"), later)).toMatchObject({ ok: true });
  for (const db of [w.db, backup])
    expect(await behind(db, "SELECT * FROM migrations WHERE id = 'later-1'")).toEqual([]);
});
