import { type Content, html, type Markup } from "../../../documents/markup.js";
import type { Reliability, SeverityReliability } from "../report.js";
import { count, estimated, number, passed, percent, range, reachedK } from "../wording.js";
import { curve, pointsOf } from "./curve.js";
import { chips, fold, leftOut, name, notMeasured, quiet, section } from "./parts.js";
import type { SystemView } from "./view.js";

const MAX_SEVERITIES = 8;

function small(title: string, figures: Omit<SeverityReliability, "severity">, more?: Content): Markup {
  return html`<figure class="card"><figcaption><b>${name(title)}</b><small>${count(figures.tasks, "task")}, ${passed(figures)}</small></figcaption>${curve(title, pointsOf(figures.pass_hat_k), 130)}${more}</figure>`;
}

function severities({ by_severity }: Reliability, k: number): Content {
  if (by_severity.length < 2) return null;
  const lines = by_severity.slice(0, MAX_SEVERITIES).map((group) => {
    const reached = reachedK(group, k);
    return html`<p>${name(group.severity)}: pass^${reached} ${estimated(group.pass_hat_k[reached])}</p>`;
  });
  return fold("By severity", [lines, leftOut(by_severity.length, MAX_SEVERITIES, "severity level")]);
}

function overall(figures: Reliability): Markup {
  const rows = pointsOf(figures.pass_hat_k, 8).map((point) => {
    const ever = figures.pass_at_k[point.k];
    return html`<tr><th scope="row">${number(point.k)}</th><td><b>${percent(point.value)}</b></td><td>${range(point)}</td><td>${ever ? percent(ever.value) : notMeasured}</td><td>${number(point.tasks)}</td></tr>`;
  });
  const heads = ["k", "All pass", "Likely", "Any passes", "Tasks"].map((head) => html`<th scope="col">${head}</th>`);
  return html`<div class="card overall"><figure><figcaption><b>All tasks</b><small>${count(figures.tasks, "task")}, ${passed(figures)}</small></figcaption>${curve("All tasks", pointsOf(figures.pass_hat_k), 220)}<p class="axis">k, tries in a row</p></figure><table class="numbers"><thead><tr>${heads}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

function tooFew({ system, limits }: SystemView): Content {
  const { short, tasks } = system.overall;
  if (short.length === 0) return null;
  const named = chips(short, limits.items, ({ task, trials }) => html`${name(task)} ${quiet(count(trials, "trial"))}`);
  return html`<h4>Tasks with too few trials</h4><p class="lead">${number(short.length)} of ${count(tasks, "task")} ${short.length === 1 ? "has" : "have"} fewer trials than the rule asks for, or than another task has. A task counts on a curve only as far as its trials reach.</p>${fold("Their names", named, short.length <= 24)}`;
}

export function reliability(view: SystemView): Markup {
  const { id, system, k, limits } = view;
  const { by_severity } = system.overall;
  const actions = view.actions.slice(0, limits.detailed_actions);
  const lead =
    "pass^k is the chance that a task passes k tries in a row. A flat line means consistent results, and a falling one means that some passes were luck. The band is the 95% interval.";
  return section(`${id}-reliability`, "Reliability over repeated tries", lead, [
    overall(system.overall),
    system.actions.length > 1 && [
      html`<h4>By action</h4><div class="multiples">${actions.map((action) => small(action.action, action, severities(action, k)))}</div>`,
      leftOut(system.actions.length, actions.length, "curve"),
    ],
    by_severity.length > 0 && [
      html`<h4>By severity</h4><div class="multiples">${by_severity.slice(0, MAX_SEVERITIES).map((group) => small(group.severity, group))}</div>`,
      leftOut(by_severity.length, MAX_SEVERITIES, "severity level"),
    ],
    tooFew(view),
  ]);
}
