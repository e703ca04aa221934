import type { ReceiptEvidence } from "../api/standings.js";
import { type Chart, chartFor } from "../stats/cusum.js";
import { type CycleCount, DAY_LABEL } from "./cycles.js";
import { countMarks, isBad, isGood, MARK, type Mark, type Marks, type Range } from "./marks.js";
import type { Pool } from "./pools.js";
import { successFor } from "./rungs.js";
import type { LadderState } from "./standing.js";

type Evidence<Kind extends ReceiptEvidence["kind"]> = Extract<ReceiptEvidence, { kind: Kind }>;

const COVERAGE_WINDOW = 50;
const COVERAGE_MINIMUM = 10;

function weightOf(chart: Chart, mark: Mark): number {
  if (isBad(mark)) return chart.bad;
  return isGood(mark) ? chart.good : 0;
}

/**
 * The latest position before `end` at which the chart is known to stand at zero. No earlier stretch sums to the
 * threshold, or it would have alarmed, so a stretch that takes that much away has emptied the chart.
 */
function lastReset(chart: Chart, marks: Marks, start: number, end: number): number {
  let sum = 0;
  let peak = 0;
  let reset = end;
  for (let position = end - 1; position >= start && sum > peak - chart.threshold; position--) {
    sum += weightOf(chart, marks(position));
    if (sum > peak) [peak, reset] = [sum, position];
  }
  return reset;
}

/** Runs the chart in decision order across `changed`, and on until the change has left no trace or it alarms. */
function runChart(chart: Chart, marks: Marks, read: Range, changed: Range): Range & { value: number } {
  let from = lastReset(chart, marks, read.from, Math.min(Math.max(changed.from, read.from), read.to));
  let value = 0;
  let to = from;
  while (to < read.to && (to < changed.to || value > 0) && value < chart.threshold) {
    value = Math.max(0, value + weightOf(chart, marks(to++)));
    if (value === 0) from = to;
  }
  return { from, to, value };
}

function alarm(
  state: LadderState,
  success: number,
  start: number,
  marks: Marks,
  changed: Range,
): Evidence<"cusum"> | null {
  const chart = chartFor(success, state.stint.bar.false_alarm);
  // Units past the last judged one can only be bad by rule. Their good neighbours are not known yet, so they wait.
  const { from, to, value } = runChart(chart, marks, { from: start, to: state.stint.judged_through }, changed);
  if (value < chart.threshold) return null;
  const [good, bad] = [countMarks(marks, from, to, isGood), countMarks(marks, from, to, isBad)];
  return { kind: "cusum", success, threshold: chart.threshold, value, good, bad };
}

/** An alarm at the bar of the current rung, over the whole stint. It demotes. */
export function declineAlarm(state: LadderState, marks: Marks, changed: Range): Evidence<"cusum"> | null {
  const success = successFor(state.stint.bar, state.step.rung);
  // A receipt quotes the stint's first alarm, so that it does not depend on which outcome came last.
  return (
    alarm(state, success, 0, marks, changed) && alarm(state, success, 0, marks, { from: 0, to: state.stint.picked })
  );
}

/** An alarm at the bar of the next rung, over the attempt. It starts a new attempt. */
export function attemptAlarm(state: LadderState, marks: Marks, changed: Range): Evidence<"cusum"> | null {
  const { target, from } = state.attempt;
  return target === null ? null : alarm(state, successFor(state.stint.bar, target), from, marks, changed);
}

/** Where the demotion chart stands after the last judged unit. */
export function declineLevel(state: LadderState, marks: Marks): { chart: Chart; value: number } {
  const { bar, judged_through: end } = state.stint;
  const chart = chartFor(successFor(bar, state.step.rung), bar.false_alarm);
  return { chart, value: runChart(chart, marks, { from: 0, to: end }, { from: end, to: end }).value };
}

export function incidentAlarm(state: LadderState, marks: Marks, cycle: CycleCount): Evidence<"incidents"> | null {
  const { judged_through } = state.stint;
  const { from, to } = cycle.picked ?? { from: 0, to: 0 };
  const waiting = countMarks(marks, Math.max(from, judged_through), to, (mark) => mark === MARK.badByRule);
  const alarm = tooMany(state, cycle.label, { bad: cycle.unpicked_bad + waiting, units: cycle.units });
  if (!alarm || !cycle.label.startsWith(DAY_LABEL)) return alarm;
  return { ...alarm, cycle: cycle.label.slice(DAY_LABEL.length), pooled: "labels" };
}

/** One version's bad units are left to its own chart. The picked units are read apart too, or a thin audit would hide them. */
export function poolAlarm(state: LadderState, pool: Pool): Evidence<"incidents"> | null {
  if (pool.versions.length < 2 || pool.rung !== state.step.rung || pool.last_bad < state.first_stint) return null;
  const alarm = tooMany(state, pool.day, pool.all) ?? tooMany(state, pool.day, pool.picked);
  return alarm && { ...alarm, pooled: "versions" };
}

function tooMany(
  { stint, step }: LadderState,
  cycle: string,
  { bad, units }: Pool["all"],
): Evidence<"incidents"> | null {
  const success = successFor(stint.bar, step.rung);
  // The margin keeps 1 − 0.9, which is a little under 0.1 in binary, from making 3 of 30 "more than" a tenth.
  if (bad < stint.bar.incidents || bad <= (1 - success) * units + 1e-9) return null;
  return { kind: "incidents", success, cycle, incidents: bad, units };
}

export function withAuditDue<State extends LadderState>(state: State, position: number): State {
  const fallen_due = [...state.stint.fallen_due, position].slice(-COVERAGE_WINDOW);
  return { ...state, stint: { ...state.stint, fallen_due } };
}

export function coverageAlarm({ stint }: LadderState, marks: Marks): Evidence<"coverage"> | null {
  const due = stint.fallen_due.length;
  const judged = stint.fallen_due.filter((position) => marks(position) !== MARK.unjudged).length;
  return due >= COVERAGE_MINIMUM && judged / due < stint.bar.coverage ? { kind: "coverage", due, judged } : null;
}
