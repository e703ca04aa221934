import type { BoardFigures, BoardVerdict } from "../../api/board.js";
import type { EvaluatorDigests, EvaluatorPart, FileDigest } from "../../api/board-records.js";
import { eventType, joinKey } from "../../ledger/events.js";
import type { Reason } from "../events.js";
import type { Setup } from "./setup.js";

/** The events that decide whether a bar's `evals` is met. Each agent's form one stream. */

/** The empty part keeps it apart from every action's stream. */
export function boardStream({ agent }: { agent: string }): string {
  return joinKey(agent, "", "board");
}

export interface BoardRecorded {
  result: string;
  by: string;
  agent: string;
  version: string;
  model: string | null;
  system: string | null;
  /** A digest of the agent's tools, and of what each depends on. */
  equipment: string;
  /** The times of its oldest and newest trials. No trial is later than the first recording of its file. */
  tested_at: number;
  tested_until: number;
  files: FileDigest[];
  evaluator: string;
  /** The other evaluators that any of its files had been recorded under. */
  earlier_evaluators: string[];
  /** How many the content holds. */
  warnings: number;
  actions: {
    action: string;
    figures: BoardFigures;
    verdict: BoardVerdict;
    setup: Setup;
    defects: { defect: string; count: number; of: number }[];
  }[];
}
export const BOARD_RECORDED = eventType<BoardRecorded, { warnings: string[] }>("board.recorded", boardStream);

export interface EvaluatorAct {
  evaluator: string;
  agent: string;
  by: string;
}

export interface EvaluatorChanged extends EvaluatorAct {
  digests: EvaluatorDigests;
  from: string | null;
  parts: EvaluatorPart[];
}
export const EVALUATOR_CHANGED = eventType<EvaluatorChanged>("evaluator.changed", boardStream);
export const EVALUATOR_SIGNED = eventType<EvaluatorAct, Reason>("evaluator.signed", boardStream);
export const EVALUATOR_REVOKED = eventType<EvaluatorAct, Reason>("evaluator.revoked", boardStream);

export interface TraceReviewed extends EvaluatorAct {
  trace: string;
  version: string;
  /** The digest of its file. */
  sha256: string;
  good: boolean;
  /** The actions that counted it as a pass, if the reviewer found it bad. */
  overturns: string[];
}
export const TRACE_REVIEWED = eventType<TraceReviewed, Reason>("trace.reviewed", boardStream);
