import { type DecisionRow, isWaiting } from "../../../core/decisions/tables.js";
import type { RunRow } from "../../../core/runs/table.js";
import { RUN_TOUCHED } from "../../../core/runs/touch-table.js";
import type { Course } from "../../../gate/checkpoints/course.js";
import { RUN_JUDGED } from "../../../gate/events.js";
import { DAY_MS } from "../../../ladder/cycles.js";
import { CALL_JUDGED } from "../../../ladder/events.js";
import type { Source } from "../../../ladder/judgments.js";
import { isEvent, type LedgerEvent } from "../../../ledger/events.js";
import { blankRecord, REWORK_DAYS, type RunRecord } from "../record.js";
import { DeedBook } from "./deeds.js";
import { Failures } from "./failures.js";
import { badOutcomeOf, type CallHistory, isOutcome, reviewsPassed } from "./history.js";
import { People } from "./people.js";
import type { Bounds } from "./policies.js";

const FROZEN_CRITERION = "Each segment passes the checks that were frozen when the run began.";

interface Setting {
  criterion: string | null;
  bounds: Bounds;
  now: number;
}

interface Outcome {
  good: boolean;
  source?: Source;
  seq: number;
  time: number;
}

/** Turns a run's own events, and then its calls one at a time, into a record. It keeps none of the calls. */
export class Story {
  readonly #record: RunRecord;
  readonly #row: RunRow | null;
  /** Set for a checkpointed run. */
  #course: Course | undefined;
  readonly #now: number;
  readonly #people: People;
  readonly #failures: Failures;
  readonly #deeds: DeedBook;
  /** Of the run as a whole, in order. */
  readonly #outcomes: Outcome[] = [];
  readonly #reworks: number[] = [];
  /** The bad outcome for one of its calls that undoes a good one for the run. */
  #overruled: { seq: number; time: number } | null = null;
  /** When the first call ran that was later judged bad. */
  #wrong_since: number | null = null;
  #faulted_call = false;
  /** Someone has given one of its calls an outcome, so the agent's word is not all that there is. */
  #looked_at = false;
  /** The most reviews passed by a call that only the run's outcome faults. */
  #passed: number | null = null;
  #last_at: number;
  #last_seq = 0;

  static ofRun(row: RunRow, course: Course | undefined, setting: Setting): Story {
    const { agent, run, version, started_at, cost } = row;
    const record = Object.assign(blankRecord(agent, run), { version, began_at: started_at, cost });
    const story = new Story(record, row, setting);
    story.#course = course;
    return story;
  }

  /** A write that names no run is a run of its own, and its outcome is the run's. */
  static ofCall(history: CallHistory, setting: Setting): RunRecord {
    const { agent, version, time, judgments } = history.call;
    const record = Object.assign(blankRecord(agent, null), { version, began_at: time, single_call: true });
    const story = new Story(record, null, setting);
    const outcome = judgments.person ?? judgments.judge;
    // The row has only each source's latest word, so an outcome that was taken back is in the events alone.
    const earlier = history.events.flatMap((event) =>
      isEvent(CALL_JUDGED, event) && isOutcome(event.facts.source) && event.seq < (outcome?.seq ?? 0)
        ? { good: event.facts.good, seq: event.seq, time: event.time }
        : [],
    );
    if (outcome) story.#outcomes.push(...earlier, outcome);
    story.addCall(history);
    story.finish();
    const { state } = history.call;
    if (state === "rejected" || judgments.rule?.good === false) record.verdict = "bad";
    else if (!outcome && (isWaiting(history.call) || state === "released")) record.verdict = "open";
    return record;
  }

  private constructor(record: RunRecord, row: RunRow | null, { criterion, bounds, now }: Setting) {
    record.criterion = criterion;
    this.#record = record;
    this.#row = row;
    this.#now = now;
    this.#last_at = row?.last_at ?? record.began_at ?? now;
    this.#people = new People(record, Boolean(row?.lowered));
    this.#failures = new Failures(record);
    this.#deeds = new DeedBook(bounds);
  }

  addEvent(event: LedgerEvent): void {
    this.#people.addEvent(event);
    const { seq, time } = event;
    if (isEvent(RUN_JUDGED, event) && event.facts.action === null)
      this.#outcomes.push({ good: event.facts.good, source: event.facts.source, seq, time });
    if (isEvent(RUN_TOUCHED, event) && event.facts.kind === "rework") this.#reworks.push(time);
    // An agent's own word does not show that anything works again.
    if (isEvent(RUN_TOUCHED, event) && event.facts.kind === "repair" && !event.facts.own_report)
      this.#failures.repairs.push(time);
  }

  addCall(history: CallHistory): void {
    const { call } = history;
    const record = this.#record;
    record.version ??= call.version;
    this.#people.addCall(history, this.#now);
    this.#deeds.add(history);
    this.#addErrors(history);
    if (call.state === "missed") return;
    this.#last_seq = call.seq;
    record.reused_name ||= call.seq > (this.#outcomes[0]?.seq ?? Infinity);
    if (call.seq > (this.#outcomes.at(-1)?.seq ?? Infinity)) this.#outcomes.length = 0;
    record.on_silence ||= call.rule === "veto_passed" || call.result?.source === "assumed";
    if (call.effect === "read") return;
    record.claimed ||= isClaim(call);
    this.#looked_at ||= Boolean(call.judgments.person ?? call.judgments.judge);
    // A checkpointed run times its own failures, and these would count them twice.
    if (!this.#course) this.#failures.addWrite(history);
  }

  finish(): RunRecord {
    const record = this.#record;
    const outcome = this.#standingOutcome();
    if (outcome) record.verdict = outcome.good && this.#overruled === null ? "good" : "bad";
    else if (this.#row?.ended_at === null) record.verdict = "open";
    const wrong = outcome?.good === false;
    if (!this.#faulted_call && (wrong || this.#passed !== null)) {
      const before = wrong ? this.#outcomes.findIndex(({ good }) => !good) : 0;
      record.errors.push(Math.max(before, this.#passed ?? 0));
    }
    record.claimed &&= !this.#failures.isFailing && this.#wrong_since === null && !this.#looked_at;
    record.reworked = this.#wasReworked();
    record.deeds = this.#deeds.all;
    this.#people.finish();
    const wrong_since = this.#wrong_since ?? (wrong && this.#row ? this.#last_at : null);
    const stuck_since = this.#course ? this.#addCourse(this.#course) : null;
    const judged_good_at = record.verdict === "good" ? outcome?.time : undefined;
    this.#failures.finish(stuck_since ?? wrong_since, judged_good_at);
    return record;
  }

  /** The latest, except that a judge does not overrule a person who found this same work bad. */
  #standingOutcome(): Outcome | undefined {
    const personal = this.#outcomes.findLast(({ source }) => source === "run_person");
    return personal?.good === false && personal.seq > this.#last_seq ? personal : this.#outcomes.at(-1);
  }

  /** Its checks ran with the agent's credentials, so passing them is the agent's claim. Returns since when it has failed. */
  #addCourse({ version, stage, used, failures, recoveries_ms, failing_since, ended_at }: Course): number | null {
    const record = this.#record;
    record.version = version;
    record.criterion ??= FROZEN_CRITERION;
    record.cost ??= used.cost > 0 ? used.cost : null;
    record.claimed = stage === "completed";
    const unnoticed = Number(stage === "completed" && record.verdict === "bad");
    record.failure_kinds = { ...failures, silent_success: failures.silent_success + unnoticed };
    record.recoveries_ms = [...recoveries_ms];
    if (stage !== "completed") record.verdict = stage === "gave_up" || record.verdict === "bad" ? "bad" : "open";
    return failing_since ?? (stage === "gave_up" ? ended_at : null);
  }

  #addErrors(history: CallHistory): void {
    const { review, judgments, released_at } = history.call;
    const bad = badOutcomeOf(history.call);
    const ofRun = bad?.source === "run_person" || bad?.source === "run_judge";
    const caught = review !== null && (review.answer === "reject" || review.fingerprint !== null);
    const own = bad !== null && (!ofRun || judgments.person?.good === false);
    if (caught || own || judgments.rule?.good === false) this.#record.errors.push(reviewsPassed(history));
    if (!bad) return;
    if (own) this.#faulted_call = true;
    else this.#passed = Math.max(this.#passed ?? 0, reviewsPassed(history));
    if (released_at !== null) this.#wrong_since ??= released_at;
    // A judge's word on the run does not undo a person's.
    const { person, run_person, run_judge } = judgments;
    const stands = run_person?.good === false || (person?.good === false && person.seq > (run_person?.seq ?? 0));
    const outranks = stands && (run_judge?.seq ?? 0) > bad.seq;
    if (outranks || bad.seq > (this.#outcomes.at(-1)?.seq ?? Infinity)) this.#overruled ??= bad;
  }

  #wasReworked(): boolean {
    const passed = this.#outcomes.find(({ good }) => good);
    const deadline = Math.max(this.#last_at, passed?.time ?? 0) + REWORK_DAYS * DAY_MS;
    const withdrawn = passed && this.#outcomes.find(({ good, seq }) => !good && seq > passed.seq);
    const overruled = passed && (this.#overruled?.seq ?? 0) > passed.seq ? this.#overruled : null;
    const times = [...this.#reworks, withdrawn?.time, overruled?.time];
    return times.some((time) => typeof time === "number" && time <= deadline);
  }
}

function isClaim({ result }: DecisionRow): boolean {
  return result?.status === "succeeded" && result.source !== "settlement";
}
