import type { StoredRow } from "./results-file.js";

export interface TaskTally {
  task: string;
  good: number;
  bad: number;
  errored: number;
  /** Of the first trial in the file that was not good. */
  note: string | null;
}

/** The trials that a results file holds. */
export class Tally {
  readonly #tasks = new Map<string, { counts: TaskTally; trials: Set<number> }>();

  add({ task, trial, outcome, note }: Pick<StoredRow, "task" | "trial" | "outcome" | "note">): void {
    const entry = this.#tasks.get(task) ?? { counts: empty(task), trials: new Set() };
    this.#tasks.set(task, entry);
    entry.trials.add(trial);
    entry.counts[outcome === "error" ? "errored" : outcome]++;
    entry.counts.note ??= note;
  }

  has(task: string, trial: number): boolean {
    return this.#tasks.get(task)?.trials.has(trial) ?? false;
  }

  of(task: string): TaskTally {
    return this.#tasks.get(task)?.counts ?? empty(task);
  }
}

function empty(task: string): TaskTally {
  return { task, good: 0, bad: 0, errored: 0, note: null };
}
