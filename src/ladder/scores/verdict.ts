import type { CycleScore, ScoreTally, Threshold } from "../../api/evals.js";
import type { CycleOpened, RecordedScore } from "./events.js";
import { scorerState, type TrustBook } from "./trust-book.js";

/** A mean that sums to 3.9999999999999996 has met 4. */
const SLACK = 1e-9;

/** Met only if it would be with every missing score at its worst, and missed only if it would be at their best. */
function resultOf(tally: ScoreTally, threshold: Threshold | null, range: RecordedScore["range"]): CycleScore["result"] {
  if (tally.scored === 0 || tally.mean === null) return "unmeasured";
  if (threshold === null) return null;
  const { mean, share } = tally;
  // A reported score comes with an audit, so most calls are meant to have none.
  const missing = range === null ? 0 : tally.missing;
  const holds = (filler: number, passes: boolean): boolean =>
    (threshold.mean === null || mean * (1 - missing) + filler * missing >= threshold.mean - SLACK) &&
    (threshold.share === null || (share ?? 0) * (1 - missing) + (passes ? missing : 0) >= threshold.share - SLACK) &&
    (threshold.count === null || tally.failed + (passes ? 0 : tally.of - tally.scored) <= threshold.count);
  if (holds(range?.low ?? 0, false)) return "met";
  return holds(range?.high ?? 0, true) ? "unmeasured" : "missed";
}

/** Holds a scorer's figures to what its cycle was opened with. `score.set_aside` says whether it missed its known failures. */
export function heldTo(
  { thresholds, scorers }: CycleOpened,
  score: Omit<RecordedScore, "threshold" | "result" | "level">,
): RecordedScore {
  const threshold = thresholds.find(({ name }) => name === score.name) ?? null;
  const frozen = scorers.find(({ name }) => name === score.name);
  const set_aside = frozen && frozen.scorer !== score.scorer ? "changed" : score.set_aside;
  const result = set_aside ? "unmeasured" : resultOf(score, threshold, score.range);
  return { ...score, threshold, result, set_aside, level: frozen?.level ?? "report_only" };
}

/** Going unmeasured blocks, but is no fault of the agent's. Nor may a scorer demote that has since lost its level. */
export function demoting(scores: readonly RecordedScore[], book: TrustBook): string[] {
  return scores
    .filter(({ result, level }) => result === "missed" && level === "blocking")
    .filter(({ scorer }) => scorerState(book, scorer ?? "").level === "blocking")
    .map(({ name }) => name);
}

export interface CycleVerdict {
  status: "passed" | "degraded";
  blocked: boolean;
  resumable: boolean;
  summary: string;
}

export function verdictOf({ items, scores }: { items: number; scores: readonly CycleScore[] }): CycleVerdict {
  const short = scores.filter(({ result }) => result === "missed" || result === "unmeasured");
  const blocking = short.filter(({ level }) => level === "blocking");
  const names = short.map(({ name, result }) => (result === "missed" ? name : `${name} (not measured)`));
  return {
    status: short.length === 0 ? "passed" : "degraded",
    blocked: blocking.length > 0,
    resumable: short.some(({ result, set_aside }) => result === "unmeasured" && set_aside !== "known_failures"),
    summary: short.length === 0 ? "passed" : `degraded: ${items === 0 ? "no items" : names.join(", ")}`,
  };
}

/** Why a scored cycle may not be given up, as the end of a sentence about it. Null if it may. */
export function whyVerdictStands(scores: readonly Pick<CycleScore, "name" | "result" | "level">[]): string | null {
  const miss = scores.find(({ result, level }) => result === "missed" && level === "blocking");
  if (miss) return `missed the threshold for ${miss.name}, and that stands.`;
  return scores.some(({ result }) => result === "unmeasured") ? null : "was measured in full, and its verdict stands.";
}
