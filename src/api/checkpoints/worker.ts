import type { CheckpointedJob } from "../checkpoints.js";
import type { Json } from "../common.js";
import type { Decision } from "../decisions.js";
import { RungsError } from "../errors.js";
import { itemsOf } from "../pages.js";
import type { Claimed, EffectToUndo, Progress, Report, RunLedger, SegmentCall } from "./protocol.js";
import { Halt, oneAtATime, Turn } from "./turn.js";

export type Job = CheckpointedJob<Json>;

/** The ledger refused what the work gave it, which is the work's failure. Any other error is the worker's. */
export function isRefusal(error: unknown): error is RungsError {
  return error instanceof RungsError && (error.code === "invalid_input" || error.code === "too_large");
}

/** A run in this process's hands: its lease, and the ledger's latest word on it. */
export class Worker {
  readonly job: Job;
  readonly ledger: RunLedger;
  /** As the ledger has them. */
  readonly saved: Pick<Claimed, "state" | "deferred" | "last_failure">;
  progress: Progress;
  turn: Turn;
  readonly #lease: number;
  readonly #signal: AbortSignal;
  readonly #inOrder = oneAtATime();
  #reports = 0;

  constructor(job: Job, ledger: RunLedger, claimed: Claimed & { lease: number }, signal: AbortSignal) {
    const { lease, progress, state, deferred, last_failure } = claimed;
    this.job = job;
    this.ledger = ledger;
    this.saved = { state, deferred, last_failure };
    this.progress = progress;
    this.turn = new Turn(signal);
    this.#lease = lease;
    this.#signal = signal;
  }

  nextTurn(): Turn {
    this.turn = new Turn(this.#signal);
    return this.turn;
  }

  report(report: Report): Promise<void> {
    return this.#inOrder(async () => {
      const { stage } = this.progress;
      this.progress = await this.ledger.report(this.job.run, { lease: this.#lease, number: ++this.#reports, report });
      if (report.kind === "failed") this.saved.last_failure = report.reason ?? null;
      if (report.kind === "passed") Object.assign(this.saved, { state: report.state, deferred: report.deferred });
      if (this.progress.stage === "undo" && stage !== "undo") this.turn.end(new Halt("The run is giving up."));
    });
  }

  /** Throws once the budget is exceeded. */
  async spend(turn: Turn, { steps, cost }: { steps?: number; cost?: number }): Promise<void> {
    await this.endOnFault(turn, () => this.report({ kind: "spent", steps, cost }));
    turn.signal.throwIfAborted();
  }

  /** Null for a `known_only` call that is new. */
  async ask(turn: Turn, call: Omit<SegmentCall, "lease">): Promise<Decision | null> {
    const { run, subject, cycle } = this.job;
    turn.signal.throwIfAborted();
    const { decision, stage } = await this.endOnFault(turn, () =>
      this.ledger.call(run, { ...call, subject, cycle, lease: this.#lease }),
    ).catch((error: unknown) => (isRefusal(error) && !call.undoes ? this.refuse(turn, error) : Promise.reject(error)));
    return decision === null && stage === "undo" ? turn.halt("The run's budget is spent.") : decision;
  }

  /** A call that came to no decision is still a step, or work that repeats it would never be stopped. */
  async refuse(turn: Turn, error: unknown): Promise<never> {
    if (this.progress.stage === "work") await this.spend(turn, { steps: 1 });
    throw error;
  }

  /** Newest first. */
  effectsToUndo(turn: Turn, segment?: number): AsyncGenerator<EffectToUndo, void> {
    return itemsOf((after) =>
      this.endOnFault(turn, () => this.ledger.listEffectsToUndo(this.job.run, { segment, after })),
    );
  }

  /** Work may catch what it is thrown, but must not go on as if the ledger had answered. */
  async endOnFault<Result>(turn: Turn, request: () => Promise<Result>): Promise<Result> {
    try {
      return await request();
    } catch (error) {
      if (!isRefusal(error)) turn.fail(error);
      throw error;
    }
  }
}
