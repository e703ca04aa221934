import { rootOf } from "./search.js";

export interface Interval {
  low: number;
  high: number;
}

/** What a 95% interval leaves out on each side, and the normal quantile there. */
export const TAIL = 0.025;
export const Z = 1.959963984540054;

/** P(X ≤ most) for a binomial X. It sums outwards from the mode, where the terms are largest, so nothing underflows. */
export function atMost(most: number, n: number, p: number): number {
  const odds = p / (1 - p);
  const mode = Math.min(n, Math.floor((n + 1) * p));
  let [below, all] = [0, 0];
  const add = (count: number, term: number): void => {
    all += term;
    if (count <= most) below += term;
  };
  for (let count = mode, term = 1; count <= n && term > 1e-300; count++) {
    add(count, term);
    term *= (odds * (n - count)) / (count + 1);
  }
  for (let count = mode, term = 1; count > 0 && term > 1e-300; count--) {
    term *= count / (odds * (n - count + 1));
    add(count - 1, term);
  }
  return below / all;
}

export function clopperPearson(good: number, n: number): Interval {
  const upper = (count: number): number => (count === n ? 1 : rootOf((p) => TAIL - atMost(count, n, p), 0, 1));
  return { low: 1 - upper(n - good), high: upper(good) };
}

export function wilson(good: number, n: number): Interval {
  const centre = (good + Z ** 2 / 2) / (n + Z ** 2);
  const half = (Z * Math.sqrt((good * (n - good)) / n + Z ** 2 / 4)) / (n + Z ** 2);
  return { low: good === 0 ? 0 : centre - half, high: good === n ? 1 : centre + half };
}

/** The exact two-sided test on the pairs that differ. */
export function mcnemar(onlyFirst: number, onlySecond: number): number {
  return Math.min(1, 2 * atMost(Math.min(onlyFirst, onlySecond), onlyFirst + onlySecond, 0.5));
}
