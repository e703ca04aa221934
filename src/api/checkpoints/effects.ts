import canonicalize from "canonicalize";
import type { ToolCall } from "../checkpoints.js";
import { snapshotObject } from "../json.js";
import { canUndo, makeCall, undo } from "./calls.js";
import type { SegmentCall, StandingEffect } from "./protocol.js";
import { oneAtATime, type Turn } from "./turn.js";
import type { Worker } from "./worker.js";

/**
 * The calls of one attempt. What earlier attempts did is reused while this one asks for the same, and undone from the
 * point at which it does not. So the world is always the last good state, plus what this attempt has asked for.
 */
export class AttemptEffects {
  readonly #worker: Worker;
  readonly #turn: Turn;
  /** Newest first. */
  readonly #earlier: StandingEffect[];
  readonly #unclaimed: Set<string>;
  readonly #counts = new Map<string, number>();
  readonly #inOrder = oneAtATime();
  /** Whether it has looked at a world that still held effects which it had not asked for. */
  #looked = false;

  private constructor(worker: Worker, turn: Turn, earlier: StandingEffect[]) {
    this.#worker = worker;
    this.#turn = turn;
    this.#earlier = earlier;
    this.#unclaimed = new Set(earlier.map(({ decision }) => decision));
  }

  static async begin(worker: Worker, turn: Turn): Promise<AttemptEffects> {
    const { called, segment } = worker.progress;
    const earlier: StandingEffect[] = [];
    if (called) {
      for await (const effect of worker.standing(turn, segment))
        if (canUndo(worker.job, effect.tool)) earlier.push(effect);
    }
    return new AttemptEffects(worker, turn, earlier);
  }

  async call({ tool, args, context }: ToolCall): Promise<unknown> {
    const copy = { tool, args: snapshotObject(args, "args"), context: context && snapshotObject(context, "context") };
    const text = canonicalize([tool, copy.args]) ?? "";
    const occurrence = this.#counts.get(text) ?? 0;
    this.#counts.set(text, occurrence + 1);
    const make = (): Promise<unknown> => this.#make({ ...copy, occurrence });
    // Nothing else may start while an earlier effect could yet be undone.
    return this.#unclaimed.size > 0 ? this.#inOrder(make) : make();
  }

  async #make(call: Omit<SegmentCall, "lease">): Promise<unknown> {
    if (this.#unclaimed.size > 0 && canUndo(this.#worker.job, call.tool)) {
      const known = await makeCall(this.#worker, this.#turn, { ...call, known_only: true });
      if (known) {
        this.#unclaimed.delete(known.id);
        return known.value;
      }
      await this.undoUnclaimed();
    }
    this.#looked ||= this.#unclaimed.size > 0;
    return (await makeCall(this.#worker, this.#turn, call))?.value;
  }

  /** An attempt that has seen what is now undone may have relied on it, and begins again on a clean world. */
  async undoUnclaimed(): Promise<void> {
    if (this.#unclaimed.size === 0) return;
    for (const effect of this.#earlier) {
      if (!this.#looked && !this.#unclaimed.has(effect.decision)) continue;
      if (!(await undo(this.#worker, this.#turn, effect)))
        this.#turn.halt(`${effect.decision} could not be undone.`, { kind: "gave_up", cause: "undo" });
    }
    if (this.#looked) this.#turn.halt("The attempt saw effects that have been undone, and begins again.");
    this.#unclaimed.clear();
  }
}
