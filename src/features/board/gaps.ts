import type { ResultsFile } from "../../formats/results/trial.js";
import { counted } from "../../ladder/wording.js";
import type { Pool } from "./gather.js";
import { sumOf } from "./lists.js";
import type { NamedTask } from "./named-tasks.js";
import { NO_ACTION } from "./report.js";

/** What the tasks that show no action leave unknown about every action. */
export interface Gaps {
  unplaced: number;
  /** Why ungated calls cannot be ruled out. */
  blind: string | null;
}

export function gapsIn(tasks: NamedTask[]): Gaps {
  const loose = tasks.filter(({ actions }) => actions.length === 0 || actions[0] === NO_ACTION);
  const counting = loose.filter(({ holdout }) => holdout !== false).flatMap(({ trials }) => trials);
  const blind = sumOf(loose, ({ trials }) => sumOf(trials, ({ carries }) => Number(!carries.tool_calls)));
  return {
    unplaced: sumOf(counting, ({ outcome, carries }) =>
      Number(outcome === "error" || (outcome === "bad" && !carries.tool_calls)),
    ),
    blind: blind > 0 ? `no tool calls are recorded for ${counted(blind, "trial")} of other tasks` : null,
  };
}

/** Another file of the same system may have finished what one left. */
export function unrunTasks(pool: Pool, files: ResultsFile[]): number {
  const ran = new Set([...pool.tasks.values()].map(({ id }) => id));
  const planned = files.filter(({ file }) => pool.files.has(file)).flatMap(({ unrun_tasks }) => unrun_tasks);
  return new Set(planned.filter((task) => !ran.has(task))).size;
}
