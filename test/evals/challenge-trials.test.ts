import { expect, it } from "vitest";
import { challengeTrials } from "../../bench/challenge-trials.js";

const AT_THE_MARGIN = { incumbent: 0.97, challenger: 0.92, success: 0, most_pairs: 600 };

it("seldom lets a challenger at the margin take over, however often the test is read, and a worse one hardly ever", () => {
  expect(challengeTrials(AT_THE_MARGIN, 400, 1).took_over).toBeLessThanOrEqual(0.05);
  expect(challengeTrials({ ...AT_THE_MARGIN, challenger: 0.85 }, 200, 2).took_over).toBeLessThanOrEqual(0.01);
});

it("allows for scorers' errors, where believing them would let it through", () => {
  const share = (allowed) =>
    challengeTrials({ ...AT_THE_MARGIN, scorers: { false_pass: 0.5, false_fail: 0, allowed } }, 200, 3).took_over;
  expect(share(true)).toBeLessThanOrEqual(0.05);
  expect(share(false)).toBeGreaterThan(0.2);
});

it("lets an equal challenger take over", () => {
  const equal = challengeTrials({ incumbent: 0.99, challenger: 0.99, success: 0.95, most_pairs: 600 }, 100, 4);
  expect(equal.took_over).toBeGreaterThan(0.95);
  expect(equal.median_pairs).toBeLessThan(150);
});
