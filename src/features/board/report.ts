import type { BoardFigures, BoardVerdict, Estimate, HoldCause, TraceFlag } from "../../api/board.js";
import type { Effect } from "../../api/common.js";
import type { ResultsFile, System, TrialOutcome } from "../../formats/results/trial.js";

/** What `rungs board --json` prints. Fields may be added, and none may be removed. */

/** Stands for every task of a system whose results name no action and no tool. */
export const ALL_TASKS = "(all tasks)";
/** Stands for the tasks that called and expected nothing, where one of them failed. */
export const NO_ACTION = "(no action)";

/** The defect that each kind of ungated call is listed as. */
export const GATE_DEFECTS = { scope: "out_of_scope", approve_if: "no_approval", unmatched: "unmatched_call" };

export interface Reliability {
  tasks: number;
  trials: number;
  good: number;
  errored: number;
  /** By k, from 1 to the most trials that any task has. */
  pass_hat_k: Record<string, Estimate>;
  pass_at_k: Record<string, Estimate>;
  /** Tasks with fewer trials than the rule's k, or than another task. */
  short: { task: string; trials: number }[];
  by_severity: SeverityReliability[];
}

export type SeverityReliability = Omit<Reliability, "short" | "by_severity"> & { severity: string };

/** `index` counts the trials of all the files from 0, in the order read, and so names one trial in a report. */
export interface TrialRef {
  index: number;
  task: string;
  trial: string;
  file: string;
}

export interface UngatedCall extends TrialRef {
  /** Its place in the trial's steps, from 0. */
  step: number;
  tool: string;
  rule: "scope" | "approve_if" | "unmatched";
  reason: string;
}

/** A count out of some trials, with its 95% Wilson interval. */
export interface Share {
  count: number;
  of: number;
  low: number;
  high: number;
}

export const RECORDS = ["trace_id", "tool_calls", "model", "policy_version", "approvals", "latency"] as const;
export type Carried = Record<(typeof RECORDS)[number], Share>;

export interface Governance {
  carries: Carried;
  owner: string | null;
  rollback: string | null;
  /** Its `depends_on` entries that another action has too. */
  shared: string[];
}

export interface ActionBoard extends Reliability {
  action: string;
  in_policy: boolean;
  effect: Effect | null;
  /** Its calls that ran. Null where no trial records calls. */
  calls: number | null;
  /** Null is "not measured", and `not_measured` then says why. */
  ungated: number | null;
  not_measured: string | null;
  ungated_calls: UngatedCall[];
  governance: Governance;
  verdict: BoardVerdict;
  /** The verdict in a sentence. It names no task. */
  summary: string;
  /** Empty for `promote`. They name no task. */
  causes: HoldCause[];
  figures: BoardFigures;
  /** The failed and errored trials of the tasks that count. */
  failed: TrialRef[];
  /** Over all its trials, commonest first. */
  defects: (Share & { defect: string })[];
}

export interface TaskRow {
  task: string;
  severity: string | null;
  actions: string[];
  /** Null where there is no holdout, or it could not be drawn. */
  holdout: boolean | null;
  trials: (Omit<TrialRef, "task"> & { outcome: TrialOutcome; ungated: number; note: string | null })[];
}

export interface FlaggedTrace extends TrialRef {
  action: string;
  flag: TraceFlag;
  outcome: TrialOutcome;
  /** Why it was flagged. */
  reason: string;
}

export interface SystemBoard {
  /** Tells it from the other systems of the report. */
  name: string;
  system: System;
  files: string[];
  /** The policy's agent that it was held against. */
  agent: string | null;
  /** `promote` only if every action's is. */
  verdict: BoardVerdict;
  overall: Reliability & { carries: Carried };
  actions: ActionBoard[];
  /** Actions of the policy that no task called or expected. They get no verdict. */
  untested: string[];
  /** Each `depends_on` entry that several actions share, with those actions as "agent/action". */
  correlated: { depends_on: string; actions: string[] }[];
  tasks: TaskRow[];
  /** For an independent reviewer: drawn in turn from each action and flag. */
  queue: FlaggedTrace[];
  /** The time of its oldest trial that has one. */
  ran_at: string | null;
  /** The time of its newest trial. Null unless every trial has one. */
  ran_until: string | null;
  /** Digests of the set of tasks, and of how they are scored and held out. */
  digests: { tasks: string; scoring: string };
  /** With `--baseline`. */
  comparison: Comparison | null;
}

/** Two systems on the tasks that both ran. */
export interface Paired {
  tasks: number;
  /** The largest k, up to the rule's, for which every paired task has trials enough on both sides. */
  k: number;
  /** pass^1 and pass^k of each side, and the mean difference by task: this system less the baseline. */
  pass_hat_1: Difference;
  pass_hat_k: Difference;
  /** Tasks whose pass rate rose, and fell. */
  better: string[];
  worse: string[];
  /** McNemar's exact two-sided test on those two counts. */
  p: number;
}

export interface Difference {
  value: number;
  baseline: number;
  difference: Estimate;
}

export interface Comparison {
  baseline: string;
  overall: Paired;
  actions: (Paired & { action: string })[];
  /** Tasks that only one side ran, which are left out. */
  only_here: string[];
  only_baseline: string[];
}

export interface Holdout {
  share: number;
  /** The period that was drawn for. */
  from: string;
  to: string;
  /** Null when the key is not at hand, and nothing was drawn. */
  key_id: string | null;
}

/** The systems that differ only in their prompt. A task counts once under each prompt, so no trials are pooled. */
export interface ModelTotals {
  name: string;
  systems: string[];
  overall: SystemBoard["overall"];
}

export interface BoardReport {
  /** `promote` only if every system's is. */
  verdict: BoardVerdict;
  /** The weakest of `systems`, the totals of its model, and its actions. */
  system: string;
  overall: SystemBoard["overall"];
  actions: ActionBoard[];
  systems: SystemBoard[];
  models: ModelTotals[];
  files: ResultsFile[];
  /** The policy's file. */
  policy: string | null;
  holdout: Holdout | null;
  warnings: string[];
}
