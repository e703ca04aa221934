import type { Rate } from "../../api/evals.js";
import { clopperPearson, type Interval } from "../../stats/binomial.js";

/** With fewer runs, how much they differ is itself poorly known. */
const FEW_RUNS = 10;

/** Each run's judged steps in order, true where good. No run is empty, and there is at least one. */
export interface JudgedSteps {
  runs: boolean[][];
  /** How many steps were not used, by reason. */
  left_out: Record<string, number>;
  notes: string[];
}

export interface Measured {
  step_success: Rate;
  /** How many times the variance of the step rate exceeds that of independent steps. At least 1. */
  design_effect: number;
  /** The runs whose judged steps were all good. */
  run_success: Rate;
  independence: Independence;
  left_out: Record<string, number>;
  notes: string[];
}

export interface Independence {
  /** `untested`: no step failed, none succeeded, or none follows a failure or a success. */
  verdict: "dependent" | "not_shown" | "untested";
  /** What independent steps would give for runs of these lengths. */
  predicted_run_success: number | null;
  failure_after_failure: Rate | null;
  failure_after_success: Rate | null;
  /** The first less the second. */
  difference: (Interval & { value: number }) | null;
}

export function measureSteps({ runs, left_out, notes }: JudgedSteps): Measured {
  const tallies = runs.map((run) => ({ steps: run.length, good: run.filter(Boolean).length }));
  const steps = sum(tallies, (run) => run.steps);
  const good = sum(tallies, (run) => run.good);
  const value = good / steps;
  const spread = (sum(tallies, (run) => (run.good - value * run.steps) ** 2) * runs.length) / (runs.length - 1);
  // One run, or outcomes of one kind, show nothing of how runs differ.
  const comparable = runs.length > 1 && good > 0 && good < steps;
  const design_effect = comparable ? Math.max(1, spread / (steps * value * (1 - value))) : 1;
  const step_success = { count: good, of: steps, value, ...widened(value, Math.round(steps / design_effect)) };
  const run_success = rateOf(tallies.filter((run) => run.good === run.steps).length, runs.length);
  const independence = independenceOf(runs, value, run_success);
  const doubts =
    good === steps || good === 0
      ? ["Every step had the same outcome, so the step rate's interval has to assume that steps are independent."]
      : runs.length < FEW_RUNS
        ? [`With fewer than ${FEW_RUNS} runs, the step rate's interval may be too narrow.`]
        : [];
  return { step_success, design_effect, run_success, independence, left_out, notes: [...notes, ...doubts] };
}

/** Clopper and Pearson's interval on the number of independent steps that the runs are worth, rounded outwards. */
function widened(value: number, worth: number): Interval {
  const steps = Math.max(1, worth);
  const good = Number((value * steps).toFixed(6));
  return { low: clopperPearson(Math.floor(good), steps).low, high: clopperPearson(Math.ceil(good), steps).high };
}

function independenceOf(runs: boolean[][], stepRate: number, observed: Rate): Independence {
  const after = (earlier: boolean): Rate | null => {
    const following = runs.flatMap((run) => run.filter((_, index) => run[index - 1] === earlier));
    return following.length === 0 ? null : rateOf(following.filter((good) => !good).length, following.length);
  };
  const [bad, good] = [after(false), after(true)];
  const rates = { failure_after_failure: bad, failure_after_success: good };
  // Runs that stop at their first failure are short because they failed, so their lengths predict nothing.
  if (!bad || !good) return { verdict: "untested", predicted_run_success: null, ...rates, difference: null };

  const predicted = sum(runs, (run) => stepRate ** run.length) / runs.length;
  const value = bad.value - good.value;
  // Newcombe's method, on exact intervals.
  const low = value - Math.hypot(bad.value - bad.low, good.high - good.value);
  const high = value + Math.hypot(bad.high - bad.value, good.value - good.low);
  const dependent = low > 0 || high < 0 || predicted < observed.low || predicted > observed.high;
  const verdict = dependent ? "dependent" : "not_shown";
  return { verdict, predicted_run_success: predicted, ...rates, difference: { value, low, high } };
}

function rateOf(count: number, of: number): Rate {
  return { count, of, value: count / of, ...clopperPearson(count, of) };
}

function sum<Item>(items: Item[], amount: (item: Item) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
