import type { Rung } from "../api/common.js";
import { joinKey } from "../ledger/events.js";
import type { UnitRef } from "./events.js";

/**
 * One UTC day on one rung, over all of an action's unregistered versions. Each version has a chart of its own, so
 * without this a caller could outrun demotion by changing its version's name.
 */
export interface Pool {
  rung: Rung;
  day: string;
  all: { units: number; bad: number };
  picked: { units: number; bad: number };
  /** The first two versions to have had a bad unit. */
  versions: string[];
  /** The event that last added a bad unit. */
  last_bad: number;
}

export function poolName({ rung, day }: Pick<Pool, "rung" | "day">): string {
  return joinKey(rung, day);
}

/** The pool that a unit joins, with nothing in it. */
export function emptyPoolOf({ pool, day }: UnitRef): Pool | null {
  const none = { units: 0, bad: 0 };
  return pool && day ? { rung: pool, day, all: none, picked: none, versions: [], last_bad: 0 } : null;
}

function counted<Count extends Pool>(pool: Count, unit: UnitRef, units: number, bad: number): Count {
  const add = (count: Pool["all"]): Pool["all"] => ({ units: count.units + units, bad: count.bad + bad });
  return { ...pool, all: add(pool.all), picked: unit.position === null ? pool.picked : add(pool.picked) };
}

export function poolWithUnit<Count extends Pool>(pool: Count, unit: UnitRef): Count {
  return counted(pool, unit, 1, 0);
}

/** `change` is 1 for a unit that has turned bad, and -1 for one that no longer is. */
export function poolWithBad<Count extends Pool>(
  pool: Count,
  unit: UnitRef,
  change: number,
  by: { version: string; seq: number },
): Count {
  const next = counted(pool, unit, 0, change);
  if (change < 0) return next;
  return { ...next, versions: [...new Set([...pool.versions, by.version])].slice(0, 2), last_bad: by.seq };
}
