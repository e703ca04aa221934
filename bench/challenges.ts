import { type Contest, challengeTrials } from "./challenge-trials.js";
import type { Finding } from "./finding.js";

const TRIALS = 2000;
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const ERRORS = { false_pass: 0.2, false_fail: 0.05 };

/** The floor is left out of these, so that the paired test alone must hold the challenger. */
const TOO_WEAK: Omit<Contest, "success" | "most_pairs">[] = [
  { incumbent: 1, challenger: 0.95 },
  { incumbent: 0.97, challenger: 0.92 },
  { incumbent: 0.85, challenger: 0.8 },
  { incumbent: 0.97, challenger: 0.87 },
  { incumbent: 0.97, challenger: 0.92, scorers: { ...ERRORS, allowed: true } },
];
const GOOD_ENOUGH: Omit<Contest, "success" | "most_pairs">[] = [
  { incumbent: 1, challenger: 1 },
  { incumbent: 0.99, challenger: 0.99 },
  { incumbent: 0.97, challenger: 0.97 },
  { incumbent: 0.95, challenger: 0.95 },
  { incumbent: 0.95, challenger: 0.99 },
];

/** Whether a challenger at or past the margin takes over, and what one that is as good must show. */
export async function benchChallenges(): Promise<Finding[]> {
  const named = ({ challenger, incumbent }: Pick<Contest, "challenger" | "incumbent">): string =>
    `a ${percent(challenger)} challenger takes over from a ${percent(incumbent)} incumbent`;
  const held = TOO_WEAK.map((rates, index): Finding => {
    const contest = { ...rates, success: 0, most_pairs: 3000 };
    const { took_over } = challengeTrials(contest, TRIALS, 41 + index);
    const naive = rates.scorers && challengeTrials({ ...contest, scorers: { ...ERRORS, allowed: false } }, TRIALS, 50);
    return {
      name: named(rates) + (naive ? ", judged by scorers" : ""),
      measured: percent(took_over) + (naive ? ` (${percent(naive.took_over)} if believed)` : ""),
      target: "at most 5%",
      met: took_over <= 0.05,
    };
  });
  const passed = GOOD_ENOUGH.map((rates, index): Finding => {
    const { took_over, median_pairs } = challengeTrials(
      { ...rates, success: 0.95, most_pairs: 3000 },
      TRIALS,
      51 + index,
    );
    const measured = `${percent(took_over)}, after a median of ${median_pairs} pairs`;
    return { name: named(rates), measured, target: "at least 90%", met: took_over >= 0.9 };
  });
  return [...held, ...passed];
}
