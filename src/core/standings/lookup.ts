import { countedCycles } from "../../ladder/cycles.js";
import type { StandingRef } from "../../ladder/events.js";
import { attemptNumber } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import { keyPrefix } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { CYCLES, STANDINGS, type StandingRow, VERSIONS } from "./tables.js";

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

export async function cyclesOfAttempt(view: View, { stint, attempt }: StandingRow): Promise<number> {
  if (attempt.number === null) return 0;
  const [range, ...bounds] = keyPrefix(String(stint.id));
  return countedCycles(await view.rows.find(CYCLES, range, bounds), attempt.from);
}
