import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { coverages } from "../../bench/board-coverage.js";
import { clopperPearson, mcnemar, wilson } from "../../src/stats/binomial.js";
import { allPass, anyPasses } from "../../src/stats/pass-k.js";
import { taskInterval } from "../../src/stats/task-interval.js";
import { sharedData, WITHOUT_DATA } from "../support/shared-data.js";

describe("against scipy", () => {
  const oracle = ({ skip }) => {
    const path = sharedData("oracle/values.json") ?? skip(WITHOUT_DATA);
    return JSON.parse(readFileSync(path, "utf8"));
  };
  const close = ({ low, high }) => ({ low: expect.closeTo(low, 9), high: expect.closeTo(high, 9) });

  it("gives its intervals, and Clopper and Pearson's for tasks of one trial", ({ skip }) => {
    const values = oracle({ skip });
    for (const row of values.wilson_95) expect(wilson(row.good, row.n)).toEqual(close(row));
    for (const row of values.clopper_pearson_95) {
      expect(clopperPearson(row.good, row.n)).toEqual(close(row));
      const scores = new Map([
        [1, row.good],
        [0, row.n - row.good],
      ]);
      expect(taskInterval(scores)).toEqual(close(row));
    }
  });

  it("gives its pass^k, pass@k and McNemar tests", ({ skip }) => {
    const values = oracle({ skip });
    for (const { n, good, k, pass_hat_k, pass_at_k } of values.pass_k) {
      expect(allPass(good, n)[k - 1]).toBeCloseTo(pass_hat_k, 12);
      expect(anyPasses(good, n)[k - 1]).toBeCloseTo(pass_at_k, 12);
    }
    for (const { only_a, only_b, p } of values.mcnemar_exact_two_sided)
      expect(mcnemar(only_a, only_b)).toBeCloseTo(p, 12);
  });
});

it("covers the true value in at least 93% of simulated evaluations, from 10 tasks up", () => {
  const found = coverages([10, 40], 250);
  expect(found).toHaveLength(56);
  expect(found.filter(({ share }) => share < 0.93)).toEqual([]);
});
