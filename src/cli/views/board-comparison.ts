import type { Comparison, Difference, Paired } from "../../features/board/report.js";
import { fields, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, someOf } from "../terminal/words.js";
import { interval, rate } from "./board-figures.js";

export function comparisonView({ baseline, overall, actions, only_here, only_baseline }: Comparison): Text[] {
  const listed = (tasks: string[]): string | null =>
    tasks.length > 0 ? `${count(tasks.length, "task")}: ${someOf(tasks)}` : null;
  const rows = [{ action: "(overall)", ...overall }, ...(actions.length > 1 ? actions : [])].map(rowOf);
  return [
    toned("bold", `Against ${baseline}, on the tasks that both ran`),
    ...table(["ACTION", "TASKS", "PASS^1", "CHANGE (95%)", "BETTER/WORSE", "P", "PASS^K"], rows),
    ...fields([
      ["Worse", listed(overall.worse)],
      ["Only here", listed(only_here)],
      ["Only in the baseline", listed(only_baseline)],
    ]),
  ];
}

function rowOf({ action, tasks, k, pass_hat_1, pass_hat_k, better, worse, p }: Paired & { action: string }): {
  cells: Text[];
} {
  const { difference } = pass_hat_1;
  const change = `${difference.value > 0 ? "+" : ""}${rate(difference.value)} `;
  const moved = ({ baseline, value }: Difference): string => `${rate(baseline)} → ${rate(value)}`;
  return {
    cells: [
      action,
      number(tasks),
      moved(pass_hat_1),
      [
        difference.low > 0 ? toned("green", change) : difference.high < 0 ? toned("red", change) : change,
        interval(difference),
      ],
      `${better.length}/${worse.length}`,
      p < 0.001 ? "<0.001" : p.toFixed(3),
      [moved(pass_hat_k), toned("dim", ` k=${k}`)],
    ],
  };
}
