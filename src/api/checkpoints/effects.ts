import type { ToolCall } from "../checkpoints.js";
import { inKeyOrder, snapshotObject } from "../json.js";
import { canUndo, makeCall, toolOf, undo } from "./calls.js";
import type { EffectToUndo, SegmentCall } from "./protocol.js";
import { oneAtATime, type Turn } from "./turn.js";
import type { Job, Worker } from "./worker.js";

/**
 * The calls of one attempt. What earlier attempts did is reused while this one asks for the same, and undone from the
 * point at which it does not. So the world is always the last good state, plus what this attempt has asked for.
 */
export class AttemptEffects {
  readonly #worker: Worker;
  readonly #turn: Turn;
  /** Newest first. */
  readonly #earlier: EffectToUndo[];
  readonly #unclaimed: Set<string>;
  readonly #identical = new Map<string, { succeeded: number; inOrder: ReturnType<typeof oneAtATime> }>();
  readonly #inOrder = oneAtATime();
  /** Whether it has read or changed a world that still held effects which it had not asked for. */
  #relied = false;

  private constructor(worker: Worker, turn: Turn, earlier: EffectToUndo[]) {
    this.#worker = worker;
    this.#turn = turn;
    this.#earlier = earlier;
    this.#unclaimed = new Set(earlier.map(({ decision }) => decision));
  }

  static async begin(worker: Worker, turn: Turn): Promise<AttemptEffects> {
    return new AttemptEffects(worker, turn, worker.progress.called ? await undoable(worker, turn) : []);
  }

  async call(given: ToolCall): Promise<unknown> {
    let call: ToolCall;
    try {
      call = checked(this.#worker.job, given);
    } catch (error) {
      return this.#worker.refuse(this.#turn, error);
    }
    const text = JSON.stringify([call.tool, call.args], inKeyOrder);
    const same = this.#identical.get(text) ?? { succeeded: 0, inOrder: oneAtATime() };
    this.#identical.set(text, same);
    // Only a success takes a place. A failure would leave a gap, which a later attempt would fill with a second effect.
    return same.inOrder(async () => {
      const make = (): Promise<unknown> => this.#make({ ...call, occurrence: same.succeeded });
      // Nothing else may start while an earlier effect could yet be undone.
      const value = await (this.#unclaimed.size > 0 ? this.#inOrder(make) : make());
      same.succeeded++;
      return value;
    });
  }

  async #make(call: Omit<SegmentCall, "lease">): Promise<unknown> {
    if (this.#unclaimed.size > 0 && canUndo(this.#worker.job, call.tool)) {
      const known = await makeCall(this.#worker, this.#turn, { ...call, known_only: true });
      if (known) {
        // One that is not among them was held, and has only now run, on top of them all.
        if (!this.#unclaimed.delete(known.id)) this.#relied = true;
        return known.value;
      }
      await this.undoUnclaimed();
    }
    this.#relied ||= this.#unclaimed.size > 0;
    return (await makeCall(this.#worker, this.#turn, call))?.value;
  }

  /**
   * No effect is undone from beneath a later one, since an undo may put back what both had changed. An attempt that
   * keeps such a later one, or has seen what is now undone, begins again on a clean world.
   */
  async undoUnclaimed(): Promise<void> {
    if (this.#unclaimed.size === 0) return;
    const latest = this.#earlier.slice(0, this.#unclaimed.size);
    const restart = this.#relied || latest.some(({ decision }) => !this.#unclaimed.has(decision));
    for (const effect of restart ? await undoable(this.#worker, this.#turn) : latest) {
      if (!(await undo(this.#worker, this.#turn, effect)))
        this.#turn.halt(`${effect.decision} could not be undone.`, { kind: "gave_up", cause: "undo" });
    }
    if (restart) this.#turn.halt("The attempt relied on effects that are now undone.", { kind: "restarted" });
    this.#unclaimed.clear();
  }
}

function checked(job: Job, { tool, args, context }: ToolCall): ToolCall {
  toolOf(job, tool);
  return { tool, args: snapshotObject(args, "args"), context: context && snapshotObject(context, "context") };
}

/** Those of the segment in hand, newest first. */
async function undoable(worker: Worker, turn: Turn): Promise<EffectToUndo[]> {
  const effects: EffectToUndo[] = [];
  for await (const effect of worker.effectsToUndo(turn, worker.progress.segment))
    if (canUndo(worker.job, effect.tool)) effects.push(effect);
  return effects;
}
