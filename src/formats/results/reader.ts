import type { Source } from "./source.js";
import type { Span } from "./span.js";
import type { System, Trial } from "./trial.js";

/** What a format says of a trial. Without `trial`, it is numbered by its place among the task's trials. */
export type Draft = Pick<Trial, "task" | "outcome"> & Partial<Omit<Trial, "system">> & { system: Partial<System> };

export interface Sink {
  /** `where` is the trial's place in the file, such as `line 7`. */
  trial(draft: Draft, where: string): void;
  span(span: Span): void;
  /** Once the file's trials are in: the tasks that the run set out to try, and how often each. */
  planned(tasks: string[], repeats: number): void;
  warn(sentence: string): void;
  /** How many of the file's bytes are done. */
  progress: (done: number) => void;
}

/** `at` selects the trials or spans of a JSON file, as `jsonValues` takes it. */
export type Reader = (source: Source, sink: Sink, at: string[]) => Promise<void>;

export function completed(draft: Draft, trial: string): Trial {
  const { agent, version, model, provider, prompt } = draft.system;
  return {
    system: {
      agent: agent || null,
      version: version || null,
      model: model || null,
      provider: provider || null,
      prompt: prompt || null,
    },
    suite: draft.suite || null,
    task: draft.task,
    trial,
    id: draft.id || null,
    outcome: draft.outcome,
    note: draft.note || null,
    defect: draft.defect || null,
    severity: draft.severity || null,
    actions: draft.actions ?? [],
    expected: draft.expected ?? [],
    steps: draft.steps ?? [],
    records_calls: draft.records_calls ?? false,
    records_approvals: draft.records_approvals ?? false,
    trace_id: draft.trace_id || null,
    policy_version: draft.policy_version || null,
    latency_ms: draft.latency_ms ?? null,
    time: draft.time ?? null,
    task_digest: draft.task_digest || null,
    scoring_digest: draft.scoring_digest || null,
  };
}
