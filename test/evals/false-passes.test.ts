import { expect, it } from "vitest";
import { judgeTrials } from "../../bench/judge-trials.js";

it("lets no judge's false passes promote an agent at its bar, where believing them would", () => {
  const { vouched, promoted, promoted_naively } = judgeTrials(0.95, 0.2, 100, 7);
  expect(vouched).toBeGreaterThan(0.2);
  expect(promoted).toBeLessThanOrEqual(0.05);
  expect(promoted_naively).toBeGreaterThan(0.15);
});

it("still promotes a good agent on a good judge's word", () => {
  expect(judgeTrials(0.99, 0.05, 40, 8).promoted).toBeGreaterThan(0.9);
});
