import type { Basis, Effect, Json, JsonObject, Mode, PageQuery, Quorum, Rung } from "./common.js";
import type { Canary } from "./oversight.js";

export type Verdict = "execute" | "shadow" | "hold" | "deny";

export const DECISION_STATES = [
  "shadowed",
  "denied",
  "held",
  "approved",
  "rejected",
  "expired",
  "lapsed",
  "released",
  "succeeded",
  "failed",
  "unknown",
  "missed",
] as const;
/** `expired`: nobody answered. `lapsed`: approved but never claimed. `missed`: owed, and never made. */
export type DecisionState = (typeof DECISION_STATES)[number];

/** The rule that gave a verdict. New rules may be added. */
export const RULES = [
  "rung",
  "approval",
  "own_prompt",
  "veto_passed",
  "plan",
  "off_plan",
  "observe",
  "approve_if",
  "run_lowered",
  "ratchet",
  "edited_before",
  "no_policy",
  "unmatched",
  "unresolved",
  "condition_error",
  "stopped",
  "version_retired",
  "scope",
  "limit",
  "check",
  "approvers",
  "rejected",
  "expired",
  "lapsed",
  "unknown_outcome",
  "already_released",
  "missed",
  "canary",
] as const;
export type Rule = (typeof RULES)[number];

export interface CallOptions {
  /** The task that the call belongs to: a ticket, a conversation, a pipeline execution. */
  run?: string;
  /** Names the call within its run. Asking again with the same key reaches the same decision. */
  key?: string;
  /** What the calling code knows and the arguments do not show. Never fill it from a model's output. */
  context?: object;
  /** Whom the call is about, such as a customer's id, so that their calls can be found and erased. Only its hash is kept. */
  subject?: string;
  /** The round of the job, for a bar with `cycle: labelled`. */
  cycle?: string;
  /** Seconds to wait for an answer to a hold, at most 300. */
  wait?: number;
}

export interface Call extends CallOptions {
  tool: string;
  args: object;
  version?: string;
}

export interface CheckResult {
  name: string;
  /** `unavailable`: a check's URL gave no usable answer. */
  status: "passed" | "failed" | "unavailable";
}

export interface DecisionReview {
  answer: "approve" | "reject";
  by: string;
  time: string;
  edited: boolean;
  reason: string | null;
  /** How long the reviewer had the call in view, or else its age when they answered. */
  seconds: number;
  /** False for an approval that is no evidence: it was quick, or an approver was flagged. Never shown to an agent. */
  counted?: boolean;
  /** The agent's own hook reported it, and `by` is whoever ran that hook. */
  inferred?: true;
}

/** An approval that was not yet enough. Approvals count together only if they are for the same arguments. */
export interface DecisionApproval {
  by: string;
  time: string;
  /** The edit that was approved. Null for the arguments as the agent gave them. */
  args: JsonObject | null;
  /** The edit also changed a redacted value. Sending `args` back would keep the old one, and be another edit. */
  changes_hidden?: true;
  reason: string | null;
}

export interface DecisionResult {
  status: "succeeded" | "failed" | "unknown";
  time: string;
  output: Json;
  /** The person who settled an unknown outcome, and what they said. */
  settled_by: string | null;
  reason: string | null;
  /** Why `failed_if` could not be evaluated on this output. */
  failed_if_error: string | null;
}

export interface DecisionJudgment {
  /** `rule` is a failed check or `failed_if`; `judge` is an evaluator; `run_*` came with a run's outcome. */
  source: "rule" | "review" | "person" | "judge" | "run_person" | "run_judge";
  good: boolean;
  critical: boolean;
  by: string | null;
  time: string;
  reason: string | null;
  scores: Record<string, number> | null;
  /** What the person really did, when the call was compared with that. */
  actual: Json;
}

export interface DecisionEvidence {
  /** Whether the gate picked this call's unit to enter the rate. */
  picked: boolean;
  /** What the judgments come to. Null while unjudged. */
  good: boolean | null;
  /** The latest judgment from each source. */
  judgments: DecisionJudgment[];
}

/** One call put to the gate, and all that has happened to it. */
export interface Decision {
  id: string;
  time: string;
  agent: string;
  version: string;
  /** Null when the call matched no action; so are `effect`, `rung`, `basis` and `receipt`. */
  action: string | null;
  effect: Effect | null;
  tool: string;
  run: string | null;
  /** The arguments that run, after any edit. Empty once erased. */
  args: JsonObject;
  /** What the agent asked for, when a reviewer edited it. */
  original_args: JsonObject | null;
  context: JsonObject;
  erased: boolean;
  /** In a reply to a call, the answer to that call. Elsewhere, the last verdict recorded. */
  verdict: Verdict;
  rule: Rule;
  reason: string;
  state: DecisionState;
  mode: Mode;
  /** In observe mode, the verdict that enforcement would have given. */
  would: { verdict: Verdict; rule: Rule } | null;
  rung: Rung | null;
  basis: Basis | null;
  /** The receipt of the rung change that put the action on `rung`. */
  receipt: string | null;
  policy_version: number | null;
  requested_by: string;
  rollback: string | null;
  checks: CheckResult[];
  /** An earlier decision on the same call, which a reviewer should see. */
  earlier: string | null;
  /** The flight plan that its run was under. */
  plan: string | null;
  /** When an unanswered hold is denied, or an unclaimed approval lapses. */
  expires_at: string | null;
  /** When a hold with a veto window proceeds unless it is stopped. */
  proceeds_at: string | null;
  released_at: string | null;
  /** Who must approve a hold, under the policy in force. Null when any one reviewer may. */
  approvers: Quorum | null;
  approvals: DecisionApproval[];
  /** The answer that decided it. */
  review: DecisionReview | null;
  result: DecisionResult | null;
  /** Never shown to an agent. */
  evidence?: DecisionEvidence;
  /** Present only once a canary has been answered or has expired. Until then it looks like any other call. */
  canary?: Canary;
}

export interface DecisionQuery extends PageQuery {
  agent?: string;
  action?: string;
  version?: string;
  run?: string;
  subject?: string;
  state?: DecisionState;
  /** Calls that this person answered, alone or as one of several approvers. */
  reviewer?: string;
  /** Only holds that have a veto window. */
  veto?: boolean;
  /** Picked calls that nobody has judged and whose judgment would still count. */
  awaiting?: "outcome";
  /** ISO 8601, inclusive. */
  since?: string;
  /** ISO 8601, exclusive. */
  until?: string;
  /** CEL over `tool`, `args`, `context` and `output`. A decision on which it errors does not match. */
  where?: string;
  /** Text to find, in any letter case, in its id, names, argument and context values, output or reasons. */
  search?: string;
  /** Default `oldest`. */
  order?: "oldest" | "newest";
}

export interface ResultInput {
  status: "succeeded" | "failed" | "unknown";
  output?: unknown;
}

export interface ReviewInput {
  answer: "approve" | "reject";
  /** Replaces the arguments whole. A redacted field left masked keeps its value. */
  args?: object;
  reason?: string;
  /** How long the reviewer had the call in view, if that is less than its age. Compared with `min_review`. */
  review_seconds?: number;
}

/** What a person said at the agent's own prompt. */
export interface AnswerInput {
  answer: "approve" | "reject";
  reason?: string;
  /** How long the prompt was open, if that is less than the hold's age. Compared with `min_review`. */
  review_seconds?: number;
}

export interface ToolDefinitions {
  /** Where the tools come from, such as an MCP server's name, since two sources may each have a tool of one name. */
  source?: string;
  /** `definition` is all that the model is told of the tool. Only its hash is kept. */
  tools: { name: string; definition: object }[];
}

export interface OutcomeInput {
  good: boolean;
  /** Caps every version of the action at advisory at once. Needs `good: false`. */
  critical?: boolean;
  scores?: Record<string, number>;
  reason?: string;
}

export interface ComparisonInput {
  /** What the person really did, or null if they did nothing. `tool` defaults to the call's own. */
  actual: { tool?: string; args: object } | null;
  /** Top-level arguments that may differ, such as free text. */
  ignore?: string[];
  reason?: string;
}

export interface SettleInput {
  status: "succeeded" | "failed";
  reason?: string;
}
