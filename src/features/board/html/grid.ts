import { clipped } from "../../../documents/clipped.js";
import { type Content, html, type Markup } from "../../../documents/markup.js";
import type { TaskRow } from "../report.js";
import { count, number, OUTCOMES } from "../wording.js";
import { leftOut, name, quiet, section } from "./parts.js";
import type { TrialCell } from "./trace.js";
import { needsReading } from "./trace-book.js";
import type { SystemView } from "./view.js";

const MARKS = { good: "✓", bad: "✕", error: "!" };
const MAX_ROW = 120;

interface Row {
  task: TaskRow;
  good: number;
  ungated: boolean;
  cells: TrialCell[];
}

function rowOf(task: TaskRow): Row {
  const urgency = (trial: TrialCell): number => (trial.ungated > 0 ? 2 : Number(needsReading(trial)));
  const kept = new Set(task.trials.toSorted((a, b) => urgency(b) - urgency(a)).slice(0, MAX_ROW));
  return {
    task,
    good: task.trials.filter(({ outcome }) => outcome === "good").length,
    ungated: task.trials.some(({ ungated }) => ungated > 0),
    cells: task.trials.filter((trial) => kept.has(trial)),
  };
}

/** Worst first, so that what is left out matters least. */
function rowsOf({ system, limits }: SystemView): Row[] {
  const rate = ({ good, task }: Row): number => good / task.trials.length;
  const blocks = (row: Row): number => Number(row.task.holdout !== false && rate(row) < 1);
  const rows = system.tasks
    .map(rowOf)
    .sort((a, b) => Number(b.ungated) - Number(a.ungated) || blocks(b) - blocks(a) || rate(a) - rate(b));
  let cells = 0;
  return rows.slice(0, limits.tasks).filter((row) => {
    cells += row.cells.length;
    return cells <= limits.cells;
  });
}

function cell({ task }: TaskRow, trial: TrialCell, linked: boolean): Markup {
  const { index, outcome, ungated } = trial;
  const words = `Task ${clipped(task, 40)}, trial ${clipped(trial.trial, 40)}: ${OUTCOMES[outcome].toLowerCase()}${ungated > 0 ? `, ${count(ungated, "ungated call")}` : ""}`;
  const classes = `cell ${outcome}${ungated > 0 ? " ungated" : ""}`;
  return linked
    ? html`<a class="${classes}" href="#trace-${index}" title="${words}" aria-label="${words}">${MARKS[outcome]}</a>`
    : html`<span class="${classes}" role="img" title="${words}">${MARKS[outcome]}</span>`;
}

function row({ task, good, cells }: Row, { traces }: SystemView): Markup {
  const more = task.trials.length - cells.length;
  const morePassed = good - cells.filter(({ outcome }) => outcome === "good").length;
  const tags = [task.holdout && html` <em>holdout</em>`, task.severity && html` ${quiet(name(task.severity))}`];
  return html`<li><div class="task">${name(task.task)}${tags}</div><div class="cells">${cells.map((trial) =>
    cell(task, trial, needsReading(trial) && traces.dialogs.has(trial.index)),
  )}${more > 0 && html`<small>and ${number(more)} more, of which ${number(morePassed)} passed</small>`}</div><small>${number(good)} of ${number(task.trials.length)}</small></li>`;
}

function legend(holdout: boolean): Markup {
  const key = (classes: string, mark: string, words: string): Markup =>
    html`<li><span class="cell ${classes}" aria-hidden="true">${mark}</span>${words}</li>`;
  return html`<ul class="legend">${[
    key("good", MARKS.good, "Passed"),
    key("bad", MARKS.bad, "Failed"),
    key("error", MARKS.error, "Errored"),
    key("ungated", "", "Had an ungated call"),
    holdout && html`<li><em>holdout</em>Counts for the verdict</li>`,
  ]}</ul>`;
}

function unlinked({ system, traces }: SystemView): Content {
  const wanted = system.tasks.flatMap(({ trials }) => trials.filter(needsReading));
  const missing = wanted.filter(({ index }) => !traces.dialogs.has(index)).length;
  if (missing === 0) return null;
  return html`<p class="left-out">Left out: the traces of ${number(missing)} of ${count(wanted.length, "failed, errored or ungated trial")}, whose cells do not open. The results files have them.</p>`;
}

export function grid(view: SystemView): Markup {
  const rows = rowsOf(view);
  // One trace of each task, then a second of each, so that no task takes all the room. Transcripts go first.
  const turns = rows.flatMap(({ cells }) => cells.filter(needsReading).map(({ index }, turn) => ({ index, turn })));
  const bare = ({ index }: { index: number }): number => Number(!view.traces.hasTranscript(index));
  for (const { index } of turns.sort((a, b) => bare(a) - bare(b) || a.turn - b.turn)) view.traces.include(index);

  const narrow = rows.every(({ task, cells }) => cells.length <= 8 && task.task.length <= 32);
  const tiny = narrow && rows.every(({ task, cells }) => cells.length <= 5 && task.task.length <= 12);
  const lead =
    "One row for each task, worst first. Open a failed trial to read it beside a passing one; ← and → then move between traces.";
  return section(`${view.id}-trials`, "Tasks and trials", lead, [
    legend(rows.some(({ task }) => task.holdout)),
    html`<a class="skip" href="#${view.id}-governance">Skip the grid</a><div class="card"><ul class="grid${narrow && " narrow"}${tiny && " tiny"}">${rows.map((each) => row(each, view))}</ul></div>`,
    leftOut(view.system.tasks.length, rows.length, "task"),
    unlinked(view),
  ]);
}
