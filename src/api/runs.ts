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
  /** Present on a run that `getCheckpointedRun` knows. */
  checkpointed?: true;
  /** Those recorded with `recordTouch`, oldest first. Only `getRun` gives them. */
  touches?: Touch[];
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
  /** How long the task takes a person, for the time horizon. Time spent checking it is an `assessment` touch. */
  human_minutes?: number;
  reason?: string;
}

export const TOUCH_KINDS = [
  "prompt",
  "edit",
  "approval",
  "rejection",
  "takeover",
  "repair",
  "rework",
  "assessment",
] as const;
/** An `assessment` is an independent look at the result. Its minutes count, and it is no intervention. */
export type TouchKind = (typeof TOUCH_KINDS)[number];

export const INITIATORS = ["person", "agent", "policy"] as const;
export type Initiator = (typeof INITIATORS)[number];

/** A person's work on a run that the gate cannot see. */
export interface TouchInput {
  agent: string;
  kind: TouchKind;
  /** Default `person`. */
  initiated_by?: Initiator;
  /** How long the person worked, and how long the run waited for them. */
  active_minutes?: number;
  waiting_minutes?: number;
  /** Names the touch within its run. Sending it again records nothing more. */
  key?: string;
  reason?: string;
}

export interface Touch {
  agent: string;
  run: string;
  kind: TouchKind;
  initiated_by: Initiator;
  active_minutes: number | null;
  waiting_minutes: number | null;
  /** Who recorded it, and when. */
  by: string;
  time: string;
  reason: string | null;
}
