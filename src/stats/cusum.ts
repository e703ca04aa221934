import { leastInteger } from "./search.js";

/** A Bernoulli CUSUM: add a weight for each unit, never fall below zero, alarm on reaching the threshold. */
export interface Chart {
  readonly good: number;
  readonly bad: number;
  readonly threshold: number;
}

const THRESHOLD_STEPS_PER_UNIT = 100_000;
const charts = new Map<string, Chart>();

/** The chart with the lowest threshold at which an action exactly at `success` alarms once in `falseAlarm` units. */
export function chartFor(success: number, falseAlarm: number): Chart {
  const key = `${success}/${falseAlarm}`;
  const chart = charts.get(key) ?? solve(success, falseAlarm);
  charts.set(key, chart);
  return chart;
}

function solve(success: number, falseAlarm: number): Chart {
  const failure = 1 - success;
  const feared = Math.min(3 * failure, (1 + failure) / 2);
  const withThreshold = (steps: number): Chart => ({
    good: Math.log((1 - feared) / success),
    bad: Math.log(feared / failure),
    threshold: steps / THRESHOLD_STEPS_PER_UNIT,
  });
  return withThreshold(leastInteger(1, (steps) => meanUnitsToAlarm(withThreshold(steps), success) >= falseAlarm));
}

/**
 * The average run length from zero, computed exactly. The chart starts afresh whenever it returns to zero, so this is
 * the mean length of one excursion over the chance that an excursion ends in an alarm.
 */
export function meanUnitsToAlarm(chart: Chart, rate: number): number {
  // alive[i] is the chance that the excursion is still under way with `fewestBad + i` bad units in it.
  const alive = [1];
  let fewestBad = 0;
  let remaining = 1;
  let meanLength = 0;
  let alarmed = 0;
  for (let units = 1; remaining > alarmed * 1e-9 && alive.length > 0; units++) {
    meanLength += remaining;
    alive.push(0);
    for (let i = alive.length - 1; i >= 0; i--) {
      alive[i] = (alive[i] ?? 0) * rate + (i > 0 ? (alive[i - 1] ?? 0) * (1 - rate) : 0);
    }
    const valueWith = (bad: number): number => bad * chart.bad + (units - bad) * chart.good;
    if (valueWith(fewestBad + alive.length - 1) >= chart.threshold) alarmed += alive.pop() ?? 0;
    if (valueWith(fewestBad) <= 0) {
      alive.shift();
      fewestBad++;
    }
    remaining = alive.reduce((sum, chance) => sum + chance, 0);
  }
  return meanLength / alarmed;
}

export function badUnitsToAlarm(chart: Chart, value: number): number {
  return Math.max(1, Math.ceil((chart.threshold - value) / chart.bad));
}
