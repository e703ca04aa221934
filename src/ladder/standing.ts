import type { Basis, Rung } from "../api/common.js";
import type { Bar } from "../api/standings.js";
import { isBad, isJudged, MARK, type Mark } from "./marks.js";
import { isAbove } from "./rungs.js";
import { RULES, requireKnownRules, type Terms } from "./terms.js";

/** A place in the ledger. */
export interface Moment {
  seq: number;
  time: number;
}

/** The standing has been at or above `rung` ever since event `since`. */
export interface Step {
  rung: Rung;
  basis: Basis;
  receipt: string;
  since: number;
}

/** A stay on one rung under one bar. Demotion reads all of it. */
export interface Stint {
  /** The event that began it. */
  id: number;
  since: number;
  bar: Bar;
  /** How many units were picked, which is also the position of the next. */
  picked: number;
  /** One past the latest position that someone has judged. */
  judged_through: number;
  /** Positions of the latest audits to have fallen due. */
  fallen_due: number[];
}

/** One try for the next rung: the stint's units from position `from` on. */
export interface Attempt {
  since: number;
  from: number;
  covers: string;
  target: Rung | null;
  /** Null until a unit is judged, since an attempt without one spends nothing. */
  number: number | null;
  good: number;
  settling: number;
  bad: number;
}

/** All that the ladder's rules know of one version of one action. */
export interface LadderState {
  /** The current rung, and when it was taken. */
  step: Step;
  rung_since: number;
  /** The lower rungs climbed through, lowest first, for runs that began on them. */
  below: Step[];
  stint: Stint;
  attempt: Attempt;
  /** The last attempt number used for each target rung. */
  spent: Partial<Record<Rung, number>>;
}

export interface RungChange {
  to: Rung;
  basis: Basis;
  receipt: string;
  terms: Terms;
}

export function openLadder(change: RungChange, at: Moment): LadderState {
  return {
    step: { rung: change.to, basis: change.basis, receipt: change.receipt, since: 0 },
    rung_since: at.time,
    below: [],
    ...freshStint(change.terms, at),
    spent: {},
  };
}

export function changeRung<State extends LadderState>(state: State, change: RungChange, at: Moment): State {
  const path = [...state.below, state.step];
  const since = path.find((step) => !isAbove(change.to, step.rung))?.since ?? at.seq;
  return {
    ...state,
    step: { rung: change.to, basis: change.basis, receipt: change.receipt, since },
    rung_since: at.time,
    below: path.filter((step) => isAbove(change.to, step.rung)),
    ...freshStint(change.terms, at),
  };
}

/** A lower rung is earned only if the step that had put the standing at or above it was. */
export function basisAfterDemotion(state: LadderState, to: Rung): Basis {
  return (state.below.find((step) => !isAbove(to, step.rung)) ?? state.step).basis;
}

/** The rung for a run that began at event `started`: promotions since then do not reach it, and demotions do. */
export function stepForRun(state: LadderState, started: number): Step {
  if (state.step.since < started) return state.step;
  return state.below.findLast((step) => step.since < started) ?? state.step;
}

/** A new attempt leaves the stint running, so that starting again never hides a decline from demotion. */
export function restartAttempt<State extends LadderState>(state: State, terms: Terms, at: Moment): State {
  return { ...state, attempt: freshAttempt(terms, at, state.stint.picked) };
}

export function refreeze<State extends LadderState>(state: State, terms: Terms, at: Moment): State {
  return { ...state, ...freshStint(terms, at) };
}

function freshStint(terms: Terms, at: Moment): Pick<LadderState, "stint" | "attempt"> {
  return {
    stint: { id: at.seq, since: at.time, bar: terms.bar, picked: 0, judged_through: 0, fallen_due: [] },
    attempt: freshAttempt(terms, at, 0),
  };
}

function freshAttempt(terms: Terms, at: Moment, from: number): Attempt {
  requireKnownRules(terms);
  const { covers, target } = terms;
  return { since: at.time, from, covers, target, number: null, good: 0, settling: 0, bad: 0 };
}

export function termsOf({ stint, attempt }: LadderState): Terms {
  return { rules: RULES, bar: stint.bar, covers: attempt.covers, target: attempt.target };
}

// These run once for each unit. On Node 20, spreading an object that was itself spread is several times slower.
function advanced({ id, since, bar, fallen_due }: Stint, picked: number, judged_through: number): Stint {
  return { id, since, bar, picked, judged_through, fallen_due };
}

export function withPick<State extends LadderState>(state: State): State {
  const { stint } = state;
  return Object.assign({}, state, { stint: advanced(stint, stint.picked + 1, stint.judged_through) });
}

export function withMark<State extends LadderState>(state: State, position: number, was: Mark, mark: Mark): State {
  const { stint } = state;
  const { since, from, covers, target, number, good, settling, bad } = state.attempt;
  const change = (counts: (mark: Mark) => boolean): number =>
    position < from ? 0 : Number(counts(mark)) - Number(counts(was));
  const attempt: Attempt = {
    since,
    from,
    covers,
    target,
    number,
    good: good + change((each) => each === MARK.good),
    settling: settling + change((each) => each === MARK.settling),
    bad: bad + change(isBad),
  };
  const judged_through = isJudged(mark) ? Math.max(stint.judged_through, position + 1) : stint.judged_through;
  return Object.assign({}, state, { stint: advanced(stint, stint.picked, judged_through), attempt });
}

export function needsNumber({ attempt }: LadderState): boolean {
  return attempt.number === null && attempt.target !== null && attempt.good + attempt.settling + attempt.bad > 0;
}

/**
 * The attempt's number, or the one that it would take. `predecessors` are the standings whose attempts it continues:
 * none for a registered version, and all the action's versions for one that only the caller has named.
 */
export function attemptNumber(state: LadderState, predecessors: readonly LadderState[]): number {
  const { number, target } = state.attempt;
  if (number !== null || target === null) return number ?? 1;
  return 1 + [state, ...predecessors].reduce((last, each) => Math.max(last, each.spent[target] ?? 0), 0);
}

export function withNumber<State extends LadderState>(state: State, number: number): State {
  const { target } = state.attempt;
  const spent = target === null ? state.spent : { ...state.spent, [target]: number };
  return { ...state, attempt: { ...state.attempt, number }, spent };
}
