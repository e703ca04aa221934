import type { CycleScore, DegradedJudge, ScorerLevel, Threshold } from "../../api/evals.js";
import { eventType } from "../../ledger/events.js";
import { actionStream, type Reason, type StandingRef } from "../events.js";

/** The events behind a bar's `scores` and an action's known failures. They are part of the action's stream. */

export type ActionRef = Omit<StandingRef, "version">;

export interface CycleOpened extends StandingRef {
  id: string;
  eval: string;
  cycle: string;
  by: string;
  thresholds: Threshold[];
  /** The checks and dials that alone can pass it, each by its digest and with the level that it has in this cycle. */
  scorers: { name: string; scorer: string; level: ScorerLevel }[];
  policy_version: number;
  /** When its calls were made, inclusive, and the label that they carry if any. Null for a file. */
  calls: { from: number; to: number; label: string | null } | null;
}
export const EVAL_OPENED = eventType<CycleOpened>("eval.opened", actionStream);

export interface RecordedScore extends CycleScore {
  /** Null where the threshold's scorer has left the policy. */
  scorer: string | null;
  /** The lowest and highest score. Null for a reported one. */
  range: { low: number; high: number } | null;
}

export interface CycleScored extends StandingRef {
  id: string;
  by: string;
  items_digest: string;
  items: number;
  sampled: number;
  disputed: number;
  scores: RecordedScore[];
  judges_degraded: DegradedJudge[];
  cost: number | null;
  outcomes: number;
}
export const EVAL_SCORED = eventType<CycleScored>("eval.scored", actionStream);

export const EVAL_ABANDONED = eventType<StandingRef & { id: string; by: string }, Reason>(
  "eval.abandoned",
  actionStream,
);

/** Each `scorer` below is a digest of all that defines one, so that a changed scorer starts from nothing. */

export interface Recall {
  /** A digest of the known failures that it was measured on. */
  list: string;
  of: number;
  missed: string[];
}
export const RECALL_MEASURED = eventType<ActionRef & { scorer: string; cycle: string; recall: Recall }>(
  "scorer.tested",
  actionStream,
);

export interface ItemLabelled extends ActionRef {
  item: string;
  cycle: string;
  by: string;
  good: boolean;
  failed: string[];
  /** Empty unless the item was drawn at random. True is a pass. */
  verdicts: { scorer: string; person: boolean; judge: boolean; judges: [judge: string, passed: boolean][] }[];
}
export const ITEM_LABELLED = eventType<ItemLabelled, Reason>("item.labelled", actionStream);

export interface LevelChanged extends ActionRef {
  name: string;
  scorer: string;
  to: ScorerLevel;
  why: string;
}
export const LEVEL_CHANGED = eventType<LevelChanged>("scorer.changed", actionStream);

export interface ThresholdMoved extends ActionRef {
  name: string;
  from: Threshold | null;
  to: Threshold | null;
  by: string;
  policy_version: number;
}
export const THRESHOLD_MOVED = eventType<ThresholdMoved>("threshold.moved", actionStream);

export interface ChecksTested extends ActionRef {
  by: string;
  /** A digest of each known failure together with a URL check that caught it. */
  caught: string[];
}
export const CHECKS_TESTED = eventType<ChecksTested>("checks.tested", actionStream);

/** Judges' passes are about to enter the attempt, and may be false this often. */
export const ATTEMPT_DISCOUNTED = eventType<StandingRef & { false_pass: number }>("attempt.discounted", actionStream);
