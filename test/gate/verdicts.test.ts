import { open } from "rungs";
import { describe, expect, it } from "vitest";
import { world } from "../support/world.js";
import { APPROVE, idOf, REFUND, ruled } from "./helpers.js";

const RUNGS = ["shadow", "advisory", "assisted", "autonomous"];

describe("the four rungs", () => {
  it.each([
    ["shadow", "shadowed", "shadowed", /did NOT run/],
    ["advisory", "held", "held", /has NOT run/],
    ["assisted", "held", "held", /has NOT run/],
    ["autonomous", "executed", "succeeded", /^issue_refund ran\.$/],
  ])("%s: the call is %s", async (start, status, state, message) => {
    const w = await world({ refund: { start } });
    const result = await w.refund({ amount: 40 }, { context: { order: 7 } });
    expect(result).toMatchObject({ status, message: expect.stringMatching(message) });
    expect(result.decision).toMatchObject({ state, rung: start, rule: "rung", context: { order: 7 } });
    expect(result.value).toBe(status === "executed" ? "refunded" : undefined);
    expect(w.ran).toEqual(status === "executed" ? [{ amount: 40 }] : []);
  });

  it("names the policy, receipt, rule and people that allowed a call", async () => {
    const w = await world({ refund: { start: "advisory", rollback: "Reverse it." } });
    const id = await idOf(w.refund({ amount: 1 }));
    await w.rungs.as({ name: "reviewer", role: "reviewer" }).review(id, APPROVE);
    await w.refund({ amount: 1 });
    expect(await w.rungs.getDecision(id)).toMatchObject({
      rule: "approval",
      reason: "Approved by reviewer.",
      review: { by: "reviewer" },
      requested_by: "lead",
      policy_version: 1,
      rollback: "Reverse it.",
    });

    const receipt = await w.rungs.promote({ ...REFUND, grant: true, to: "autonomous", reason: "pilot" });
    const { decision } = await w.refund({ amount: 2 });
    expect(decision).toMatchObject({ rule: "rung", rung: "autonomous", basis: "granted", receipt: receipt.id });
  });
});

describe("failing closed", () => {
  it("denies with no policy, and for an agent that the policy does not name", async () => {
    const empty = await open({ db: ":memory:" });
    const call = { tool: "issue_refund", args: {} };
    expect(await empty.agent("support").decide(call)).toMatchObject({ rule: "no_policy", policy_version: null });
    await empty.close();
    const w = await world({ refund: { start: "autonomous" } });
    expect(await w.rungs.agent("other").decide(call)).toMatchObject({ verdict: "deny", rule: "no_policy" });
  });

  it("denies a tool that no action covers, in exact letter case", async () => {
    const w = await world({ refund: { start: "autonomous" } });
    const decision = await w.agent.decide({ tool: "Issue_Refund", args: {} });
    expect(decision).toMatchObject({ verdict: "deny", rule: "unmatched", action: null, rung: null });
  });

  it("holds such a tool under `unmatched: hold`, and runs it once approved", async () => {
    const w = await world({ agent: { unmatched: "hold" } });
    const wipe = w.agent.guard("wipe", () => "wiped");
    expect(await ruled(wipe({}))).toBe("held: unmatched");
    await w.rungs.review(await idOf(wipe({})), APPROVE);
    expect(await wipe({})).toMatchObject({ status: "executed", value: "wiped" });
  });

  describe.each(["when", "scope", "approve_if"])("%s", (key) => {
    it.each([{}, { flag: "true" }, { flag: 1 }, { flag: null }, { flag: { $typeName: "google.protobuf.BoolValue" } }])(
      "denies when it errors or is no boolean: %j",
      async (args) => {
        const w = await world({
          refund: { start: "autonomous", [key]: "args.flag" },
          actions: key === "when" ? { lax: { tools: ["issue_*"], effect: "read" } } : {},
          agent: { unmatched: "hold" },
        });
        expect(await ruled(w.refund(args))).toBe("denied: condition_error");
        expect(w.ran).toEqual([]);
      },
    );
  });

  it("denies a retired version, and no other", async () => {
    const w = await world({ refund: { start: "autonomous" } });
    await w.refund({ amount: 1 });
    await w.rungs.addVersion({ agent: "support", version: "v2" });
    await w.rungs.retireVersion({ agent: "support", version: "v2" });
    const decision = await w.agent.decide({ tool: "issue_refund", args: {}, version: "v2" });
    expect(decision).toMatchObject({ verdict: "deny", rule: "version_retired" });
    expect(await ruled(w.refund({ amount: 2 }))).toBe("executed: rung");
  });
});

describe("permission", () => {
  it.each(RUNGS)("denies what is out of scope or over a limit at %s", async (start) => {
    const limits = [{ sum: "args.amount", max: 100, per: "1h" }];
    const w = await world({ refund: { start, scope: 'args.currency == "USD"', limits } });
    expect(await ruled(w.refund({ amount: 500, currency: "EUR" }))).toBe("denied: scope");
    expect(await ruled(w.refund({ amount: 500, currency: "USD" }))).toBe("denied: limit");
    expect(w.ran).toEqual([]);
  });

  it("holds for approve_if on an autonomous action, and takes no evidence from that", async () => {
    const w = await world({ refund: { start: "autonomous", approve_if: "args.amount > 100", audit: 1 } });
    expect(await ruled(w.refund({ amount: 100 }))).toBe("executed: rung");
    const { decision } = await w.refund({ amount: 101 });
    expect(decision).toMatchObject({ verdict: "hold", rule: "approve_if" });
    expect((await w.rungs.review(decision.id, APPROVE)).evidence.picked).toBe(false);
    expect(await ruled(w.refund({ amount: 101 }))).toBe("executed: approval");
  });

  it("asks nobody about approve_if in shadow", async () => {
    const w = await world({ refund: { approve_if: "true" } });
    expect(await ruled(w.refund({}))).toBe("shadowed: rung");
  });
});

describe("observe mode", () => {
  const observed = { agent: { mode: "observe" }, refund: { scope: "args.amount < 100" } };

  it("runs every call and records what enforcement would have said", async () => {
    const w = await world(observed);
    const wipe = w.agent.guard("wipe", () => {});
    const results = [
      await w.refund({ amount: 1 }),
      await w.refund({ amount: 500 }),
      await w.refund({}),
      await wipe({}),
    ];
    expect(results.map(({ decision }) => decision.would)).toEqual([
      { verdict: "shadow", rule: "rung" },
      { verdict: "deny", rule: "scope" },
      { verdict: "deny", rule: "condition_error" },
      { verdict: "deny", rule: "unmatched" },
    ]);
    for (const { status, decision } of results) {
      expect(status).toBe("executed");
      expect(decision).toMatchObject({
        mode: "observe",
        rule: "observe",
        reason: expect.stringMatching(/^Unprotected/),
      });
    }
  });

  it("enforces a stop", async () => {
    const w = await world(observed);
    await w.rungs.stop(REFUND);
    expect(await ruled(w.refund({ amount: 1 }))).toBe("denied: stopped");
  });

  it("does not let a broken `when` slip past a stop on its action", async () => {
    const w = await world({ agent: { mode: "observe" }, refund: { when: "args.amount > 0" } });
    await w.rungs.stop(REFUND);
    expect(await ruled(w.refund({}))).toBe("denied: stopped");
    expect(await ruled(w.agent.guard("other", () => {})({}))).toBe("executed: observe");
  });

  it("runs identical keyless calls, but a key only once", async () => {
    const w = await world(observed);
    const twice = (options) => Promise.all([1, 2].map(() => ruled(w.refund({ amount: 1 }, options))));
    expect(await twice({ run: "r" })).toEqual(["executed: observe", "executed: observe"]);
    expect(await twice({ run: "r", key: "k" })).toEqual(["executed: observe", "denied: already_released"]);
  });
});

it("tells a ledger with no policy from a policy without the agent", async () => {
  const reasonFor = async (rungs) => (await rungs.agent("suport").decide({ tool: "issue_refund", args: {} })).reason;
  const bare = await open({ db: ":memory:" });
  expect(await reasonFor(bare).finally(() => bare.close())).toMatch(/No policy has been applied.*suport/);
  expect(await reasonFor((await world()).rungs)).toMatch(/The policy has no agent named suport/);
});
