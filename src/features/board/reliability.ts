import type { Estimate } from "../../api/board.js";
import { allPass, anyPasses } from "../../stats/pass-k.js";
import { type Scores, taskInterval } from "../../stats/task-interval.js";
import { groupBy, sumOf } from "./lists.js";
import { type NamedTask, outcomeFor } from "./named-tasks.js";
import type { Reliability, SeverityReliability } from "./report.js";

/** One task's trials, as they went for one action. */
export interface Tally {
  task: NamedTask;
  trials: number;
  good: number;
  errored: number;
}

export function talliesOf(tasks: NamedTask[], action: string | null): Tally[] {
  return tasks.map((task) => {
    const outcomes = task.trials.map((trial) => outcomeFor(trial, action));
    const count = (wanted: string): number => sumOf(outcomes, (outcome) => Number(outcome === wanted));
    return { task, trials: outcomes.length, good: count("good"), errored: count("error") };
  });
}

export function reliabilityOf(tallies: Tally[], k: number): Reliability {
  const wanted = tallies.reduce((most, { trials }) => Math.max(most, trials), k);
  const severities = tallies.some(({ task }) => task.severity !== null)
    ? groupBy(tallies, ({ task }) => [task.severity ?? "none"])
    : new Map<string, Tally[]>();
  return {
    ...ratesOf(tallies),
    short: tallies.filter(({ trials }) => trials < wanted).map(({ task, trials }) => ({ task: task.name, trials })),
    by_severity: [...severities].map(([severity, group]) => ({ severity, ...ratesOf(group) })),
  };
}

function ratesOf(tallies: Tally[]): Omit<SeverityReliability, "severity"> {
  return {
    tasks: tallies.length,
    trials: sumOf(tallies, ({ trials }) => trials),
    good: sumOf(tallies, ({ good }) => good),
    errored: sumOf(tallies, ({ errored }) => errored),
    pass_hat_k: curveOf(tallies, allPass),
    pass_at_k: curveOf(tallies, anyPasses),
  };
}

function curveOf(tallies: Tally[], chances: typeof allPass): Record<string, Estimate> {
  const byK: Map<number, number>[] = [];
  for (const alike of groupBy(tallies, ({ good, trials }) => [`${good}/${trials}`]).values()) {
    const [{ good, trials }] = alike as [Tally];
    for (const [place, chance] of chances(good, trials).entries()) {
      const scores = byK[place] ?? new Map<number, number>();
      byK[place] = scores.set(chance, (scores.get(chance) ?? 0) + alike.length);
    }
  }
  return Object.fromEntries(byK.map((scores, place) => [place + 1, estimateOf(scores)]));
}

/** Null when no task has k trials. */
export function passHatAt(tallies: Tally[], k: number): Estimate | null {
  const enough = tallies.filter(({ trials }) => trials >= k);
  return enough.length === 0 ? null : estimateOver(enough.map((tally) => chanceAt(tally, k)));
}

export function chanceAt({ good, trials }: Tally, k: number): number {
  return allPass(good, trials)[k - 1] ?? 0;
}

export function estimateOver(scores: number[]): Estimate {
  return estimateOf(new Map([...groupBy(scores, (score) => [score])].map(([score, alike]) => [score, alike.length])));
}

function estimateOf(scores: Scores): Estimate {
  const tasks = sumOf([...scores], ([, count]) => count);
  return { value: sumOf([...scores], ([score, count]) => score * count) / tasks, ...taskInterval(scores), tasks };
}
