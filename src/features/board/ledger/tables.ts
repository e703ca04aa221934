import type { FailureMode, Trace } from "../../../api/board-records.js";
import type { BoardRecorded } from "../../../ladder/evals/events.js";
import { sha256 } from "../../../ledger/chain.js";
import { joinKey } from "../../../ledger/events.js";
import { createDocumentTables } from "../../../store/schema.js";
import { documentTable } from "../../../store/table.js";
import type { TraceFlagged } from "./events.js";

export interface ResultRow extends Omit<BoardRecorded, "actions"> {
  seq: number;
  time: number;
  traces: number;
  actions: Pick<BoardRecorded["actions"][number], "action" | "figures" | "verdict">[];
}

export const RESULTS = documentTable<ResultRow>("board_results", (row) => row.result, {
  agent: (row) => row.agent,
  version: (row) => row.version,
  tested_until: (row) => row.tested_until,
});

/** One system's trials in one file, as first recorded, so that recording them again does not make them new. */
export interface FileRow extends Pick<BoardRecorded, "agent" | "system" | "result" | "version" | "equipment"> {
  file: string;
  sha256: string;
  seq: number;
  time: number;
  /** All that it has been recorded under. */
  evaluators: string[];
}

export function fileKey({ agent, sha256, system }: Pick<FileRow, "agent" | "sha256" | "system">): string {
  return joinKey(agent, sha256, system ?? "");
}

export const FILES = documentTable<FileRow>("board_files", fileKey);

export interface TraceRow extends TraceFlagged {
  seq: number;
  time: number;
  reviews: { by: string; time: number; good: boolean; seq: number }[];
  /** Every event that holds its words, replaced reviews too. */
  contents: number[];
}

export function traceState({ outcome, reviews }: TraceRow): Trace["state"] {
  if (reviews.length === 0) return "waiting";
  return reviews.every(({ good }) => good === (outcome === "good")) ? "upheld" : "overturned";
}

/** The same for one trial, however often its file is recorded. */
export function trialOf(trace: Pick<TraceFlagged, "agent" | "version" | "sha256" | "task" | "trial">): string {
  return sha256(joinKey(trace.agent, trace.version, trace.sha256, trace.task, trace.trial));
}

export const TRACES = documentTable<TraceRow>("traces", (row) => row.trace, {
  agent: (row) => row.agent,
  action: (row) => row.action,
  version: (row) => row.version,
  result: (row) => row.result,
  flag: (row) => row.flag,
  state: traceState,
  trial: trialOf,
});

export interface FailureRow extends Omit<FailureMode, "last_tested" | "note"> {
  last_tested: number | null;
  /** The event whose content is the note. */
  note: number | null;
  /** When someone last set `mitigation`. */
  mitigation_at: number | null;
}

export function failureKey({ agent, action, defect }: Pick<FailureMode, "agent" | "action" | "defect">): string {
  return joinKey(agent, action, defect);
}

export const FAILURES = documentTable<FailureRow>("failure_modes", failureKey, {
  agent: (row) => row.agent,
  action: (row) => row.action,
  defect: (row) => row.defect,
  frequency: (row) => row.frequency,
  mitigation: (row) => row.mitigation,
  last_tested: (row) => row.last_tested,
});

const text = "text";

export const BOARD_MIGRATIONS = [
  createDocumentTables("board-1", {
    board_results: {
      columns: { agent: text, version: text, tested_until: "integer" },
      indexes: [["agent", "key"], ["tested_until"]],
    },
    board_files: {},
    traces: {
      columns: { agent: text, action: text, version: text, result: text, flag: text, state: text, trial: text },
      indexes: [["trial"], ["result"], ["state", "key"]],
    },
    failure_modes: {
      columns: { agent: text, action: text, defect: text, frequency: text, mitigation: text, last_tested: "integer" },
    },
  }),
];
