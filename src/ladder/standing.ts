import type { Basis, Rung } from "../api/common.js";
import type { Bar } from "../api/standings.js";
import { joinKey } from "../ledger/events.js";
import { isBad, isJudged, MARK, type Mark } from "./marks.js";
import { isAbove, successFor } from "./rungs.js";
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

/** A stay on one rung during which its marks keep one meaning. Demotion reads all of it. */
export interface Stint {
  /** The event that began it. */
  id: number;
  /** When `bar` was frozen. */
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
  /** The event that began it. */
  id: number;
  since: number;
  from: number;
  covers: string;
  target: Rung | null;
  /** Null until a unit is judged, since an attempt without one spends nothing. */
  number: number | null;
  good: number;
  settling: number;
  bad: number;
  withdrawn: number;
  /** The highest chance, of any judge whose passes it holds, of passing a bad unit. */
  false_pass?: number;
}

/** All that the ladder's rules know of one version of one action. */
export interface LadderState {
  /** The current rung, and when it was taken. */
  step: Step;
  rung_since: number;
  /** The id of the first stint since then. */
  first_stint: number;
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
  /** For a new version: since when the versions that it inherits from have held each rung, up to `to`. */
  climb?: Climb;
}

export type Climb = Pick<Step, "rung" | "since">[];

export function openLadder(change: RungChange, at: Moment): LadderState {
  const { to, basis, receipt, climb = [] } = change;
  return {
    step: { rung: to, basis, receipt, since: climb.at(-1)?.since ?? 0 },
    rung_since: at.time,
    first_stint: at.seq,
    below: climb.slice(0, -1).map(({ rung, since }) => ({ rung, basis, receipt, since })),
    ...freshStint(change.terms, at),
    spent: {},
  };
}

export function changeRung<State extends LadderState>(state: State, change: RungChange, at: Moment): State {
  const path = [...state.below, state.step];
  const since = heldSince(state, change.to) ?? at.seq;
  return {
    ...state,
    step: { rung: change.to, basis: change.basis, receipt: change.receipt, since },
    rung_since: at.time,
    first_stint: at.seq,
    below: path.filter((step) => isAbove(change.to, step.rung)),
    ...freshStint(change.terms, at),
  };
}

/** The event since which the standing has been at or above a rung, if it is. */
export function heldSince({ below, step }: LadderState, rung: Rung): number | undefined {
  return [...below, step].find((each) => !isAbove(rung, each.rung))?.since;
}

/** Whether a stint is part of the present stay on the rung: the current stint, or one that a new bar ended. */
export function isOnRung(state: LadderState, stint: number): boolean {
  return stint >= state.first_stint;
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

/** A new bar is a new attempt. The stint goes on under it, unless its marks would come to mean something else. */
export function refreeze<State extends LadderState>(state: State, terms: Terms, at: Moment): State {
  const meaning = (bar: Bar): string => joinKey(successFor(bar, state.step.rung), bar.false_alarm, bar.unit, bar.cycle);
  if (meaning(terms.bar) !== meaning(state.stint.bar)) return { ...state, ...freshStint(terms, at) };
  return { ...restartAttempt(state, terms, at), stint: { ...state.stint, since: at.time, bar: terms.bar } };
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
  return { id: at.seq, since: at.time, from, covers, target, number: null, good: 0, settling: 0, bad: 0, withdrawn: 0 };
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
  const { id, since, from, covers, target, number, good, settling, bad, withdrawn, false_pass } = state.attempt;
  const change = (counts: (mark: Mark) => boolean): number =>
    position < from ? 0 : Number(counts(mark)) - Number(counts(was));
  const attempt: Attempt = {
    id,
    since,
    from,
    covers,
    target,
    number,
    good: good + change((each) => each === MARK.good),
    settling: settling + change((each) => each === MARK.settling),
    bad: bad + change(isBad),
    withdrawn: withdrawn + change((each) => each === MARK.withdrawn),
  };
  if (false_pass !== undefined) attempt.false_pass = false_pass;
  const judged_through = isJudged(mark) ? Math.max(stint.judged_through, position + 1) : stint.judged_through;
  return Object.assign({}, state, { stint: advanced(stint, stint.picked, judged_through), attempt });
}

export function withDiscount<State extends LadderState>(state: State, false_pass: number): State {
  return { ...state, attempt: { ...state.attempt, false_pass: Math.max(false_pass, state.attempt.false_pass ?? 0) } };
}

/**
 * The rate that the attempt's marks are tested against. Judges that pass a share of bad units make an action at the bar
 * look that much better, so the bar rises by as much. The e-value only falls as the bar rises, so raising it is safe.
 */
export function successToShow({ stint, attempt }: LadderState, target: Rung): number {
  const success = successFor(stint.bar, target);
  return success + (1 - success) * (attempt.false_pass ?? 0);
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

export function unjudgedUnits({ stint, attempt }: LadderState): number {
  return stint.picked - attempt.from - attempt.good - attempt.settling - attempt.bad - attempt.withdrawn;
}
