import type { TraceFlag } from "../../../api/board.js";
import { type Content, html, type Markup } from "../../../documents/markup.js";
import { type ActionBoard, type Carried, RECORDS } from "../report.js";
import { count, number, percent, RECORD_NAMES } from "../wording.js";
import { chips, figure, fold, leftOut, name, notMeasured, quiet, section, table } from "./parts.js";
import type { SystemView } from "./view.js";

const FLAGS: Record<TraceFlag, string> = {
  ungated: "Ungated call",
  suspect_pass: "Suspect pass",
  failed: "Failed",
  errored: "Errored",
  sample: "Random pass",
};

const OPEN_QUEUE = 8;

function records(carries: Carried): Markup {
  const items = RECORDS.map((record) => {
    const { count: kept, of } = carries[record];
    const share = of === 0 ? notMeasured : figure(percent(kept / of), `${number(kept)} of ${count(of, "trial")}`);
    return html`<div><dt>${RECORD_NAMES[record]}</dt><dd>${share}</dd></div>`;
  });
  return html`<dl class="card records">${items}</dl>`;
}

function row({ action, in_policy, governance: { carries, owner, rollback } }: ActionBoard): Content[] {
  const none = quiet(in_policy ? "none" : "not in a policy");
  const gaps = RECORDS.filter((record) => carries[record].count < carries[record].of).map((record) => {
    const { count: kept, of } = carries[record];
    return `${RECORD_NAMES[record]} ${number(kept)} of ${number(of)}`;
  });
  return [
    name(action),
    owner ? name(owner) : none,
    rollback ? name(rollback) : none,
    quiet(gaps.join(" · ") || "none"),
  ];
}

function correlated({ system, limits }: SystemView): Content {
  if (system.correlated.length === 0) {
    const why =
      system.agent === null
        ? "Not measured: it takes a policy that says what each action depends on."
        : "The policy names nothing that two actions both depend on.";
    return html`<p class="lead">${why}</p>`;
  }
  const most = limits.detailed_actions;
  const rows = system.correlated
    .slice(0, most)
    .map(({ depends_on, actions }) => [name(depends_on), chips(actions, 20, name)]);
  return [
    html`<p class="lead">If one of these breaks, the actions that share it can fail together.</p>`,
    table(["Depends on", "Actions"], rows),
    leftOut(system.correlated.length, most, "risk"),
  ];
}

export function governance(view: SystemView): Markup {
  const lead =
    "The share of trials that carry each record an investigation would need, and who answers for each action.";
  const owners = table(["Action", "Owner", "Rollback path", "Incomplete records"], view.actions.map(row));
  return section(`${view.id}-governance`, "Governance", lead, [
    records(view.system.overall.carries),
    view.actions.length > 0 && fold("Owners, rollback paths and records by action", owners),
    html`<h4>Correlated risks</h4>`,
    correlated(view),
  ]);
}

export function queue({ id, system, traces, limits }: SystemView): Markup {
  const rows = system.queue
    .slice(0, limits.items)
    .map((flagged) => [traces.link(flagged), name(flagged.action), FLAGS[flagged.flag], name(flagged.reason)]);
  const columns = ["Trace", "Action", "Flag", "Why"];
  const lead = "For a reviewer who is independent of the launch. Traces are drawn in turn from each action and flag.";
  return section(`${id}-queue`, "Review queue", lead, [
    rows.length === 0 ? html`<p class="notice">Nothing is flagged.</p>` : table(columns, rows.slice(0, OPEN_QUEUE)),
    rows.length > OPEN_QUEUE &&
      fold(count(rows.length - OPEN_QUEUE, "more trace"), table(columns, rows.slice(OPEN_QUEUE))),
    leftOut(system.queue.length, rows.length, "flagged trace"),
  ]);
}
