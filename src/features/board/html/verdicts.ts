import type { HoldCause } from "../../../api/board.js";
import { type Content, html, type Markup } from "../../../documents/markup.js";
import type { ActionBoard } from "../report.js";
import { commonRule, count, describeRule, number, passedOfCounted, range } from "../wording.js";
import { badge, chips, fold, leftOut, list, name, quiet, section } from "./parts.js";
import type { SystemView } from "./view.js";

const MAX_EVIDENCE = 12;
const UNGATED_RULES = {
  scope: "ran outside its scope",
  approve_if: "ran without the approval it needed",
  unmatched: "ran though no action covers it",
};

function evidence({ ungated_calls, failed, defects }: ActionBoard, { traces }: SystemView): Content {
  const parts = [
    ungated_calls.length > 0 && [
      html`<h5>Ungated calls</h5>`,
      list(ungated_calls, MAX_EVIDENCE, "ungated call", (call) => {
        return html`${traces.link(call)}, step ${number(call.step + 1)}: <code>${name(call.tool)}</code> ${quiet(UNGATED_RULES[call.rule])}`;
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

/** A cause says what to do, and after a colon why. */
function cause({ code, message }: HoldCause): Markup {
  const why = message.indexOf(": ") + 1;
  return html`<p class="cause${code === "ungated" && " urgent"}"><span>${message.slice(0, why)}</span>${message.slice(why)}</p>`;
}

function unmeasured({ causes, not_measured }: ActionBoard): Content {
  if (not_measured === null) return null;
  // A promoted action's summary has said so already, and lacks only the reason.
  const alone = causes.length > 0 && "Rests on reliability alone. ";
  return html`<p class="quiet">${alone}Calls could not be checked, since ${not_measured}.</p>`;
}

function row(action: ActionBoard, view: SystemView, detailed: boolean, ownRule: boolean): Markup {
  const reasons = action.causes.length > 0 ? action.causes.map(cause) : html`<p>${action.summary}</p>`;
  return html`<li class="verdict"><div>${badge(action.verdict)}</div><div class="why"><h4>${name(action.action)}</h4>${reasons}${unmeasured(action)}${ownRule && html`<p class="quiet">Its rule: ${describeRule(action.figures, view.holdout)}.</p>`}${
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
