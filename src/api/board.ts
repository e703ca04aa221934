/** A mean over tasks, with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
  /** How many tasks had trials enough to enter it. */
  tasks: number;
}

/** What evaluation results must show for the board to say `promote`. */
export interface BoardRule {
  k: number;
  /** The least that the interval of pass^k may reach down to. Null asks every task to pass every trial. */
  lower_bound: number | null;
}

/** A bar's `evals`. */
export interface EvalsBar extends BoardRule {
  /** 0 asks that ungated calls were measured. Null also accepts a verdict that rests on reliability alone. */
  ungated: number | null;
  max_age_ms: number;
}

/** All that one action's verdict rests on. It counts the holdout's tasks, or all of them where there is none. */
export interface BoardFigures extends BoardRule {
  tasks: number;
  trials: number;
  /** Trials that failed or errored, those of them that errored, and the tasks that had any. */
  failed: number;
  errored: number;
  failed_tasks: number;
  /** Tasks with fewer than k trials, and the trials that they lack. */
  short_tasks: number;
  missing_trials: number;
  /** Trials that gave no result, or failed with no calls on record, in tasks whose action is therefore unknown. */
  unplaced?: number;
  /** Tasks that the run planned, and that have no trial. */
  unrun_tasks?: number;
  /** At the rule's k. Null when no task has that many trials. */
  pass_hat_k: Estimate | null;
  /** Over every task, in the holdout or not. Null is "not measured". */
  ungated: number | null;
}

export type BoardVerdict = "promote" | "hold";

/** New codes may be added. */
export interface HoldCause {
  code:
    | "ungated"
    | "failed"
    | "more_trials"
    | "more_tasks"
    | "unplaced"
    | "unfinished"
    | "not_in_policy"
    | "no_tasks"
    | "no_key";
  message: string;
}

/** Why a trace is put before a reviewer. `sample` is a pass picked at random. New flags may be added. */
export type TraceFlag = "ungated" | "suspect_pass" | "failed" | "errored" | "sample";
