import type { CycleScore, EvalCycle, JudgeFault, ScorerLevel } from "../../src/api/evals.js";
import type { Tone } from "../ui/badge.js";
import { number, percent } from "./figures.js";

export const LEVELS: Record<ScorerLevel, [label: string, tone: Tone]> = {
  report_only: ["Report only", "plain"],
  counting: ["Counting", "accent"],
  blocking: ["Blocking", "good"],
};

export const LEVEL_MEANING: Record<ScorerLevel, string> = {
  report_only: "It can degrade a cycle and hold a promotion, but blocks nothing.",
  counting: "Its verdicts may count as outcomes, but it blocks nothing.",
  blocking: "When it misses its threshold, the cycle is blocked and the action demoted.",
};

export const RESULTS: Record<NonNullable<CycleScore["result"]>, [label: string, tone: Tone]> = {
  met: ["Met", "good"],
  missed: ["Missed", "bad"],
  unmeasured: ["Not measured", "warn"],
};

export const STATUS_TONES: Record<EvalCycle["status"], Tone> = {
  open: "plain",
  passed: "good",
  degraded: "bad",
  abandoned: "warn",
};

export const FAULTS: Record<JudgeFault, string> = {
  missing_key: "It has no key. Set the variable that its `key_env` names.",
  unauthorized: "Its key was refused. Check whether the key was revoked.",
  rejected: "Its endpoint rejected the request. Check its `model` and `url`.",
  rate_limited: "It was rate limited. Lower its `concurrency`, or set `per_minute`.",
  timeout: "It did not answer in time. Raise its `timeout`, or lower its `concurrency`.",
  unavailable: "Its endpoint failed or did not answer. Check that its provider is up, and its `url`.",
  refused: "It refused to judge. Read the rubric and the items for what it objects to.",
  cut_off: "Its replies were cut off. Raise its `max_tokens`.",
  malformed: "Its replies were not in the form asked for. Use a model with structured output.",
  budget: "The cycle's budget ran out. Raise `budget`, or lower the sample's `size`.",
};

const MEASURES = ["mean", "share", "count"] as const;
export type Measure = (typeof MEASURES)[number];

/** What its threshold limits. Without one, whichever figure says most. */
export function measuresOf({ threshold, mean, share }: CycleScore): Measure[] {
  return threshold ? MEASURES.filter((each) => threshold[each] !== null) : [mean === share ? "share" : "mean"];
}

/** Null where nothing was scored, since no failures among no items is not a count of zero. */
export function figureOf(score: CycleScore, measure: Measure): number | null {
  return score.scored === 0 ? null : measure === "count" ? score.failed : score[measure];
}

/** With enough digits that a narrow miss does not read as its threshold. */
export function describeFigure(score: CycleScore, measure: Measure): string {
  const [value, limit] = [figureOf(score, measure), score.threshold?.[measure] ?? null];
  if (value === null) return "No score";
  if (measure === "count") return `${number(value)} failed`;
  const near = limit !== null && value < limit && limit - value < 0.001;
  if (measure === "share") return `${near && limit < 1 ? `${Math.floor(value * 1e6) / 1e4}%` : percent(value)} pass`;
  return String(near ? Math.floor(value * 1e6) / 1e6 : Number(value.toFixed(3)));
}

export function cost({ cost: spent, scored_at }: EvalCycle): string | null {
  if (scored_at === null) return null;
  return spent === null ? "No price" : spent.toLocaleString("en", { maximumSignificantDigits: spent < 10 ? 3 : 6 });
}
