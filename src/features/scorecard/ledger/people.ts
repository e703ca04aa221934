import { PLAN_ANSWERED, PLAN_PROPOSED } from "../../../core/plans/tables.js";
import { RUN_TOUCHED } from "../../../core/runs/touch-table.js";
import { DECISION_ENDORSED, DECISION_EXPIRED, RUN_JUDGED } from "../../../gate/events.js";
import { isEvent, type LedgerEvent } from "../../../ledger/events.js";
import { MINUTE_MS, plus, type RunRecord, type Touches } from "../record.js";
import type { CallHistory } from "./history.js";

const LONGEST_LOOK_MS = 15 * MINUTE_MS;

/**
 * Null where looking cannot be told from waiting. An answer with no time in view is stored with its whole age, and a
 * long time in view is a Slack message or a prompt that sat there while nobody looked.
 */
function activeMs(in_view_ms: number, age_ms: number): number | null {
  return in_view_ms < age_ms && in_view_ms <= LONGEST_LOOK_MS ? in_view_ms : null;
}

/** Works out people's part in one run, and writes it into the record. */
export class People {
  readonly #record: RunRecord;
  readonly #touches: Touches[] = [];
  readonly #proposed = new Map<string, number>();
  /** Work that the gate knows was left to a person, and cannot time. */
  readonly #implied = { takeover: 0, repair: 0 };
  #judged = false;
  #assessed = false;

  constructor(record: RunRecord, handedOff: boolean) {
    this.#record = record;
    this.#implied.takeover = Number(handedOff);
    record.touches = this.#touches;
  }

  addEvent(event: LedgerEvent): void {
    if (isEvent(RUN_TOUCHED, event)) {
      const { kind, initiated_by, active_minutes, waiting_minutes } = event.facts;
      if (kind === "assessment") this.#assessed = true;
      else this.#touch(kind, initiated_by);
      this.#record.untimed ||= active_minutes === null;
      this.#spend(active_minutes, waiting_minutes);
    } else if (isEvent(RUN_JUDGED, event)) this.#judged ||= event.facts.source === "run_person";
    else if (isEvent(PLAN_PROPOSED, event)) this.#proposed.set(event.facts.plan, event.time);
    else if (isEvent(PLAN_ANSWERED, event)) {
      const { plan, answer, review_ms } = event.facts;
      this.#touch(answer === "approve" ? "approval" : "rejection", answer === "revoke" ? "person" : "agent");
      const age = event.time - (this.#proposed.get(plan) ?? event.time);
      if (review_ms === undefined) this.#record.untimed = true;
      else this.#answered(age, [activeMs(review_ms, age)]);
    }
  }

  addCall(history: CallHistory, now: number): void {
    const { state, effect, result, judgments } = history.call;
    if (state === "shadowed" && effect !== "read") this.#implied.takeover = 1;
    if (result?.source === "settlement") this.#implied.repair++;
    this.#judged ||= judgments.person !== undefined || judgments.run_person !== undefined;
    this.#addHold(history, now);
  }

  /** A recorded touch of the same kind stands for what was implied, so that giving its minutes does not count it twice. */
  finish(): void {
    for (const kind of ["takeover", "repair"] as const) {
      const recorded = this.#touches.reduce((sum, each) => sum + (each.kind === kind ? each.count : 0), 0);
      if (this.#implied[kind] <= recorded) continue;
      this.#touch(kind, "policy", this.#implied[kind] - recorded);
      this.#record.untimed = true;
    }
    this.#record.untimed ||= this.#judged && !this.#assessed;
  }

  #addHold({ call, events }: CallHistory, now: number): void {
    const { review, state, time } = call;
    const spent: (number | null)[] = [];
    let endorsed: string | null = null;
    let ended = review?.time ?? (state === "held" ? now : call.rule === "veto_passed" ? call.released_at : null);
    for (const event of events) {
      if (isEvent(DECISION_ENDORSED, event)) {
        const { fingerprint, review_ms } = event.facts;
        this.#touch(fingerprint === null || fingerprint === endorsed ? "approval" : "edit", "policy");
        endorsed = fingerprint;
        spent.push(activeMs(review_ms, event.time - time));
      } else if (isEvent(DECISION_EXPIRED, event)) ended ??= event.time;
    }
    if (review) {
      const edited = review.fingerprint !== null && review.fingerprint !== endorsed;
      this.#touch(review.answer === "reject" ? "rejection" : edited ? "edit" : "approval", "policy");
      spent.push(activeMs(review.ms, review.time - time));
    }
    if (ended !== null || spent.length > 0) this.#answered((ended ?? time) - time, spent);
  }

  #answered(age: number, spent: readonly (number | null)[]): void {
    const timed = spent.filter((ms) => ms !== null);
    const active = timed.reduce((sum, ms) => sum + ms, 0);
    this.#record.untimed_answers += spent.length - timed.length;
    this.#record.untimed ||= timed.length < spent.length;
    this.#spend(timed.length === 0 ? null : active / MINUTE_MS, Math.max(0, age - active) / MINUTE_MS);
  }

  #spend(active: number | null, waiting: number | null): void {
    this.#record.active_minutes = plus(this.#record.active_minutes, active);
    this.#record.waiting_minutes = plus(this.#record.waiting_minutes, waiting);
  }

  #touch(kind: Touches["kind"], initiated_by: Touches["initiated_by"], count = 1): void {
    const known = this.#touches.find((each) => each.kind === kind && each.initiated_by === initiated_by);
    if (known) known.count += count;
    else this.#touches.push({ kind, initiated_by, count });
  }
}
