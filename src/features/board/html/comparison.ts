import { type Content, html, type Markup } from "../../../documents/markup.js";
import type { Difference, Paired } from "../report.js";
import { count, describeChange, number, percent, points, pValue } from "../wording.js";
import { chips, figure, fold, leftOut, name, notMeasured, section, table } from "./parts.js";
import type { SystemView } from "./view.js";

function change({ value, baseline, difference }: Difference, label: string): Markup {
  const interval = `${points(difference.value)} points, likely ${points(difference.low)} to ${points(difference.high)}`;
  return figure(`${percent(baseline)} → ${percent(value)}${label}`, interval);
}

function row(title: Content, paired: Paired): Content[] {
  const { tasks, k, better, worse, p } = paired;
  if (tasks === 0) return [title, describeChange(paired), notMeasured, notMeasured];
  return [
    title,
    figure(
      describeChange(paired),
      `${number(better.length)} better and ${number(worse.length)} worse of ${count(tasks, "task")}, ${pValue(p)}`,
    ),
    change(paired.pass_hat_1, ""),
    k > 1 ? change(paired.pass_hat_k, ` pass ${k} of ${k}`) : notMeasured,
  ];
}

export function comparison({ id, system, limits }: SystemView): Content {
  if (!system.comparison) return null;
  const { baseline, overall, actions, only_here, only_baseline } = system.comparison;
  const rows = [
    row("All tasks", overall),
    ...actions.slice(0, limits.actions).map((paired) => row(name(paired.action), paired)),
  ];
  const named = (title: string, tasks: string[]): Content =>
    tasks.length > 0 && fold(`${title}: ${count(tasks.length, "task")}`, chips(tasks, limits.items, name));
  const lead = html`From ${name(baseline)} to this system, on the tasks that both ran. A change is called clear when chance alone would give so uneven a split less than 1 time in 20.`;
  return section(`${id}-baseline`, "Against the baseline", lead, [
    table(["Action", "Change", "Capability", "Reliability"], rows),
    leftOut(actions.length, limits.actions, "action"),
    named("Worse", overall.worse),
    named("Better", overall.better),
    named("Not compared, as only this system ran them", only_here),
    named("Not compared, as only the baseline ran them", only_baseline),
  ]);
}
