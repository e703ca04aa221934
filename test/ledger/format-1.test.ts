import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { verifyExport } from "../../src/features/audit/verify-export.js";
import { evalReadings, furtherReadings, readings, runReadings } from "../fixtures/format-1/readings.js";
import { trip } from "../fixtures/format-1/trip.js";
import { newPostgresDb, sql } from "../support/postgres.js";
import { scratchFolder } from "../support/world.js";
import { opened, withFile } from "./helpers.js";

const stored = (name) => JSON.parse(readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), "utf8"));
const expected = stored("expected.json");

const EVENT_TYPES = `
  attempt.numbered attempt.started audit.fell_due board.recorded
  cap.deferred content.erased cycle.closed cycle.ended decision.endorsed
  decision.expired decision.finished decision.judged decision.made decision.refused decision.resumed decision.reviewed
  evaluator.changed evaluator.revoked evaluator.signed failure_mode.set
  ledger.restored policy.applied promotion.ready promotion.signed receipt.contradicted run.ended run.judged run.lowered rung.changed
  standing.named stop.lifted stop.ordered token.created token.revoked trace.flagged trace.reviewed
  unit.carried unit.marked version.added version.retired`;

function copyOfFixture(name = "rungs.db") {
  const db = join(scratchFolder(), "rungs.db");
  copyFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url), db);
  return db;
}

async function restoredDump(name) {
  const db = newPostgresDb();
  const dump = gunzipSync(readFileSync(new URL(`../fixtures/format-1/${name}.sql.gz`, import.meta.url))).toString();
  await sql(db, dump.replaceAll(`stored_${name}`, new URL(db).searchParams.get("schema")));
  return db;
}

const FORMS = [
  ["SQLite", "as stored"],
  ["SQLite", "rebuilt"],
  ["PostgreSQL", "as stored"],
  ["PostgreSQL", "rebuilt"],
];

async function openFixture(name, now, store, how) {
  const db = store === "SQLite" ? copyOfFixture(`${name}.db`) : await restoredDump(name);
  const rungs = await opened(db, { clock: () => now });
  if (how === "rebuilt") await rungs.rebuild();
  return rungs;
}

describe("the stored ledger of format 1", () => {
  it("has the events of the gate, the ladder and the board", () => {
    withFile(copyOfFixture(), (query) => {
      const types = query("SELECT DISTINCT type FROM events ORDER BY type").map(({ type }) => type);
      expect(types).toEqual(EVENT_TYPES.trim().split(/\s+/));
    });
  });

  it.each(FORMS)("verifies, reads the same and carries on, on %s, %s", async (store, how) => {
    const rungs = await openFixture("rungs", expected.now, store, how);
    expect(expected.readings.verification.ok).toBe(true);
    expect(await readings(rungs)).toMatchObject(expected.readings);
    for (const { id } of expected.readings.receipts) expect((await rungs.recomputeReceipt(id)).ok).toBe(true);

    const agent = rungs.agent("support", { version: "v1" });
    const refund = (amount, options = {}) =>
      agent.decide({ tool: "issue_refund", args: { amount, card: "0000-test" }, ...options });
    const [held] = (await rungs.listDecisions({ state: "held", action: "refund" })).items;
    await rungs.review(held.id, { answer: "approve" });
    expect(await refund(150, { run: "waiting", key: "held" })).toMatchObject({
      id: held.id,
      verdict: "execute",
      args: { amount: 150, card: "0000-test" },
    });

    // Of the limit of 1,000, the fixture has used 300 and 50.25, and the hold has now used 150.
    expect((await refund(499.76)).rule).toBe("limit");
    expect((await refund(499.75)).rule).toBe("approve_if");
    expect((await refund(500, { run: "erased", key: "edited" })).rule).toBe("already_released");
    expect((await refund(600, { run: "erased" })).rule).toBe("rejected");
    expect((await refund(50.25)).rule).toBe("unknown_outcome");
    expect((await refund(1, { run: "lowered" })).rule).toBe("run_lowered");
    expect((await agent.decide({ tool: "send_email", args: {} })).rule).toBe("stopped");
    expect((await rungs.verify()).ok).toBe(true);
  });
});

describe("the further stored ledger of format 1", () => {
  const further = stored("further.json");

  it("has, with the others, every event that the source can record and rows in every table", () => {
    const source = new URL("../../src/", import.meta.url);
    const declared = readdirSync(source, { recursive: true })
      .filter((path) => path.endsWith(".ts"))
      .flatMap((path) => [
        ...readFileSync(new URL(path, source), "utf8").matchAll(
          /= eventType<[^"]*?(?:"[^"]*"[^"]*?)*?>\(\s*"([\w.]+)"/g,
        ),
      ]);
    const [types, filled, tables] = [new Set(), new Set(), new Set()];
    for (const name of ["rungs.db", "further.db", "evals.db", "runs.db"]) {
      withFile(copyOfFixture(name), (query) => {
        for (const { type } of query("SELECT DISTINCT type FROM events")) types.add(type);
        for (const { name } of query("SELECT name FROM sqlite_schema WHERE type = 'table'")) {
          tables.add(name);
          if (query(`SELECT 1 FROM ${name}`).length > 0) filled.add(name);
        }
      });
    }
    expect(declared.length).toBeGreaterThan(40);
    expect(declared.map(([, type]) => type).filter((type) => !types.has(type))).toEqual([]);
    expect([...tables].filter((name) => !filled.has(name))).toEqual([]);
  });

  it.each(FORMS)("verifies, reads the same and carries on, on %s, %s", async (store, how) => {
    const rungs = await openFixture("further", further.now, store, how);
    expect(further.readings.verification.ok).toBe(true);
    expect(await furtherReadings(rungs)).toMatchObject(further.readings);

    // Of the plan's sum of 60, the fixture has used 40.
    const agent = rungs.agent("support");
    const refund = async (amount, run) => (await agent.decide({ tool: "issue_refund", args: { amount }, run })).rule;
    expect([await refund(21, "planned"), await refund(20, "planned"), await refund(1, "rejected")]).toEqual([
      "off_plan",
      "plan",
      "off_plan",
    ]);
    const tools = [{ name: "issue_refund", definition: { description: "Refunds in full" } }];
    expect(await agent.describeTools({ tools })).toEqual({ changed: [] });
  });
});

describe("the stored evals of format 1", () => {
  const evals = stored("evals.json");

  it.each(FORMS)("verify, read the same and carry on, on %s, %s", async (store, how) => {
    const rungs = await openFixture("evals", evals.now, store, how);
    expect(evals.readings.verification.ok).toBe(true);
    expect(await evalReadings(rungs)).toMatchObject(evals.readings);

    const { cycle } = await rungs.openEvalCycle({ eval: "replies", cycle: "batch-5", source: "file" });
    expect(cycle).toMatchObject({ status: "degraded", blocked: true });
  });
});

describe("the stored checkpointed runs of format 1", () => {
  const runs = stored("runs.json");

  it.each(FORMS)("verify, read the same and resume, on %s, %s", async (store, how) => {
    const rungs = await openFixture("runs", runs.now, store, how);
    expect(runs.readings.verification.ok).toBe(true);
    expect(await runReadings(rungs)).toMatchObject(runs.readings);

    const { decision } = await rungs.getCheckpointedRun("travel", "waiting");
    await rungs.review(decision, { answer: "approve" });
    const ran = [];
    const { state } = await rungs.agent("travel").runCheckpointed(trip("waiting", "suite", ran));
    expect([state, ran]).toEqual([["single", "twin", "suite"], ["book suite"]]);
  });
});

it("verifies a stored export of format 1, and its signed checkpoint", async () => {
  const path = (name) => fileURLToPath(new URL(`../fixtures/format-1/${name}`, import.meta.url));
  const verification = await verifyExport(path("export.jsonl"), {
    public_key: readFileSync(path("export.pub"), "utf8"),
  });
  expect(verification).toMatchObject({ ok: true, authenticated: true, content: true });
  expect(verification.receipts).toBeGreaterThan(0);
});
