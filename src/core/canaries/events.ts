import type { Json, JsonObject } from "../../api/common.js";
import type { Flaw } from "../../gate/canary.js";
import {
  DECISION_FINISHED,
  DECISION_MADE,
  DECISION_REVIEWED,
  type DecisionMade,
  type DecisionRef,
  type DecisionReviewed,
  RUN_ENDED,
  type RunRef,
} from "../../gate/events.js";
import { eventType } from "../../ledger/events.js";

/** Canaries have events of their own, so that nothing which counts, charges or releases real calls ever meets one. */

export interface CanaryMark {
  /** The event that made the real call which this is a copy of. */
  source: number;
  why: string;
  /** Null for a look-up that is shown as an earlier call of the canary's run. */
  flaw: Flaw | null;
  /** What a real call in its place would show. */
  picked: boolean;
}

/** `at` is when it was due, and is shown as its time. With no server running, it is recorded later than that. */
export const CANARY_MADE = eventType<
  DecisionMade & { at: number; canary: CanaryMark },
  { args: JsonObject; context: JsonObject; reason: string }
>("canary.made");

export const CANARY_FINISHED = eventType<DecisionRef & { at: number }, { output?: Json }>("canary.finished");

export const CANARY_ANSWERED = eventType<
  DecisionReviewed & { passed: boolean },
  { args?: JsonObject; reason?: string }
>("canary.answered");

export const CANARY_RUN_ENDED = eventType<RunRef & { serial: string; ended_at: number }>("canary.run_ended");

/** The type that each has in the list of events, which reviewers can read. */
export const SHOWN_AS = new Map([
  [CANARY_MADE.name, DECISION_MADE.name],
  [CANARY_FINISHED.name, DECISION_FINISHED.name],
  [CANARY_ANSWERED.name, DECISION_REVIEWED.name],
  [CANARY_RUN_ENDED.name, RUN_ENDED.name],
]);
