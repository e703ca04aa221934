import type { CycleScore, ScoreTally, Threshold } from "../../api/evals.js";
import type { RecordedScore } from "./events.js";

/** A mean that sums to 3.9999999999999996 has met 4. */
const SLACK = 1e-9;

/** Met only if it would be with every missing score at its worst, and missed only if it would be at their best. */
export function resultOf(
  tally: ScoreTally,
  threshold: Threshold | null,
  range: RecordedScore["range"],
): CycleScore["result"] {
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

export interface CycleVerdict {
  status: "passed" | "degraded";
  blocked: boolean;
  resumable: boolean;
  summary: string;
  /** The blocking scorers that missed. Going unmeasured blocks, but is no fault of the agent's. */
  demotes: string[];
}

export function verdictOf({ items, scores }: { items: number; scores: readonly CycleScore[] }): CycleVerdict {
  const short = scores.filter(({ result }) => result === "missed" || result === "unmeasured");
  const blocking = short.filter(({ level }) => level === "blocking");
  const names = short.map(({ name, result }) => (result === "missed" ? name : `${name} (not measured)`));
  return {
    status: short.length === 0 ? "passed" : "degraded",
    blocked: blocking.length > 0,
    resumable: short.some(({ result }) => result === "unmeasured"),
    summary: short.length === 0 ? "passed" : `degraded: ${items === 0 ? "no items" : names.join(", ")}`,
    demotes: blocking.filter(({ result }) => result === "missed").map(({ name }) => name),
  };
}
