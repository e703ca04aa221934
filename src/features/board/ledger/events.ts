import type { FailureModeInput, TraceInput, TraceStep } from "../../../api/board-records.js";
import { eventType } from "../../../ledger/events.js";

export interface TraceFlagged extends Pick<TraceInput, "action" | "flag" | "outcome" | "task" | "trial" | "sha256"> {
  trace: string;
  agent: string;
  version: string;
  result: string;
  evaluator: string;
  by: string;
  file: string;
  /** Every action of the policy that its task tests. */
  counts_for: string[];
}
export const TRACE_FLAGGED = eventType<TraceFlagged, { reason: string; steps: TraceStep[] }>("trace.flagged");

export interface FailureModeSet extends Omit<FailureModeInput, "last_tested" | "note"> {
  by: string;
  last_tested?: number;
  /** Whether the content replaces the note. */
  noted: boolean;
}
export const FAILURE_MODE_SET = eventType<FailureModeSet, { note: string }>("failure_mode.set");
