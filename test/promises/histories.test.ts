import fc from "fast-check";
import { expect, it } from "vitest";
import { DAY, everything, expectSound, HOUR, MINUTE, policyText, world } from "../support/world.js";
import { RUNGS } from "./reference.js";

const REFUND = { agent: "support", action: "refund" };
const one = fc.constantFrom;
const [run, version, cycle] = [one("r1", "r2", "r3"), one("v1", "v1", "v2", "v3"), one("c1", "c2")];
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

/** Bars so low that a few units move a rung. */
const bar = {
  success: one(0.5, 0.6),
  confidence: one(0.5),
  false_alarm: one(100, 1000),
  unit: one("run", "decision"),
  cycle: one("day", "week", "labelled"),
  cycles: one(0, 0, 1),
  settle: one("0s", "0s", "2h"),
  min_review: one("0s", "0s", "5s"),
  due: one("3h", "7d"),
  incidents: one(2, 3),
};
const refund = {
  start: one(...RUNGS),
  new_version: one("assisted", "autonomous"),
  floor: one("shadow", "advisory", "autonomous"),
  promotion: one("auto", "auto", "signoff"),
  audit: one(0, 1, 1),
  veto: maybe(one("1m", "30m")),
  checks: one([], [{ name: "small", expr: "args.amount < 9" }]),
  scope: one("args.amount < 100", "args.amount < 200"),
};
const editOf = (keys) => fc.oneof(...Object.entries(keys).map(([key, value]) => fc.record({ [key]: value })));
const recent = { skip: fc.nat(6), count: fc.integer({ min: 1, max: 12 }) };
const mostlyTrue = one(true, true, false);

/** For each kind of step: how often it comes, what it is given, and what it does. */
const STEPS = {
  call: [
    10,
    { count: recent.count, amount: one(1, 1, 1, 9), run: maybe(run), version, cycle: maybe(cycle) },
    async (h, { count, amount, ...options }) => {
      for (let n = 0; n < count; n++) {
        const key = `k${h.asked.length}`;
        const call = { tool: "issue_refund", args: { amount, key }, key, ...options };
        h.asked.push({ call, id: (await h.ask(call)).id });
      }
    },
  ],
  claim: [3, recent, (h, step) => Promise.all(h.latest(step).map(({ call }) => h.ask(call)))],
  review: [
    3,
    { ...recent, answer: one("approve", "approve", "reject") },
    (h, step) =>
      Promise.all(h.latest(step).map(({ id }) => unlessRefused(h.rungs.review(id, { answer: step.answer })))),
  ],
  judge: [
    10,
    { ...recent, good: mostlyTrue, exception: fc.nat(20), role: one("admin", "evaluator"), twice: fc.boolean() },
    (h, { good, exception, role, twice, ...step }) => {
      const batch = h.latest(step).map(({ id }, index) => ({ id, good: good !== (index === exception) }));
      return h.rungs.as({ name: role, role }).recordOutcomes(twice ? [...batch, ...batch] : batch);
    },
  ],
  correct: [
    3,
    { index: fc.nat(), good: fc.boolean(), critical: one(false, false, false, true) },
    (h, { index, good, critical }) =>
      h.asked.length > 0 &&
      h.rungs.recordOutcome(h.asked[index % h.asked.length].id, { good, critical: critical && !good }),
  ],
  judgeRun: [
    4,
    { run: fc.oneof(run, one("never")), good: fc.boolean(), action: maybe(one("refund")) },
    (h, { run, ...outcome }) => h.rungs.recordRunOutcome(run, { agent: "support", ...outcome }),
  ],
  endRun: [3, { run }, (h, { run }) => h.agent.endRun(run)],
  closeCycle: [1, { cycle }, (h, { cycle }) => h.rungs.closeCycle("support", cycle)],
  wait: [5, { ms: one(2 * MINUTE, 2 * MINUTE, 90 * MINUTE, 4 * HOUR, DAY, 8 * DAY) }, (h, { ms }) => h.advance(ms)],
  editBar: [3, { edit: editOf(bar) }, (h, { edit }) => h.edit("bar", edit)],
  editAction: [
    2,
    { edit: editOf({ ...refund, ceiling: one("assisted", "autonomous") }) },
    (h, { edit }) => h.edit("refund", edit),
  ],
  leavePolicy: [
    1,
    { ...recent, good: fc.boolean() },
    async (h, step) => {
      await h.rungs.applyPolicy({ text: policyText().replace("refund:", "other:") });
      await h.judge(
        h.latest(step).map(({ id }) => id),
        step.good,
      );
      await h.edit("bar", {});
    },
  ],
  version: [
    1,
    { version, order: one("addVersion", "retireVersion") },
    (h, { version, order }) => h.rungs[order]({ agent: "support", version }),
  ],
  sign: [2, { version }, (h, step) => h.rungs.promote({ ...REFUND, ...step })],
  grant: [
    2,
    { version, to: one(...RUNGS) },
    (h, step) => h.rungs.promote({ ...REFUND, ...step, grant: true, reason: "pilot" }),
  ],
  demote: [1, { version }, (h, step) => h.rungs.demote({ ...REFUND, ...step })],
};

/** A step that makes no sense where it falls is refused, and the history goes on. */
async function unlessRefused(step) {
  try {
    await step;
  } catch (error) {
    if (!["conflict", "not_found", "not_earned", "invalid_policy"].includes(error.code)) throw error;
  }
}

async function historyFrom(start) {
  let policy = start;
  const w = await world(policy, { audit: false });
  const asked = [];
  return {
    ...w,
    asked,
    latest: ({ skip, count }) => asked.toReversed().slice(skip, skip + count),
    async ask(call) {
      const decision = await w.agent.decide(call);
      if (decision.verdict === "execute") await w.agent.reportResult(decision.id, { status: "succeeded" });
      return decision;
    },
    async edit(part, edit) {
      const next = { ...policy, [part]: { ...policy[part], ...edit } };
      await w.apply(next);
      policy = next;
    },
  };
}

it("leaves a ledger that verifies and rebuilds after any legitimate history", async () => {
  const step = fc.oneof(
    ...Object.entries(STEPS).map(([kind, [weight, given]]) => ({
      weight,
      arbitrary: fc.tuple(one(kind), fc.record(given)),
    })),
  );
  const policy = fc.record({ bar: fc.record(bar), refund: fc.record(refund) });
  const causes = new Set();
  await fc.assert(
    fc.asyncProperty(policy, fc.array(step, { minLength: 60, maxLength: 100 }), async (start, steps) => {
      const history = await historyFrom(start);
      for (const [kind, given] of steps) await unlessRefused(STEPS[kind][2](history, given));
      await expectSound(history.rungs);
      const receipts = await everything(history.rungs.listReceipts);
      for (const { cause, evidence } of receipts) causes.add(evidence?.pooled ?? cause);
      expect(await history.rungs.recomputeReceipt(receipts.at(-1).id)).toMatchObject({ ok: true });
      await history.rungs.close();
    }),
    { seed: 1, numRuns: 40, endOnFailure: true },
  );
  const reached = ["evidence", "cusum", "incidents", "coverage", "critical", "new_version", "other_version"];
  expect([...causes]).toEqual(expect.arrayContaining(reached));
});
