import type { RunRef } from "../../gate/events.js";
import { joinKey } from "../../ledger/events.js";
import type { SqlValue } from "../../store/driver.js";
import { keyPrefix } from "../../store/paging.js";
import type { RowReader } from "../../store/rows.js";
import { documentTable } from "../../store/table.js";

/**
 * A run's rows are keyed by a serial, not by its name. Names come in no order, so each run would have pages of its own
 * in every table. Serials keep the runs under way side by side, and a commit small however large the ledger is.
 */
export const RUN_SERIALS = documentTable<{ key: string; serial: string }>("run_serials", (row) => row.key, {
  serial: (row) => row.serial,
});

export function nameKey({ agent, run }: RunRef): string {
  return joinKey(run, agent);
}

/** The serial of a run that this event is the first to mention. */
export function serialAt(seq: number): string {
  return seq.toString(32).padStart(9, "0");
}

/** Null without a run, or for one that no event has mentioned. */
export async function serialOf(
  rows: RowReader,
  { agent, run }: { agent: string; run: string | null },
): Promise<string | null> {
  return run === null ? null : ((await rows.get(RUN_SERIALS, nameKey({ agent, run })))?.serial ?? null);
}

/** SQL over the table of decisions. Without `agent`, it takes in every agent's run of that name. */
export function inRun({ agent, run }: { agent?: string; run: string }): [sql: string, ...parameters: SqlValue[]] {
  if (agent !== undefined)
    return ["run_serial = (SELECT serial FROM run_serials WHERE key = ?)", nameKey({ agent, run })];
  const [range, ...bounds] = keyPrefix(run);
  return [`run_serial IN (SELECT serial FROM run_serials WHERE ${range})`, ...bounds];
}
