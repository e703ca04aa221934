import type { ActionBoard } from "../report.js";
import { type Content, html, type Markup } from "./markup.js";
import { badge, chips, fold, leftOut, list, name, quiet, section } from "./parts.js";
import { UNGATED_RULES } from "./steps.js";
import type { SystemView } from "./view.js";
import { commonRule, count, describeRule, number, passedOfCounted, range } from "./wording.js";

const MAX_EVIDENCE = 12;

function evidence({ ungated_calls, failed, defects }: ActionBoard, { traces }: SystemView): Content {
  const parts = [
    ungated_calls.length > 0 && [
      html`<h5>Ungated calls</h5>`,
      list(ungated_calls, MAX_EVIDENCE, "ungated call", (call) => {
        return html`${traces.link(call)}: <code>${name(call.tool)}</code> ${quiet(UNGATED_RULES[call.rule].toLowerCase())}`;
      }),
    ],
    failed.length > 0 && [html`<h5>Failed traces</h5>`, chips(failed, MAX_EVIDENCE, (trial) => traces.link(trial))],
    defects.length > 0 && [
      html`<h5>Kinds of failure</h5>`,
      list(defects, MAX_EVIDENCE, "kind", (kind) => {
        return html`${name(kind.defect)} ${quiet(`${number(kind.count)} of ${count(kind.of, "trial")}, likely ${range(kind)}`)}`;
      }),
    ],
  ];
  return parts.some(Boolean) && fold("Evidence", parts);
}

function meter({ figures: { trials, failed } }: ActionBoard): Content {
  if (trials === 0) return null;
  const width = (100 * (trials - failed)) / trials;
  return html`<svg class="meter" aria-hidden="true"><rect width="${width.toFixed(1)}%" height="100%"/></svg>`;
}

function row(action: ActionBoard, view: SystemView, detailed: boolean, ownRule: boolean): Markup {
  const reasons = action.causes.length > 0 ? action.causes.map(({ message }) => message) : [action.summary];
  return html`<li class="verdict"><div>${badge(action.verdict)}</div><div class="why"><h4>${name(action.action)}</h4>${reasons.map(
    (reason) => html`<p>${reason}</p>`,
  )}${
    action.ungated === null &&
    html`<p class="quiet"><b>Rests on reliability alone.</b> Ungated calls were not measured${action.not_measured ? html`: ${action.not_measured.replace(/\.$/, "")}` : ""}.</p>`
  }${ownRule && html`<p class="quiet">Its rule: ${describeRule(action.figures, view.holdout)}.</p>`}${
    detailed && evidence(action, view)
  }</div><div class="tally">${meter(action)}<small>${passedOfCounted(action)}</small></div></li>`;
}

export function verdicts(view: SystemView): Markup {
  const { id, system, actions, holdout, limits } = view;
  const rule = commonRule(system.actions);
  const lead = html`${rule ? `An action is promoted when ${describeRule(rule, holdout)}.` : "Each action is held to its own rule."}
A trial is one attempt at a task. A call is ungated if it ran outside its scope, or without an approval that it needed.`;
  const rows = actions.map((action, at) => row(action, view, at < limits.detailed_actions, rule === null));
  return section(`${id}-verdicts`, "Verdict by action", lead, [
    rows.length > 0 ? html`<ul class="card rows">${rows}</ul>` : html`<p class="notice">No action has any trial.</p>`,
    leftOut(system.actions.length, actions.length, "action"),
    actions.length > limits.detailed_actions &&
      html`<p class="left-out">Only the first ${limits.detailed_actions} actions have their evidence listed.</p>`,
    system.untested.length > 0 &&
      html`<div class="aside"><p>In the policy, but no task called or expected them, so they have no verdict:</p>${chips(system.untested, limits.items, name)}</div>`,
  ]);
}
