import type { Rate } from "../../api/evals.js";
import type { Estimate } from "../../features/planning/estimate.js";
import type { Measured } from "../../features/planning/measure.js";
import { leftOutText } from "../../features/planning/read-ledger.js";
import { fields } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { number } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

/** Two decimals, or as many as keep a share from looking like 0% or 100% when it is not. */
export function share(value: number): string {
  if (value > 0 && value < 0.0001) return `${Number((value * 100).toPrecision(2))}%`;
  const decimals = value > 0.9999 && value < 1 ? Math.min(12, Math.ceil(-Math.log10(1 - value)) - 1) : 2;
  return `${number(Number((value * 100).toFixed(decimals)))}%`;
}

export function ranged({ value, low, high }: Estimate, spell: (value: number) => string): string {
  const word = (each: number): string => (Number.isFinite(each) ? spell(each) : "unbounded");
  if (low === undefined || high === undefined || word(low) === word(high)) return word(value);
  return `${word(value)} (${word(low)} to ${word(high)})`;
}

const VERDICTS = {
  dependent: "These steps are not independent. Trust whole runs over any answer that multiplies a step rate.",
  not_shown: "No dependence between steps is shown. The intervals above say how much could be hidden.",
  untested:
    "Independence cannot be tested: it takes steps that follow a failure, and steps that follow a success, in the same run.",
};

export function measuredView({
  step_success,
  run_success,
  design_effect,
  independence,
  left_out,
  notes,
}: Measured): Text[] {
  const { verdict, predicted_run_success: predicted, difference } = independence;
  const counted = (rate: Rate | null, what: string): string | null =>
    rate && `${number(rate.count)}/${number(rate.of)} ${what}, ${ranged(rate, share)}`;
  const widening = `widened, since runs differ: ${design_effect.toFixed(1)} steps count as one`;
  return [
    toned("bold", "Measured, with 95% intervals"),
    ...fields([
      ["Steps", counted(step_success, "good"), design_effect >= 1.05 ? widening : null],
      [
        "Whole runs",
        counted(run_success, "all good"),
        predicted === null ? null : `independent steps predict ${share(predicted)}`,
      ],
      ["After a failure", counted(independence.failure_after_failure, "failed")],
      ["After a success", counted(independence.failure_after_success, "failed")],
      ["Difference", difference && ranged(difference, share)],
      ["Left out", leftOutText(left_out)],
    ]),
    ...wrap(verdict === "dependent" ? toned("yellow", VERDICTS[verdict]) : VERDICTS[verdict]),
    ...notes.flatMap((note) => wrap(note)),
  ];
}
