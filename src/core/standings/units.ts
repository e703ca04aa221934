import { UNIT_MARKED } from "../../ladder/events.js";
import { assessGroup, markFor } from "../../ladder/judgments.js";
import { MARK } from "../../ladder/marks.js";
import type { Transaction } from "../../store/transaction.js";
import { findRun } from "../runs/table.js";
import { refOf, type UnitRow } from "./tables.js";

/** Records a picked unit's mark, if its calls, its run or the time have changed it. */
export async function updateMark(tx: Transaction, row: UnitRow): Promise<void> {
  const { position } = row.unit;
  if (position === null) return;
  const settles = assessGroup(row.group) === "good" ? await settlingTime(tx, row) : null;
  const mark = markFor(row.group, settles !== null && settles <= tx.now);
  const settles_at = mark === MARK.settling ? settles : null;
  if (mark === row.mark && settles_at === row.settles_at) return;
  await tx.record(UNIT_MARKED, { ...refOf(row), unit: { ...row.unit, position }, was: row.mark, mark, settles_at });
}

/** Null while its run is under way. An approval or a release can come after the run's end, and errors take time from then. */
async function settlingTime(tx: Transaction, row: UnitRow): Promise<number | null> {
  const { touched_at, settle_ms } = row;
  const run = await findRun(tx, row);
  if (!run) return touched_at + settle_ms;
  if (row.seq >= run.started_seq) return run.ended_at === null ? null : Math.max(run.ended_at, touched_at) + settle_ms;
  // Its run's name has been used again since. A time that it already has stands, or a nightly run might never settle.
  const afterEnd = row.mark === MARK.good ? 0 : (row.settles_at ?? run.previous_end + settle_ms);
  return Math.max(afterEnd, touched_at + settle_ms);
}
