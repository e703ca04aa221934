import { DECISIONS } from "../../core/decisions/tables.js";
import { CONTENT_ERASED } from "../../ledger/events.js";
import { type Fold, fold } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import type { Table } from "../../store/table.js";

/** The event `seq` quotes these calls, so erasing any of them must reach it too. */
export async function eraseWithCalls(rows: Rows, decisions: readonly string[], seq: number): Promise<void> {
  for (const id of decisions)
    await rows.update(DECISIONS, id, (call) => ({ ...call, contents: [...call.contents, seq] }));
}

/** Marks each row whose own event has lost its content. The table needs a `seq` column. */
export function erasureFold<Row extends { seq: number; erased: boolean }>(table: Table<Row>): Fold {
  return fold(CONTENT_ERASED, async (rows, { facts: { events } }) => {
    const erased = new Set(events);
    for (const row of await rows.find(table, "seq >= ? AND seq <= ?", [events[0] ?? 0, events.at(-1) ?? 0]))
      if (erased.has(row.seq)) rows.put(table, { ...row, erased: true });
  });
}
