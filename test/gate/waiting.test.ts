import { join } from "node:path";
import { open } from "rungs";
import { describe, expect, it } from "vitest";
import { DAY, DOOR, MINUTE, scratchFolder, world } from "../support/world.js";
import { APPROVE, idOf, nextHold, REJECT, refused, ruled } from "./helpers.js";

const ADVISORY = { refund: { start: "advisory" } };
const LONG = { wait: 300 };

describe("wait", () => {
  it.each([
    ["an approval", (w, id) => w.rungs.review(id, APPROVE), "executed: approval"],
    ["a rejection", (w, id) => w.rungs.review(id, REJECT), "denied: rejected"],
    ["a stop", (w) => w.rungs.stop(), "denied: stopped"],
    ["the veto window", (w) => w.advance(MINUTE), "executed: veto_passed"],
    ["expiry", (w) => w.advance(DAY), "denied: expired"],
  ])("ends with %s", async (_, happen, ruling) => {
    const w = await world({ refund: { start: "assisted", veto: "1m" } });
    const waiting = w.refund({}, LONG);
    await happen(w, await nextHold(w.rungs));
    expect(await ruled(waiting)).toBe(ruling);
  });

  it("gives a hold when it runs out, and a later answer is claimed by asking again", async () => {
    const w = await world(ADVISORY);
    const { status, decision } = await w.refund({}, { wait: 0.02 });
    expect(status).toBe("held");
    await w.rungs.review(decision.id, APPROVE);
    expect(w.ran).toEqual([]);
    expect(await ruled(w.refund({}))).toBe("executed: approval");
  });

  it("hears an answer given through another connection, and releases to one of two waiters", async () => {
    const db = join(scratchFolder(), "rungs.db");
    const w = await world(ADVISORY, { db });
    const waiting = Promise.all([ruled(w.refund({}, LONG)), ruled(w.refund({}, LONG))]);
    const other = await open({ db, clock: w.clock });
    await other.review(await nextHold(other), APPROVE);
    await other.close();
    expect((await waiting).sort()).toEqual(["denied: already_released", "executed: approval"]);
  });

  it("returns the hold on abort, and spends no approval", async () => {
    const w = await world(ADVISORY);
    const caller = new AbortController();
    const waiting = w.refund({}, { ...LONG, signal: caller.signal });
    const id = await nextHold(w.rungs);
    caller.abort();
    await w.rungs.review(id, APPROVE);
    expect(await ruled(waiting)).toBe("held: rung");
    expect(await ruled(w.refund({}))).toBe("executed: approval");
  });

  it.runIf(DOOR === "connect")(
    "lets a request that has left finish on abort, and records that the tool did not run",
    async () => {
      const w = await world({ refund: { start: "autonomous" } });
      const caller = new AbortController();
      const asking = w.refund({}, { signal: caller.signal });
      caller.abort();
      await expect(asking).rejects.toMatchObject({ name: "AbortError" });
      expect([w.ran, (await w.rungs.listDecisions()).items]).toMatchObject([[], [{ state: "failed" }]]);
    },
  );

  it.runIf(DOOR === "open")("spends no approval on a caller that aborts while its request is queued", async () => {
    const w = await world(ADVISORY);
    await w.rungs.review(await idOf(w.refund({})), APPROVE);
    const caller = new AbortController();
    const asking = w.refund({}, { signal: caller.signal });
    caller.abort();
    await expect(asking).rejects.toMatchObject({ name: "AbortError" });
    expect(await ruled(w.refund({}))).toBe("executed: approval");
  });

  it("records nothing for a caller that has already aborted", async () => {
    const w = await world({ refund: { start: "autonomous" } });
    await expect(w.refund({}, { signal: AbortSignal.abort() })).rejects.toMatchObject({ name: "AbortError" });
    expect((await w.rungs.listDecisions()).items).toEqual([]);
  });

  it("refuses more than 300 seconds, and close sends a waiter away with its hold", async () => {
    const w = await world(ADVISORY, { audit: false });
    await refused(w.refund({}, { wait: 301 }), "invalid_input", /wait/);
    const waiting = w.refund({}, LONG);
    await nextHold(w.rungs);
    await w.rungs.close();
    expect(await ruled(waiting)).toBe("held: rung");
  });

  // Over HTTP, which request is the one too many depends on the network. The server's own tests cover that.
  it.runIf(DOOR === "open")("refuses more than 1,000 waiters", async () => {
    const w = await world(ADVISORY, { audit: false });
    const waiting = Array.from({ length: 1000 }, () => w.refund({}, LONG));
    await refused(w.refund({ n: 2 }, LONG), "overloaded");
    expect(await ruled(w.refund({ n: 2 }))).toBe("held: rung");
    await w.rungs.close();
    expect(new Set(await Promise.all(waiting.map(ruled)))).toEqual(new Set(["held: rung"]));
  });
});
