import type { PairCounts } from "../../api/challenges.js";
import type { PairAdded, PairVerdict } from "./events.js";

/**
 * A challenge keeps one character for each pair. A person's verdict is G (both good), B (both bad), W (win) or
 * L (loss), and the scorers' is the same in lower case. These three await one:
 */
export const UNJUDGED = "?";
const NO_INCUMBENT = "-";
const NO_CHALLENGER = "!";

const KINDS: Record<string, keyof PairCounts> = {
  G: "both_good",
  B: "both_bad",
  W: "wins",
  L: "losses",
  [NO_CHALLENGER]: "losses",
};

export function kindOf(mark: string): keyof PairCounts {
  return KINDS[mark.toUpperCase()] ?? "unjudged";
}

/** Whether any of these is the scorers'. */
export function isScored(marks: string): boolean {
  return marks !== marks.toUpperCase();
}

export function isFinal(mark: string): boolean {
  return mark !== mark.toLowerCase();
}

export function firstMark(missing: PairAdded["missing"]): string {
  return missing === null ? UNJUDGED : { challenger: NO_CHALLENGER, incumbent: NO_INCUMBENT, both: "L" }[missing];
}

/** Whatever is said of a side that produced nothing, it never helps the challenger. */
export function judgedMark(was: string, verdict: PairVerdict): string {
  const incumbent = verdict.incumbent || was === NO_INCUMBENT;
  if (verdict.challenger && was !== NO_CHALLENGER) return incumbent ? "G" : "W";
  return incumbent ? "L" : "B";
}

const WORST_FIRST = "LBGW";

/** Of the scorers' mark and a person's, the one that is worse for the challenger. It is final. */
export function worseMark(scored: string, judged: string): string {
  const theirs = scored.toUpperCase();
  return WORST_FIRST.indexOf(theirs) < WORST_FIRST.indexOf(judged) ? theirs : judged;
}

export function countPairs(marks: string): PairCounts {
  const counts = { both_good: 0, both_bad: 0, wins: 0, losses: 0, unjudged: 0 };
  for (const mark of marks) counts[kindOf(mark)]++;
  return counts;
}
