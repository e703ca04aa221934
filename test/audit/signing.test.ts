import { createPublicKey, verify } from "node:crypto";
import { rmSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { openLedger } from "../../src/app/ledger.js";
import { signingChore } from "../../src/features/audit/sign.js";
import { refused } from "../gate/helpers.js";
import { opened } from "../ledger/helpers.js";
import { world } from "../support/world.js";
import { AUTONOMOUS, behind, emptyDb, SETUPS, signingKey } from "./helpers.js";

/** Cuts events off so well that the ledger has no way to tell. */
async function windBack(w, count) {
  const seq = (await w.rungs.verify()).events - count;
  for (const table of ["events", "contents"]) await behind(w.db, `DELETE FROM ${table} WHERE seq > ${seq}`);
  await behind(w.db, `UPDATE head SET seq = ${seq}, hash = (SELECT hash FROM events WHERE seq = ${seq})`);
  await w.rungs.rebuild();
  expect(await w.rungs.verify()).toMatchObject({ ok: true, events: seq });
  return seq;
}

describe.each(SETUPS)("signed checkpoints on $store through $door", ({ store, door }) => {
  it("show that the last ten events were cut off, or replaced, and are not made for such a ledger", async () => {
    const { public_key } = await signingKey();
    const w = await world(AUTONOMOUS, { db: emptyDb(store), door });
    const early = await w.rungs.signCheckpoint();
    await w.calls(10);
    const late = await w.rungs.signCheckpoint();
    const check = () => w.rungs.verify({ signed_checkpoints: [late, early], public_key });
    expect(await check()).toMatchObject({ ok: true, events: late.events, head: late.head });

    const left = await windBack(w, 10);
    expect(await check()).toMatchObject({
      ok: false,
      events: left,
      first_bad: { event: left + 1, problem: expect.stringContaining(`runs to event ${left + 10}`) },
    });
    await refused(w.rungs.signCheckpoint(), "conflict", /does not extend/);

    await w.calls(10);
    expect((await check()).first_bad).toEqual({
      event: early.events + 1,
      problem: expect.stringContaining(`rewritten somewhere from here to event ${late.events}`),
    });
    await refused(w.rungs.signCheckpoint(), "conflict", /does not follow/);
    // Another process has only the state file to go by.
    await refused((await opened(w.db)).signCheckpoint(), "conflict", /does not follow/);
  });
});

describe("a signed checkpoint", () => {
  it("is an Ed25519 signature of the documented text, and binds each field", async () => {
    const { public_key } = await signingKey();
    const w = await world();
    const signed = await w.rungs.signCheckpoint();
    const { ledger, events, head, time, signature } = signed;
    const text = `rungs signed checkpoint 1\n${ledger}\n${events}\n${head}\n${time}\n`;
    expect(verify(null, Buffer.from(text), createPublicKey(public_key), Buffer.from(signature, "base64"))).toBe(true);

    const problem = async (checkpoint, rungs = w.rungs, key = public_key) =>
      (await rungs.verify({ signed_checkpoints: [checkpoint], public_key: key })).first_bad?.problem;
    const other = "1".repeat(64);
    for (const change of [{ ledger: other }, { events: 1 }, { head: other }, { time: "2030-01-01T00:00:00.000Z" }])
      expect(await problem({ ...signed, ...change })).toMatch(/does not match its signature/);
    const another = await world();
    expect(await problem(signed, another.rungs)).toMatch(/another ledger/);
    await refused(another.rungs.signCheckpoint(), "conflict", /first event is another/);
    expect(await problem(signed, w.rungs, (await signingKey()).public_key)).toMatch(/the public key given is/);
    await refused(w.rungs.verify({ signed_checkpoints: [signed] }), "invalid_input", /go together/);
  });

  it("is not made without a key, or without a place to remember it", async () => {
    await refused((await world()).rungs.signCheckpoint(), "not_configured", /RUNGS_SIGNING_KEY/);
    const { file } = await signingKey();
    vi.stubEnv("RUNGS_SIGNING_STATE", `${file}-missing/last`);
    await refused((await world()).rungs.signCheckpoint(), "invalid_input", /RUNGS_SIGNING_STATE/);
  });

  it("is logged by a server, at its start and on request", async () => {
    await signingKey();
    const { rungs } = await world({}, { door: "connect" });
    const signed = await rungs.signCheckpoint();
    const logged = rungs.logs.flatMap((line) => line.signed_checkpoint ?? []);
    expect(logged).toHaveLength(2);
    expect(logged[1]).toEqual(signed);
  });

  it("is made by the chore only when the ledger has grown, and never after a cut", async () => {
    const { file } = await signingKey();
    const w = await world(AUTONOMOUS, { db: emptyDb("sqlite") });
    const ledger = await openLedger({ db: w.db });
    const log = { info: vi.fn(), warn: vi.fn() };
    const round = async () => {
      await signingChore.run({ ...ledger.services, log });
      return [log.info.mock.calls.length, log.warn.mock.calls.length];
    };
    expect([await round(), await round()]).toEqual([
      [1, 0],
      [1, 0],
    ]);
    await w.calls(2);
    expect(await round()).toEqual([2, 0]);
    await windBack(w, 2);
    rmSync(`${file}.last`);
    expect(await round()).toEqual([2, 1]);
    await ledger.close();
  });
});
