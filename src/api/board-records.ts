import type { BoardFigures, BoardVerdict, HoldCause, TraceFlag } from "./board.js";
import type { PageQuery } from "./common.js";

export interface FileDigest {
  file: string;
  sha256: string;
}

/** What decides whether a trial passes, as SHA-256 digests. */
export interface EvaluatorDigests {
  tasks: string;
  scoring: string;
  rubric: FileDigest[];
}

/** A call's `text` is its arguments as JSON. */
export type TraceStep =
  | { kind: "message"; role: "system" | "user" | "assistant" | "tool"; text: string }
  | { kind: "call"; tool: string; text: string; output: string | null; ran: boolean; approval: string | null };

export interface TraceInput {
  action: string;
  flag: TraceFlag;
  outcome: "good" | "bad" | "error";
  task: string;
  trial: string;
  /** The digest of the one of `files` that it is in. */
  sha256: string;
  /** The policy's other actions that its task tests, whether or not this result reports them. */
  also?: string[];
  reason: string;
  steps: TraceStep[];
}

/** One system's evaluation results, as `rungs board --record` sends them. */
export interface BoardResultInput {
  agent: string;
  version: string;
  model?: string;
  /** Tells it from other systems in the same files, which may be recorded for other versions. */
  system?: string;
  /** The text of the policy that the calls were held against. It must agree with the one in force. */
  policy?: string;
  /** When the oldest trial ran. */
  ran_at?: string;
  /** When the newest trial ran. Without it, a hold dates from when its files were first recorded. */
  ran_until?: string;
  files: FileDigest[];
  evaluator: EvaluatorDigests;
  actions: {
    action: string;
    figures: BoardFigures;
    /** Each found in `count` of `of` trials. */
    defects?: { defect: string; count: number; of: number }[];
  }[];
  traces?: TraceInput[];
  /** What could make the figures mislead: up to 100, of 1,000 characters each. */
  warnings?: string[];
}

export interface BoardResult {
  id: string;
  time: string;
  by: string;
  agent: string;
  version: string;
  model: string | null;
  /** What its age counts from: its oldest trial, or the first time that one of its files was recorded. */
  tested_at: string;
  files: FileDigest[];
  evaluator: string;
  /** The traces that it added to the queue. */
  traces: number;
  /** Null once erased. */
  warnings: string[] | null;
  actions: RecordedAction[];
}

export interface RecordedAction {
  action: string;
  figures: BoardFigures;
  /** As recorded. */
  verdict: BoardVerdict;
  causes: HoldCause[];
  /** Whether it meets the bar's `evals` now. Null where the bar has none. */
  meets_bar: boolean | null;
  why_not: string | null;
}

export interface BoardResultQuery extends PageQuery {
  agent?: string;
  version?: string;
}

export type EvaluatorPart = "tasks" | "scoring" | "rubric";

/** One set of tasks, scoring and rubric. A change to any of them makes another. */
export interface Evaluator extends EvaluatorDigests {
  id: string;
  agent: string;
  state: "unsigned" | "signed" | "revoked";
  /** When it last took the place of another, and how it differs from that one. */
  change: { time: string; by: string; from: string | null; parts: EvaluatorPart[] };
  /** Oldest first. */
  history: { act: "signed" | "revoked"; by: string; time: string; reason: string | null }[];
}

export interface EvaluatorQuery extends PageQuery {
  agent?: string;
}

export const TRACE_STATES = ["waiting", "upheld", "overturned"] as const;

export interface Trace extends Pick<TraceInput, "action" | "flag" | "outcome" | "task" | "trial"> {
  id: string;
  time: string;
  agent: string;
  version: string;
  /** The first result that queued it, and who recorded that. */
  result: string;
  recorded_by: string;
  file: string;
  /** `overturned` when any reviewer disagrees with `outcome`. */
  state: (typeof TRACE_STATES)[number];
  /** Each reviewer's latest. */
  reviews: { by: string; time: string; good: boolean; reason: string | null }[];
}

/** Both are null once erased. */
export interface TraceDetail extends Trace {
  reason: string | null;
  steps: TraceStep[] | null;
}

export interface TraceQuery extends PageQuery {
  agent?: string;
  action?: string;
  version?: string;
  flag?: TraceFlag;
  state?: Trace["state"];
}

export interface TraceReviewInput {
  /** Whether the agent did the task right. */
  good: boolean;
  /** Needed to overturn. */
  reason?: string;
}

export const FREQUENCIES = ["frequent", "occasional", "rare", "not_seen"] as const;
export const MITIGATIONS = ["open", "in_progress", "mitigated", "accepted"] as const;

export interface FailureMode {
  agent: string;
  action: string;
  defect: string;
  frequency: (typeof FREQUENCIES)[number] | null;
  mitigation: (typeof MITIGATIONS)[number];
  last_tested: string | null;
  /** The last recorded result to test for it, and what that found. */
  measured: { result: string; version: string; count: number; of: number } | null;
  note: string | null;
  /** Who last set something by hand. */
  set_by: string | null;
}

export interface FailureModeQuery extends PageQuery {
  agent?: string;
  action?: string;
  defect?: string;
  frequency?: NonNullable<FailureMode["frequency"]>;
  mitigation?: FailureMode["mitigation"];
  /** Also finds those never tested. */
  tested_before?: string;
}

/** What is left out stays as it is. */
export interface FailureModeInput {
  agent: string;
  action: string;
  defect: string;
  frequency?: NonNullable<FailureMode["frequency"]>;
  mitigation?: FailureMode["mitigation"];
  last_tested?: string;
  /** An empty note removes it. */
  note?: string;
}
