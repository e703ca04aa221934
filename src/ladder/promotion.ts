import type { ReceiptEvidence } from "../api/standings.js";
import { attemptAlpha, goodUnitsNeeded, logEValue, passesAt } from "../stats/mixture.js";
import { leastInteger } from "../stats/search.js";
import { countMarks, isBad, MARK, type Mark, type Marks } from "./marks.js";
import { type LadderState, successToShow, unjudgedUnits } from "./standing.js";

export type TestEvidence = Extract<ReceiptEvidence, { kind: "test" }>;

/** The positions that a test reads, with how many of them are good and how many are known to be bad. */
interface Span {
  from: number;
  to: number;
  good: number;
  bad: number;
}

interface Prefix {
  good: number;
  unjudged: number;
  log_e: number;
}

/**
 * The most favourable prefix, counting as bad every unit in it that is not yet good and every bad unit anywhere. Each
 * reading is at most the true e-value of its prefix, so the order in which outcomes arrive cannot help.
 */
function bestPrefix(success: number, span: Span, marks: Marks): Prefix {
  const read = (good: number, unjudged: number): Prefix => ({
    good,
    unjudged,
    log_e: logEValue(success, good, span.bad + unjudged),
  });
  if (span.good + span.bad === span.to - span.from) return read(span.good, 0);

  let best = read(0, 0);
  let good = 0;
  let unjudged = 0;
  for (let position = span.from; good < span.good && position < span.to; position++) {
    const mark = marks(position);
    if (isBad(mark) || mark === MARK.withdrawn) continue;
    if (mark !== MARK.good) {
      unjudged++;
      continue;
    }
    good++;
    // Only the end of a streak of good units can be the best place to stop.
    if (position + 1 < span.to && marks(position + 1) === MARK.good) continue;
    const candidate = read(good, unjudged);
    if (candidate.log_e > best.log_e) best = candidate;
    else if (read(span.good, unjudged).log_e <= best.log_e) break;
  }
  return best;
}

function spanOf({ attempt, stint }: LadderState): Span {
  return { from: attempt.from, to: stint.picked, good: attempt.good, bad: attempt.bad };
}

/** A quick test on the counts alone. When it is false, the bar is not met and nothing more needs reading. */
export function mayPass(state: LadderState): boolean {
  const { attempt, stint } = state;
  if (attempt.target === null || attempt.number === null) return false;
  const logE = logEValue(successToShow(state, attempt.target), attempt.good, attempt.bad);
  return passesAt(attemptAlpha(stint.bar.confidence, attempt.number), logE);
}

/** The evidence for a promotion, or null if the bar is not met. `cycles` have ended with a judged unit in them. */
export function earnedPromotion(state: LadderState, marks: Marks, cycles: number): TestEvidence | null {
  const { attempt, stint } = state;
  if (attempt.target === null || attempt.number === null || cycles < stint.bar.cycles || !mayPass(state)) return null;
  const success = successToShow(state, attempt.target);
  const alpha = attemptAlpha(stint.bar.confidence, attempt.number);
  const prefix = bestPrefix(success, spanOf(state), marks);
  if (!passesAt(alpha, prefix.log_e)) return null;
  const units = stint.picked - attempt.from;
  const discount = attempt.false_pass !== undefined && { false_pass: attempt.false_pass };
  return {
    kind: "test",
    success,
    ...discount,
    attempt: attempt.number,
    alpha,
    units,
    bad: attempt.bad,
    cycles,
    ...prefix,
  };
}

/** Whether the units that earned a promotion, from position `from` of their stint, still pass as they stand now. */
export function stillPasses(evidence: TestEvidence, from: number, marks: Marks): boolean {
  const to = from + evidence.units;
  const good = countMarks(marks, from, to, (mark) => mark === MARK.good);
  const span = { from, to, good, bad: countMarks(marks, from, to, isBad) };
  return passesAt(evidence.alpha, bestPrefix(evidence.success, span, marks).log_e);
}

export interface Shortfall {
  /** Good units that the test needs in all, given the bad ones so far. */
  good_needed: number;
  /** Further clean reviews, oldest unjudged first, supposing that every settling unit stays good. */
  reviews: number;
  /** Whether the test passes on what counts today. */
  passes: boolean;
}

export function shortfall(state: LadderState, marks: Marks, success: number, alpha: number): Shortfall {
  const span = spanOf(state);
  const good_needed = goodUnitsNeeded(success, alpha, span.bad);
  const hopeful = span.good + state.attempt.settling;
  const unjudged = unjudgedUnits(state);
  const passes = span.good >= good_needed && passesAt(alpha, bestPrefix(success, span, marks).log_e);
  if (passes) return { good_needed, reviews: 0, passes };
  if (hopeful + unjudged <= good_needed) return { good_needed, reviews: good_needed - hopeful, passes };

  const passesAfter = (reviews: number): boolean => {
    if (reviews >= unjudged) return true;
    const reviewed = positionAfterUnjudged(marks, span.from, reviews);
    const supposed = (position: number): Mark => {
      const mark = marks(position);
      return mark === MARK.settling || (mark === MARK.unjudged && position < reviewed) ? MARK.good : mark;
    };
    return passesAt(alpha, bestPrefix(success, { ...span, good: hopeful + reviews }, supposed).log_e);
  };
  return { good_needed, reviews: leastInteger(Math.max(0, good_needed - hopeful), passesAfter), passes };
}

function positionAfterUnjudged(marks: Marks, from: number, count: number): number {
  let position = from;
  for (let seen = 0; seen < count; position++) if (marks(position) === MARK.unjudged) seen++;
  return position;
}
