import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE, world } from "../support/world.js";

const ASSISTED = { start: "assisted" };
const REFUNDS = {
  tool: "issue_refund",
  max_calls: 3,
  args: { order: { one_of: [1, 2, 3] }, amount: { max: 50, sum: 100 } },
};
const OTHERS = {
  lookup: { tools: ["get_order"], effect: "read" },
  email: { tools: ["send_email"], effect: "irreversible", start: "autonomous" },
  cancel: { tools: ["cancel_order"], effect: "reversible", start: "advisory" },
};

async function planned(refund = {}, steps = [REFUNDS], answer = "approve") {
  const w = await world({ refund: { ...ASSISTED, ...refund }, actions: OTHERS });
  const propose = (change = {}, options) =>
    w.agent.proposePlan({ run: "r", summary: "Refund", steps, ...change }, options);
  const plan = await propose();
  if (answer) await w.rungs.reviewPlan(plan.id, { answer, reason: "Read it" });
  const ask = (args, tool = "issue_refund", more = {}) => w.agent.decide({ tool, args, run: "r", ...more });
  return { ...w, plan, propose, ask };
}

describe("a flight plan", () => {
  it("lets calls inside it proceed, up to its counts and sums, and holds any other", async () => {
    const w = await planned();
    expect(await w.refund({ order: 1, amount: 50 }, { run: "r" })).toMatchObject({
      status: "executed",
      decision: { rule: "plan", plan: w.plan.id, reason: "It is inside the plan that lead approved." },
    });
    for (const [args, fault] of [
      [{ order: 4, amount: 5 }, "`order` is outside its bound"],
      [{ order: 2, amount: 50.01 }, "`amount` is outside its bound"],
      [{ order: 2, amount: -5 }, "`amount` is outside its bound"],
      [{ order: 2, amount: "5" }, "`amount` is outside its bound"],
      [{ order: 2 }, "`amount` is missing"],
      [{ order: 2, amount: 5, constructor: "x" }, "`constructor` has no bound"],
    ]) {
      expect(await w.ask(args)).toMatchObject({
        verdict: "hold",
        rule: "off_plan",
        reason: expect.stringContaining(fault),
      });
    }
    expect((await w.ask({ order: 2, amount: 49.9 })).verdict).toBe("execute");
    expect((await w.ask({ order: 3, amount: 0.2 })).reason).toContain("would exceed its sum of `amount`");
    expect((await w.ask({ order: 3, amount: 0.1 })).verdict).toBe("execute");
    expect((await w.ask({ order: 3, amount: 0 })).reason).toContain("has had all of its calls");
    expect(await w.propose()).toMatchObject({ id: w.plan.id, state: "approved", steps: [{ calls: 3 }] });

    expect(await w.ask({}, "send_email")).toMatchObject({ verdict: "hold", rule: "off_plan" });
    expect((await w.ask({}, "get_order")).verdict).toBe("execute");
  });

  it("gives racing calls no more than its count, and covers no other run or version", async () => {
    const w = await planned();
    expect((await w.ask({ order: 1, amount: 1 }, "issue_refund", { run: "other" })).verdict).toBe("hold");
    expect((await w.ask({ order: 1, amount: 1 }, "issue_refund", { version: "v2" })).rule).toBe("off_plan");
    const replies = await Promise.all(Array.from({ length: 12 }, (_, n) => w.ask({ order: 1, amount: n + 2 })));
    expect(replies.filter(({ verdict }) => verdict === "execute")).toHaveLength(3);
  });

  it("never goes past scope, limits, checks, approve_if or a stop", async () => {
    const w = await planned({
      scope: "args.order != 3",
      approve_if: "args.amount > 40",
      limits: [{ sum: "args.amount", max: 60, per: "24h" }],
      checks: [{ name: "whole", expr: "args.amount != 13" }],
    });
    expect((await w.ask({ order: 3, amount: 1 })).rule).toBe("scope");
    const large = await w.ask({ order: 1, amount: 45 });
    expect(large).toMatchObject({ verdict: "hold", rule: "approve_if" });
    await w.rungs.review(large.id, { answer: "approve" });
    expect((await w.ask({ order: 1, amount: 45 })).rule).toBe("approval");
    expect((await w.rungs.getPlan(w.plan.id)).steps[0].calls).toBe(1);
    expect((await w.ask({ order: 1, amount: 20 })).rule).toBe("limit");
    expect((await w.ask({ order: 1, amount: 13 })).rule).toBe("check");
    await w.rungs.stop({ agent: "support" });
    expect((await w.ask({ order: 1, amount: 2 })).rule).toBe("stopped");
  });

  it("does nothing at advisory, whether the action was there first or is demoted to it", async () => {
    const cancel = { tool: "cancel_order", args: {} };
    const w = await planned({}, [REFUNDS, cancel]);
    expect(w.plan.steps.map(({ actions }) => actions[0].proceeds)).toEqual([true, false]);
    await w.rungs.promote({ agent: "support", action: "cancel", grant: true, to: "assisted", reason: "Pilot" });
    expect(await w.ask({}, "cancel_order")).toMatchObject({ verdict: "hold", rule: "rung" });
    await w.rungs.demote({ agent: "support", action: "refund" });
    expect(await w.ask({ order: 1, amount: 1 })).toMatchObject({ verdict: "hold", rung: "advisory" });
    await expect(w.propose({ run: "next", steps: [REFUNDS] })).rejects.toMatchObject({ code: "not_earned" });
  });

  it("is no way round named approvers or a quorum", async () => {
    const w = await planned({ approvers: { count: 1, names: ["risk"] } }, [REFUNDS], null);
    await expect(w.rungs.reviewPlan(w.plan.id, { answer: "approve" })).rejects.toMatchObject({ code: "forbidden" });
    await w.rungs.as({ name: "risk", role: "reviewer" }).reviewPlan(w.plan.id, { answer: "approve" });
    expect((await w.ask({ order: 1, amount: 1 })).verdict).toBe("execute");
    await w.apply({ refund: { ...ASSISTED, approvers: 2 } });
    expect((await w.ask({ order: 2, amount: 1 })).verdict).toBe("hold");
  });

  it("is answered once, and a refusal sends the run's writes to a person", async () => {
    const w = await planned({ veto: "5m" }, [REFUNDS], "reject");
    await expect(w.rungs.reviewPlan(w.plan.id, { answer: "approve" })).rejects.toMatchObject({
      code: "conflict",
      message: `lead has already rejected ${w.plan.id}.`,
    });
    expect(await w.propose()).toMatchObject({ id: w.plan.id, state: "rejected", answers: [{ reason: "Read it" }] });
    expect(await w.ask({ order: 1, amount: 1 })).toMatchObject({ rule: "off_plan", proceeds_at: null });

    const second = await w.propose({ summary: "Refund less" });
    await w.rungs.reviewPlan(second.id, { answer: "approve" });
    expect((await w.ask({ order: 1, amount: 1 })).verdict).toBe("hold");
    expect((await w.ask({ order: 2, amount: 1 })).verdict).toBe("execute");
    await w.rungs.revokePlan(second.id, { reason: "Wrong customer" });
    expect((await w.ask({ order: 3, amount: 1 })).reason).toContain("lead revoked its plan: Wrong customer");
  });

  it("stays in force until a further one is approved, and ends with its run or when left unused", async () => {
    const w = await planned();
    const stateOf = async ({ id }) => (await w.agent.getPlan(id)).state;
    const [second, third] = [await w.propose({ summary: "2" }), await w.propose({ summary: "3" })];
    await w.rungs.reviewPlan(third.id, { answer: "reject" });
    w.advance(50 * MINUTE);
    expect((await w.refund({ order: 1, amount: 1 }, { run: "r" })).status).toBe("executed");
    w.advance(50 * MINUTE);
    expect([await stateOf(w.plan), await stateOf(second)]).toEqual(["approved", "replaced"]);
    w.advance(HOUR);
    expect(await stateOf(w.plan)).toBe("expired");
    expect((await w.ask({ order: 2, amount: 1 })).verdict).toBe("hold");
    expect((await w.ask({}, "send_email")).reason).toContain("has expired");

    const [ended, unanswered] = [await w.propose({ run: "a" }), await w.propose({ run: "b" })];
    await w.rungs.reviewPlan(ended.id, { answer: "approve" });
    await w.agent.endRun("a");
    w.advance(DAY);
    expect([await stateOf(ended), await stateOf(unanswered)]).toEqual(["ended", "expired"]);
    expect((await w.rungs.listPlans({ agent: "support", run: "r" })).items).toHaveLength(3);
  });

  it("is no evidence by itself: what proceeds on it is audited", async () => {
    const w = await planned({ audit: 1 });
    const { decision } = await w.refund({ order: 1, amount: 1 }, { run: "r" });
    await w.agent.endRun("r");
    expect((await w.standing()).attempt).toMatchObject({ good: 0, unjudged: 1 });
    expect((await w.rungs.listDecisions({ awaiting: "outcome" })).items).toMatchObject([{ id: decision.id }]);

    await w.apply({ refund: { ...ASSISTED, audit: 0 } });
    await w.rungs.reviewPlan((await w.propose({ run: "next" })).id, { answer: "approve" });
    await w.refund({ order: 1, amount: 1 }, { run: "next" });
    expect((await w.standing()).attempt).toMatchObject({ good: 0, unjudged: 1 });
  });

  it("counts a rejection against its actions, once for the run", async () => {
    const w = await planned({ audit: 1 }, [REFUNDS, { tool: "get_order", args: {} }], "reject");
    expect((await w.standing()).attempt).toMatchObject({ good: 0, bad: 1 });
    await w.rungs.review((await w.ask({ order: 1, amount: 1 })).id, { answer: "approve" });
    await w.agent.endRun("r");
    expect((await w.standing()).attempt).toMatchObject({ good: 0, bad: 1, unjudged: 0 });
    expect((await w.standing("default", "lookup")).lifetime.calls.bad).toBe(0);
  });

  it("is erased with its subject, though its run made no call", async () => {
    const w = await planned();
    const { id } = await w.propose({ run: "other", subject: "customer-7" });
    await w.rungs.erase({ subject: "customer-7" });
    expect([(await w.rungs.getPlan(id)).summary, (await w.rungs.getPlan(w.plan.id)).summary]).toEqual([null, "Refund"]);
  });

  it("is erased with its run, and then covers nothing", async () => {
    const w = await planned();
    await w.rungs.erase({ agent: "support", run: "r" });
    expect(await w.rungs.getPlan(w.plan.id)).toMatchObject({ summary: null, answers: [{ reason: null }] });
    expect((await w.ask({})).verdict).toBe("hold");
  });

  it("can be waited for", async () => {
    const w = await planned({}, [REFUNDS], null);
    expect((await w.propose({}, { wait: 0.05 })).state).toBe("proposed");
    const waiting = w.propose({}, { wait: 60 });
    await w.rungs.reviewPlan(w.plan.id, { answer: "approve" });
    expect((await waiting).state).toBe("approved");
  });

  it("is refused, with the cause, when it is unclear, too large or spells out a secret", async () => {
    const w = await planned({ redact: ["card"] });
    const refusal = (args, tool = "issue_refund") =>
      w.propose({ steps: [{ tool, args }] }).catch(({ message }) => message);
    expect(await refusal({ amount: { equals: 1, max: 2 } })).toContain("steps.0.args.amount must have exactly one of");
    expect(await refusal({ amount: { max: -1 } })).toContain("`max` below `min`");
    expect(await refusal({ amount: { min: -1, max: 1, sum: 3 } })).toContain("negative `min`");
    expect(await refusal({}, "drop_table")).toContain("No action covers drop_table");
    expect(await refusal({ card: { equals: "4111" } })).toContain("redacts");
    expect(await refusal({ payer: { one_of: [{ card: "4111" }] } })).toContain("redacts");
    expect(await refusal({ note: { equals: "x".repeat(70_000) } })).toContain("at most 65,536");
    expect((await w.propose({ run: "other", context: { card: "4111", total: 5 } })).context).toEqual({
      card: "[redacted]",
      total: 5,
    });
    for (let more = 1; more < 20; more++) await w.propose({ summary: `Try ${more}` });
    expect(await refusal({ card: { any: true } })).toContain("20 plans in a day");
  });
});
