import { RUNGS, type Rung } from "../../../src/api/common.js";
import type { ActionPeriod } from "../../../src/api/reports.js";

/** A stretch of periods on one rung under one bar. `from` and `to` are places in the list, and `to` is not included. */
export interface Stretch {
  from: number;
  to: number;
  rung: Rung;
  /** The next rung's bar, or at the ceiling its own. */
  bar: number | null;
  /** How it was reached from the stretch before. */
  entered: "up" | "down" | null;
}

export function stretchesOf(periods: ActionPeriod[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [at, { rung, to_climb, to_stay }] of periods.entries()) {
    const [last, bar] = [stretches.at(-1), to_climb ?? to_stay];
    if (last?.rung === rung && last.bar === bar) last.to++;
    else {
      const rise = RUNGS.indexOf(rung) - RUNGS.indexOf(last?.rung ?? rung);
      stretches.push({ from: at, to: at + 1, rung, bar, entered: rise === 0 ? null : rise > 0 ? "up" : "down" });
    }
  }
  return stretches;
}

export function rateOf({ good, bad }: ActionPeriod): number | null {
  return good + bad === 0 ? null : good / (good + bad);
}

/** The bottom of the scale: low enough for every rate and bar, and a round figure. */
export function floorOf(periods: ActionPeriod[]): number {
  const lowest = Math.min(...periods.flatMap((each) => [rateOf(each) ?? 1, each.to_climb ?? each.to_stay ?? 1]));
  return [0.8, 0.6].find((floor) => lowest > floor) ?? 0;
}
