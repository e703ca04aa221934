import type { PageQuery } from "./common.js";
import type { DecisionState } from "./decisions.js";
import type { Canary } from "./oversight.js";

export type HandoffCause = "failed_checks" | "denials_in_a_row" | "denials" | "unknown_outcome" | "ratchet" | "gave_up";

/** Why the rest of a run's writes go to a person. */
export interface Handoff {
  time: string;
  cause: HandoffCause;
  reason: string;
  /** The decisions that caused it. After `gave_up`, the writes that still stand. */
  evidence: string[];
  /** Where the run stands now: its latest 100 calls, oldest first. */
  state: { id: string; action: string | null; tool: string; state: DecisionState }[];
}

export interface Run {
  agent: string;
  run: string;
  started_at: string;
  ended_at: string | null;
  calls: number;
  denials: number;
  cost: number | null;
  handoff: Handoff | null;
  /** The latest outcome of the run as a whole. Never shown to an agent. */
  outcome?: { good: boolean; by: string; time: string; human_minutes: number | null } | null;
  /** Present on a canary's run, once the canary has been answered or has expired. */
  canary?: Canary;
}

export interface RunQuery extends PageQuery {
  agent?: string;
  /** Only runs that were handed off to a person. */
  handoff?: boolean;
  /** Only runs that were handed off, and have no outcome of their own yet. */
  awaiting?: "outcome";
}

export interface RunOutcomeInput {
  agent: string;
  good: boolean;
  /** Judges only this action's calls. If the run made none, a bad outcome records that one was owed. */
  action?: string;
  cost?: number;
  human_minutes?: number;
  reason?: string;
}
