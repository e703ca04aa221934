import type { Basis, Json, Rung } from "../api/common.js";
import type { Rule, Verdict } from "../api/decisions.js";
import type { ChangeCause, ReceiptEvidence } from "../api/standings.js";
import { eventType, joinKey } from "../ledger/events.js";
import type { Policy } from "../policy/policy.js";
import type { Place } from "./cycles.js";
import type { Assessment, Source } from "./judgments.js";
import type { Mark } from "./marks.js";
import type { Climb } from "./standing.js";
import type { Terms } from "./terms.js";

/** The events that a receipt is recomputed from. Each action's form one stream, and the policies another. */

export interface StandingRef {
  agent: string;
  action: string;
  version: string;
}

export const POLICY_STREAM = "policy";

export function actionStream({ agent, action }: { agent: string; action: string | null }): string | null {
  return action === null ? null : joinKey(agent, action);
}

export type Reason = { reason: string };

export const POLICY_APPLIED = eventType<
  { policy_version: number; digest: string; policy: Policy; by: string; at_start?: true },
  { text: string }
>("policy.applied", () => POLICY_STREAM);

export interface RungChanged extends StandingRef {
  receipt: string;
  /** Null opens the standing. */
  from: Rung | null;
  to: Rung;
  basis: Basis;
  cause: ChangeCause;
  by: string | null;
  /** Those who signed a promotion before `by` did. */
  cosigners?: string[];
  policy_version: number;
  evidence: ReceiptEvidence | null;
  /** Frozen for the new rung. */
  terms: Terms;
  /** For a new version: how the rung that it inherits was reached, and which of the other versions were retired. */
  climb?: Climb;
  retired?: string[];
}
export const RUNG_CHANGED = eventType<RungChanged, Reason>("rung.changed", actionStream);

/** Whether it is a change that people sign. */
export function isPromotion({ cause, evidence }: Pick<RungChanged, "cause" | "evidence">): boolean {
  return cause === "evidence" || cause === "grant" || (cause === "challenge" && evidence !== null);
}

/** A signature that leaves the promotion waiting for further signers. It lasts as long as the attempt, at most a week. */
export const PROMOTION_SIGNED = eventType<StandingRef & { to: Rung; grant: boolean; by: string }, Reason>(
  "promotion.signed",
  actionStream,
);

/** The name of an action's standing until a version uses it, and of the version of a caller that gives none. */
export const DEFAULT_VERSION = "default";

/** The action's first version takes over the standing that the policy opened. */
export const STANDING_NAMED = eventType<StandingRef>("standing.named", actionStream);

export interface AttemptStarted extends StandingRef {
  /** `bar` may also begin a new stint. */
  cause: "bar" | "covers" | "tool" | "target" | "cusum" | "critical";
  terms: Terms;
}
export const ATTEMPT_STARTED = eventType<AttemptStarted>("attempt.started", actionStream);

export const ATTEMPT_NUMBERED = eventType<StandingRef & { number: number; registered: boolean }>(
  "attempt.numbered",
  actionStream,
);

/** A unit of evidence. Its `position` is null if it was not picked. */
export interface UnitRef extends Place {
  /** The id of its first decision, or one use of its run. */
  name: string;
  position: number | null;
  /** For a version that no admin has registered: the rung whose pool it also joins. */
  pool?: Rung;
}

export function unitRefOf({ name, stint, position, cycle, day, pool }: UnitRef): UnitRef {
  return { name, stint, position, cycle, day, pool };
}

/** What the ladder needs of the event that records a decision. The gate's facts extend these. */
export interface CallFacts extends Omit<StandingRef, "action"> {
  id: string;
  action: string | null;
  run: string | null;
  verdict: Verdict;
  rule: Rule;
  /** Null for a call that is no evidence either way. */
  unit: (UnitRef & { opens: boolean; audit_due_at: number | null }) | null;
}
export const CALL_MADE = eventType<CallFacts, unknown>("decision.made", actionStream);

/** What the ladder needs of the last verdict on a call that waited. */
export interface CallResumed extends Omit<StandingRef, "action"> {
  action: string | null;
  /** Set if this releases a call of a picked unit of the current stint, whose `settle` then starts again. */
  unit: UnitRef | null;
}
export const CALL_RESUMED = eventType<CallResumed, unknown>("decision.resumed", actionStream);

export interface CallJudged extends StandingRef {
  id: string;
  run: string | null;
  unit: UnitRef | null;
  source: Source;
  good: boolean;
  critical: boolean;
  by: string | null;
  scores: Record<string, number> | null;
  /** What all the call's judgments came to, before and after this one. */
  was: Assessment;
  now: Assessment;
}
export const CALL_JUDGED = eventType<CallJudged, { reason?: string; actual?: Json }>("decision.judged", actionStream);

export interface UnitMarked extends StandingRef {
  unit: UnitRef & { position: number };
  was: Mark;
  mark: Mark;
  settles_at: number | null;
}
export const UNIT_MARKED = eventType<UnitMarked>("unit.marked", actionStream);

/** A unit was judged after a new bar had ended its stint. It joins the current cycle, as if it had not been picked. */
export const UNIT_CARRIED = eventType<StandingRef & { unit: UnitRef; into: Place }>("unit.carried", actionStream);

export const AUDIT_FELL_DUE = eventType<StandingRef & { unit: UnitRef & { position: number } }>(
  "audit.fell_due",
  actionStream,
);

export const CYCLE_ENDED = eventType<StandingRef & { stint: number; label: string }>("cycle.ended", actionStream);

export const RECEIPT_CONTRADICTED = eventType<StandingRef & { receipt: string; decision: string }>(
  "receipt.contradicted",
  actionStream,
);
