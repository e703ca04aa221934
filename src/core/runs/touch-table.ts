import type { Touch } from "../../api/runs.js";
import type { Reason } from "../../ladder/events.js";
import { eventType, joinKey } from "../../ledger/events.js";
import { fold } from "../../store/module.js";
import { keyPrefix } from "../../store/paging.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import type { View } from "../../store/transaction.js";
import { isoTime } from "../input.js";
import { runOrBlank } from "./folds.js";
import { RUNS, type RunRow } from "./table.js";

export interface RunTouched extends Omit<Touch, "time" | "reason"> {
  /** A keyed hash of the caller's name and key. */
  key: string | null;
  /** It came with the agent's own credentials. */
  own_report: boolean;
}
export const RUN_TOUCHED = eventType<RunTouched, Reason>("run.touched");

export interface TouchRow extends RunTouched {
  serial: string;
  seq: number;
  time: number;
}

export const TOUCHES = documentTable<TouchRow>("touches", (row) => joinKey(row.serial, row.key ?? row.seq));

export const TOUCHES_MIGRATION = createDocumentTables("touches-1", { touches: {} });

export const TOUCH_FOLD = fold(RUN_TOUCHED, async (rows, event) => {
  const { seq, time, facts } = event;
  const run = await runOrBlank(rows, facts, event);
  rows.put(TOUCHES, { ...facts, serial: run.serial, seq, time });
  rows.put(RUNS, { ...run, touches: (run.touches ?? 0) + 1, contents: [...run.contents, seq] });
});

export async function touchView(view: View, row: TouchRow): Promise<Touch> {
  const { agent, run, kind, initiated_by, active_minutes, waiting_minutes, by } = row;
  const reason = (await view.content(RUN_TOUCHED, row.seq))?.reason ?? null;
  return { agent, run, kind, initiated_by, active_minutes, waiting_minutes, by, time: isoTime(row.time), reason };
}

export async function touchesOf(view: View, { serial }: RunRow): Promise<Touch[]> {
  const [range, ...bounds] = keyPrefix(serial);
  const rows = (await view.rows.find(TOUCHES, range, bounds)).sort((one, other) => one.seq - other.seq);
  const touches: Touch[] = [];
  for (const row of rows) touches.push(await touchView(view, row));
  return touches;
}
