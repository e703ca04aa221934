import { html, type Markup } from "../../../documents/markup.js";
import type { SystemBoard, TaskRow, TrialRef, UngatedCall } from "../report.js";
import type { TranscriptShelf } from "../transcripts.js";
import { divergence, type IsLookUp } from "./divergence.js";
import type { Limits } from "./limits.js";
import { name } from "./parts.js";
import type { Passages } from "./passages.js";
import { type Partner, type Side, type TrialCell, traceDialog } from "./trace.js";

/** The passing trials of a task that are tried for the closest match. */
const MAX_CANDIDATES = 8;

/** One system's traces. Each is written when it is first asked for, while there is room. */
export class TraceBook {
  readonly dialogs = new Map<number, Markup>();
  readonly #trials = new Map<number, [TaskRow, TrialCell]>();
  readonly #ungated = new Map<number, Map<number, UngatedCall>>();
  readonly #candidates = new Map<TaskRow, Side[]>();
  #bytes = 0;

  constructor(
    system: SystemBoard,
    private readonly shelf: TranscriptShelf,
    private readonly isLookUp: IsLookUp | null,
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
    const full = this.dialogs.size >= this.limits.traces || this.#bytes >= this.limits.trace_bytes;
    if (!found || full) return false;
    const [task, trial] = found;
    const own = this.#side(trial);
    const quoted = this.passages.bytes;
    const dialog = traceDialog(task, own, this.#closestPass(task, own), this.passages);
    this.#bytes += Buffer.byteLength(dialog.toString()) + this.passages.bytes - quoted;
    this.dialogs.set(index, dialog);
    return true;
  }

  hasTranscript(index: number): boolean {
    return this.shelf.kept.has(index);
  }

  link({ index, task, trial }: TrialRef): Markup {
    const text = html`Task ${name(task)}, trial ${name(trial)}`;
    return this.include(index) ? html`<a href="#trace-${index}">${text}</a>` : text;
  }

  #side(trial: TrialCell): Side {
    return {
      trial,
      steps: this.shelf.kept.get(trial.index) ?? [],
      crowded: this.shelf.dropped > 0,
      ungated: this.#ungated.get(trial.index) ?? new Map(),
    };
  }

  /** The pass that agrees with it for longest, so that the first difference is the likeliest to matter. */
  #closestPass(task: TaskRow, own: Side): Partner | null {
    if (!needsReading(own.trial)) return null;
    const candidates =
      this.#candidates.get(task) ??
      task.trials
        .filter(({ outcome, index }) => outcome === "good" && this.hasTranscript(index))
        .sort((a, b) => a.ungated - b.ungated)
        .slice(0, MAX_CANDIDATES)
        .map((trial) => this.#side(trial));
    this.#candidates.set(task, candidates);
    // A pass with an ungated call is a poor example, and serves only a failure that has no other.
    const clean = candidates.filter(({ trial }) => trial.ungated === 0);
    const usable = clean.length > 0 || own.trial.outcome === "good" ? clean : candidates;
    const scored = usable.map((side) => ({ side, parting: divergence(own.steps, side.steps, this.isLookUp) }));
    return scored.sort((a, b) => b.parting.at[0] - a.parting.at[0])[0] ?? null;
  }
}

export function needsReading({ outcome, ungated }: TrialCell): boolean {
  return outcome !== "good" || ungated > 0;
}
