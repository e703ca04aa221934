import type { JsonObject } from "../../api/common.js";

/** What every reader of evaluation results makes of its format. Null always means that the file does not say. */

/** What was tested. Trials pool only when all of these agree. */
export interface System {
  agent: string | null;
  version: string | null;
  model: string | null;
  provider: string | null;
  /** A label, or `promptDigest` of the text. */
  prompt: string | null;
}

export interface ToolCall {
  kind: "call";
  tool: string;
  /** Null if they were not recorded, or are no JSON object. */
  args: JsonObject | null;
  context: JsonObject | null;
  /** False only where the record shows that it never reached the tool. A tool that returned an error ran. */
  ran: boolean;
  approval: { approved: boolean; by: string | null } | null;
  output: string | null;
}

export interface Message {
  kind: "message";
  role: "system" | "user" | "assistant" | "tool";
  text: string;
}

export type Step = Message | ToolCall;

/** `error` is a trial that gave no result: a crash, a time-out, a skip, a missing score. */
export type TrialOutcome = "good" | "bad" | "error";

export interface Trial {
  system: System;
  /** Sets apart tasks that share an id, such as a benchmark's domain. */
  suite: string | null;
  task: string;
  /** As the file names it, or else its place among the task's trials there, from 1. */
  trial: string;
  /** Only where the format gives each trial an id that no other run would repeat. It finds a trial given twice. */
  id: string | null;
  outcome: TrialOutcome;
  /** Why it failed or errored. */
  note: string | null;
  /** A short name for the kind of failure, such as the check that failed. */
  defect: string | null;
  severity: string | null;
  /** The actions that the file itself names, each with the trial's outcome for it. */
  actions: { action: string; outcome: TrialOutcome }[];
  /** The calls of the task's reference solution. */
  expected: { tool: string; args: JsonObject | null }[];
  /** In order. A call holds its own output. */
  steps: Step[];
  /** Whether `steps` would show a tool call if one had been made. */
  records_calls: boolean;
  /** Whether an approval would be on record if one had been given. */
  records_approvals: boolean;
  trace_id: string | null;
  policy_version: string | null;
  latency_ms: number | null;
  /** When it ran, in milliseconds since 1970. */
  time: number | null;
  /** Digests of what the task asks and of how it is scored. Neither covers the system, or anything of one run. */
  task_digest: string | null;
  scoring_digest: string | null;
}

export interface ResultsFile {
  file: string;
  format: string;
  /** Of the file's bytes. */
  sha256: string;
  trials: number;
  /** Tasks that the file says were planned, and holds no trial of. */
  unrun_tasks: string[];
  /** Whole sentences, on what a reader of the figures should know: a cancelled run, a scorer passed over. */
  warnings: string[];
}
