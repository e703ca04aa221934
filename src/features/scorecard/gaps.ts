import type { Scorecard, ScorecardFigures } from "../../api/scorecard.js";
import type { Tally } from "./tally.js";

type Rows = Omit<ScorecardFigures, "runs" | "single_calls" | "reused_names" | "warnings" | "not_measured">;

const FROM_LEDGER = {
  criterion: "Give the agent an `acceptance` in the policy. It covers the runs that begin afterwards.",
  outcome: "Record outcomes for runs, with `rungs outcome --run`.",
  touches: "Record touches, with `rungs touch`.",
  active: "Record people's minutes, with `rungs touch --active-minutes`.",
  waiting: "No run has waited at the gate. Record other waits with `rungs touch --waiting-minutes`.",
  failures: "No failure is on record. Report failed results, and record bad outcomes.",
  recovery: "No failure has been recovered from. When one is mended, record a `repair` touch.",
  calls: "No call has run.",
  cost: "Give each run's `cost` when it ends, or with its outcome.",
  judges: "No eval cycle has a cost. Give the policy's judges their prices.",
  errors: "No error has been found. Record bad outcomes as errors come to light.",
};

const FROM_TABLE: typeof FROM_LEDGER = {
  criterion: "Fill in the column `acceptance` with the criterion that was set before each run.",
  outcome: "Fill in the column `outcome`, from someone other than the agent.",
  touches: "Fill in the column `touches`, or a column for each kind, such as `prompts`.",
  active: "Fill in the column `active_minutes`.",
  waiting: "Fill in the column `waiting_minutes`.",
  failures: "Fill in the column `recovery_minutes` for the runs that failed and were mended.",
  recovery: "Fill in the column `recovery_minutes` for the runs that failed and were mended.",
  calls: "Fill in the columns `calls` and `irreversible_calls`.",
  cost: "Fill in the column `cost`.",
  judges: "Fill in the column `judge_cost`.",
  errors: "Fill in the column `reviews_passed` for each run in which an error was found.",
};

/** Each figure that is null, with what would measure it. */
export function gapsOf(rows: Rows, tally: Tally, source: Scorecard["source"]): ScorecardFigures["not_measured"] {
  const { result, interventions, verification, recovery, blast_radius, cost, detectability } = rows;
  const needs = source === "ledger" ? FROM_LEDGER : FROM_TABLE;
  const accepted = "It is per accepted run, and none has been accepted.";
  const judged = tally.with_criterion === 0 ? needs.criterion : needs.outcome;
  const minutes = verification.active_minutes === null ? needs.active : null;
  const figures: [figure: string, value: unknown, needs: string][] = [
    ["result", result.rate, judged],
    ["interventions", interventions.per_run, needs.touches],
    ["interventions.tcr", interventions.tcr, result.rate ? needs.touches : judged],
    ["verification", verification.active_minutes_per_accepted, minutes ?? accepted],
    ["verification.waiting_minutes", verification.waiting_minutes, needs.waiting],
    ["recovery", recovery.median_minutes, recovery.recovered ? needs.recovery : needs.failures],
    ["blast_radius", blast_radius.irreversible, needs.calls],
    ["cost", cost.per_accepted, cost.runs === null ? needs.cost : accepted],
    ["cost.judges", cost.judges, needs.judges],
    ["cost.people", cost.people, minutes ?? "Give the hourly rate."],
    ["cost.setup", cost.setup, "Give the set-up cost."],
    ["detectability", detectability.mean_reviews_passed, needs.errors],
  ];
  return figures.flatMap(([figure, value, what]) =>
    value === null ? { figure, needs: tally.runs === 0 ? "There are no runs." : what } : [],
  );
}
