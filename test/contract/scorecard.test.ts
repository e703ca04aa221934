import { expect, it } from "vitest";
import { wilson } from "../../src/stats/binomial.js";
import { booking, failing, hotel, segment } from "../checkpoints/helpers.js";
import { evalWorld } from "../evals/ledger-helpers.js";
import { DAY, HOUR, MINUTE, world } from "../support/world.js";

const agent = { acceptance: "The refund is right." };
const ALONE = { agent, refund: { start: "autonomous" } };
const LOOKUP = { lookup: { tools: ["get_order"], effect: "read" } };

async function desk(policy) {
  const w = await world(policy);
  return {
    ...w,
    outcome: (run, good, more = {}) => w.rungs.recordRunOutcome(run, { agent: "support", good, ...more }),
    touch: (run, kind, more = {}) => w.rungs.recordTouch(run, { agent: "support", kind, ...more }),
    card: async (query) => (await w.rungs.getScorecard(query)).overall,
    async finish(run, cost) {
      await w.refund({ amount: 1 }, { run });
      await w.agent.endRun(run, { cost });
    },
  };
}
const warned = (card) => card.warnings.map(({ code, runs }) => `${code} ${runs}`);
const gaps = (card) => card.not_measured.map(({ figure }) => figure);

it("accepts only runs judged good under a criterion that came first, out of every run", async () => {
  const d = await desk({ refund: ALONE.refund });
  await d.refund({ amount: 1 }, { run: "early" });
  const unmeasured = await d.card();
  expect(unmeasured).toMatchObject({ result: { rate: null, open: 1 }, cost: { per_accepted: null, runs: null } });
  expect(unmeasured.not_measured[0]).toEqual({ figure: "result", needs: expect.stringContaining("`acceptance`") });
  expect(gaps(unmeasured)).toEqual(expect.arrayContaining(["verification", "recovery", "cost", "detectability"]));

  const { attempt } = await d.standing();
  expect((await d.apply(ALONE)).effects).toEqual([]);
  expect((await d.standing()).attempt).toEqual(attempt);
  for (const run of ["early", "good", "bad", "unjudged"]) await d.finish(run);
  await d.refund({ amount: 1 }, { run: "open" });
  expect((await d.card()).result.rate).toBeNull();
  for (const run of ["early", "good", "bad"]) await d.outcome(run, run !== "bad");

  const { overall, criteria } = await d.rungs.getScorecard();
  const rate = { count: 1, of: 5, value: 0.2, ...wilson(1, 5) };
  expect(overall.result).toEqual({ rate, accepted: 1, rejected: 1, no_criterion: 1, unjudged: 1, open: 1 });
  expect(criteria).toEqual([{ agent: "support", text: agent.acceptance, runs: 4 }]);
  expect(warned(overall)).toEqual(["people_left_out 3", "silence 1", "own_claim 1"]);
});

it("counts the gate's answers and recorded touches, with waiting apart and failed runs in the cost", async () => {
  const d = await desk({ agent, refund: { start: "advisory" } });
  for (const [run, answer] of Object.entries({ a: {}, b: { args: { amount: 2 } }, c: { answer: "reject" } })) {
    const { decision } = await d.refund({ amount: 1 }, { run });
    d.advance(10 * MINUTE);
    await d.rungs.review(decision.id, { answer: "approve", review_seconds: 120, ...answer });
    await d.finish(run, 2);
    await d.outcome(run, run !== "c");
    await d.touch(run, "assessment", { active_minutes: 4 });
  }
  await d.touch("b", "prompt", { initiated_by: "agent", active_minutes: 12, waiting_minutes: 6 });

  const { overall, setup_rule } = await d.rungs.getScorecard({ hourly_rate: 37.5, setup_cost: 100, setup_runs: 50 });
  expect(overall.interventions).toMatchObject({
    per_run: 4 / 3,
    by_kind: { approval: 1, edit: 1, rejection: 1, prompt: 1 },
    by_initiator: { policy: 3, agent: 1 },
  });
  expect(overall.interventions.tcr.slice(0, 3).map(({ k, count, of }) => [k, count, of])).toEqual([
    [0, 0, 3],
    [1, 1, 3],
    [2, 2, 3],
  ]);
  expect(overall.verification).toMatchObject({ active_minutes_per_accepted: 15, waiting_minutes_per_accepted: 15 });
  expect(overall.cost).toEqual({
    per_accepted: 15.375,
    runs: 6,
    judges: null,
    people: 18.75,
    setup: 6,
    costed_runs: 3,
    at_least: false,
  });
  expect(setup_rule).toContain("among 50 runs");
  expect(warned(overall)).toEqual([]);
  const unpriced = await d.card();
  expect([warned(unpriced), unpriced.cost.at_least]).toEqual([["people_left_out 3"], true]);
});

it("takes no wait for work: an answer with no time in view, or a night of it, is untimed", async () => {
  const d = await desk({ agent, refund: { start: "advisory" } });
  // The second is how Slack reports a message that was posted a second after the hold.
  for (const [run, wait, review_seconds] of [
    ["script", 10, undefined],
    ["slack", 600, 600 * 60 - 1],
    ["console", 10, 120],
  ]) {
    const { decision } = await d.refund({ amount: 1 }, { run });
    d.advance(wait * MINUTE);
    await d.rungs.review(decision.id, { answer: "approve", review_seconds });
  }
  const card = await d.card();
  expect(card.verification).toMatchObject({
    active_minutes: 2,
    waiting_minutes: 618,
    untimed_answers: 2,
    at_least: true,
  });
  expect(card.warnings[0]).toMatchObject({ runs: 2, message: expect.stringContaining("assessment") });
});

it("counts work in shadow, a plan, a settlement and a handoff as people's, once each", async () => {
  const d = await desk({
    agent,
    refund: { start: "assisted" },
    actions: { mail: { tools: ["mail"], effect: "reversible" } },
  });
  await d.agent.decide({ tool: "mail", args: {}, run: "shadow" });
  await d.outcome("shadow", true);
  const steps = [{ tool: "issue_refund", args: { amount: { max: 5 } } }];
  const plan = await d.agent.proposePlan({ run: "planned", summary: "Refund", steps });
  d.advance(5 * MINUTE);
  await d.rungs.reviewPlan(plan.id, { answer: "approve", review_seconds: 60 });
  const { id } = await d.agent.decide({ tool: "issue_refund", args: { amount: 1 }, run: "planned" });
  await d.agent.reportResult(id, { status: "unknown" });
  d.advance(7 * MINUTE);
  await d.rungs.settle(id, { status: "succeeded" });

  const card = await d.card();
  expect(card.interventions.by_kind).toEqual({ takeover: 2, approval: 1, repair: 1 });
  expect(card.interventions.tcr[0].count).toBe(0);
  expect(card.verification).toMatchObject({ active_minutes: 1, waiting_minutes: 4 });
  expect(card.recovery.median_minutes).toBe(7);
  await d.touch("planned", "takeover", { active_minutes: 20 });
  expect((await d.card()).interventions.touches).toBe(4);
});

it("times recoveries, counts the reviews that an error passed, and sees rework for two weeks", async () => {
  const d = await desk({ agent, refund: { start: "autonomous", approve_if: "args.amount > 5" } });
  for (const status of ["failed", "failed", "succeeded"]) {
    await d.agent.reportResult((await d.agent.decide({ tool: "issue_refund", args: { amount: 1 }, run: "retry" })).id, {
      status,
    });
    d.advance(MINUTE);
  }
  const { decision } = await d.refund({ amount: 9 }, { run: "slip" });
  await d.rungs.review(decision.id, { answer: "approve" });
  await d.refund({ amount: 9 }, { run: "slip" });
  await d.finish("late");
  for (const run of ["retry", "slip", "late"]) await d.outcome(run, true);
  d.advance(HOUR);
  await d.rungs.recordOutcome(decision.id, { good: false });
  expect((await d.card()).recovery).toMatchObject({ median_minutes: 2, recovered: { count: 1, of: 2 } });
  d.advance(HOUR);
  await d.touch("slip", "repair");
  d.advance(15 * DAY);
  await d.touch("late", "rework");

  const card = await d.card();
  expect(card.result).toMatchObject({ accepted: 2, rejected: 1 });
  expect(card.recovery).toMatchObject({ median_minutes: 61, longest_minutes: 120, recovered: { count: 2, of: 2 } });
  expect(card.detectability).toMatchObject({ mean_reviews_passed: 2, by_reviews_passed: [0, 0, 1, 0] });
  expect(warned(card)).toContain("rework 1");
});

it("sets what one run did beside what the policy allows, however long the run", async () => {
  const limits = [
    { sum: "args.amount", max: 500, per: "run" },
    { sum: "args.amount", max: 900, per: "24h" },
    { max: 400, per: "1h" },
  ];
  const policy = { agent, refund: { start: "autonomous", limits }, actions: LOOKUP };
  const d = await desk(policy);
  await d.refund({ amount: 300 }, { run: "large" });
  await d.refund({ amount: 300 }, { run: "large", key: "over" });
  await d.calls(205, { run: "long" });
  await d.agent.decide({ tool: "get_order", args: {}, run: "after" });
  const measure = { agent: "support", action: "refund" };
  expect((await d.card()).blast_radius).toMatchObject({
    irreversible: { count: 206, of: 207 },
    most_irreversible: { calls: 205, run: "long" },
    reach: [
      { ...measure, sum: null, most: 205, run: "long", allowed: "unbounded", window: { max: 400, ms: HOUR } },
      { ...measure, sum: "args.amount", most: 300, run: "large", allowed: 500, window: { max: 900, ms: DAY } },
    ],
  });
  await d.apply({ ...policy, agent: { mode: "observe" } });
  expect(new Set((await d.card()).blast_radius.reach.map(({ allowed }) => allowed))).toEqual(new Set(["unbounded"]));
});

it("filters and groups, takes a write with no run as a run, and lets no outcome cover later calls", async () => {
  const d = await desk({ ...ALONE, actions: LOOKUP });
  await d.judge(await d.calls(1), true);
  await d.agent.decide({ tool: "get_order", args: {} });
  await d.finish("nightly");
  await d.outcome("nightly", true);
  d.advance(7 * DAY);
  await d.finish("nightly");
  await Promise.all(
    Array.from({ length: 60 }, (_, n) => d.agent.decide({ tool: "get_order", args: {}, run: `r${n}`, version: "v2" })),
  );

  const { overall, groups } = await d.rungs.getScorecard({ group_by: ["action", "version", "week"] });
  expect(overall).toMatchObject({ runs: 62, single_calls: 1, reused_names: 1, result: { accepted: 1, unjudged: 1 } });
  expect(groups.map(({ action, version, period, runs }) => [action, version, period, runs])).toEqual([
    ["lookup", "v2", "2026-03-09", 60],
    ["refund", "default", "2026-03-02", 2],
  ]);
  const queries = [
    { since: "2026-03-09T09:00" },
    { until: "2026-03-09T09:00" },
    { version: "v2" },
    { action: "refund" },
    { agent: "other" },
  ];
  const found = [];
  for (const query of queries) found.push((await d.card(query)).runs);
  expect(found).toEqual([60, 2, 60, 2, 0]);
  for (const [query, cause] of [
    [{ hourly_rate: -1 }, "hourly_rate"],
    [{ group_by: ["day", "week"] }, "one of day"],
    [{ setup_runs: 5 }, "setup_cost"],
    [{ since: "2026-03-09", until: "2026-03-02" }, "before"],
  ])
    await expect(d.card(query)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(cause),
    });
});

it("records a touch once for its key, and erases its text with the run", async () => {
  const d = await desk(ALONE);
  await d.finish("r");
  const given = { key: "k", active_minutes: 3, reason: "Told it the order number" };
  const first = await d.touch("r", "prompt", given);
  expect(await d.touch("r", "prompt", given)).toEqual(first);
  await expect(d.touch("r", "edit", given)).rejects.toMatchObject({ code: "conflict" });
  await expect(d.touch("typo", "edit")).rejects.toMatchObject({ code: "not_found" });
  await expect(d.touch("r", "edit", { active_minutes: 0 })).rejects.toThrow("active_minutes");
  expect((await d.rungs.getRun("support", "r")).touches).toEqual([{ ...first, by: "lead", reason: given.reason }]);
  const before = await d.card();
  await d.rungs.erase({ agent: "support", run: "r" });
  expect((await d.rungs.getRun("support", "r")).touches).toEqual([{ ...first, reason: null }]);
  await d.rungs.rebuild();
  expect(await d.card()).toEqual(before);
});

it("lets an agent add touches, and never an assessment, a recovery or a look at the scorecard", async () => {
  const d = await desk(ALONE);
  const own = d.rungs.as({ name: "bot", role: "agent", agents: ["support"] });
  await own.recordTouch("r", { agent: "support", kind: "prompt" });
  await d.finish("r");
  await d.outcome("r", false);
  await own.recordTouch("r", { agent: "support", kind: "repair" });
  await expect(own.recordTouch("r", { agent: "support", kind: "assessment" })).rejects.toMatchObject({
    code: "forbidden",
  });
  await expect(own.getScorecard()).rejects.toMatchObject({ code: "forbidden" });
  expect(await d.card()).toMatchObject({ interventions: { touches: 2 }, recovery: { recovered: { count: 0, of: 1 } } });
});

it("adds the judges' cost of eval cycles", async () => {
  const w = await evalWorld();
  for (const cost of [0.5, null, 0.25]) await w.cycle({ cost });
  expect((await w.rungs.getScorecard()).overall.cost.judges).toBe(0.75);
  const cost = async (query) => (await w.rungs.getScorecard(query)).overall.cost;
  expect(await cost({ since: "2026-03-04" })).toMatchObject({ judges: 0.25, at_least: true });
  expect(await cost({ until: "2026-03-04" })).toMatchObject({ judges: 0.5, at_least: false });
});

it("counts each approver, and the wait of holds that nobody answered", async () => {
  const actions = {
    credit: { tools: ["credit"], effect: "reversible", start: "assisted", veto: "5m", expires: "20m" },
  };
  const d = await desk({ agent, refund: { start: "advisory", approvers: { count: 2 } }, actions });
  const credit = (run) => d.agent.decide({ tool: "credit", args: {}, run });
  const { decision } = await d.refund({ amount: 1 }, { run: "pair" });
  await Promise.all([credit("silent"), credit("expired")]);
  for (const name of ["one", "other"]) {
    d.advance(3 * MINUTE);
    await d.rungs.as({ name, role: "reviewer" }).review(decision.id, { answer: "approve", review_seconds: 60 });
  }
  await credit("silent");
  await d.agent.endRun("silent");
  d.advance(14 * MINUTE);
  const card = await d.card();
  expect(card.interventions.by_kind).toEqual({ approval: 2 });
  expect(card.verification).toMatchObject({ active_minutes: 2, waiting_minutes: 4 + 6 + 20 });
  expect(card.warnings).toMatchObject([{ code: "silence", message: expect.stringContaining("1 went ahead") }]);
});

it("lets a person's second look accept a run that was tried again, and no judge overrule a person", async () => {
  const d = await desk(ALONE);
  for (const run of ["again", "judge"]) {
    await d.finish(run);
    await d.outcome(run, false);
  }
  d.advance(10 * MINUTE);
  await d.finish("again");
  await d.outcome("again", true);
  await d.rungs.as({ name: "ci", role: "evaluator" }).recordRunOutcome("judge", { agent: "support", good: true });
  expect(await d.card()).toMatchObject({
    reused_names: 1,
    result: { accepted: 1, rejected: 1 },
    recovery: { median_minutes: 10, recovered: { count: 1, of: 2 } },
    detectability: { by_reviews_passed: [2, 0, 0, 0] },
  });
});

it("lets no judge undo a person's bad outcome for one call, or for a run that only read", async () => {
  const d = await desk({ ...ALONE, actions: LOOKUP });
  for (const run of ["call", "forgiven"]) await d.judge(await d.calls(1, { run }), false);
  await d.outcome("forgiven", true);
  await d.agent.decide({ tool: "get_order", args: {}, run: "read" });
  await d.outcome("read", false);
  const judge = d.rungs.as({ name: "ci", role: "evaluator" });
  for (const run of ["call", "forgiven", "read"]) await judge.recordRunOutcome(run, { agent: "support", good: true });
  const card = await d.card();
  expect(card.result).toMatchObject({ accepted: 1, rejected: 2 });
  expect(warned(card)).toEqual(["people_left_out 3"]);
  expect(card.verification.at_least).toBe(true);
});

it("sees that a write with no run lost its good outcome", async () => {
  const d = await desk(ALONE);
  const calls = await d.calls(1);
  await d.judge(calls, true);
  d.advance(DAY);
  await d.judge(calls, false);
  const card = await d.card();
  expect(card).toMatchObject({ result: { rejected: 1 }, detectability: { by_reviews_passed: [0, 1, 0, 0] } });
  expect(warned(card)).toContain("rework 1");
});

it("takes a checkpointed run's completion as its own claim, and its failures and recoveries as they were", async () => {
  const h = await hotel();
  const slow = async ({ spend }) => {
    h.advance(MINUTE);
    await spend({ cost: 1 });
    return [];
  };
  await h.run([segment("only", slow, failing("late"))], { run: "recovered" });
  for (const run of ["claimed", "wrong"]) await h.run([booking("only", ["a"])], { run });
  await h.run([booking("only", [], failing("no seat", "no seat"))], { run: "stuck" });
  for (const run of ["recovered", "wrong", "stuck"])
    await h.rungs.recordRunOutcome(run, { agent: "support", good: run !== "wrong" });

  const { overall } = await h.rungs.getScorecard();
  expect(overall).toMatchObject({
    result: { accepted: 1, rejected: 2, unjudged: 1 },
    interventions: { by_kind: { takeover: 1 } },
    recovery: {
      median_minutes: 1,
      recovered: { count: 1, of: 3 },
      failure_kinds: { slip: 1, repeated: 2, drift: 0, silent_success: 1 },
    },
    cost: { runs: 2, costed_runs: 1 },
  });
  expect(warned(overall)).toContain("own_claim 1");
});
