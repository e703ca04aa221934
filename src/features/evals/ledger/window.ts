import { RungsError } from "../../../api/errors.js";
import type { Bar } from "../../../api/standings.js";
import { CLOSED_CYCLES, CYCLES, standingKey } from "../../../core/standings/tables.js";
import { type CalendarCycle, cycleLength, cycleStart, dayOf } from "../../../ladder/cycles.js";
import type { StandingRef } from "../../../ladder/events.js";
import { joinKey } from "../../../ledger/events.js";
import type { View } from "../../../store/transaction.js";
import type { Window } from "./calls.js";

/** Which of the ledger's calls a cycle holds. It must have ended, or later calls would go unscored. */
export async function windowOf(
  view: View,
  ref: StandingRef,
  kind: Bar["cycle"],
  given: string | undefined,
): Promise<{ cycle: string; window: Window }> {
  if (kind !== "labelled") return calendarWindow(kind, given, view.now);
  if (given === undefined)
    throw new RungsError("invalid_input", `The bar of ${ref.action} has labelled cycles, so say which to score.`);
  if (!(await view.rows.get(CLOSED_CYCLES, joinKey(ref.agent, given))))
    throw new RungsError("conflict", `Cycle ${given} has not been closed. Close it first, with \`rungs cycle close\`.`);
  const like = `%${joinKey("", given).replace(/[!%_]/g, "!$&")}`;
  const stints = (await view.rows.find(CYCLES, "key LIKE ? ESCAPE '!'", [like])).filter(
    (row) => row.label === given && standingKey(row) === standingKey(ref),
  );
  const from = Math.min(view.now + 1, ...stints.map(({ since = Infinity }) => since));
  const to = Math.max(0, ...stints.map(({ until = view.now }) => until));
  return { cycle: given, window: { from, to, label: given } };
}

function calendarWindow(
  kind: CalendarCycle,
  given: string | undefined,
  now: number,
): { cycle: string; window: Window } {
  const within = given === undefined ? now - cycleLength(kind) : Date.parse(given);
  if (given !== undefined && (Number.isNaN(within) || dayOf(within) !== given))
    throw new RungsError("invalid_input", `A cycle of this bar is a ${kind}. Name it by a date, as in ${dayOf(now)}.`);
  const from = cycleStart(kind, within);
  const to = from + cycleLength(kind) - 1;
  if (to >= now) throw new RungsError("conflict", `The ${kind} of ${dayOf(from)} has not ended, in UTC.`);
  return { cycle: dayOf(from), window: { from, to, label: null } };
}
