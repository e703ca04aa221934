import { describe, expect, it, vi } from "vitest";
import { APPROVE, idOf, REFUND, REJECT, refused, ruled } from "../gate/helpers.js";
import { server } from "../support/server.js";
import { DAY, policyText, world } from "../support/world.js";
import { AUTONOMOUS, behind, emptyDb, SETUPS } from "./helpers.js";

const NOTHING = { erased: 0, open: 0, open_decisions: [] };
const stored = async (w) => (await behind(w.db, "SELECT body FROM contents")).map(({ body }) => body).join();
const retain = (w, period, policy) => w.rungs.applyPolicy({ text: `retention: ${period}\n${policyText(policy)}` });

describe.each(SETUPS)("erasure on $store through $door", ({ store, door }) => {
  const setUp = (policy) => world(policy, { db: emptyDb(store), door });

  it("takes a subject's finished calls and their runs' reasons, and names the open ones", async () => {
    const w = await setUp({ refund: { start: "autonomous", approve_if: "args.amount > 100" } });
    const subject = "customer-7";
    await w.refund({ amount: 1, note: "PRIVATE" }, { subject, run: "r" });
    await w.refund({ amount: 2, note: "PRIVATE" }, { subject });
    const other = await idOf(w.refund({ amount: 3, note: "kept" }, { subject: "customer-8", run: "r" }));
    await w.rungs.recordOutcome(other, { good: true, reason: "kept reason" });
    for (const reason of ["PRIVATE first", "PRIVATE second"])
      await w.rungs.recordRunOutcome("r", { agent: "support", good: true, reason });
    const held = await idOf(w.refund({ amount: 500, note: "WAITING" }, { subject }));

    expect(await w.rungs.erase({ subject })).toMatchObject({ open: 1, open_decisions: [held] });
    expect(await stored(w)).not.toContain("PRIVATE");
    for (const text of ['"kept"', "kept reason", "WAITING"]) expect(await stored(w)).toContain(text);
    await w.rungs.review(held, REJECT);
    expect(await w.rungs.erase({ subject, agent: "support" })).toEqual({ ...NOTHING, erased: 1 });
    const { events } = await w.rungs.verify();
    expect(await w.rungs.erase({ subject })).toEqual(NOTHING);
    expect((await w.rungs.verify()).events).toBe(events);

    await w.rungs.erase({ decision: other });
    expect(await stored(w)).not.toContain("kept");
  });

  it("refuses what names nothing, two things, or more than the caller may see", async () => {
    const w = await setUp(AUTONOMOUS);
    const [decision] = await w.calls(1);
    for (const input of [{}, { run: "r" }, { subject: "s", decision }, { agent: "support" }])
      await refused(w.rungs.erase(input), "invalid_input", /one thing/);
    await refused(w.rungs.erase({ subject: "s", agent: "suport" }), "not_found");
    const limited = w.rungs.as({ name: "other", role: "admin", agents: ["billing"] });
    await refused(limited.erase({ subject: "s" }), "forbidden");
    await refused(limited.erase({ decision }), "not_found");
    await refused(w.rungs.eraseExpired(), "conflict", /no `retention`/);
  });

  it("after the retention period comes back for open calls and late content, and keeps the rest", async () => {
    const limits = [{ sum: "args.amount", max: 100, per: "90d" }];
    const policy = { refund: { start: "autonomous", approve_if: "args.amount > 50", expires: "60d", limits } };
    const w = await setUp(policy);
    await retain(w, "30d", policy);
    const done = await idOf(w.refund({ amount: 10, note: "OLD" }, { run: "r" }));
    await w.rungs.recordRunOutcome("r", { agent: "support", good: true, reason: "OLD run" });
    const ask = () => w.refund({ amount: 60, note: "HELD" }, { key: "k" });
    const held = await idOf(ask());
    const unknown = await w.agent.decide({ tool: "issue_refund", args: { amount: 5, note: "UNKNOWN" } });
    await w.rungs.stop({ ...REFUND, reason: "a drill" });
    await w.rungs.resume(REFUND);
    expect(await w.rungs.eraseExpired()).toEqual(NOTHING);

    w.advance(31 * DAY);
    await w.refund({ amount: 1, note: "YOUNG" });
    expect(await w.rungs.eraseExpired()).toMatchObject({ open: 2, open_decisions: [held, unknown.id] });
    expect((await stored(w)).match(/OLD|HELD|UNKNOWN|YOUNG/g).sort()).toEqual(["HELD", "UNKNOWN", "YOUNG"]);

    await w.rungs.rebuild();
    await w.rungs.review(held, APPROVE);
    expect((await ask()).status).toBe("executed");
    await w.rungs.settle(unknown.id, { status: "succeeded" });
    await w.rungs.recordOutcome(done, { good: true, reason: "LATE" });
    expect(await w.rungs.eraseExpired()).toEqual({ ...NOTHING, erased: 2 });
    expect((await stored(w)).match(/HELD|UNKNOWN|YOUNG|LATE/g).sort()).toEqual(["LATE", "YOUNG"]);

    w.advance(31 * DAY);
    await w.rungs.eraseExpired();
    expect(await stored(w)).not.toMatch(/YOUNG|LATE/);
    expect(await stored(w)).toContain("a drill");
    expect((await w.rungs.getPolicy()).text).toContain("retention");
    expect(await ruled(w.refund({ amount: 25 }))).toBe("denied: limit");
    const { events } = await w.rungs.verify();
    w.advance(DAY);
    expect(await w.rungs.eraseExpired()).toEqual(NOTHING);
    expect((await w.rungs.verify()).events).toBe(events);
  });
});

describe("a large erasure", () => {
  it("lets the gate in between its batches", async () => {
    const w = await world(AUTONOMOUS, { audit: false });
    await w.calls(250, { subject: "s" });
    const order = [];
    const onProgress = (done, total) => {
      order.push(`${done} of ${total}`);
      if (done === 100) void w.agent.decide({ tool: "issue_refund", args: {} }).then(() => order.push("gate"));
    };
    expect((await w.rungs.erase({ subject: "s" }, { onProgress })).erased).toBe(250);
    expect(order.filter((each) => each !== "gate")).toEqual(["100 of 250", "200 of 250", "250 of 250"]);
    expect(order.slice(0, -1)).toContain("gate");
  });

  it("is a server's chore once content has expired", async () => {
    const w = await world(AUTONOMOUS, { db: emptyDb("sqlite") });
    await retain(w, "1d", AUTONOMOUS);
    await w.calls(300);
    w.advance(2 * DAY);
    const { logs } = await server({ db: w.db, clock: w.clock });
    expect((await vi.waitUntil(() => logs.find((line) => line.erased), { timeout: 60_000 })).erased).toBe(300);
  });
});
