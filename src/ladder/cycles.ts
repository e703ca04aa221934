import type { Bar } from "../api/standings.js";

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

/** A calendar cycle is named by its first day. Calls without a label share the empty one, which never ends. */
export function cycleOf(kind: Bar["cycle"], time: number, label: string | null): Cycle {
  if (kind === "labelled") return { label: label ?? "", ends_at: null };
  const start = cycleStart(kind, time);
  return { label: new Date(start).toISOString().slice(0, 10), ends_at: start + cycleLength(kind) };
}
