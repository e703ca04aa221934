import { describe, expect, it } from "vitest";
import { atMost, clopperPearson, mcnemar, wilson } from "../../src/stats/binomial.js";
import { badUnitsToAlarm, chartFor, meanUnitsToAlarm } from "../../src/stats/cusum.js";
import { fitLine, LOGISTIC, WEIBULL } from "../../src/stats/failure-curve.js";
import { cohenKappa } from "../../src/stats/kappa.js";
import { attemptAlpha, logEValue, passesAt } from "../../src/stats/mixture.js";
import { logPairedEValue } from "../../src/stats/paired.js";
import { allPass, anyPasses } from "../../src/stats/pass-k.js";
import { leastInteger, rootOf } from "../../src/stats/search.js";
import { seededPick } from "../../src/stats/seeded.js";
import { taskInterval } from "../../src/stats/task-interval.js";

const between = ([low, high], digits = 9) => ({ low: expect.closeTo(low, digits), high: expect.closeTo(high, digits) });
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

describe("as SciPy 1.17's binomtest", () => {
  it.each([
    [0, 10, [0, 0.3084971078], [0, 0.2775327999]],
    [3, 10, [0.0667395112, 0.6524528501], [0.1077912674, 0.6032218525]],
    [10, 10, [0.6915028922, 1], [0.7224672001, 1]],
    [4990, 5000, [0.9963250145, 0.9990405187], [0.9963221157, 0.9989132531]],
  ])("bounds %i of %i", (good, n, exact, score) => {
    expect([clopperPearson(good, n), wilson(good, n)]).toEqual([between(exact), between(score)]);
  });

  it("ends an interval at exactly 0 or 1", () => {
    for (let n = 1; n <= 40; n++)
      for (const interval of [clopperPearson, wilson])
        expect([interval(0, n).low, interval(n, n).high]).toEqual([0, 1]);
  });

  it("tests the pairs that differ", () => {
    expect(mcnemar(1, 9)).toBeCloseTo(0.021484375, 12);
    expect(mcnemar(12, 5)).toBeCloseTo(0.143463134765625, 12);
    expect(mcnemar(4, 4)).toBe(1);
    expect(atMost(50_000, 100_001, 0.5)).toBeCloseTo(0.5, 9);
  });
});

const THREE_WAYS = [
  [10, 4, 1],
  [2, 12, 6],
  [0, 3, 9],
];

// The intervals are the delta method's, from a numerical gradient.
// biome-ignore format: one table a line
it.each([
  [[[20, 5], [10, 15]], "none", 0.4, [0.126906044, 0.613834697]],
  [THREE_WAYS, undefined, 0.483870968, [0.244458943, 0.647490621]],
  [THREE_WAYS, "quadratic", 0.657723266, [0.403168708, 0.79644432]],
  [[[5, 0], [0, 5]], "none", 1, [0.347686395, 1]],
  [[[0, 5], [5, 0]], "none", -1, [-1, -0.347686395]],
])("gives the kappa of %j, weighted %s", (table, weighting, value, interval) => {
  expect(cohenKappa(table, weighting)).toEqual({ value: expect.closeTo(value, 8), ...between(interval, 8) });
});

// Each is from a million draws of the Bayesian bootstrap.
it.each([
  [{ 1: 6, 0.5: 3, 0: 1 }, [0.4435, 0.9273]],
  [{ 0.25: 5, 0.75: 15 }, [0.4801, 0.726]],
  [{ 0.5: 8, 0.25: 0 }, [0.3155, 0.6845]],
  [{ 1: 30, 0.9: 10 }, [0.8884, 0.9873]],
])("bounds the mean of the tasks %j", (tasks, interval) => {
  const scores = new Map(Object.entries(tasks).map(([score, count]) => [Number(score), count]));
  expect(taskInterval(scores)).toEqual(between(interval, 2.4));
});

it("bounds tasks that score only 0 or 1 exactly as SciPy's binomtest does", () => {
  const of = (good, bad) =>
    taskInterval(
      new Map([
        [0.5, 0],
        [0, bad],
        [1, good],
      ]),
    );
  expect([of(3, 7), of(0, 10)]).toEqual([between([0.0667395112, 0.6524528501]), between([0, 0.3084971078])]);
});

// The lines are where SciPy's Nelder-Mead finds the greatest likelihood.
describe.each([
  ["logistic", LOGISTIC, -0.64907168, 1.19635371],
  ["Weibull", WEIBULL, -0.96050125, 0.78012579],
])("the %s curve", (_, curve, intercept, slope) => {
  const points = {
    x: Float64Array.of(-2, -1, 0, 1, 2.5, 9),
    weights: Float64Array.of(0, 10, 2, 8, 3, 6, 7, 4, 9, 1, 0, 0),
  };

  it.each([[undefined], [{ intercept: -6, slope: 0 }], [{ intercept: 1, slope: -2 }]])("is fitted from %j", (start) => {
    const line = { intercept: expect.closeTo(intercept, 6), slope: expect.closeTo(slope, 6) };
    expect(fitLine(curve, points, start)).toEqual(line);
  });

  it("has no line through one point", () => {
    expect(fitLine(curve, { x: Float64Array.of(0), weights: Float64Array.of(2, 3) })).toBeNull();
  });

  it.each([
    [-1.5, 2, 3],
    [0.7, 2, 3],
    [0.7, 0, 3],
  ])("has the likelihood and derivatives at risk %d of %i bad and %i good", (risk, bad, good) => {
    const height = (at) => bad * Math.log(1 - curve.success(at)) + good * Math.log(curve.success(at));
    const [before, here, after] = [risk - 1e-4, risk, risk + 1e-4].map(height);
    const terms = new Float64Array(3);
    curve.terms(risk, bad, good, terms);
    const expected = [here, (after - before) / 2e-4, (2 * here - before - after) / 1e-8];
    expect([...terms]).toEqual(expected.map((value) => expect.closeTo(value, 4)));
    expect(curve.risk(curve.success(risk))).toBeCloseTo(risk, 9);
  });
});

describe("e-values", () => {
  it("average the likelihood ratios of five lower failure rates", () => {
    const ratios = [0, 0.025, 0.05, 0.1, 0.15].map((rate) => (rate / 0.2) ** 2 * ((1 - rate) / 0.8) ** 30);
    expect(logEValue(0.8, 30, 2)).toBeCloseTo(Math.log(mean(ratios)), 10);
    expect(logEValue(0.8, 100_000, 0)).toBeCloseTo(100_000 * Math.log(1.25) - Math.log(5), 6);
  });

  it("average the wealth of five bets on the pairs", () => {
    const wealth = [0.125, 0.25, 0.5, 0.75, 0.9375].map(
      (stake) => (1 - stake + stake * 2.5) ** 4 * (1 - stake + stake * 1.25) ** 9 * (1 - stake) ** 2,
    );
    expect(logPairedEValue(0.2, { wins: 4, ties: 9, losses: 2 })).toBeCloseTo(Math.log(mean(wealth)), 10);
    const many = logPairedEValue(0.2, { wins: 10_000, ties: 0, losses: 0 });
    expect(many).toBeCloseTo(10_000 * Math.log(2.40625) - Math.log(5), 6);
  });

  it("pass from 1/α up, with a smaller α for each attempt", () => {
    expect([passesAt(0.25, Math.log(4)), passesAt(0.25, Math.log(3.99))]).toEqual([true, false]);
    const shares = [0.04, 0.01 / 2, 0.01 / 6, 0.01 / 12].map((share) => expect.closeTo(share, 12));
    expect([1, 2, 3, 4].map((attempt) => attemptAlpha(0.95, attempt))).toEqual(shares);
  });
});

describe("the demotion chart", () => {
  it.each([0.5, 0.7])("waits as long as a random walk does to climb three steps, at a rate of %d", (rate) => {
    const first = 1 / (1 - rate);
    const second = (1 + rate * first) / (1 - rate);
    const third = (1 + rate * second) / (1 - rate);
    expect(meanUnitsToAlarm({ good: -1, bad: 1, threshold: 3 }, rate)).toBeCloseTo(first + second + third, 5);
  });

  it.each([
    [0.9, 0.3],
    [0.6, 0.7],
  ])(
    "at a bar of %d watches for a failure rate of %d, with the lowest threshold that is quiet enough",
    (bar, feared) => {
      const chart = chartFor(bar, 60);
      expect(chart.bad).toBeCloseTo(Math.log(feared / (1 - bar)), 12);
      expect(chart.good).toBeCloseTo(Math.log((1 - feared) / bar), 12);
      expect(meanUnitsToAlarm(chart, bar)).toBeGreaterThanOrEqual(60);
      expect(meanUnitsToAlarm({ ...chart, threshold: chart.threshold - 2e-5 }, bar)).toBeLessThan(60);
    },
  );

  it("lets a good unit undo half of a bad one", () => {
    // From 0, 1 and 2 at even odds: a = 1 + (a + c) / 2, b = 1 + a / 2, c = 1 + b / 2, so a = 14 / 3.
    expect(meanUnitsToAlarm({ good: -0.5, bad: 1, threshold: 1.5 }, 0.5)).toBeCloseTo(14 / 3, 6);
  });

  it("counts the bad units that are left to an alarm", () => {
    expect([0, 1, 4.5, 6].map((value) => badUnitsToAlarm({ bad: 2, threshold: 5 }, value))).toEqual([3, 2, 1, 1]);
  });
});

describe("searching", () => {
  it("finds the least integer, and tries none below the start", () => {
    for (const least of [-5, 3, 4, 5, 6, 77, 2 ** 40 + 1])
      expect(leastInteger(3, (value) => value >= least)).toBe(Math.max(3, least));
  });

  it.each([
    [(x) => x ** 9 - 2, 1, 3, 2 ** (1 / 9)],
    [(x) => 2 - (4 - x) ** 9, 1, 3, 4 - 2 ** (1 / 9)],
    [(x) => Math.log(x - 10) + 1, 10, 12, 10 + Math.exp(-1)],
  ])("finds the root of %s in half the steps of bisection, inside its bounds", (rising, low, high, root) => {
    const tried = [];
    expect(rootOf((x) => tried.push(x) && rising(x), low, high)).toBeCloseTo(root, 10);
    expect(tried.length).toBeLessThanOrEqual(20);
    expect(tried.filter((x) => !(x > low && x < high))).toEqual([]);
  });
});

it("draws SplitMix32's numbers", () => {
  const pick = seededPick(7);
  expect(Array.from({ length: 5 }, () => pick(1000))).toEqual([893, 980, 186, 383, 380]);
});

it("draws k of four trials, of which two passed, without replacement", () => {
  const near = (chances) => chances.map((chance) => expect.closeTo(chance, 12));
  expect(allPass(2, 4)).toEqual(near([1 / 2, 1 / 6, 0, 0]));
  expect(anyPasses(2, 4)).toEqual(near([1 / 2, 5 / 6, 1, 1]));
});
