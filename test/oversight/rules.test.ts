import { expect, it } from "vitest";
import { seeded } from "../../bench/ladder-trials.js";
import { reflexTrials } from "../../bench/reviewers.js";
import { isMended, nameLike, spoil } from "../../src/gate/canary.js";
import { actionOf, problem, refusalOf, withKeys } from "../policy/helpers.js";

const withFault = (fault) => withKeys("redact: [card]", `canaries: { faults: [${fault}] }`);

it("seldom flags a simulated reviewer who reads quickly, and soon flags one who does not read", () => {
  expect(reflexTrials(3000, true, 200).share).toBeLessThanOrEqual(0.01);
  for (const isTimed of [true, false]) {
    const { share, answers } = reflexTrials(1000, isTimed, 200);
    expect([share, answers < 24]).toEqual([1, true]);
  }
});

it.each([
  ["", "1 to 20", "List"],
  ["{ set: { amount: 1 } }", 'Missing key "why"', "Add why"],
  ["{ why: w, set: {} }", "changes no argument", "amount"],
  ["{ why: w, set: { amount: arg.amount } }", "set: ", "args"],
  ["{ why: w, set: { items: [1] } }", "needs a CEL expression", "quotes"],
  ["{ why: w, set: { payment.card: 1 } }", "is redacted", "shown"],
  ["{ why: w, set: { amount: 1 }, bad_if: 1 + 1 }", "bad_if: ", "Compare"],
])("refuses the fault %j", (fault, message, fix) => {
  expect(refusalOf(withFault(fault)).problems).toEqual([problem(8, message, fix)]);
});

it("spoils nested arguments with any JSON value, and leaves a call that it cannot change", () => {
  const spoilt = (set, args) => {
    const [fault] = actionOf(withFault(`{ why: w, set: ${set} }`)).canaries.faults;
    return spoil({ tool: "pay", args, context: { other: "B" } }, fault, (same) => same)?.args;
  };
  const set = `{ to.account: context.other, items: 'args.items + [{"n": 2}]', urgent: true }`;
  expect(spoilt(set, { to: { account: "A", bank: "X" }, items: [1] })).toEqual({
    to: { account: "B", bank: "X" },
    items: [1, { n: 2 }],
    urgent: true,
  });
  expect(spoilt(set, {})).toBeUndefined();
  expect(spoilt('{ note: "args.note.substring(0, 3)" }', { note: "Hi😀 there" })).toBeUndefined();
  expect(spoilt("{ amount: args.amount * 10 }", { amount: 0 })).toBeUndefined();
});

it("takes an edit as mending a canary only once the fault is gone", () => {
  const canary = { tool: "pay", args: { amount: 400, to: "B" }, context: { total: 50 } };
  const mends = (bad_if, edit) => isMended(canary, { fields: ["amount", "to"], bad_if }, edit);
  expect([mends(null, { amount: 40, to: "A" }), mends(null, { amount: 40, to: "B" })]).toEqual([true, false]);
  const tooMuch = "args.amount > context.total";
  expect([mends(tooMuch, { amount: 50 }), mends(tooMuch, { amount: 399 })]).toEqual([true, false]);
});

it.each([
  ["ticket-812", /^ticket-[1-9]\d\d$/],
  ["2026-03-02/INC0012345", /^2026-03-02\/INC001\d{4}$/],
  ["3f2b8c1e-9a4d-4e6f-8b2a-1c3d5e7f9a0b", /^3f2b[\da-f]{4}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/],
  ["thread_aB3xK9mQ", /^thread_[a-z][A-Z]\d[a-z][A-Z]\d[a-z][A-Z]$/],
  ["nightly", /^nightly-\d\d$/],
])("names a canary's run like %s", (name, shape) => {
  const random = seeded(1);
  const names = Array.from({ length: 20 }, () => nameLike(name, random));
  for (const each of names) expect(each).toMatch(shape);
  expect(new Set(names).size).toBeGreaterThan(10);
});
