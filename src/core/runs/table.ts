import type { RunRef } from "../../gate/events.js";
import { RUN_IDLE_MS, type RunConduct } from "../../gate/run.js";
import { joinKey } from "../../ledger/events.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import type { View } from "../../store/transaction.js";
import { serialAt, serialOf } from "./serials.js";

export interface RunRow extends RunRef, RunConduct {
  serial: string;
  /** Of its latest call. */
  version: string | null;
  started_at: number;
  /** The event that began it, or that took it up again after it had ended. */
  started_seq: number;
  /** How often a call has begun it or taken it up again, and when the use before the latest ended. */
  uses: number;
  previous_end: number;
  last_at: number;
  ended_at: number | null;
  calls: number;
  /** What it has released against per-run limits, by `joinKey(action, meter)`. */
  spent: Record<string, string>;
  cost: number | null;
  outcome: { good: boolean; by: string; time: number; human_minutes: number | null } | null;
  /** The plan that waits for an answer, and the answered one that its calls are held against. */
  plans?: { proposed?: string; binding?: string };
  /** Set on a canary's run, which no agent made and the gate never reads. */
  canary?: { calls: string[] };
  /** How many were recorded with `recordTouch`. */
  touches?: number;
  /** Its own events that may hold content. */
  contents: number[];
}

export function runKey({ agent, serial }: Pick<RunRow, "agent" | "serial">): string {
  return joinKey(agent, serial);
}

export const RUNS = documentTable<RunRow>("runs", runKey, {
  agent: (row) => row.agent,
  due: (row) => (row.ended_at === null ? row.last_at + RUN_IDLE_MS : null),
  lowered: (row) => (row.lowered ? 1 : null),
});

/** A quote in a name is escaped in the stored JSON, so only the field itself can match. */
export const OPEN_HANDOFF = `lowered = 1 AND doc LIKE '%"outcome":null%'`;

export const RUNS_MIGRATIONS = [
  createDocumentTables("runs-1", {
    run_serials: { columns: { serial: "text" } },
    runs: {
      columns: { agent: "text", due: "integer", lowered: "integer" },
      indexes: [
        ["due", "key"],
        ["lowered", "key"],
      ],
    },
  }),
];

export async function findRun(
  { rows }: Pick<View, "rows">,
  ref: { agent: string; run: string | null },
): Promise<RunRow | undefined> {
  const serial = await serialOf(rows, ref);
  return serial === null ? undefined : rows.require(RUNS, runKey({ agent: ref.agent, serial }));
}

/** Which use of a run's name a call made now belongs to, counted from 1. */
export function useOf(run: RunRow | undefined): number {
  return (run?.uses ?? 0) + Number(run?.ended_at !== null);
}

/** The event since which a run has been under way. One that is not under way starts now, after every event. */
export function startOf(run: RunRow | undefined): number {
  return run?.ended_at === null ? run.started_seq : Infinity;
}

/** One use of a run's name. */
export interface RunUse {
  serial: string;
  use: number;
}

/** The use that a call belongs to if it is the next event to be recorded. */
export function useNow({ head }: View, run: RunRow | undefined): RunUse {
  return { serial: run?.serial ?? serialAt(head.seq + 1), use: useOf(run) };
}
