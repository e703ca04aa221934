import type { PairCounts } from "../../api/challenges.js";
import type { EvalDefinition } from "../../api/eval-definitions.js";
import type { ReceiptEvidence } from "../../api/standings.js";
import { attemptAlpha, passesAt } from "../../stats/mixture.js";
import { logPairedEValue } from "../../stats/paired.js";
import { leastInteger } from "../../stats/search.js";
import { vouching } from "../scores/trust.js";
import type { TrustBook } from "../scores/trust-book.js";
import type { ScorerErrors } from "./events.js";
import { countPairs, isScored, kindOf } from "./marks.js";
import type { ChallengeState } from "./state.js";

export type ChallengeEvidence = Extract<ReceiptEvidence, { kind: "challenge" }>;

/** Scorers whose errors add up to more leave too little of the margin to test against. */
const MOST_ERRORS = 0.75;

/** The scorers that may judge pairs, with how often they may be wrong. Null where only people may. */
export function pairScorers(
  book: TrustBook,
  definition: EvalDefinition,
): { names: string[]; errors: ScorerErrors } | null {
  const { scorers, false_pass, agreement } = vouching(book, definition);
  const false_fail = agreement.false_fail?.high ?? 1;
  if (false_pass === null || false_pass + false_fail > MOST_ERRORS) return null;
  return { names: scorers, errors: { false_pass, false_fail } };
}

interface Hurdle {
  margin: number;
  floor: number;
  alpha: number;
}

/**
 * Scorers that err alike on both sides shrink a true difference by their two error rates, so the margin shrinks by as
 * much. Their false passes flatter the challenger's own rate, so its floor rises.
 */
function hurdleOf({ margin, success, errors, marks, confidence, attempt }: ChallengeState): Hurdle {
  const { false_pass, false_fail } = [...marks].some(isScored) ? errors : { false_pass: 0, false_fail: 0 };
  const floor = Math.max(0, success - margin);
  return {
    margin: margin * Math.max(1 - false_pass - false_fail, 0),
    floor: floor + (1 - floor) * false_pass,
    alpha: attemptAlpha(confidence, attempt),
  };
}

/**
 * What each prefix that is worth reading comes to. The unjudged pairs in it count as losses, and so does a loss
 * anywhere. Each reading is at most the true e-value of its prefix, so choosing which pairs to judge cannot help.
 */
function* readings(marks: string): Generator<PairCounts, void> {
  const read = { both_good: 0, both_bad: 0, wins: 0, losses: countPairs(marks).losses, unjudged: 0 };
  let gained = false;
  for (const mark of marks) {
    const kind = kindOf(mark);
    if (kind === "losses") continue;
    if (kind === "unjudged" && gained) yield { ...read };
    gained = kind !== "unjudged";
    read[kind]++;
  }
  yield read;
}

/** The challenger's own rate is read likewise: where both sides were bad, that counts wherever it is. */
function figuresOf(read: PairCounts, margin: number, both_bad: number): { log_e: number; rate: number } {
  const losses = read.losses + read.unjudged;
  const good = read.both_good + read.wins;
  return {
    log_e: logPairedEValue(margin, { wins: read.wins, ties: read.both_good + read.both_bad, losses }),
    rate: good === 0 ? 0 : good / (good + losses + both_bad),
  };
}

function clears({ log_e, rate }: { log_e: number; rate: number }, { alpha, floor }: Hurdle): boolean {
  // 0.9 − 0.05 is not 0.85 in binary.
  return passesAt(alpha, log_e) && rate > 0 && rate >= floor - 1e-9;
}

function firstPass(marks: string, hurdle: Hurdle): (PairCounts & { log_e: number; rate: number }) | null {
  const { both_bad } = countPairs(marks);
  for (const read of readings(marks)) {
    const figures = figuresOf(read, hurdle.margin, both_bad);
    if (clears(figures, hurdle)) return { ...read, ...figures };
  }
  return null;
}

/** The evidence for a take-over, or null if the pairs do not show enough. */
export function challengeEvidence(state: ChallengeState): ChallengeEvidence | null {
  const { challenge, incumbent, attempt, marks } = state;
  const hurdle = hurdleOf(state);
  const pass = firstPass(marks, hurdle);
  const by_scorers = [...marks].filter(isScored).length;
  return (
    pass && { kind: "challenge", challenge, incumbent, attempt, ...hurdle, pairs: marks.length, by_scorers, ...pass }
  );
}

/** Further pairs with both sides good that would pass, oldest unjudged first. */
export function pairsNeeded(state: ChallengeState): number {
  const hurdle = hurdleOf(state);
  const all = countPairs(state.marks);
  return leastInteger(0, (clean) => {
    if (clean >= all.unjudged) {
      const read = { ...all, both_good: all.both_good + clean, unjudged: 0 };
      return clears(figuresOf(read, hurdle.margin, all.both_bad), hurdle);
    }
    let left = clean;
    const supposed = Array.from(state.marks, (mark) => (kindOf(mark) === "unjudged" && left-- > 0 ? "G" : mark));
    return firstPass(supposed.join(""), hurdle) !== null;
  });
}
