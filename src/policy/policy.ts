import type { Effect, JsonObject, Mode, Quorum, Rung } from "../api/common.js";
import type { EvalDefinition, JudgeDefinition } from "../api/eval-definitions.js";
import type { NotifyEvent } from "../api/notifications.js";
import type { Bar } from "../api/standings.js";

/**
 * A policy with every default filled in and every duration in milliseconds. The ledger stores it in this shape, so a
 * field added later must be optional. Lists stand in for maps because canonical JSON would lose the file's order.
 */
export interface Policy {
  agents: AgentPolicy[];
  retention_ms?: number;
  notify?: NotifyTarget[];
  board?: BoardPolicy;
  judges?: JudgeDefinition[];
  evals?: EvalDefinition[];
}

export interface BoardPolicy {
  holdout: HoldoutPolicy | null;
  /** Whether a recorded result counts only once someone has signed its tasks, scoring and rubric. */
  signed_evaluator: boolean;
}

export interface HoldoutPolicy {
  share: number;
  period_ms: number;
  /** The share of tasks that are not drawn again when a period ends. */
  keep: number;
}

export interface AgentPolicy {
  name: string;
  owner: string | null;
  mode: Mode;
  unmatched: "deny" | "hold";
  depends_on: string[];
  ratchet: Ratchet[];
  inferred_reviews?: true;
  /** What a run must achieve to be accepted. */
  acceptance?: string;
  /** Absent for the default. */
  denials_in_a_row?: number;
  /** In the file's order: the first that matches wins. */
  actions: ActionPolicy[];
}

/** Once `after` has run, narrows the rest of the run. With both lists empty, every later write goes to a person. */
export interface Ratchet {
  after: string;
  deny: string[];
  hold: string[];
}

export interface ActionPolicy {
  name: string;
  /** Tool names, in which `*` stands for any text. */
  tools: string[];
  when: string | null;
  /** Patterns for the commands of a shell line. One that starts with `!` is an exception. */
  commands?: string[];
  /** Likewise for the files that a call names. */
  paths?: string[];
  effect: Effect;
  start: Rung;
  floor: Rung;
  ceiling: Rung;
  skip: Rung[];
  new_version: Rung;
  bar: Bar;
  promotion: "signoff" | "auto";
  /** Null takes the default of the rung: see `auditShare`. */
  audit: number | null;
  scope: string | null;
  approve_if: string | null;
  limits: Limit[];
  checks: Check[];
  veto_ms: number | null;
  expires_ms: number;
  approval_ttl_ms: number;
  result_timeout_ms: number;
  idempotent: boolean;
  failed_if: string | null;
  /** A bare name matches that field at any depth; a dotted path matches from the top. */
  redact: string[];
  rollback: string | null;
  /** Who must approve a hold, and who must sign a promotion. */
  approvers?: Quorum;
  signers?: Quorum;
  /** Besides the agent's. */
  depends_on?: string[];
  /** `share` is the chance that a real hold is followed by a canary. */
  canaries?: { share: number; faults: CanaryFault[] };
  /** Calls that `checks` must all catch before it may leave assisted. */
  known_failures?: KnownFailure[];
}

export interface KnownFailure {
  name: string;
  tool: string;
  args: JsonObject;
  context: JsonObject;
}

/** A way to make a real call known-bad. Each `field` is a dotted path, and each `value` is CEL over the real call. */
export interface CanaryFault {
  why: string;
  set: { field: string; value: string }[];
  bad_if: string | null;
}

export interface Limit {
  /** CEL for the amount of one call. Null counts calls. */
  sum: string | null;
  max: number;
  /** A rolling window in milliseconds, or the run. */
  per: number | "run";
}

export type Check = { name: string; expr: string } | { name: string; url: string; timeout_ms: number };

export type NotifyTarget = {
  name: string;
  events: NotifyEvent[];
  /** Null stands for every agent. */
  agents: string[] | null;
} & ({ webhook: Webhook } | { slack: SlackChannel });

/** Each `_env` is the name of a variable in the server's environment. A policy never holds a secret. */
export type Webhook = ({ url: string } | { url_env: string }) & { secret_env: string[] };

export interface SlackChannel {
  channel: string;
  token_env: string;
  signing_secret_env: string;
  reviewers: { user: string; name: string }[];
}

/** An action's defaults. They also serve a call that is held with no action to take them from. */
export const DEFAULT_TIMES = { expires_ms: 86_400_000, approval_ttl_ms: 3_600_000, result_timeout_ms: 900_000 };

/** The denials in a row that lower a run, unless its agent says otherwise. */
export const DENIALS_IN_A_ROW = 3;

/** The trials of each task that the board asks for, unless it is told otherwise. */
export const DEFAULT_K = 8;

export function dependenciesOf(agent: AgentPolicy, action: ActionPolicy): string[] {
  return [...new Set([...agent.depends_on, ...(action.depends_on ?? [])])];
}
