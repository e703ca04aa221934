import { isQuick, NO_HABIT, reflexOf, withAnswer } from "../src/gate/reflex.js";
import type { Finding } from "./finding.js";
import { type Random, seeded } from "./ladder-trials.js";

const MIN_REVIEW_MS = 2000;
const ANSWERS = 1000;
/** Of the logarithm of a review's time: one review in twenty takes less than 44% of the median. */
const SPREAD = 0.5;

function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** A simulated person approves every call of a queue without a pause. Null if 1,000 answers bring no flag. */
function answersToFlag(median_ms: number, isTimed: boolean, random: Random): number | null {
  let [habit, now] = [NO_HABIT, 0];
  for (let answers = 1; answers <= ANSWERS; answers++) {
    const ms = median_ms * Math.exp(SPREAD * normal(random));
    now += ms;
    habit = withAnswer(habit, now, isQuick(habit, isTimed ? ms : Infinity, now, MIN_REVIEW_MS));
    if (reflexOf(habit)) return answers;
  }
  return null;
}

/** Without `isTimed` the client reports no review time, and the holds are old, so only the pace shows. */
export function reflexTrials(median_ms: number, isTimed: boolean, people: number): { share: number; answers: number } {
  const random = seeded(median_ms);
  const flagged = Array.from({ length: people }, () => answersToFlag(median_ms, isTimed, random)).filter(
    (answers) => answers !== null,
  );
  return { share: flagged.length / people, answers: flagged.reduce((sum, each) => sum + each, 0) / flagged.length };
}

export async function benchReviewers(): Promise<Finding[]> {
  const row = (median_ms: number, isTimed: boolean, target: string, meets: (share: number) => boolean): Finding => {
    const { share, answers } = reflexTrials(median_ms, isTimed, 10_000);
    return {
      name: `Flagged within 1,000 answers, at a median of ${median_ms / 1000} s${isTimed ? "" : ", by pace alone"}`,
      measured: `${(100 * share).toFixed(2)}%${share > 0.5 ? `, after ${answers.toFixed(1)} on average` : ""}`,
      target,
      met: meets(share),
    };
  };
  return [
    ...[5000, 3000].map((median) => row(median, true, "at most 1%", (share) => share <= 0.01)),
    row(2500, true, "none", () => true),
    ...[true, false].map((isTimed) => row(1000, isTimed, "at least 99%", (share) => share >= 0.99)),
  ];
}
