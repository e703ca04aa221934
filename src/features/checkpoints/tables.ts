import { runKey } from "../../core/runs/table.js";
import { joinKey } from "../../ledger/events.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";

/** The latest decision on one call of a segment. */
export interface SlotRow {
  serial: string;
  slot: string;
  segment: number;
  decision: string;
  seq: number;
  undo: string | null;
}

export function slotKey({ serial, slot }: Pick<SlotRow, "serial" | "slot">): string {
  return joinKey(serial, slot);
}

export const SLOTS = documentTable<SlotRow>("segment_calls", slotKey, {
  serial: (row) => row.serial,
  segment: (row) => row.segment,
  seq: (row) => row.seq,
  decision: (row) => row.decision,
});

/** The worker that last claimed a run. Its signs of life are no events, which would fill the ledger. */
export interface LeaseRow {
  agent: string;
  serial: string;
  worker: string;
  ms: number;
  seen_at: number;
  /** The number of its latest report. */
  reported: number;
}

export const LEASES = documentTable<LeaseRow>("run_leases", runKey);

export const CHECKPOINT_MIGRATIONS = [
  createDocumentTables("checkpoints-1", {
    checkpointed_runs: {
      columns: { agent: "text", open: "integer", subject: "text" },
      indexes: [["open", "key"], ["subject"]],
    },
    segment_calls: {
      columns: { serial: "text", segment: "integer", seq: "integer", decision: "text" },
      indexes: [["serial", "segment", "seq"], ["decision"]],
    },
    run_leases: {},
  }),
];
