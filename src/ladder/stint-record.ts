import { joinKey } from "../ledger/events.js";
import {
  type CycleCount,
  cycleWithIncidents,
  cycleWithMark,
  cycleWithUnit,
  emptyCycle,
  incidentCycles,
  type Place,
} from "./cycles.js";
import type { CallFacts, CallJudged, UnitMarked, UnitRef } from "./events.js";
import {
  assess,
  assessGroup,
  EMPTY_GROUP,
  type Group,
  isBadGroup,
  type Judgments,
  markFor,
  withCall,
  withReassessment,
} from "./judgments.js";
import { MARK, type Mark, type Marks } from "./marks.js";
import { type LadderState, type Moment, refreeze, withMark, withPick } from "./standing.js";
import type { Terms } from "./terms.js";

interface Unit {
  group: Group;
  /** When its last call was made, answered or released. */
  touched_at: number;
  /** Of the bar under which it began. */
  settle_ms: number;
  settled: boolean;
  carried?: Place;
}

/**
 * The current stint's evidence, worked out from the calls and their judgments. It takes no recorded mark on trust.
 * It lasts as long as the rung, since the units of an earlier stint can still become incidents.
 */
export class StintRecord {
  state: LadderState;
  readonly cycles = new Map<string, CycleCount>();
  readonly marks: Marks = (position) => this.#marks[position] ?? MARK.unjudged;
  readonly #marks: Mark[] = [];
  /** Units that were not picked appear only once they are judged. */
  readonly #units = new Map<string, Unit>();
  readonly #judgments = new Map<string, Judgments>();
  readonly #missed = new Set<string>();

  constructor(state: LadderState) {
    this.state = state;
  }

  refreeze(terms: Terms, at: Moment): void {
    this.state = refreeze(this.state, terms, at);
    if (this.state.stint.id !== at.seq) return;
    this.#marks.length = 0;
    this.cycles.clear();
  }

  call(ref: NonNullable<CallFacts["unit"]>, { id, rule }: CallFacts, time: number): void {
    if (rule === "missed") this.#missed.add(id);
    if (ref.opens) this.#count(ref, (cycle) => cycleWithUnit(cycle, ref.position));
    if (ref.position === null) return;
    if (ref.opens) {
      this.state = withPick(this.state);
      this.#marks.push(MARK.unjudged);
    }
    const unit = this.#unit(ref);
    this.#store(ref, { ...unit, group: withCall(unit.group), touched_at: time, settled: false });
  }

  release(ref: UnitRef, time: number): void {
    const unit = this.#unit(ref);
    this.#store(ref, { ...unit, touched_at: time, settled: unit.settled && unit.settle_ms === 0 });
  }

  /** Returns 1 if the unit has turned bad, -1 if it no longer is, and otherwise 0. */
  judge(ref: UnitRef, { id, source, good }: CallJudged, time: number): number {
    const before = this.#judgments.get(id) ?? {};
    const after = { ...before, [source]: good };
    this.#judgments.set(id, after);
    const unit = this.#unit(ref);
    const missed = this.#missed.has(id);
    const group = withReassessment(unit.group, assess(before, missed), assess(after, missed));
    const touched_at = source === "review" ? time : unit.touched_at;
    this.#store(ref, { ...unit, group, touched_at, settled: unit.settled && assessGroup(group) === "good" });

    const change = Number(isBadGroup(group)) - Number(isBadGroup(unit.group));
    const place = unit.carried ?? (ref.position === null ? ref : null);
    if (place) this.#count(place, (cycle) => cycleWithIncidents(cycle, change));
    return change;
  }

  carry(ref: UnitRef, into: Place): void {
    const unit = this.#unit(ref);
    if ((unit.carried ?? ref).stint === into.stint) return;
    this.#store(ref, { ...unit, carried: into });
    this.#count(into, (cycle) => cycleWithIncidents(cycleWithUnit(cycle, null), Number(isBadGroup(unit.group))));
  }

  /** The event says when the run had ended. That `settle` had passed too is checked here. */
  settle({ unit: ref, mark }: UnitMarked, time: number): void {
    const unit = this.#unit(ref);
    this.#store(ref, { ...unit, settled: mark === MARK.good && time >= unit.touched_at + unit.settle_ms });
  }

  endCycle(label: string, time: number): void {
    const cycle = this.cycles.get(label);
    if (cycle && time >= (cycle.ends_at ?? time)) this.cycles.set(label, { ...cycle, ended: true });
  }

  #count(place: Place, change: (cycle: CycleCount) => CycleCount): void {
    if (place.stint !== this.state.stint.id) return;
    for (const cycle of incidentCycles(place)) {
      this.cycles.set(cycle.label, change(this.cycles.get(cycle.label) ?? emptyCycle(cycle)));
    }
  }

  #unit({ stint, name }: UnitRef): Unit {
    const { settle_ms } = this.state.stint.bar;
    return this.#units.get(joinKey(stint, name)) ?? { group: EMPTY_GROUP, touched_at: 0, settle_ms, settled: false };
  }

  #store(ref: UnitRef, unit: Unit): void {
    this.#units.set(joinKey(ref.stint, ref.name), unit);
    if (ref.position === null || ref.stint !== this.state.stint.id) return;
    const was = this.marks(ref.position);
    const mark = markFor(unit.group, unit.settled);
    if (mark === was) return;
    this.#marks[ref.position] = mark;
    this.state = withMark(this.state, ref.position, was, mark);
    const cycle = this.cycles.get(ref.cycle.label);
    if (cycle) this.cycles.set(cycle.label, cycleWithMark(cycle, ref.position, mark));
  }
}
