import type { Bar } from "../api/standings.js";
import { joinKey } from "../ledger/events.js";
import { isJudged, type Mark, type Marks, type Range, widened } from "./marks.js";
import type { Stint } from "./standing.js";

export const DAY_MS = 86_400_000;

const CALENDAR = {
  day: { length: DAY_MS, origin: 0 },
  // 1970 began on a Thursday, and weeks begin on Monday.
  week: { length: 7 * DAY_MS, origin: 4 * DAY_MS },
};

export type CalendarCycle = Exclude<Bar["cycle"], "labelled">;

export function cycleLength(kind: CalendarCycle): number {
  return CALENDAR[kind].length;
}

/** When the UTC day or week that holds `time` began. */
export function cycleStart(kind: CalendarCycle, time: number): number {
  const { length, origin } = CALENDAR[kind];
  return Math.floor((time - origin) / length) * length + origin;
}

export interface Cycle {
  label: string;
  /** Null for a labelled cycle, which someone must close. */
  ends_at: number | null;
}

/** Where a unit is counted, and its incident if it becomes one. */
export interface Place {
  stint: number;
  cycle: Cycle;
  /** The UTC day, where the cycle is a label or the unit is pooled. */
  day?: string;
}

export function dayOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** A calendar cycle is named by its first day. Calls without a label share the empty one, which never ends. */
function cycleOf(kind: Bar["cycle"], time: number, label: string | null): Cycle {
  if (kind === "labelled") return { label: label ?? "", ends_at: null };
  const start = cycleStart(kind, time);
  return { label: dayOf(start), ends_at: start + cycleLength(kind) };
}

export function placeAt(stint: Stint, time: number, label: string | null): Place {
  const cycle = cycleOf(stint.bar.cycle, time, label);
  return stint.bar.cycle === "labelled" ? { stint: stint.id, cycle, day: dayOf(time) } : { stint: stint.id, cycle };
}

/** No caller can give a label that starts so, or close one. */
export const DAY_LABEL = joinKey("", "");

/** The caller picks the labels, so beside a labelled cycle incidents are counted by the day, in one that never ends. */
export function incidentCycles({ cycle, day }: Place): Cycle[] {
  return cycle.ends_at === null && day ? [cycle, { label: DAY_LABEL + day, ends_at: null }] : [cycle];
}

/** One cycle of one stint. */
export interface CycleCount extends Cycle {
  /** Picked or not. */
  units: number;
  unpicked_bad: number;
  /** The positions that its picked units span. */
  picked: Range | null;
  /** One past the latest of its positions that someone has judged. */
  judged_through: number;
  ended: boolean;
}

export function emptyCycle(cycle: Cycle): CycleCount {
  return { ...cycle, units: 0, unpicked_bad: 0, picked: null, judged_through: 0, ended: false };
}

export function cycleWithUnit<Count extends CycleCount>(cycle: Count, position: number | null): Count {
  return Object.assign({}, cycle, {
    units: cycle.units + 1,
    picked: position === null ? cycle.picked : widened(cycle.picked, position),
  });
}

export function cycleWithIncidents<Count extends CycleCount>(cycle: Count, change: number): Count {
  return { ...cycle, unpicked_bad: cycle.unpicked_bad + change };
}

export function cycleWithMark<Count extends CycleCount>(cycle: Count, position: number, mark: Mark): Count {
  return isJudged(mark) && position >= cycle.judged_through ? { ...cycle, judged_through: position + 1 } : cycle;
}

/** The cycles that count for an attempt beginning at position `from`: ended, with a judged unit of it in them. */
export function countedCycles(cycles: Iterable<CycleCount>, from: number, marks: Marks): number {
  // A judgment can be taken back, so the marks have the last word.
  const hasJudged = ({ picked, judged_through }: CycleCount): boolean => {
    const first = Math.max(from, picked?.from ?? 0);
    for (let position = judged_through - 1; position >= first; position--) if (isJudged(marks(position))) return true;
    return false;
  };
  return [...cycles].filter((cycle) => cycle.ended && hasJudged(cycle)).length;
}
