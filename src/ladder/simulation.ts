import type { Basis, Rung } from "../api/common.js";
import type { ChangeCause } from "../api/standings.js";
import type { ActionPolicy } from "../policy/policy.js";
import { attemptAlpha } from "../stats/mixture.js";
import { attemptAlarm, declineAlarm } from "./demotion.js";
import { MARK, type Mark, type Marks } from "./marks.js";
import { earnedPromotion, shortfall } from "./promotion.js";
import { isAbove, rungAbove, rungBelow, successFor } from "./rungs.js";
import {
  attemptNumber,
  basisAfterDemotion,
  changeRung,
  type LadderState,
  type Moment,
  needsNumber,
  openLadder,
  type RungChange,
  restartAttempt,
  termsOf,
  withMark,
  withNumber,
  withPick,
} from "./standing.js";
import { RULES } from "./terms.js";
import { CRITICAL_CAP, inheritance } from "./versions.js";

export interface SimulatedStep {
  version: string;
  time: number;
  /** Any numbers that put cycles in order: this step's, and the latest that has begun. */
  cycle: number;
  latest_cycle: number;
  /** A unit that was picked, judged and settled at once. Null only lets time pass. */
  outcome: "good" | "bad" | "critical" | null;
}

export interface SimulatedChange {
  version: string;
  from: Rung;
  to: Rung;
  cause: ChangeCause;
}

interface Version {
  name: string;
  state: LadderState;
  record: Mark[];
  marks: Marks;
  /** Cycles with a judged unit of the current attempt. */
  cycles: Set<number>;
  used_at: number;
}

/** One action on the real ladder rules, in memory. Every version is registered and every earned promotion signed. */
export class Simulation {
  readonly #action: ActionPolicy;
  readonly #versions = new Map<string, Version>();
  #latest: Version | undefined;
  #at: Moment = { seq: 0, time: 0 };

  constructor(action: ActionPolicy) {
    this.#action = action;
  }

  /** Steps must come in time order. Returns the rung changes that this one caused, at most one for each version. */
  step(step: SimulatedStep): SimulatedChange[] {
    this.#at = { seq: this.#at.seq + 1, time: step.time };
    const previous = this.#latest?.state.step.rung;
    const known = this.#versions.get(step.version);
    const version = known ?? this.#open(step.version);
    version.used_at = step.time;
    this.#latest = version;

    const { rung } = version.state.step;
    if (step.outcome !== null) this.#mark(version, step);
    const changes = step.outcome === "critical" ? this.#capAll() : this.#read(version, step);
    if (known || previous === undefined || previous === rung) return changes;
    const own = changes.find((change) => change.version === version.name);
    const others = changes.filter((change) => change !== own);
    return [{ version: version.name, to: rung, cause: "new_version", ...own, from: previous }, ...others];
  }

  /** Where the version used last stands. */
  standing(): { version: string; rung: Rung; basis: Basis; reviews_needed: number | null } | undefined {
    if (!this.#latest) return undefined;
    const { name, state, marks } = this.#latest;
    const { bar } = state.stint;
    const { target } = state.attempt;
    const alpha = attemptAlpha(bar.confidence, attemptNumber(state, []));
    const reviews_needed = target && shortfall(state, marks, successFor(bar, target), alpha).reviews;
    return { version: name, rung: state.step.rung, basis: state.step.basis, reviews_needed };
  }

  #open(name: string): Version {
    const earlier = [...this.#versions.values()].map(({ state, used_at }) => ({ state, used_at, retired: false }));
    const rung = earlier.length === 0 ? this.#action.start : inheritance(this.#action, earlier, this.#at.time).to;
    const record: Mark[] = [];
    const version: Version = {
      name,
      state: openLadder(this.#changeTo(rung, "granted"), this.#at),
      record,
      marks: (position) => record[position] ?? MARK.unjudged,
      cycles: new Set(),
      used_at: this.#at.time,
    };
    this.#versions.set(name, version);
    return version;
  }

  #mark(version: Version, step: SimulatedStep): void {
    const position = version.state.stint.picked;
    const mark = step.outcome === "good" ? MARK.good : MARK.bad;
    version.record.push(mark);
    version.cycles.add(step.cycle);
    version.state = withMark(withPick(version.state), position, MARK.unjudged, mark);
    if (needsNumber(version.state)) version.state = withNumber(version.state, attemptNumber(version.state, []));
  }

  #read(version: Version, step: SimulatedStep): SimulatedChange[] {
    if (step.outcome === "bad") {
      const changed = { from: version.record.length - 1, to: version.record.length };
      const below = rungBelow(this.#action, version.state.step.rung);
      if (below && declineAlarm(version.state, version.marks, changed)) return [this.#move(version, below, "cusum")];
      if (attemptAlarm(version.state, version.marks, changed)) this.#restart(version);
    }
    const { target } = version.state.attempt;
    const ended = version.cycles.size - Number(version.cycles.has(step.latest_cycle));
    return target && earnedPromotion(version.state, version.marks, ended)
      ? [this.#move(version, target, "evidence")]
      : [];
  }

  #capAll(): SimulatedChange[] {
    const changes: SimulatedChange[] = [];
    for (const version of this.#versions.values()) {
      if (isAbove(version.state.step.rung, CRITICAL_CAP)) changes.push(this.#move(version, CRITICAL_CAP, "critical"));
      else this.#restart(version);
    }
    return changes;
  }

  #restart(version: Version): void {
    version.state = restartAttempt(version.state, termsOf(version.state), this.#at);
    version.cycles.clear();
  }

  #move(version: Version, to: Rung, cause: ChangeCause): SimulatedChange {
    const from = version.state.step.rung;
    const basis = cause === "evidence" ? "earned" : basisAfterDemotion(version.state, to);
    version.state = changeRung(version.state, this.#changeTo(to, basis), this.#at);
    version.record.length = 0;
    version.cycles.clear();
    return { version: version.name, from, to, cause };
  }

  #changeTo(to: Rung, basis: Basis): RungChange {
    return {
      to,
      basis,
      receipt: "",
      terms: { rules: RULES, bar: this.#action.bar, covers: "", target: rungAbove(this.#action, to) },
    };
  }
}
