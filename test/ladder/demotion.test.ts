import { describe, expect, it } from "vitest";
import { DAY, everything, QUICK_BAR, world } from "../support/world.js";

const REFUND = { agent: "support", action: "refund" };
const AUDITED = { start: "autonomous", audit: 1 };

const lastReceipt = async (w) => (await everything(w.rungs.listReceipts)).at(-1);

describe("a decline", () => {
  it("demotes after as many bad units in a row as the standing said, and binds the next call", async () => {
    const w = await world({ refund: AUDITED, bar: {} });
    await w.judge(await w.calls(50), true);
    expect((await w.standing()).demotion).toEqual({
      to: "assisted",
      bad_in_a_row: 4,
      detection: { rate: 0.8, judged: 27, total: 27 },
    });
    await w.judge(await w.calls(3), false);
    expect((await w.standing()).demotion.bad_in_a_row).toBe(1);
    await w.judge(await w.calls(1), false);

    const { status, decision } = await w.refund({ amount: 1 });
    const receipt = await lastReceipt(w);
    expect([status, decision.rung, decision.receipt]).toEqual(["held", "assisted", receipt.id]);
    expect(receipt).toMatchObject({ cause: "cusum", by: null, evidence: { success: 0.95, good: 0, bad: 4 } });
    expect(receipt.evidence.threshold).toBeCloseTo(3.602, 2);
  });

  it("reads units in the order of their decisions, not of their outcomes", async () => {
    const w = await world({ refund: AUDITED });
    const ids = await w.calls(120);
    const spreadOut = ids.filter((_, index) => index % 20 === 0);
    await w.judge(
      ids.filter((id) => !spreadOut.includes(id)),
      true,
    );
    for (const id of spreadOut) await w.judge([id], false);
    expect(await w.rung()).toBe("autonomous");
  });

  it("takes a batch of outcomes as one, and goes down one rung for it", async () => {
    const w = await world({ refund: AUDITED });
    const ids = await w.calls(120);
    const badFirst = ids.map((id, index) => ({ id, good: index % 20 !== 0 })).sort((a, b) => a.good - b.good);
    await w.rungs.recordOutcomes(badFirst);
    expect(await w.rung()).toBe("autonomous");
    await w.judge(await w.calls(100), false);
    expect(await w.rung()).toBe("assisted");
  });

  it("stops at the floor, which only a person's order goes below", async () => {
    const w = await world({ refund: { start: "advisory" } });
    await w.judge(await w.calls(100), false);
    expect(await w.standing()).toMatchObject({ rung: "advisory", demotion: null });
    const [receipt] = await w.rungs.demote({ ...REFUND, reason: "pulled back" });
    expect(receipt).toMatchObject({ to: "shadow", cause: "order", by: "lead", reason: "pulled back" });
    expect(await w.rungs.demote(REFUND)).toEqual([]);
  });

  it("starts a new attempt at the next rung's bar, with a smaller share of the allowance", async () => {
    const w = await world();
    await w.judge(await w.calls(5), false);
    const { attempt, next, lifetime } = await w.standing();
    expect(attempt).toMatchObject({ number: 2, good: 0, bad: 0 });
    expect(lifetime.calls).toEqual({ total: 5, good: 0, bad: 5 });
    expect(next.reviews_needed).toBeGreaterThan(19);
    await w.judge(await w.calls(next.reviews_needed), true);
    const { evidence } = await w.rungs.promote(REFUND);
    expect(evidence).toMatchObject({ attempt: 2, bad: 0 });
    expect(evidence.alpha).toBeCloseTo(0.005, 10);
  });
});

describe("incidents", () => {
  const UNAUDITED = { start: "autonomous", audit: 0 };

  it("demote when there are enough in one cycle, and more than the bar allows", async () => {
    const w = await world({ refund: UNAUDITED });
    const ids = await w.calls(60);
    await w.judge(ids.slice(0, 3), false);
    expect(await w.rung()).toBe("autonomous");
    await w.judge([ids[3]], false);
    expect(await lastReceipt(w)).toMatchObject({ to: "assisted", evidence: { incidents: 4, units: 60 } });
  });

  it("do not add up across cycles", async () => {
    const w = await world({ refund: UNAUDITED });
    for (let day = 0; day < 4; day++, w.advance(DAY)) await w.judge(await w.calls(2), false);
    expect(await w.rung()).toBe("autonomous");
  });

  it("include failed checks, which enter the chart only once a later unit is judged", async () => {
    const checks = [{ name: "small", expr: "args.amount < 100" }];
    const w = await world({ refund: { ...AUDITED, checks }, bar: { ...QUICK_BAR, incidents: 10 } });
    for (let call = 0; call < 5; call++) await w.refund({ amount: 100 + call });
    expect(await w.rung()).toBe("autonomous");
    await w.judge(await w.calls(1), true);
    expect(await lastReceipt(w)).toMatchObject({ to: "assisted", cause: "cusum" });

    const strict = await world({ refund: { ...AUDITED, checks } });
    for (let call = 0; call < 3; call++) await strict.refund({ amount: 100 + call });
    expect(await lastReceipt(strict)).toMatchObject({ to: "assisted", cause: "incidents" });
  });
});

describe("coverage", () => {
  it.each([
    [9, 0, "autonomous"],
    [10, 8, "autonomous"],
    [10, 7, "assisted"],
  ])("with %i audits due and %i judged leaves the action %s", async (due, judged, rung) => {
    const w = await world({ refund: AUDITED });
    await w.judge((await w.calls(due)).slice(0, judged), true);
    w.advance(7 * DAY - 1);
    expect(await w.rung()).toBe("autonomous");
    w.advance(1);
    expect((await w.refund({ amount: 1 })).decision.rung).toBe(rung);
  });
});

describe("a critical outcome", () => {
  it("caps every version at advisory whatever the floor, and starts a new attempt below that", async () => {
    const w = await world({ refund: { ...AUDITED, floor: "autonomous", new_version: "autonomous" } });
    for (const version of ["v1", "v2", "v3"]) await w.rungs.addVersion({ agent: "support", version });
    const [id] = await w.calls(1, { version: "v1" });
    for (const version of ["v2", "v3"]) await w.calls(1, { version });
    await w.rungs.demote({ ...REFUND, version: "v3", to: "shadow" });
    await w.judge(await w.calls(10, { version: "v3" }), true);

    await w.rungs.recordOutcome(id, { good: false, critical: true });
    expect([await w.rung("v1"), await w.rung("v2"), await w.rung("v3")]).toEqual(["advisory", "advisory", "shadow"]);
    expect((await w.standing("v3")).attempt).toMatchObject({ number: 2, good: 0 });
  });

  it("still caps an action that has left the policy, when it comes back", async () => {
    const w = await world({ refund: AUDITED });
    const [id] = await w.calls(1);
    await w.rungs.applyPolicy({ text: "agents: { support: { actions: { look: { tools: [get], effect: read } } } }" });
    await w.rungs.recordOutcome(id, { good: false, critical: true });
    await w.apply({ refund: AUDITED });
    expect(await lastReceipt(w)).toMatchObject({ action: "refund", to: "advisory", cause: "critical" });

    await w.rungs.promote({ ...REFUND, grant: true, to: "assisted", reason: "fixed" });
    await w.apply({ refund: { ...AUDITED, rollback: "Undo it." } });
    expect(await w.rung()).toBe("assisted");
  });
});

it("an order takes down every action that depends on something", async () => {
  const actions = { lookup: { tools: ["get_order"], effect: "read" } };
  const w = await world({ refund: AUDITED, actions, agent: { depends_on: ["model:m1"] } });
  const receipts = await w.rungs.demote({ depends_on: "model:m1", to: "advisory", reason: "provider incident" });
  expect(receipts.map(({ action, to }) => `${action} ${to}`)).toEqual(["refund advisory", "lookup advisory"]);
  await expect(w.rungs.demote({ depends_on: "model:m2" })).rejects.toMatchObject({ code: "not_found" });
});

describe("a new bar", () => {
  const barWith = (change) => ({ refund: AUDITED, bar: { ...QUICK_BAR, ...change } });

  it.each([{ stale: "31d" }, { settle: "1h" }, { success: { advisory: 0.7, assisted: 0.9, autonomous: 0.95 } }])(
    "with %o keeps the chart and the audits that are outstanding",
    async (change) => {
      const w = await world(barWith({}));
      const ids = await w.calls(4);
      await w.judge(ids.slice(0, 3), false);
      await w.apply(barWith(change));
      expect((await w.rungs.listDecisions({ awaiting: "outcome" })).items).toMatchObject([{ id: ids[3] }]);
      await w.judge([ids[3]], false);
      expect(await lastReceipt(w)).toMatchObject({ to: "assisted", evidence: { kind: "cusum", bad: 4 } });
    },
  );

  it("keeps the audits that fell due", async () => {
    const w = await world(barWith({}));
    await w.calls(9);
    w.advance(7 * DAY);
    await w.calls(1);
    await w.apply(barWith({ stale: "31d" }));
    w.advance(7 * DAY);
    expect(await lastReceipt(w)).toMatchObject({ to: "assisted", evidence: { kind: "coverage", due: 10 } });
  });

  it.each([{ success: 0.96 }, { false_alarm: 2000 }, { unit: "decision" }, { cycle: "labelled" }])(
    "with %o starts the chart again, and bad outcomes for earlier units are incidents",
    async (change) => {
      const w = await world(barWith({}));
      const ids = await w.calls(3);
      await w.apply(barWith(change));
      w.advance(DAY);
      await w.judge(ids.slice(0, 2), false);
      await w.judge([ids[0]], true);
      await w.judge(ids.slice(1), false);
      expect((await w.standing()).demotion).toMatchObject({ to: "assisted" });
      await w.judge([ids[0]], false);
      expect(await lastReceipt(w)).toMatchObject({ to: "assisted", evidence: { incidents: 3, units: 3 } });
    },
  );

  it("does not demote for a few bad outcomes among many good ones of the earlier stint", async () => {
    const w = await world(barWith({}));
    const ids = await w.calls(100);
    await w.apply(barWith({ false_alarm: 2000 }));
    await w.rungs.recordOutcomes(ids.map((id, index) => ({ id, good: index >= 3 })));
    expect(await w.rung()).toBe("autonomous");
  });
});

describe("applying a policy", () => {
  it.each([{}, { false_alarm: 2000 }])("demotes an action that went bad while out of it (bar %o)", async (bar) => {
    const w = await world({ refund: AUDITED });
    const ids = await w.calls(50);
    await w.rungs.applyPolicy({ text: "agents: { support: { actions: { look: { tools: [get], effect: read } } } }" });
    await w.judge(ids, false);
    const { effects } = await w.apply({ refund: AUDITED, bar: { ...QUICK_BAR, ...bar } });
    expect(effects).toContainEqual({ ...REFUND, version: "default", effect: "demoted", rung: "assisted" });
    expect((await w.refund({ amount: 1 })).status).toBe("held");
  });

  it.each([
    ["cusum", 1, (w, ids) => w.judge(ids, false)],
    ["incidents", 0, (w, ids) => w.judge(ids, false)],
    ["coverage", 1, (w) => w.advance(7 * DAY)],
  ])("with a lower floor acts on a standing alarm of %s", async (cause, audit, goBad) => {
    const w = await world({ refund: { ...AUDITED, audit, floor: "autonomous" } });
    await goBad(w, await w.calls(10));
    expect(await w.rung()).toBe("autonomous");
    await w.apply({ refund: { ...AUDITED, audit } });
    expect(await lastReceipt(w)).toMatchObject({ to: "assisted", cause });
  });
});

describe("the names that a caller picks", () => {
  it("do not split incidents among cycle labels", async () => {
    const w = await world({ refund: { start: "autonomous", audit: 0 }, bar: { ...QUICK_BAR, cycle: "labelled" } });
    for (const cycle of ["a", "b", "c"]) await w.judge(await w.calls(1, { cycle }), false);
    const evidence = { pooled: "labels", cycle: "2026-03-02", incidents: 3, units: 3 };
    expect(await lastReceipt(w)).toMatchObject({ to: "assisted", evidence });
  });

  it("do not make one unit of a run name that is used every night", async () => {
    const w = await world({ refund: AUDITED });
    for (let night = 0; night < 4; night++, w.advance(DAY)) {
      await w.judge(await w.calls(5, { run: "nightly" }), false);
      await w.agent.endRun("nightly");
    }
    expect(await lastReceipt(w)).toMatchObject({ to: "assisted", evidence: { kind: "cusum", bad: 4 } });
  });
});

it("counts bad calls of a run that began before a promotion as incidents", async () => {
  const w = await world({ refund: { start: "assisted", audit: 1 }, bar: { ...QUICK_BAR, unit: "decision" } });
  await w.calls(1, { run: "r" });
  await w.rungs.promote({ ...REFUND, grant: true, to: "autonomous", reason: "pilot" });
  await w.judge(await w.calls(3, { run: "r" }), false);
  expect(await lastReceipt(w)).toMatchObject({ to: "assisted", evidence: { kind: "incidents", incidents: 3 } });
});
