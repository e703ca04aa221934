import { describe, expect, it } from "vitest";
import { amount, innerRate, positiveAmount, rate, wholeNumber } from "../../src/cli/number-options.js";
import * as plan from "../../src/features/planning/answers.js";
import { retried } from "../../src/features/planning/chain.js";
import { seededPick } from "../../src/stats/seeded.js";

const at = (value) => ({ value });
const PERFECT = { catch: 1, false_alarm: 0, check_cost: 0 };

it("multiplies steps, and finds where they become a coin flip", () => {
  expect(plan.planChain(at(0.99), { steps: 50 }).success).toEqual({ value: expect.closeTo(0.605, 3) });
  const flips = [0.95, 0.99, 0.999, 0, 1].map((p) => plan.planSteps(at(p), { threshold: 0.5 }).steps.value);
  expect(flips).toEqual([expect.closeTo(13.5, 1), expect.closeTo(69, 0), expect.closeTo(693, 0), 0, Infinity]);
});

it("takes 30 steps from 21% to 74% with a checker that catches 80%, and charges for false alarms", () => {
  const given = { ...PERFECT, steps: 30, catch: 0.8, repair_cost: 1, tries: 3 };
  const quiet = plan.planVerifier(at(0.95), given);
  expect([quiet.unchecked, quiet.repaired].map(({ success }) => success.value.toFixed(2))).toEqual(["0.21", "0.74"]);
  const noisy = plan.planVerifier(at(0.95), { ...given, false_alarm: 0.1, check_cost: 0.2, repair_cost: 5 });
  expect(noisy.false_alarms.value).toBeCloseTo(2.85);
  expect(noisy.repaired.cost.value).toBeCloseTo(30 + 6 + 5 * (2.85 + 1.2));
  expect(noisy.retried.success.value).toBeLessThan(quiet.retried.success.value);
});

describe("checkpoints", () => {
  it("take 50 steps from 7.69% to 71.61%", () => {
    const { unchecked, checkpointed } = plan.planCheckpoints(at(0.95), { ...PERFECT, steps: 50, every: 10, tries: 3 });
    expect([unchecked, checkpointed].map(({ success }) => success.value.toFixed(4))).toEqual(["0.0769", "0.7161"]);
    expect(checkpointed.wrong.value).toBe(0);
  });

  it("agree with a simulation that has a faulty checker and a short last segment", () => {
    const pick = seededPick(1);
    const chance = (p) => pick(1e6) < p * 1e6;
    const seen = { success: 0, wrong: 0, gave_up: 0, cost: 0 };
    for (let task = 0; task < 20_000; task++) {
      let end = "success";
      for (const length of [5, 5, 2]) {
        let passed = false;
        for (let tries = 0; tries < 2 && !passed; tries++) {
          const right = chance(0.9 ** length);
          seen.cost += (length + 1) / 20_000;
          passed = !chance(right ? 0.1 : 0.7);
          if (passed && !right) end = "wrong";
        }
        if (passed) continue;
        end = "gave_up";
        break;
      }
      seen[end] += 1 / 20_000;
    }
    const exact = retried(0.9, 12, { every: 5, tries: 2, catch: 0.7, false_alarm: 0.1, check_cost: 1 });
    for (const name of Object.keys(seen)) expect(seen[name] / exact[name]).toBeCloseTo(1, 1);
  });

  it("have an answer at rates of 0 and 1, and with a check rarer than the task", () => {
    const given = { ...PERFECT, every: 10, tries: 3 };
    expect(retried(0, 25, given)).toEqual({ success: 0, wrong: 0, gave_up: 1, cost: 30, cost_per_success: Infinity });
    expect(retried(1, 4, given)).toEqual({ success: 1, wrong: 0, gave_up: 0, cost: 4, cost_per_success: 4 });
  });
});

describe("the interval", () => {
  it.each([
    [0.98, 14, 28],
    [0.995, 28, 14],
  ])("at %d is %d steps with %d percent overhead, by Young and Daly", (p, steps, overhead) => {
    const { young_daly } = plan.planInterval(at(p), { check_cost: 2 });
    expect([young_daly.steps.value, young_daly.overhead.value * 100].map(Math.round)).toEqual([steps, overhead]);
  });

  it("has the exact optima that trying every length finds", () => {
    const lengths = Array.from({ length: 1000 }, (_, index) => index + 1);
    const expectBest = ({ steps, overhead }, cost) => {
      const least = Math.min(...lengths.map((k) => cost(k) / k));
      expect([cost(steps.value) / steps.value, 1 + overhead.value]).toEqual(Array(2).fill(expect.closeTo(least, 10)));
    };
    for (const p of [0.3, 0.9, 0.98, 0.9995])
      for (const check_cost of [0.01, 2, 50]) {
        const found = plan.planInterval(at(p), { check_cost });
        expectBest(found.seen_at_check, (k) => (k + check_cost) / p ** k);
        expectBest(found.seen_at_once, (k) => (p ** -k - 1) / (1 - p) + check_cost);
      }
  });
});

it("breaks even above (attempt + verification) / manual, and unverified from 1 − saving / stakes", () => {
  const verified = (verification, p = null) => plan.planBreakEven(p, { attempt: 2, verification, manual: 60 }).verified;
  expect([verified(10), verified(40)]).toEqual([0.2, 0.7].map((break_even) => ({ break_even, pays: null })));
  const rates = [at(0.7), at(0.71), { value: 0.8, low: 0.6, high: 0.9 }];
  expect(rates.map((p) => verified(40, p).pays)).toEqual(["no", "yes", "unclear"]);
  expect(verified(70, at(1)).pays).toBe("no");
  const { unverified } = plan.planBreakEven(at(0.942), { attempt: 2, manual: 60, value: 100, loss: 900 });
  expect(unverified).toEqual({ break_even: expect.closeTo(0.942, 9), pays: "yes" });
});

it("counts the trials that a claim needs", () => {
  const trials = (claim, failures = 0, p = null) =>
    plan.planTrials(p, { claim, failures, confidence: 0.95, power: 0.8 });
  expect([trials(0.95), trials(0.95, 1), trials(0.99)].map((each) => each.trials)).toEqual([59, 93, 299]);
  expect([0.8, 0.9, 0.95].map((claim) => trials(claim).trials_looking_often)).toEqual([19, 39, 80]);
  const { at_rate } = trials(0.95, 0, { value: 0.98, low: 0.9, high: 1 });
  expect(at_rate).toMatchObject({ trials: { value: 234, low: 59, high: Infinity }, failures: { value: 6 } });
});

it("reads rates as fractions or percentages, and refuses numbers out of range", () => {
  expect(["0", ".95", "99.9%", "1"].map(rate)).toEqual([0, 0.95, 0.999, 1]);
  for (const text of ["1.01", "95", "-0.1", "101%", "", "NaN", "0,9"]) expect(() => rate(text)).toThrow(/from 0 to 1/);
  for (const text of ["0", "1"]) expect(() => innerRate(text)).toThrow(/above 0 and below 1/);
  for (const text of ["0", "-5", "1e999", "5%"]) expect(() => positiveAmount(text)).toThrow(/above 0/);
  expect(() => amount("-1")).toThrow(/from 0/);
  for (const text of ["0", "2.5", "11"]) expect(() => wholeNumber(1, 10)(text)).toThrow(/whole number/);
});
