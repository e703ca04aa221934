import { type CycleCount, cycleWithMark, cycleWithUnit, emptyCycle } from "./cycles.js";
import type { CallFacts, CallJudged, UnitMarked, UnitRef } from "./events.js";
import {
  assess,
  assessGroup,
  EMPTY_GROUP,
  type Group,
  isBadAssessment,
  type Judgments,
  markFor,
  withCall,
  withReassessment,
} from "./judgments.js";
import { MARK, type Mark, type Marks } from "./marks.js";
import { type LadderState, withMark, withPick } from "./standing.js";

interface Unit {
  group: Group;
  last_call_at: number;
  settled: boolean;
}

/** One stint's evidence, worked out from the calls and their judgments. It takes no recorded mark on trust. */
export class StintRecord {
  state: LadderState;
  readonly cycles = new Map<string, CycleCount>();
  readonly marks: Marks = (position) => this.#marks[position] ?? MARK.unjudged;
  readonly #marks: Mark[] = [];
  /** Units that were not picked appear only once they are judged. */
  readonly #units = new Map<string, Unit>();
  readonly #judgments = new Map<string, Judgments>();

  constructor(state: LadderState) {
    this.state = state;
  }

  call(ref: NonNullable<CallFacts["unit"]>, time: number): void {
    if (ref.opens) {
      const cycle = this.cycles.get(ref.cycle.label) ?? emptyCycle(ref.cycle);
      this.cycles.set(cycle.label, cycleWithUnit(cycle, ref.position));
    }
    if (ref.position === null) return;
    if (ref.opens) {
      this.state = withPick(this.state);
      this.#marks.push(MARK.unjudged);
    }
    this.#store(ref, { group: withCall(this.#unit(ref).group), last_call_at: time, settled: false });
  }

  judge(ref: UnitRef, { id, source, good }: CallJudged): void {
    const before = this.#judgments.get(id) ?? {};
    const after = { ...before, [source]: good };
    this.#judgments.set(id, after);
    const unit = this.#unit(ref);
    const group = withReassessment(unit.group, assess(before), assess(after));
    this.#store(ref, { ...unit, group, settled: unit.settled && assessGroup(group) === "good" });

    const cycle = this.cycles.get(ref.cycle.label);
    if (ref.position !== null || !cycle) return;
    const change = Number(isBadAssessment(assessGroup(group))) - Number(isBadAssessment(assessGroup(unit.group)));
    this.cycles.set(cycle.label, { ...cycle, unpicked_bad: cycle.unpicked_bad + change });
  }

  /** The event says when the run had ended. That `settle` had passed too is checked here. */
  settle({ unit: ref, mark }: UnitMarked, time: number): void {
    const unit = this.#unit(ref);
    const settled = mark === MARK.good && time >= unit.last_call_at + this.state.stint.bar.settle_ms;
    this.#store(ref, { ...unit, settled });
  }

  endCycle(label: string, time: number): void {
    const cycle = this.cycles.get(label);
    if (cycle && time >= (cycle.ends_at ?? time)) this.cycles.set(label, { ...cycle, ended: true });
  }

  #unit(ref: UnitRef): Unit {
    return this.#units.get(ref.name) ?? { group: EMPTY_GROUP, last_call_at: 0, settled: false };
  }

  #store(ref: UnitRef, unit: Unit): void {
    this.#units.set(ref.name, unit);
    if (ref.position === null) return;
    const was = this.marks(ref.position);
    const mark = markFor(unit.group, unit.settled);
    if (mark === was) return;
    this.#marks[ref.position] = mark;
    this.state = withMark(this.state, ref.position, was, mark);
    const cycle = this.cycles.get(ref.cycle.label);
    if (cycle) this.cycles.set(cycle.label, cycleWithMark(cycle, ref.position, mark));
  }
}
