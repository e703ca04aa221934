import { counted } from "../../ladder/wording.js";
import { quoted } from "../../policy/wording.js";
import type { Pool } from "./gather.js";
import type { SystemBoard } from "./report.js";

/** What could make a system's figures mislead. None names a task, since that could give away the holdout. */
export function warningsOn(board: SystemBoard, { system, files, tasks, names }: Pool): string[] {
  const unnamed = files.size > 1 && system.model === null && system.provider === null && system.version === null;
  const changed = [...tasks.values()].filter((task) => task.task_digests.size > 1 || task.scoring_digests.size > 1);
  const unmet = board.actions.filter(
    ({ action, ungated }) => ungated === null && names.policyOf(action)?.bar.evals?.ungated === 0,
  );
  const eased = board.actions.filter(({ action, figures }) => figures.k < (names.policyOf(action)?.bar.evals?.k ?? 0));
  return [
    unnamed && `${files.size} files name no model, and were pooled as one system. If they are not one, add --apart.`,
    changed.length > 0 &&
      `${counted(changed.length, "task")} had another wording or scoring in some trials, which were pooled all the same.`,
    eased.length > 0 &&
      `--k is below the bar's k for ${counted(eased.length, "action")}, so this result cannot meet that bar.`,
    ...unmet.map(
      ({ action }) =>
        `The bar of ${quoted(action)} asks that ungated calls are measured, so this result cannot meet it.`,
    ),
  ].filter((warning) => warning !== false);
}
