import type { Connection } from "./driver.js";
import type { Deadline } from "./module.js";
import type { Transaction } from "./transaction.js";

const DEADLINES_PER_BATCH = 500;

export async function earliestDeadline(connection: Connection, deadlines: readonly Deadline[]): Promise<number> {
  const columns = deadlines.map(
    ({ table }) => `(SELECT min(due) FROM ${table.name} WHERE due IS NOT NULL) AS ${table.name}`,
  );
  const [earliest] = await connection.query<Record<string, number | null>>(`SELECT ${columns.join(", ")}`);
  return Math.min(...Object.values(earliest ?? {}).map((due) => due ?? Infinity));
}

/** Meets one batch of the deadlines that have passed, earliest first. */
export async function meetDeadlines(tx: Transaction, deadlines: readonly Deadline[]): Promise<void> {
  const passed: { deadline: Deadline; row: unknown; due: number }[] = [];
  for (const deadline of deadlines) {
    const rows = await tx.rows.find(deadline.table, "due <= ? ORDER BY due, key LIMIT ?", [
      tx.now,
      DEADLINES_PER_BATCH,
    ]);
    for (const row of rows) passed.push({ deadline, row, due: deadline.table.dueAt?.(row) ?? tx.now });
  }
  for (const { deadline, row } of passed.sort((a, b) => a.due - b.due).slice(0, DEADLINES_PER_BATCH)) {
    const { table } = deadline;
    // An earlier deadline of this batch may have moved this one.
    const current = await tx.rows.require(table, table.keyOf(row));
    if ((table.dueAt?.(current) ?? Infinity) <= tx.now) await deadline.meet(tx, current);
    // Writing the row again repairs a `due` column that disagrees with it, which would otherwise stall every writer.
    else tx.rows.put(table, current);
  }
}
