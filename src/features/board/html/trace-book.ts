import type { SystemBoard, TaskRow, TrialRef, UngatedCall } from "../report.js";
import type { Transcripts } from "../transcripts.js";
import { divergence } from "./divergence.js";
import type { Limits } from "./limits.js";
import { html, type Markup } from "./markup.js";
import { name } from "./parts.js";
import type { Passages } from "./passages.js";
import { type Side, type TrialCell, traceDialog } from "./trace.js";

/** The passing trials of a task that are tried for the closest match. */
const MAX_CANDIDATES = 8;

/** One system's traces. Each is written when it is first asked for, while there is room. */
export class TraceBook {
  readonly dialogs = new Map<number, Markup>();
  readonly #trials = new Map<number, [TaskRow, TrialCell]>();
  readonly #ungated = new Map<number, Map<number, UngatedCall>>();
  readonly #candidates = new Map<TaskRow, Side[]>();
  #characters = 0;

  constructor(
    system: SystemBoard,
    private readonly transcripts: Transcripts,
    private readonly passages: Passages,
    private readonly limits: Limits,
  ) {
    for (const task of system.tasks) for (const trial of task.trials) this.#trials.set(trial.index, [task, trial]);
    for (const call of system.actions.flatMap((action) => action.ungated_calls)) {
      this.#ungated.set(call.index, (this.#ungated.get(call.index) ?? new Map()).set(call.step, call));
    }
  }

  /** Whether the page has this trace, once it has tried to add it. */
  include(index: number): boolean {
    if (this.dialogs.has(index)) return true;
    const found = this.#trials.get(index);
    const full = this.dialogs.size >= this.limits.traces || this.#characters >= this.limits.trace_characters;
    if (!found || full) return false;
    const [task, trial] = found;
    const own = this.#side(trial);
    const quoted = this.passages.characters;
    const dialog = traceDialog(task, own, this.#closestPass(task, own), this.passages);
    this.#characters += dialog.length + this.passages.characters - quoted;
    this.dialogs.set(index, dialog);
    return true;
  }

  link({ index, task, trial }: TrialRef): Markup {
    const text = html`Task ${name(task)}, trial ${name(trial)}`;
    return this.include(index) ? html`<a href="#trace-${index}">${text}</a>` : text;
  }

  #side(trial: TrialCell): Side {
    return {
      trial,
      steps: this.transcripts.get(trial.index) ?? [],
      ungated: this.#ungated.get(trial.index) ?? new Map(),
    };
  }

  /** The pass that agrees with it for longest, so that the first difference is the likeliest to matter. */
  #closestPass(task: TaskRow, own: Side): Side | null {
    if (!needsReading(own.trial)) return null;
    const candidates =
      this.#candidates.get(task) ??
      task.trials
        .filter((trial) => !needsReading(trial) && this.transcripts.has(trial.index))
        .slice(0, MAX_CANDIDATES)
        .map((trial) => this.#side(trial));
    this.#candidates.set(task, candidates);
    const scored = candidates.map((side) => ({ side, same: divergence(own.steps, side.steps).same }));
    return scored.sort((a, b) => b.same - a.same)[0]?.side ?? null;
  }
}

export function needsReading({ outcome, ungated }: TrialCell): boolean {
  return outcome !== "good" || ungated > 0;
}
