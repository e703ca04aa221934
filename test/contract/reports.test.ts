import { expect, it } from "vitest";
import { DAY, policyText, QUICK_BAR, world } from "../support/world.js";

const REFUND = { agent: "support", action: "refund" };
const action = (name, more = {}) => ({ [name]: { tools: [name], effect: "reversible", ...more } });

it("puts what needs a person first, and counts the rungs", async () => {
  const actions = {
    ...action("parked", { start: "assisted" }),
    ...action("fell", { start: "autonomous" }),
    ...action("halted"),
    ...action("quiet"),
  };
  const w = await world({ actions });
  const codes = async () =>
    (await w.rungs.getOverview()).attention.items.map((each) => `${each.action} ${each.attention[0].code}`);
  expect(await codes()).toEqual([]);
  const ids = await w.calls(19);
  expect((await w.standing()).attention).toEqual([
    { code: "blocked", message: "19 wait to be judged, which could be enough for advisory." },
  ]);
  await w.judge(ids, true);
  w.advance(30 * DAY);
  await w.rungs.demote({ agent: "support", action: "fell" });
  await w.rungs.stop({ agent: "support", action: "halted" });
  expect(await codes()).toEqual(["halted stopped", "fell demoted", "refund ready", "parked stale"]);
  expect(await w.rungs.getOverview()).toMatchObject({
    agents: ["support"],
    rungs: { shadow: 3, advisory: 0, assisted: 2, autonomous: 0 },
    attention: { total: 4 },
  });
  w.advance(14 * DAY);
  await w.rungs.promote(REFUND);
  expect(await codes()).toEqual(["halted stopped", "parked stale"]);

  const found = async (query) => (await w.rungs.listStandings(query)).items.map((each) => each.action);
  expect(await found({ rung: "assisted" })).toEqual(["fell", "parked"]);
  const { next } = await w.rungs.listStandings({ search: "ED", limit: 1 });
  expect(await found({ search: "ED", after: next })).toEqual(["parked"]);
});

it.each(["day", "labelled"])("gives outcomes by day against the bar of the time, with cycle: %s", async (cycle) => {
  const bar = { ...QUICK_BAR, cycle };
  const w = await world({ bar });
  const v1 = { version: "v1", cycle: "batch" };
  const first = await w.calls(4, v1);
  await w.judge(first.slice(0, 2), true);
  await w.judge(first.slice(2, 3), false);
  w.advance(DAY);
  await w.rungs.promote({ ...REFUND, grant: true, to: "autonomous", reason: "Pilot" });
  const refund = {
    audit: 0,
    limits: [
      { sum: "args.amount", max: 10, per: "24h" },
      { max: 2, per: "run" },
    ],
  };
  await w.apply({ bar, refund });
  await w.judge((await w.calls(2, { ...v1, run: "r" })).slice(1), false);
  w.advance(DAY);
  await w.apply({ bar: { ...bar, success: 0.97 }, refund });
  await w.calls(1, { ...v1, run: "s" });

  const { periods, limits } = await w.rungs.getActionReport({ ...REFUND, version: "v1" });
  expect(periods).toMatchObject([
    { start: "2026-03-02", rung: "shadow", to_stay: null, to_climb: 0.8, units: 4, good: 2, bad: 1, unjudged: 1 },
    { start: "2026-03-03", rung: "autonomous", to_stay: 0.95, to_climb: null, units: 1, bad: 0, incidents: 1 },
    { start: "2026-03-04", rung: "autonomous", to_stay: 0.97, units: 1, incidents: 0 },
  ]);
  expect(limits).toEqual([
    { sum: "args.amount", max: 10, window_ms: DAY, used: 1 },
    { sum: null, max: 2, window_ms: null, used: null },
  ]);
});

it("names the fields that people edit and the reasons that recur, and finds calls by their text", async () => {
  const w = await world({ refund: { start: "advisory" } });
  const ask = async (n) => (await w.agent.decide({ tool: "issue_refund", args: { amount: n, to: { iban: "A" } } })).id;
  const ids = [await ask(1), await ask(2), await ask(3), await ask(4), await ask(5)];
  await w.rungs.review(ids[0], { answer: "approve", args: { amount: 9, to: { iban: "A" } }, reason: "Only 1 item" });
  await w.rungs.review(ids[1], { answer: "approve", args: { amount: 8, to: { iban: "B" } }, reason: "only 2 item." });
  await w.rungs.review(ids[2], { answer: "reject", reason: "Shipped" });
  await w.rungs.review(ids[3], { answer: "approve", reason: "Fine" });
  expect((await w.rungs.getActionReport({ ...REFUND, version: "default" })).overrides).toEqual({
    ...{ calls: 5, edited: 2, rejected: 1, judged_bad: 0 },
    fields: [
      { field: "amount", count: 2, from: 2, to: 8, decision: ids[1] },
      { field: "to.iban", count: 1, from: "A", to: "B", decision: ids[1] },
    ],
    reasons: [
      { reason: "only 2 item.", count: 2, decision: ids[1] },
      { reason: "Shipped", count: 1, decision: ids[2] },
    ],
  });
  expect((await w.rungs.listDecisions({ search: "SHIPPED" })).items).toMatchObject([{ id: ids[2] }]);
  expect((await w.rungs.listDecisions({ search: "iban" })).items).toEqual([]);
});

it("counts each queue as its list has it, for the agents that the reader may see", async () => {
  const w = await world({
    refund: { start: "assisted" },
    actions: { ...action("note"), ...action("mail", { start: "autonomous", audit: 0 }) },
  });
  await w.calls(2);
  await w.agent.decide({ tool: "note", args: {} });
  await w.agent.proposePlan({ run: "p", summary: "Refund", steps: [{ tool: "issue_refund", args: {} }] });
  const { id } = await w.agent.decide({ tool: "mail", args: {}, run: '"outcome":null' });
  await w.agent.reportResult(id, { status: "unknown" });
  expect(await w.rungs.getQueueSizes()).toEqual({ held: 2, plans: 1, awaiting_outcome: 1, unknown: 1, handoffs: 1 });
  expect((await w.rungs.listDecisions({ veto: true })).items).toEqual([]);
  const outsider = w.rungs.as({ name: "billing-lead", role: "reviewer", agents: ["billing"] });
  expect(Object.values(await outsider.getQueueSizes())).toEqual([0, 0, 0, 0, 0]);
  expect((await w.rungs.listRuns({ awaiting: "outcome" })).items).toHaveLength(1);
  await w.rungs.recordRunOutcome('"outcome":null', { agent: "support", good: true });
  expect((await w.rungs.getQueueSizes()).handoffs).toBe(0);
});

it("keeps every version of the policy", async () => {
  const w = await world();
  for (const audit of [0.2, 0.3]) await w.apply({ refund: { audit } });
  const { items, next } = await w.rungs.listPolicyVersions({ limit: 2 });
  expect(items).toMatchObject([{ policy_version: 3, by: "lead" }, { policy_version: 2 }]);
  expect(await w.rungs.listPolicyVersions({ after: next })).toMatchObject({
    items: [{ policy_version: 1 }],
    next: null,
  });
  expect((await w.rungs.getPolicy({ policy_version: 2 })).text).toBe(policyText({ refund: { audit: 0.2 } }));
  await expect(w.rungs.getPolicy({ policy_version: 4 })).rejects.toMatchObject({ code: "not_found" });
});
