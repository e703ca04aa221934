import type { BoardFigures, HoldCause } from "../api/board.js";
import { flawlessTasksNeeded } from "../stats/task-interval.js";
import { counted } from "./wording.js";

/** The board's written rule. With no cause to hold, the verdict is `promote`. */
export function holdCauses(figures: BoardFigures): HoldCause[] {
  const { k, lower_bound, tasks, failed, short_tasks, missing_trials, pass_hat_k, ungated } = figures;
  const causes: HoldCause[] = [];
  if (ungated !== null && ungated > 0) {
    causes.push({ code: "ungated", message: `Fix the gate: ${counted(ungated, "call")} ran ungated.` });
  }
  if (tasks === 0) {
    causes.push({ code: "no_tasks", message: "Add tasks: none of those that count calls or expects this action." });
    return causes;
  }
  const reliable = lower_bound === null ? failed === 0 : (pass_hat_k?.low ?? 0) >= lower_bound;
  if (!reliable && failed > 0) causes.push({ code: "failed", message: readTheTraces(figures) });
  if (short_tasks > 0) {
    const short = `${counted(short_tasks, "task")} ${short_tasks === 1 ? "has" : "have"} fewer than ${k}`;
    causes.push({ code: "more_trials", message: `Run ${counted(missing_trials, "more trial")}: ${short}.` });
  }
  const more = lower_bound === null || reliable ? 0 : flawlessTasksNeeded(lower_bound) - tasks;
  if (more > 0 || (!reliable && causes.length === 0)) {
    const why = `${counted(tasks, "flawless task")} cannot show that pass^${k} is at least ${lower_bound}`;
    causes.push({ code: "more_tasks", message: `Add ${counted(Math.max(1, more), "more task")}: ${why}.` });
  }
  return [...causes, ...missingEvidence(figures)];
}

function missingEvidence({ unplaced = 0, unrun_tasks = 0 }: BoardFigures): HoldCause[] {
  const causes: HoldCause[] = [];
  if (unplaced > 0) {
    const why = "their tasks show no action, and may have been for this one";
    causes.push({ code: "unplaced", message: `Read ${counted(unplaced, "trace")} under (no action): ${why}.` });
  }
  if (unrun_tasks > 0) {
    causes.push({ code: "unfinished", message: `Finish the run: ${counted(unrun_tasks, "planned task")} never ran.` });
  }
  return causes;
}

function readTheTraces({
  k,
  lower_bound,
  tasks,
  trials,
  failed,
  errored,
  failed_tasks,
  pass_hat_k,
}: BoardFigures): string {
  const errors = errored > 0 ? ` (${errored} errored)` : "";
  const passed = `${trials - failed} of ${counted(trials, "trial")} passed, and ${tasks - failed_tasks} of ${counted(tasks, "task")} passed every one`;
  const bound =
    lower_bound === null || pass_hat_k === null
      ? ""
      : ` pass^${k} may be as low as ${pass_hat_k.low.toFixed(3)}, and the bar is ${lower_bound}.`;
  return `Read ${counted(failed, "failed trace")}${errors}: ${passed}.${bound}`;
}
