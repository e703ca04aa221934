import type { Checkpoint, FailureSource, PauseCause } from "../../api/checkpoints/protocol.js";
import type { CheckpointedRun, CheckpointedRunSummary, GiveUpCause } from "../../api/checkpoints.js";
import type { Json } from "../../api/common.js";
import type { Reason } from "../../ladder/events.js";
import { eventType } from "../../ledger/events.js";
import type { RunRef } from "../events.js";

export interface RunPlanned extends RunRef {
  version: string;
  by: string;
  /** A keyed hash, as a call's is. */
  subject: string | null;
  /** A keyed hash of all that is frozen. */
  fingerprint: string;
  segments: number;
  tries: number;
  budget: CheckpointedRunSummary["budget"];
}
export const RUN_PLANNED = eventType<RunPlanned, NonNullable<CheckpointedRun["plan"]> & { state: Json }>("run.planned");

export interface RunClaimed extends RunRef {
  lease: number;
  by: string;
  /** The last sign of life from a worker that never put the run down. */
  lost_at: number | null;
}
export const RUN_CLAIMED = eventType<RunClaimed>("run.claimed");

export const RUN_SPENT = eventType<RunRef & { steps: number; cost: number }>("run.spent");
export const RUN_PAUSED = eventType<RunRef & { cause: PauseCause; decision: string | null }>("run.paused");

/** It has begun to give up, and its effects are to be undone. */
export const RUN_ABANDONED = eventType<RunRef & { cause: GiveUpCause }>("run.abandoned");
export const RUN_UNWOUND = eventType<RunRef>("run.unwound");

export interface SegmentCalled extends RunRef {
  decision: string;
  segment: number;
  /** A keyed hash, by which a later attempt's same call finds this one. An undo has that of the call it reverses. */
  slot: string;
  undoes: string | null;
  /** It was held, and has now been released. That is its place in the order of effects, and is no further step. */
  resumed?: true;
}
export const SEGMENT_CALLED = eventType<SegmentCalled>("segment.called");

export interface SegmentFailed extends RunRef {
  source: FailureSource;
  /** A keyed hash of the reason. Null if there was none. */
  signature: string | null;
}
export const SEGMENT_FAILED = eventType<SegmentFailed, Reason>("segment.failed");

export const SEGMENT_RESTARTED = eventType<RunRef>("segment.restarted");

/** Its checks have passed. With no deferred calls, that also finishes it. */
export const SEGMENT_SAVED = eventType<RunRef & { deferred: number }, Checkpoint>("segment.saved");
export const SEGMENT_FINISHED = eventType<RunRef>("segment.finished");
