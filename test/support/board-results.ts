import { createHash } from "node:crypto";

export const digest = (text) => createHash("sha256").update(text).digest("hex");

/** Five tasks of eight trials, all passed, with no ungated call. */
export function figures(changes = {}) {
  return {
    ...{ k: 8, lower_bound: null, tasks: 5, trials: 40, failed: 0, errored: 0, failed_tasks: 0 },
    ...{ short_tasks: 0, missing_trials: 0, pass_hat_k: { value: 1, low: 0.478, high: 1, tasks: 5 }, ungated: 0 },
    ...changes,
  };
}

export const FAILING = { failed: 3, failed_tasks: 1, pass_hat_k: { value: 0.8, low: 0.284, high: 0.995, tasks: 5 } };

let serial = 0;

/** What `recordBoardResult` takes, for one action. Each has a file of its own unless `file` names one. */
export function boardResult({
  action = "refund",
  file = `run-${serial++}.json`,
  scoring = "exact match",
  found = {},
  defects = [],
  traces = [],
  ...rest
} = {}) {
  const sha256 = digest(file);
  const steps = [{ kind: "message", role: "user", text: "Please refund order 7." }];
  const sample = { action, flag: "sample", outcome: "good", trial: "1", sha256, reason: "A pass.", steps };
  return {
    agent: "support",
    version: "default",
    files: [{ file, sha256 }],
    evaluator: { tasks: digest("five tasks"), scoring: digest(scoring), rubric: [] },
    actions: [{ action, figures: figures(found), defects }],
    traces: traces.map((trace, index) => ({ ...sample, task: `task-${index}`, ...trace })),
    ...rest,
  };
}
