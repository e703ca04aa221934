import { describe, expect, it } from "vitest";
import { MINUTE, world } from "../support/world.js";
import { APPROVE, idOf, REFUND, refused, ruled } from "./helpers.js";

const POLICY = { refund: { start: "autonomous" }, actions: { lookup: { tools: ["get"], effect: "read" } } };

describe("stops", () => {
  it.each([
    [{}, "stopped"],
    [{ agent: "support" }, "stopped"],
    [{ action: "refund" }, "rung"],
    [REFUND, "rung"],
  ])("%j denies what it names until it is lifted", async (scope, lookupRule) => {
    const w = await world(POLICY);
    expect(await w.rungs.stop({ ...scope, reason: "incident" })).toMatchObject([{ ...scope, by: "lead" }]);
    expect((await w.refund({})).decision).toMatchObject({ verdict: "deny", reason: "Stopped by lead: incident" });
    expect((await w.agent.decide({ tool: "get", args: {} })).rule).toBe(lookupRule);
    expect(await w.rungs.resume(scope)).toEqual([]);
    expect(await ruled(w.refund({}))).toBe("executed: rung");
  });

  it("lifts only the stop that is named exactly", async () => {
    const w = await world(POLICY);
    await w.rungs.stop();
    await w.rungs.stop(REFUND);
    await refused(w.rungs.resume({ agent: "support" }), "not_found", /Stopped: every action of every agent/);
    await w.rungs.resume();
    expect(await ruled(w.refund({}))).toBe("denied: stopped");
  });

  it.each([{ agent: "suport" }, { action: "refnd" }, { agent: "support", action: "refnd" }])(
    "refuses the misspelt %j",
    async (scope) => refused((await world()).rungs.stop(scope), "not_found"),
  );

  it("binds the very next request of its own batch", async () => {
    const w = await world(POLICY);
    const [before, , after] = await Promise.all([w.refund({ n: 1 }), w.rungs.stop(), w.refund({ n: 2 })]);
    expect([before.status, after.status]).toEqual(["executed", "denied"]);
  });

  it("is final for an approval that meets it, and spares one that does not", async () => {
    const w = await world({ refund: { start: "advisory" } });
    for (const key of ["met", "spared"]) await w.rungs.review(await idOf(w.refund({}, { key })), APPROVE);
    await w.rungs.stop();
    await w.refund({}, { key: "met" });
    await w.rungs.resume();
    expect(await ruled(w.refund({}, { key: "met" }))).toBe("denied: stopped");
    expect(await ruled(w.refund({}, { key: "spared" }))).toBe("executed: approval");
  });

  it("stops a call whose veto window has passed", async () => {
    const w = await world({ refund: { start: "assisted", veto: "1m" } });
    await w.refund({});
    w.advance(MINUTE);
    await w.rungs.stop();
    expect(await ruled(w.refund({}))).toBe("denied: stopped");
  });

  it("still takes the result of a tool that was running", async () => {
    const w = await world(POLICY);
    const result = await w.agent.guard("issue_refund", () => w.rungs.stop())({});
    expect(result.decision.state).toBe("succeeded");
  });
});
