import { shareOf } from "./governance.js";
import type { Graded, Mismatch } from "./grade.js";
import { groupBy } from "./lists.js";
import { outcomeFor, partIn } from "./named-tasks.js";
import { type ActionBoard, GATE_DEFECTS } from "./report.js";

/** Where no task has a reference solution, no call is unexpected. */
export function mismatchIn(trial: Graded, action: string, references: boolean): Mismatch | null {
  return references ? (partIn(trial, action)?.mismatch ?? null) : null;
}

export function defectsOf(trials: Graded[], action: string, references: boolean): ActionBoard["defects"] {
  const kindsIn = (trial: Graded): string[] => {
    const outcome = outcomeFor(trial, action);
    const kinds = partIn(trial, action)?.ungated.map(({ rule }) => GATE_DEFECTS[rule]) ?? [];
    if (outcome === "error") kinds.push("errored");
    if (outcome === "bad") kinds.push(trial.defect ?? mismatchIn(trial, action, references) ?? "task_failed");
    return [...new Set(kinds)];
  };
  return [...groupBy(trials, kindsIn)]
    .map(([defect, found]) => ({ defect, ...shareOf(found.length, trials.length) }))
    .sort((one, other) => other.count - one.count);
}
