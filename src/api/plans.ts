import type { Basis, Effect, Json, JsonObject, Mode, PageQuery, Rung } from "./common.js";

/** What one argument may be. `min` defaults to 0, and `sum` bounds the argument over all of the step's calls. */
export type ArgumentBound = { optional?: boolean } & (
  | { equals: Json }
  | { one_of: Json[] }
  | { min?: number; max: number; sum?: number }
  | { any: true }
);

export interface PlanStepInput {
  tool: string;
  /** A bound for each argument. A call with an argument that has none is outside the plan. */
  args: Record<string, ArgumentBound>;
  /** Default 1. */
  max_calls?: number;
  purpose?: string;
}

export interface PlanInput {
  run: string;
  /** What the run is to achieve, for the reviewer. */
  summary: string;
  steps: PlanStepInput[];
  /** What the calling code knows, for the reviewer. Never fill it from a model's output. */
  context?: object;
  /** Whom it is about, so that it is erased with their calls. */
  subject?: string;
  version?: string;
}

/** An action that a step's calls may belong to. */
export interface PlanAction {
  action: string;
  effect: Effect;
  /** When the plan was proposed. */
  rung: Rung;
  basis: Basis;
  /** Whether approving the plan lets such calls proceed. Not below assisted, nor where several must approve. */
  proceeds: boolean;
  approve_if: string | null;
  rollback: string | null;
}

export interface PlanStep {
  tool: string;
  /** Empty once erased. */
  args: Record<string, ArgumentBound>;
  max_calls: number;
  purpose: string | null;
  /** How many calls have been released within it. */
  calls: number;
  actions: PlanAction[];
}

export const PLAN_STATES = ["proposed", "approved", "rejected", "revoked", "replaced", "expired", "ended"] as const;
/** `expired`: nobody answered, or it was approved and then left unused. `ended`: its run was ended. */
export type PlanState = (typeof PLAN_STATES)[number];

/** A run's steps, which a person approves once. */
export interface Plan {
  id: string;
  time: string;
  agent: string;
  version: string;
  run: string;
  /** Null once erased. */
  summary: string | null;
  context: JsonObject;
  steps: PlanStep[];
  state: PlanState;
  /** In observe mode every call runs, whatever becomes of the plan. */
  mode: Mode;
  expires_at: string | null;
  /** Oldest first. */
  answers: { answer: "approve" | "reject" | "revoke"; by: string; time: string; reason: string | null }[];
}

export interface PlanQuery extends PageQuery {
  agent?: string;
  /** Needs `agent`. */
  run?: string;
  state?: PlanState;
}

export interface PlanReviewInput {
  answer: "approve" | "reject";
  reason?: string;
  /** How long the reviewer had it in view, for the record. */
  review_seconds?: number;
}
