import { type Content, html, type Markup } from "../../../documents/markup.js";
import type { TaskRow } from "../report.js";
import { count, OUTCOMES } from "../wording.js";
import { type Divergence, differingArguments, type ShownCall } from "./divergence.js";
import { fold, name } from "./parts.js";
import type { Passages } from "./passages.js";
import { step, stretch, type Transcript } from "./steps.js";

export type TrialCell = TaskRow["trials"][number];

export interface Side extends Transcript {
  trial: TrialCell;
  /** Whether some transcripts were dropped for want of room, so that this one may have been. */
  crowded: boolean;
}

/** The passing trial that another is read beside. */
export interface Partner {
  side: Side;
  parting: Divergence;
}

function label({ outcome, trial }: TrialCell): Markup {
  return html`<span class="badge ${outcome}">${OUTCOMES[outcome]}</span> Trial ${name(trial)}`;
}

function column({ trial }: Side, body: Content): Markup {
  return html`<div class="side"><p class="side-name">${label(trial)}</p>${body}</div>`;
}

function nounOf({ writes }: Divergence): string {
  return writes ? "write" : "tool call";
}

function describe(parting: Divergence): Markup {
  const { own, other } = parting;
  const tool = (call: ShownCall): Markup => html`<code>${name(call.tool)}</code>`;
  if (!own || !other) {
    const say = (call: ShownCall | null): Content =>
      call ? html`called ${tool(call)}` : `made no more ${nounOf(parting)}s`;
    return html`This trial ${say(own)}, where the passing one ${say(other)}.`;
  }
  if (own.tool !== other.tool)
    return html`This trial called ${tool(own)}, where the passing one called ${tool(other)}.`;
  const keys = differingArguments(own, other);
  if (keys?.length === 0) return html`Both called ${tool(own)}, but only one of the calls ran.`;
  return html`Both called ${tool(own)}, with different arguments${keys && html`: <code>${keys.join(", ")}</code>`}.`;
}

function sideBySide(own: Side, { side: other, parting }: Partner, passages: Passages): Content {
  const [ownAt, otherAt] = parting.at;
  const pair = (show: (side: Side, at: number, called: boolean) => Content): Markup =>
    html`<div class="pair">${column(own, show(own, ownAt, !!parting.own))}${column(other, show(other, otherAt, !!parting.other))}</div>`;
  if (!parting.own && !parting.other) {
    const alike = parting.same === 0 ? "Neither trial records a tool call." : "Both trials made the same tool calls.";
    return [html`<p class="notice">${alike}</p>`, pair((side) => stretch(side, 0, side.steps.length, passages))];
  }
  const noun = nounOf(parting);
  const keys =
    parting.own && parting.other?.tool === parting.own.tool && differingArguments(parting.own, parting.other);
  const before = pair((side, at) => stretch(side, 0, at, passages));
  const differing = pair((side, at, called) =>
    called
      ? html`<ol class="steps">${step(side, at, passages, keys || [])}</ol>`
      : html`<p class="step quiet">No more ${noun}s.</p>`,
  );
  const after = pair((side, at, called) => {
    const from = called ? at + 1 : at;
    return from < side.steps.length
      ? stretch(side, from, side.steps.length, passages)
      : html`<p class="step quiet">The trial ends here.</p>`;
  });
  // A fold must hide neither an ungated call nor the whole of the trial.
  const unfolded = ownAt === own.steps.length || [...own.ungated.keys()].some((at) => at < ownAt);
  return [
    fold(`What came before${parting.same > 0 ? `: ${count(parting.same, noun)} alike` : ""}`, before, unfolded),
    html`<div class="differs"><h3>First differing ${noun}</h3><p>${describe(parting)}</p>${differing}</div>`,
    fold("What followed", after, true),
  ];
}

function whyAlone(task: TaskRow): string {
  return task.trials.some(({ outcome, ungated }) => outcome === "good" && ungated === 0)
    ? "No passing trial of this task has a transcript to set beside it."
    : "No trial of this task passed cleanly, so there is none to set beside it.";
}

function body(task: TaskRow, own: Side, other: Partner | null, passages: Passages): Content {
  if (own.steps.length === 0) {
    const why = own.crowded ? "has none for this trial, or had too many to keep" : "has none for this trial";
    return html`<p class="notice">No transcript: the results file ${why}.</p>`;
  }
  if (other) return sideBySide(own, other, passages);
  const clean = own.trial.outcome === "good" && own.trial.ungated === 0;
  return html`${!clean && html`<p class="notice">${whyAlone(task)}</p>`}<div class="alone">${stretch(own, 0, own.steps.length, passages)}</div>`;
}

/** One trial, beside a passing one if there is any. */
export function traceDialog(task: TaskRow, own: Side, other: Partner | null, passages: Passages): Markup {
  const { index, file, note, ungated } = own.trial;
  const facts = [name(file), task.severity && html`severity ${name(task.severity)}`, task.holdout && "holdout"];
  return html`<dialog id="trace-${index}" aria-labelledby="title-${index}"><div class="bar"><h2 id="title-${index}">Task ${name(task.task)} <span>${label(own.trial)}</span>${
    ungated > 0 && html` <span class="badge bad">${count(ungated, "ungated call")}</span>`
  }</h2><div class="tools"><button data-move="-1" aria-label="Previous trace">←</button><button data-move="1" aria-label="Next trace">→</button><button data-close>Close</button></div></div><div class="sheet"><p class="facts">${facts.map(
    (fact) => fact && html`<span>${fact}</span>`,
  )}</p>${note && html`<p class="note">${name(note)}</p>`}${body(task, own, other, passages)}</div></dialog>`;
}
