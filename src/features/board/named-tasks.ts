import type { Effect } from "../../api/common.js";
import type { TrialOutcome } from "../../formats/results/trial.js";
import type { Pool, Task } from "./gather.js";
import type { Graded, Part } from "./grade.js";
import type { Draw } from "./holdout.js";
import { ALL_TASKS, NO_ACTION, type TrialRef } from "./report.js";

/** A task once all of its trials are in. */
export interface NamedTask extends Task {
  name: string;
  severity: string | null;
  actions: string[];
  holdout: boolean | null;
}

const WORST_FIRST: Effect[] = ["irreversible", "reversible", "read"];
export const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/** `asked` is what every task is taken to test, where the results name no action at all. */
export function namedTasks({ tasks, names }: Pool, draw: Draw | null, asked = [ALL_TASKS]): NamedTask[] {
  const all = [...tasks.values()];
  const oneSuite = all.every(({ suite }) => suite === all[0]?.suite);
  const graded = all.some(({ trials }) => trials.some(({ severity }) => severity !== null));
  const loose = all.filter(({ called }) => called.size === 0);
  // A task that crashed before its first call must still hold the system.
  const looseFailed = loose.some(({ trials }) => trials.some(({ outcome }) => outcome !== "good"));
  const fallback = loose.length === all.length ? asked : looseFailed ? [NO_ACTION] : [];
  const named = all.map((task): NamedTask => {
    const actions = [...task.called];
    const effects = actions.map((action) => names.policyOf(action)?.effect);
    const severity = graded
      ? task.trials.find((trial) => trial.severity !== null)?.severity
      : WORST_FIRST.find((effect) => effects.includes(effect));
    return {
      ...task,
      name: oneSuite || task.suite === null ? task.id : `${task.suite}/${task.id}`,
      severity: severity ?? null,
      actions: actions.length > 0 ? actions : fallback,
      holdout: draw?.includes?.(task) ?? null,
    };
  });
  return named.sort((one, other) => inOrder(one.name, other.name));
}

export function partIn(trial: Graded, action: string | null): Part | undefined {
  return trial.parts.find((part) => part.action === action);
}

/** Null asks for the trial's own outcome. */
export function outcomeFor(trial: Graded, action: string | null): TrialOutcome {
  return partIn(trial, action)?.outcome ?? trial.outcome;
}

export function refOf(task: NamedTask, { index, trial, file }: Graded): TrialRef {
  return { index, task: task.name, trial, file };
}
