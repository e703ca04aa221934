import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { refused } from "../gate/helpers.js";
import { ledgerFile, opened, withFile } from "./helpers.js";

/** Event 1 is the policy, 2 opens the standing, and the rest are 20 shadow calls and what goes with them. */
function shadowLedger() {
  return ledgerFile({}, (rungs) =>
    Promise.all(
      Array.from({ length: 20 }, (_, n) => rungs.agent("support").decide({ tool: "issue_refund", args: { n } })),
    ),
  );
}

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const eventsOf = (db) => withFile(db, (query) => query("SELECT * FROM events ORDER BY seq"));

/** Works every hash out again, by the formulas of docs/ledger.md. */
function reseal(db) {
  const events = eventsOf(db);
  withFile(db, (query) => {
    query("BEGIN");
    let hash = "0".repeat(64);
    for (const { seq, time, type, version, stream, facts } of events) {
      const [content] = query("SELECT * FROM contents WHERE seq = ?", seq);
      const digest = content ? sha256(`${content.salt}\n${content.body}`) : null;
      hash = sha256([hash, seq, time, type, version, stream ?? "", digest ?? "", facts].join("\n"));
      query("UPDATE events SET digest = ?, hash = ? WHERE seq = ?", digest, hash, seq);
    }
    query("UPDATE head SET hash = ?", hash);
    query("COMMIT");
  });
}

describe("verify", () => {
  it("passes a sound ledger, whose hashes follow the documented formulas", async () => {
    const db = await shadowLedger();
    const events = eventsOf(db);
    reseal(db);
    expect(eventsOf(db)).toEqual(events);
    const sound = {
      ok: true,
      events: events.length,
      head: events.at(-1).hash,
      receipts: 1,
      erased: 0,
      first_bad: null,
    };
    expect(await (await opened(db)).verify()).toEqual(sound);
  });

  const swap = "UPDATE events SET seq = -seq WHERE seq IN (9, 10); UPDATE events SET seq = 19 + seq WHERE seq < 0";
  it.each([
    ["edited facts", "UPDATE events SET facts = replace(facts, 'shadow', 'execute') WHERE seq IN (9, 15)", /hash/],
    ["an edited time", "UPDATE events SET time = time + 1 WHERE seq = 9", /hash/],
    ["an edited stream", "UPDATE events SET stream = NULL WHERE seq = 9", /hash/],
    ["edited content", `UPDATE contents SET body = replace(body, '"n":', '"n":9') WHERE seq >= 9`, /digest/],
    ["deleted content", "DELETE FROM contents WHERE seq = 9", /no erasure/],
    ["blanked content", "UPDATE contents SET salt = '', body = '' WHERE seq = 9", /no erasure/],
    ["a deleted event", "DELETE FROM events WHERE seq = 9", /missing/],
    ["reordered events", swap, /changed or moved/],
    ["events cut off", "DELETE FROM events WHERE seq >= 9", /should run to/],
    ["events past the head", "UPDATE head SET seq = 8, hash = (SELECT hash FROM events WHERE seq = 8)", /added/],
  ])("names the first bad event after %s", async (_, sql, problem) => {
    const db = await shadowLedger();
    withFile(db, sql);
    expect(await (await opened(db)).verify()).toMatchObject({
      ok: false,
      events: 8,
      head: null,
      first_bad: { event: 9, problem: expect.stringMatching(problem) },
    });
  });

  it("still finds a cut after more has been written, and rebuild refuses it", async () => {
    const db = await shadowLedger();
    withFile(db, "DELETE FROM events WHERE seq >= 9");
    const rungs = await opened(db);
    await rungs.stop();
    expect((await rungs.verify()).first_bad.event).toBe(9);
    await refused(rungs.rebuild(), "store_corrupt", /nothing was rebuilt/);
    expect((await rungs.listDecisions()).items).toHaveLength(20);
  });

  it("finds a rung forged in the projection, which rebuild undoes", async () => {
    const db = await shadowLedger();
    withFile(db, "UPDATE standings SET doc = json_set(doc, '$.step.rung', 'autonomous')");
    const rungs = await opened(db);
    expect((await rungs.verify()).first_bad.problem).toMatch(/stored as autonomous.*give shadow/);
    await rungs.rebuild();
    expect((await rungs.verify()).ok).toBe(true);
    expect((await rungs.listStandings()).items).toMatchObject([{ rung: "shadow" }]);
  });

  const FORGERY = "UPDATE events SET facts = json_set(facts, '$.to', 'autonomous') WHERE type = 'rung.changed'";
  it("finds a rung forged in its event, even when the whole chain was sealed again", async () => {
    const db = await shadowLedger();
    withFile(db, FORGERY);
    reseal(db);
    expect((await (await opened(db)).verify()).first_bad).toEqual({
      event: 2,
      problem: expect.stringMatching(/receipt does not recompute/),
    });
  });

  it("does not let rebuild put an edited event into force", async () => {
    const db = await shadowLedger();
    withFile(db, FORGERY);
    const rungs = await opened(db);
    await refused(rungs.rebuild(), "store_corrupt", /Event 2/);
    expect((await rungs.listStandings()).items).toMatchObject([{ rung: "shadow" }]);
  });
});

it.each([
  ["an event version", "UPDATE events SET version = 2 WHERE seq = 9", /Event 9 is \S+ version 2/],
  ["ladder rules", `UPDATE events SET facts = replace(facts, '"rules":1', '"rules":2') WHERE seq = 2`, /rules 2/],
])("neither verifies nor rebuilds a ledger with %s that this release does not know", async (_, sql, message) => {
  const db = await shadowLedger();
  withFile(db, sql);
  reseal(db);
  const rungs = await opened(db);
  await refused(rungs.verify(), "store_too_new", message);
  await refused(rungs.rebuild(), "store_too_new", message);
  expect((await rungs.listDecisions()).items).toHaveLength(20);
});
