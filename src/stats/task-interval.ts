import { clopperPearson, type Interval, TAIL, Z } from "./binomial.js";
import { rootOf } from "./search.js";

/** How many tasks had each score from 0 to 1. */
export type Scores = ReadonlyMap<number, number>;

/**
 * Gaffke's 95% interval for a mean over tasks. It is the Bayesian bootstrap over tasks, with one further task as bad as
 * can be for the lower end and as good as can be for the upper, so it never shrinks to a point. On scores of only 0 and
 * 1 it is exactly Clopper and Pearson's.
 */
export function taskInterval(scores: Scores): Interval {
  const mirrored = [...scores].map(([score, tasks]): Group => [1 - score, tasks]);
  return { low: lowerEnd([...scores]), high: 1 - lowerEnd(mirrored) };
}

export function flawlessTasksNeeded(lowerBound: number): number {
  return Math.ceil(Math.log(TAIL) / Math.log(lowerBound));
}

type Group = [score: number, tasks: number];

function lowerEnd(groups: Group[]): number {
  const tasks = groups.reduce((sum, [, count]) => sum + count, 0);
  const [only, other] = groups.filter(([score, count]) => score > 0 && count > 0);
  if (!only) return 0;
  if (!other) return only[0] * clopperPearson(only[1], tasks).low;
  return saddlepointQuantile([...groups, [0, 1]], tasks + 1);
}

/**
 * The resampled mean is below t when a sum of exponential weights times (score − t) is below 0. Barndorff-Nielsen's
 * saddlepoint formula gives that chance with no random numbers, and the quantile to within about 0.002.
 */
function saddlepointQuantile(groups: Group[], tasks: number): number {
  const total = (term: (score: number) => number): number =>
    groups.reduce((sum, [score, count]) => sum + count * term(score), 0);
  const mean = total((score) => score) / tasks;
  if (mean < 1e-12) return 0;
  const deviate = (t: number): number => {
    const slope = (tilt: number): number => -total((score) => (score - t) / (1 + tilt * (score - t)));
    const tilt = rootOf(slope, 0, 1 / t);
    const w = Math.sqrt(2 * total((score) => Math.log1p(tilt * (score - t))));
    const u = tilt * Math.sqrt(total((score) => ((score - t) / (1 + tilt * (score - t))) ** 2));
    return w + Math.log(u / w) / w;
  };
  return rootOf((t) => Z - deviate(t), 0, mean);
}
