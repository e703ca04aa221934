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

/** Null while the run is under way. An approval can come after an idle run has ended, and errors take time from then. */
async function settlingTime(tx: Transaction, { agent, run, touched_at, settle_ms }: UnitRow): Promise<number | null> {
  const ended_at = run === null ? touched_at : ((await findRun(tx, { agent, run }))?.ended_at ?? null);
  return ended_at === null ? null : Math.max(ended_at, touched_at) + settle_ms;
}
