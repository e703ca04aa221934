import type { Basis, Effect, Json, JsonObject, Mode, Rung } from "../api/common.js";
import type { CheckResult, Rule, Verdict } from "../api/decisions.js";
import type { HandoffCause } from "../api/runs.js";
import {
  actionStream,
  CALL_MADE,
  CALL_RESUMED,
  type CallFacts,
  type CallResumed,
  type Reason,
} from "../ladder/events.js";
import { eventType } from "../ledger/events.js";
import type { Charge } from "./limits.js";
import type { PlanCharge } from "./plan.js";

export interface DecisionRef {
  id: string;
  agent: string;
  action: string | null;
  run: string | null;
}

/** What a verdict rested on. */
export interface Authority {
  verdict: Verdict;
  rule: Rule;
  mode: Mode;
  would: { verdict: Verdict; rule: Rule } | null;
  rung: Rung | null;
  basis: Basis | null;
  receipt: string | null;
  policy_version: number | null;
  checks: CheckResult[];
  plan?: string;
}

/** Leave to run. */
export interface Release {
  result_due_at: number;
  charges: Charge[];
  /** Whether an identical call may follow while the outcome of this one is unknown. */
  repeatable: boolean;
  /** For a shell line, the action of each of its commands. */
  actions?: string[];
  /** Set for a call inside an approved plan, whoever released it. */
  planned?: PlanCharge & { plan: string };
}

export interface DecisionMade extends CallFacts {
  tool: string;
  effect: Effect | null;
  by: string;
  /** Keyed hashes of the caller's key, and of the tool with its arguments. */
  key: string | null;
  fingerprint: string;
  /** Keyed hashes too. Only a hold with a context and no run has the first. */
  context_fingerprint?: string;
  subject?: string;
  earlier: string | null;
  authority: Omit<Authority, "verdict" | "rule">;
  hold: { expires_at: number; proceeds_at: number | null } | null;
  release: Release | null;
  /**
   * Set for a call that a trace told of after it had run. One that is `apart` joins no unit and leaves its run's course
   * alone: the agent is `enforced`, so the call went round the gate, or the call is `earlier` than the bar.
   */
  span?: { started_at: number; apart: "enforced" | "earlier" | null };
}
export const DECISION_MADE = eventType<DecisionMade, { args: JsonObject; context: JsonObject; reason: string }>(
  CALL_MADE.name,
  actionStream,
);

export interface DecisionReviewed extends DecisionRef {
  answer: "approve" | "reject";
  by: string;
  review_ms: number;
  /** Whether it was an unedited approval, too quick to be evidence. An `inferred` answer does not say. */
  quick?: boolean;
  /** Of the edited arguments, if there was an edit. */
  fingerprint: string | null;
  lapses_at: number | null;
  inferred?: true;
}
export const DECISION_REVIEWED = eventType<DecisionReviewed, { args?: JsonObject; reason?: string }>(
  "decision.reviewed",
);

/** An approval that leaves the call waiting for further approvers. */
export const DECISION_ENDORSED = eventType<
  DecisionRef & Pick<DecisionReviewed, "by" | "review_ms" | "quick" | "fingerprint">,
  { args?: JsonObject; reason?: string; changes_hidden?: true }
>("decision.endorsed");

/** A waiting decision was asked for again, and got its last verdict. */
export interface DecisionResumed extends DecisionRef, CallResumed {
  authority: Authority;
  release: Release | null;
}
export const DECISION_RESUMED = eventType<DecisionResumed, Reason>(CALL_RESUMED.name, actionStream);

/** A call that was rejected, or whose time ran out, was asked for again. */
export const DECISION_REFUSED = eventType<DecisionRef>("decision.refused");

export const DECISION_EXPIRED = eventType<DecisionRef & { state: "expired" | "lapsed" }>("decision.expired");

export interface DecisionFinished extends DecisionRef {
  status: "succeeded" | "failed" | "unknown";
  /** `assumed`: the caller had said that it reports no results. */
  source: "agent" | "timeout" | "settlement" | "span" | "assumed";
  by: string | null;
}
export const DECISION_FINISHED = eventType<
  DecisionFinished,
  { output?: Json; failed_if_error?: string; reason?: string }
>("decision.finished");

export interface RunRef {
  agent: string;
  run: string;
}

export const RUN_ENDED = eventType<RunRef & { ended_at: number; idle: boolean; cost: number | null }>("run.ended");

export interface Lowering {
  cause: HandoffCause;
  evidence: string[];
}
export const RUN_LOWERED = eventType<RunRef & Lowering>("run.lowered");

export interface RunJudged extends RunRef {
  good: boolean;
  action: string | null;
  by: string;
  source: "run_person" | "run_judge";
  cost: number | null;
  human_minutes: number | null;
}
export const RUN_JUDGED = eventType<RunJudged, Reason>("run.judged");
