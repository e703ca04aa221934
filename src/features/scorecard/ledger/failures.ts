import { DECISION_FINISHED } from "../../../gate/events.js";
import { isEvent } from "../../../ledger/events.js";
import type { RunRecord } from "../record.js";
import type { CallHistory } from "./history.js";

/** Pairs one run's failures with the times at which it worked again, and writes them into the record. */
export class Failures {
  readonly #record: RunRecord;
  /** By action, since when it has been failing. */
  readonly #failing = new Map<string | null, number>();
  /** When people recorded a repair, in order. */
  readonly repairs: number[] = [];

  constructor(record: RunRecord) {
    this.#record = record;
  }

  get isFailing(): boolean {
    return this.#failing.size > 0;
  }

  /** Writes come in the order in which they were asked for. Failures in a row are one. */
  addWrite({ call, events }: CallHistory): void {
    const { action, result, state, time } = call;
    const doubted = events.find((event) => isEvent(DECISION_FINISHED, event) && event.facts.status === "unknown");
    const failed = state === "failed" || state === "unknown" || (call.rule === "check" && call.judgments.rule);
    const since = this.#failing.get(action) ?? doubted?.time ?? (failed ? (result?.time ?? time) : undefined);
    if (since === undefined) return;
    if (state !== "succeeded" || !result || result.time < since) this.#failing.set(action, since);
    else {
      this.#failing.delete(action);
      this.close(since, result.time);
    }
  }

  /** A repair ends a failure, if the run itself did not end it sooner. */
  close(since: number, worked_at = Infinity): void {
    const until = Math.min(...[worked_at, ...this.repairs].filter((time) => time >= since));
    if (until === Infinity) this.#record.unrecovered++;
    else this.#record.recoveries_ms.push(until - since);
  }

  /** `wrong_since` is for a result that was judged bad. It is no further failure in a run that ended failing. */
  finish(wrong_since: number | null, judged_good_at?: number): void {
    for (const since of this.#failing.values()) this.close(since, judged_good_at);
    if (wrong_since !== null && !this.isFailing) this.close(wrong_since, judged_good_at);
  }
}
