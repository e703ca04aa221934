import { countedCycles } from "../../ladder/cycles.js";
import type { StandingRef } from "../../ladder/events.js";
import type { Marks } from "../../ladder/marks.js";
import { attemptNumber } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import { keyPrefix } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { CYCLES, type CycleRow, STANDINGS, type StandingRow, VERSIONS } from "./tables.js";

export function versionsOf(view: View, { agent, action }: { agent: string; action: string }): Promise<StandingRow[]> {
  const [range, ...bounds] = keyPrefix(joinKey(agent, action));
  return view.rows.find(STANDINGS, `${range} ORDER BY key`, bounds);
}

export async function isRegistered(view: View, standing: StandingRow): Promise<boolean> {
  return (
    standing.first || ((await view.rows.get(VERSIONS, joinKey(standing.agent, standing.version)))?.registered ?? false)
  );
}

export async function isRetired(view: View, { agent, version }: Omit<StandingRef, "action">): Promise<boolean> {
  return (await view.rows.get(VERSIONS, joinKey(agent, version)))?.retired ?? false;
}

export async function numberOfAttempt(view: View, standing: StandingRow): Promise<number> {
  if (standing.attempt.number !== null) return standing.attempt.number;
  return attemptNumber(standing, (await isRegistered(view, standing)) ? [] : await versionsOf(view, standing));
}

export function cyclesOfStint(view: View, { stint }: StandingRow): Promise<CycleRow[]> {
  const [range, ...bounds] = keyPrefix(String(stint.id));
  return view.rows.find(CYCLES, `${range} ORDER BY key`, bounds);
}

export async function cyclesOfAttempt(view: View, standing: StandingRow, marks: Marks): Promise<number> {
  const { number, from } = standing.attempt;
  return number === null ? 0 : countedCycles(await cyclesOfStint(view, standing), from, marks);
}
