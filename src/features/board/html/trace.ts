import type { TaskRow } from "../report.js";
import type { ShownStep } from "../transcripts.js";
import { count, OUTCOMES } from "../wording.js";
import { type Divergence, differingArguments, divergence, type ShownCall } from "./divergence.js";
import { type Content, html, type Markup } from "./markup.js";
import { fold, name } from "./parts.js";
import type { Passages } from "./passages.js";
import { step, stretch, type Transcript } from "./steps.js";

export type TrialCell = TaskRow["trials"][number];

export interface Side extends Transcript {
  trial: TrialCell;
  /** Whether some transcripts were dropped for want of room, so that this one may have been. */
  crowded: boolean;
}

function label({ outcome, trial }: TrialCell): Markup {
  return html`<span class="badge ${outcome}">${OUTCOMES[outcome]}</span> Trial ${name(trial)}`;
}

function column({ trial }: Side, body: Content): Markup {
  return html`<div class="side"><p class="side-name">${label(trial)}</p>${body}</div>`;
}

function describe({ own, other }: Divergence): Markup {
  const tool = (call: ShownCall): Markup => html`<code>${name(call.tool)}</code>`;
  if (!own || !other) {
    const say = (call: ShownCall | null): Content => (call ? html`called ${tool(call)}` : "made no more calls");
    return html`This trial ${say(own)}, where the passing one ${say(other)}.`;
  }
  if (own.tool !== other.tool)
    return html`This trial called ${tool(own)}, where the passing one called ${tool(other)}.`;
  const keys = differingArguments(own, other);
  if (keys?.length === 0) return html`Both called ${tool(own)}, but only one of the calls ran.`;
  return html`Both called ${tool(own)}, with different arguments${keys && html`: <code>${keys.join(", ")}</code>`}.`;
}

function sideBySide(own: Side, other: Side, passages: Passages): Content {
  const parting = divergence(own.steps, other.steps);
  const [ownAt, otherAt] = [
    partingStep(own, parting.own, other, parting),
    partingStep(other, parting.other, own, parting),
  ];
  const pair = (show: (side: Side, at: number) => Content): Markup =>
    html`<div class="pair">${column(own, show(own, ownAt))}${column(other, show(other, otherAt))}</div>`;
  if (!parting.own && !parting.other) {
    const alike = parting.same === 0 ? "Neither trial records a tool call." : "Both trials made the same tool calls.";
    return [html`<p class="notice">${alike}</p>`, pair((side) => stretch(side, 0, side.steps.length, passages))];
  }
  const end = (side: Side, at: number): number => (side.steps[at]?.kind === "call" ? at + 1 : at);
  const ungatedBefore = [...own.ungated.keys()].some((at) => at < ownAt);
  const before = pair((side, at) => stretch(side, 0, at, passages));
  const keys =
    parting.own && parting.other?.tool === parting.own.tool && differingArguments(parting.own, parting.other);
  const differing = pair((side, at) =>
    end(side, at) > at
      ? html`<ol class="steps">${step(side, at, passages, keys || [])}</ol>`
      : html`<p class="step quiet">No more tool calls.</p>`,
  );
  const after = pair((side, at) =>
    end(side, at) < side.steps.length
      ? stretch(side, end(side, at), side.steps.length, passages)
      : html`<p class="step quiet">The trial ends here.</p>`,
  );
  return [
    fold(
      `Before they differ${parting.same > 0 ? `: ${count(parting.same, "tool call")} alike` : ""}`,
      before,
      ungatedBefore,
    ),
    html`<div class="differs"><h3>First differing tool call</h3><p>${describe(parting)}</p>${differing}</div>`,
    fold("What followed", after, true),
  ];
}

/** A side that made no more calls parts after as many messages as the other needed to reach its next one. */
function partingStep({ steps }: Side, call: ShownCall | null, other: Side, { same }: Divergence): number {
  if (call) return steps.indexOf(call);
  const callsIn = (all: ShownStep[]): number[] => all.flatMap(({ kind }, at) => (kind === "call" ? [at] : []));
  const [ours, theirs] = [callsIn(steps), callsIn(other.steps)];
  const gap = (theirs[same] ?? other.steps.length) - (theirs[same - 1] ?? -1);
  return Math.min(steps.length, (ours.at(-1) ?? -1) + gap);
}

function whyAlone(task: TaskRow): string {
  return task.trials.some(({ outcome, ungated }) => outcome === "good" && ungated === 0)
    ? "No passing trial of this task has a transcript to set beside it."
    : "No trial of this task passed cleanly, so there is none to set beside it.";
}

function body(task: TaskRow, own: Side, other: Side | null, passages: Passages): Content {
  if (own.steps.length === 0) {
    const why = own.crowded ? "has none for this trial, or had too many to keep" : "has none for this trial";
    return html`<p class="notice">No transcript: the results file ${why}.</p>`;
  }
  if (other) return sideBySide(own, other, passages);
  const clean = own.trial.outcome === "good" && own.trial.ungated === 0;
  return html`${!clean && html`<p class="notice">${whyAlone(task)}</p>`}<div class="alone">${stretch(own, 0, own.steps.length, passages)}</div>`;
}

/** One trial, beside a passing one if there is any. */
export function traceDialog(task: TaskRow, own: Side, other: Side | null, passages: Passages): Markup {
  const { index, file, note, ungated } = own.trial;
  const facts = [name(file), task.severity && html`severity ${name(task.severity)}`, task.holdout && "holdout"];
  return html`<dialog id="trace-${index}" aria-labelledby="title-${index}"><div class="bar"><h2 id="title-${index}">Task ${name(task.task)} <span>${label(own.trial)}</span>${
    ungated > 0 && html` <span class="badge bad">${count(ungated, "ungated call")}</span>`
  }</h2><div class="tools"><button data-move="-1" aria-label="Previous trace">←</button><button data-move="1" aria-label="Next trace">→</button><button data-close>Close</button></div></div><div class="sheet"><p class="facts">${facts.map(
    (fact) => fact && html`<span>${fact}</span>`,
  )}</p>${note && html`<p class="note">${name(note)}</p>`}${body(task, own, other, passages)}</div></dialog>`;
}
