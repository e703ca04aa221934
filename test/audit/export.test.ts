import { describe, expect, it } from "vitest";
import { REFUND, refused } from "../gate/helpers.js";
import { world } from "../support/world.js";
import { AUTONOMOUS, behind, emptyDb, exportedLines, rehashed, SETUPS, signingKey, verifyLines } from "./helpers.js";

describe.each(SETUPS)("an export from $store through $door", ({ store, door }) => {
  it("verifies with the public key alone, and holds no secret", async () => {
    const { public_key } = await signingKey();
    const w = await world({ refund: { redact: ["card"] } }, { db: emptyDb(store), door });
    await w.judge(await w.calls(19), true);
    await w.rungs.promote(REFUND);
    await w.refund({ card: "4242-4242", note: "a private note" });
    const auditor = w.rungs.as({ name: "auditor", role: "auditor" });
    const [whole, bare] = [await exportedLines(auditor), await exportedLines(auditor, { content: false })];

    const expected = { ...(await w.rungs.verify()), ok: true, receipts: 2, authenticated: true };
    expect(await verifyLines(whole, { public_key })).toMatchObject({ ...expected, content: true });
    expect(await verifyLines(bare, { public_key })).toMatchObject({ ...expected, content: false });
    expect(await verifyLines(whole)).toMatchObject({ ok: true, authenticated: false });
    const [{ secret }] = await behind(w.db, "SELECT secret FROM head");
    expect(whole.join()).not.toMatch(new RegExp(`4242-4242|${secret}`));
    expect(whole.join()).toContain("a private note");
    expect(bare.join()).not.toContain("a private note");
  });

  it("runs on to the record of an erasure that overtakes it", async () => {
    const { public_key } = await signingKey();
    const w = await world(AUTONOMOUS, { db: emptyDb(store), door, audit: false });
    await w.calls(2, { run: "r" });
    let erasure: Promise<{ erased: number }> | undefined;
    const exportEvents = async (query) => {
      erasure ??= w.rungs.erase({ agent: "support", run: "r" });
      await erasure;
      await w.calls(1);
      return w.rungs.exportEvents(query);
    };
    const lines = await exportedLines({ ...w.rungs, exportEvents });
    expect(await verifyLines(lines, { public_key })).toMatchObject({ ok: true, erased: 2 });
  });
});

describe("verifying an export", () => {
  async function sample() {
    const { public_key } = await signingKey();
    const w = await world(AUTONOMOUS);
    await w.calls(2);
    const kept = await w.rungs.signCheckpoint();
    await w.calls(8);
    await w.rungs.demote(REFUND);
    // The line at index n holds event n.
    const lines = await exportedLines(w.rungs);
    const events = lines.slice(1, -1).map((line) => JSON.parse(line));
    const around = (changed) => [lines[0], ...changed.map((event) => JSON.stringify(event)), lines.at(-1)];
    const found = async (changed, options = {}) => {
      const { ok, authenticated, first_bad } = await verifyLines(changed, { public_key, ...options });
      expect([ok, authenticated]).toEqual([false, false]);
      return `${first_bad.event}: ${first_bad.problem}`;
    };
    return { w, public_key, kept, lines, events, around, found };
  }

  it("names the first event that was edited, moved, cut off or added", async () => {
    const { w, lines, events, around, found } = await sample();
    const n = events.findLast(({ type }) => type === "decision.made").seq;
    const edited = (change) => around(events.with(n - 1, { ...events[n - 1], ...change }));
    const { facts, content } = events[n - 1];
    const at = (event, words) => new RegExp(`^${event}: .*${words}`);
    expect(await found(edited({ facts: facts.replace("execute", "deny") }))).toMatch(at(n, "its hash"));
    expect(await found(edited({ content: { ...content, body: "{}" } }))).toMatch(at(n, "its digest"));
    expect(await found(edited({ content: null }))).toMatch(at(n, "no erasure is on record"));
    expect(await found(edited({ seq: String(n) }))).toMatch(at(n, "neither an event"));
    expect(await found(lines.with(5, lines[6]).with(6, lines[5]))).toMatch(at(5, "missing"));
    expect(await found(lines.toSpliced(5, 1))).toMatch(at(5, "missing"));
    expect(await found(around(events.slice(0, -10)))).toMatch(at(events.length - 9, "missing"));
    expect(await found(lines.slice(0, -1))).toMatch(at(events.length + 1, "cut off"));
    expect(await found(lines.slice(0, 8).join("\n").slice(0, -9))).toMatch(at(7, "cut off"));
    expect(await found([...lines, lines[1]])).toMatch(at(events.length + 1, "after the checkpoint"));
    await w.rungs.stop();
    const longer = await exportedLines(w.rungs);
    expect(await found(longer.with(-1, lines.at(-1)))).toMatch(at(events.length + 1, "added"));
  });

  it("finds a rewritten chain by its signature, and a forged receipt even without", async () => {
    const { kept, events, around, found } = await sample();
    const forged = (index, from, to) =>
      rehashed(events.with(index, { ...events[index], facts: events[index].facts.replace(from, to) }));
    const call = events.findLastIndex(({ type }) => type === "decision.made");
    const rewritten = forged(call, "issue_refund", "other_tool");
    expect(await found(around(rewritten))).toMatch(/^1: the chain was rewritten/);
    expect(await found(around(rewritten), { signed_checkpoints: [kept] })).toMatch(`${kept.events + 1}: the chain was`);

    const { ledger, time } = kept;
    const unsigned_checkpoint = { ledger, time, events: events.length, head: rewritten.at(-1).hash };
    const stripped = around(rewritten).with(-1, JSON.stringify({ unsigned_checkpoint }));
    expect(await verifyLines(stripped)).toMatchObject({ ok: true, authenticated: false });
    expect(await found(stripped)).toMatch(/not signed/);

    const receipt = events.findLastIndex(({ type }) => type === "rung.changed");
    const { first_bad } = await verifyLines(around(forged(receipt, '"from":"autonomous"', '"from":"shadow"')));
    expect(first_bad).toEqual({ event: receipt + 1, problem: expect.stringContaining("does not recompute") });
  });

  it("fails on a wrong key, and on an export that is older than a kept checkpoint", async () => {
    const { w, lines, events, found } = await sample();
    await w.calls(1);
    const later = await w.rungs.signCheckpoint();
    expect(await found(lines, { signed_checkpoints: [later] })).toMatch(`${events.length + 1}: it is missing`);
    expect(await found(lines, await signingKey())).toMatch(/^1: .*the public key given is/);
  });

  it("reads CRLF and a byte order mark, and refuses what is no export", async () => {
    const { lines, public_key, found } = await sample();
    expect((await verifyLines(`\ufeff${lines.join("\r\n")}\r\n\r\n`, { public_key })).ok).toBe(true);
    for (const text of ["", "time,agent\n", lines[1]])
      await refused(verifyLines(text), "invalid_input", /not an export/);
    await refused(verifyLines('{"rungs_export":2,"content":true}'), "invalid_input", /Upgrade/);
    expect(await found([...lines.slice(0, 3), "x".repeat(65 * 1024 * 1024)])).toMatch(/^3: .*longer than the limit/);
  });

  it("takes a ledger of several pages", async () => {
    const w = await world(AUTONOMOUS, { audit: false });
    await w.calls(600);
    expect(await w.rungs.exportEvents()).toMatchObject({ items: { length: 1000 }, next: "1000" });
    expect(await verifyLines(await exportedLines(w.rungs))).toMatchObject({ ...(await w.rungs.verify()), ok: true });
  });
});

it("refuses a field that is given twice, and content in an export that claims to have none", async () => {
  const w = await world(AUTONOMOUS, { door: "open" });
  await w.calls(2);
  const lines = await exportedLines(w.rungs, { sign: false });
  const doubled = lines.with(2, lines[2].replace("{", '{"facts":"{\\"forged\\":true}",'));
  expect((await verifyLines(doubled)).first_bad).toEqual({ event: 2, problem: "line 3 gives a field twice" });
  expect((await verifyLines(lines.with(2, lines[2].replace("{", "{ ")))).ok).toBe(true);
  const relabelled = lines.with(0, lines[0].replace("true", "false"));
  expect((await verifyLines(relabelled)).first_bad.problem).toMatch(/says that it has none/);
});
