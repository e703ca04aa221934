import type { CheckpointedRun, GiveUpCause, RunBudget, ToolCall } from "../checkpoints.js";
import type { Json, JsonObject, Page } from "../common.js";
import type { Decision } from "../decisions.js";
import type { Gate } from "../guard.js";

/** What a worker and the ledger say to each other. The ledger keeps the course of the run, and the worker follows it. */

export const DEFAULT_TRIES = 3;
export const MAX_DEFERRED = 100;

export interface Claim {
  /** Chosen by the worker, so that a claim which is sent twice is one claim. */
  worker: string;
  lease_seconds: number;
  version?: string;
  /** Erasing this subject erases the run's plan and states. */
  subject?: string;
  plan: { done: string; segments: { name: string; done: string }[]; tries?: number; budget?: RunBudget };
  state: unknown;
}

export const STAGES = ["work", "deferred", "undo", "completed", "gave_up"] as const;
export type Stage = (typeof STAGES)[number];

export interface Progress {
  stage: Stage;
  /** The segment in hand, counted from 1. */
  segment: number;
  attempt: number;
  /** Whether the latest failure was a repeat. */
  reground: boolean;
  /** Whether the segment has made a call. */
  called: boolean;
  seconds_left: number | null;
}

export interface Checkpoint {
  state: Json;
  deferred: ToolCall[];
}

export interface Claimed extends Checkpoint {
  /** The fencing number. Null when the run is over, is in another worker's hands, or stays paused. */
  lease: number | null;
  pause: PauseCause | null;
  progress: Progress;
  last_failure: string | null;
}

export const FAILURE_SOURCES = ["work", "check", "invariant", "accept", "deferred"] as const;
export type FailureSource = (typeof FAILURE_SOURCES)[number];

export const PAUSE_CAUSES = ["held", "stopped", "unknown", "interrupted"] as const;
export type PauseCause = (typeof PAUSE_CAUSES)[number];

export type Report =
  | { kind: "alive" }
  | { kind: "spent"; steps?: number; cost?: number }
  | { kind: "failed"; source: FailureSource; reason?: string; can_reground: boolean }
  /** The attempt had relied on effects that are now undone, and begins again. */
  | { kind: "restarted" }
  | { kind: "passed"; state: unknown; deferred: ToolCall[] }
  /** The deferred calls, or the undoing, are done. */
  | { kind: "finished" }
  | { kind: "gave_up"; cause: Extract<GiveUpCause, "seconds" | "undo"> }
  | { kind: "paused"; cause: PauseCause; decision?: string };

export interface SegmentCall extends ToolCall {
  lease: number;
  /** How many identical calls of this attempt have succeeded before it. */
  occurrence?: number;
  /** The decision that it reverses. */
  undoes?: string;
  /** Makes no new decision, and answers null in its place. */
  known_only?: boolean;
  subject?: string;
  cycle?: string;
  wait?: number;
}

/** A write that ran and has not been undone. */
export interface EffectToUndo {
  decision: string;
  tool: string;
  args: JsonObject;
  output: Json;
}

export interface RunLedger extends Pick<Gate, "reportResult"> {
  claim(run: string, claim: Claim): Promise<Claimed>;
  /** `number` rises with each report under one lease, so that one which is sent twice counts once. */
  report(run: string, input: { lease: number; number: number; report: Report }): Promise<Progress>;
  /** `decision` is null for `known_only`, and when the budget is spent. Throws `conflict` once the lease is lost. */
  call(run: string, call: SegmentCall): Promise<{ decision: Decision | null; stage: Stage }>;
  /** Newest first. */
  listEffectsToUndo(run: string, query: { segment?: number; after?: string }): Promise<Page<EffectToUndo>>;
  read(run: string): Promise<CheckpointedRun>;
}
