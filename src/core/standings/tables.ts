import type { Bar, Tally } from "../../api/standings.js";
import type { CycleCount, Place } from "../../ladder/cycles.js";
import type { RungChanged, StandingRef, UnitRef } from "../../ladder/events.js";
import type { Group } from "../../ladder/judgments.js";
import { MARK, type Mark } from "../../ladder/marks.js";
import { type Pool, poolName } from "../../ladder/pools.js";
import type { Signature } from "../../ladder/signatures.js";
import type { LadderState } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import type { RunUse } from "../runs/table.js";

export interface StandingRow extends LadderState, StandingRef {
  /** The action's first version, which counts as registered. */
  first: boolean;
  /** False while it stands on the rung that it opened on. */
  changed?: boolean;
  /** The latest stints that a new bar began. Every other stint begins with a receipt. */
  refrozen?: number[];
  used_at: number;
  lifetime: { calls: Tally; runs: Tally; denied: number };
  contradicted: string[];
  /** The decision whose critical outcome has yet to cap the action. */
  owes_cap?: string;
  /** These two last only as long as the attempt. */
  signatures?: Signature[];
  announced?: true;
}

export function standingKey({ agent, action, version }: StandingRef): string {
  return joinKey(agent, action, version);
}

export function refOf({ agent, action, version }: StandingRef): StandingRef {
  return { agent, action, version };
}

export const STANDINGS = documentTable<StandingRow>("standings", standingKey, {
  agent: (row) => row.agent,
  action: (row) => row.action,
  stint: (row) => row.stint.id,
});

export interface UnitRow extends StandingRef {
  unit: UnitRef;
  /** The event that opened it. */
  seq: number;
  /** Where it counts now that a new bar has ended its stint. */
  carried?: Place;
  run: string | null;
  group: Group;
  /** As last recorded. A unit that was not picked stays unjudged. */
  mark: Mark;
  settle_ms: number;
  /** When its last call was made, answered or released. */
  touched_at: number;
  settles_at: number | null;
  audit_due_at: number | null;
}

/** A run's name can be used again after its end, and each use is a unit of its own. */
export function runUnitName({ serial, use }: RunUse): string {
  return `run:${serial}:${use}`;
}

export function unitKey({ stint, name }: Pick<UnitRef, "stint" | "name">): string {
  // The name comes first, since it rises with time: new units then share pages, whatever their actions.
  return joinKey(name, stint);
}

export const UNITS = documentTable<UnitRow>("units", (row) => unitKey(row.unit), {
  due: ({ settles_at, audit_due_at }) =>
    settles_at === null ? audit_due_at : Math.min(settles_at, audit_due_at ?? Infinity),
  awaits_run: ({ agent, run, mark, settles_at }) =>
    run !== null && mark === MARK.settling && settles_at === null ? joinKey(agent, run) : null,
});

/** All of one standing's calls in one run, for the lifetime counts. */
export const RUN_TALLIES = documentTable<{ key: string; group: Group }>("run_tallies", (row) => row.key);

/** A stint's marks, in pages. Positions that no page reaches are unjudged. */
export const MARK_PAGES = documentTable<{ key: string; marks: string }>("mark_pages", (row) => row.key);

export interface CycleRow extends CycleCount, StandingRef {
  stint: number;
  /** When a call first opened a unit in it, and when it ended. Each is absent until then. */
  since?: number;
  until?: number;
}

export const CYCLES = documentTable<CycleRow>("cycles", (row) => joinKey(row.stint, row.label), {
  due: (row) => (row.ended ? null : row.ends_at),
  awaits_close: (row) => (row.ended || row.ends_at !== null ? null : joinKey(row.agent, row.label)),
});

export type PoolRow = Pool & { agent: string; action: string };

export function poolKey(row: PoolRow): string {
  return joinKey(row.agent, row.action, poolName(row));
}

export const POOLS = documentTable<PoolRow>("version_pools", poolKey);

export const CLOSED_CYCLES = documentTable<{ agent: string; label: string }>("closed_cycles", (row) =>
  joinKey(row.agent, row.label),
);

export interface ReceiptRow extends Omit<RungChanged, "terms"> {
  seq: number;
  time: number;
  bar: Bar;
  bar_frozen_at: number;
  /** For a promotion on evidence: the stint that earned it, and where in it the attempt began. */
  earned_in: { stint: number; from: number } | null;
  contradicted: { time: number; decision: string } | null;
}

export const RECEIPTS = documentTable<ReceiptRow>("receipts", (row) => row.receipt, {
  agent: (row) => row.agent,
  action: (row) => row.action,
  version: (row) => row.version,
  stint: (row) => row.earned_in?.stint ?? null,
});

export interface VersionRow {
  agent: string;
  version: string;
  registered: boolean;
  retired: boolean;
}

export const VERSIONS = documentTable<VersionRow>("versions", (row) => joinKey(row.agent, row.version), {
  agent: (row) => row.agent,
});

export const STANDINGS_MIGRATIONS = [
  createDocumentTables("standings-1", {
    standings: { columns: { agent: "text", action: "text", stint: "integer" } },
    units: { columns: { due: "integer", awaits_run: "text" }, indexes: [["due", "key"], ["awaits_run"]] },
    run_tallies: {},
    mark_pages: {},
    cycles: { columns: { due: "integer", awaits_close: "text" }, indexes: [["due", "key"], ["awaits_close"]] },
    closed_cycles: {},
    version_pools: {},
    receipts: {
      columns: { agent: "text", action: "text", version: "text", stint: "integer" },
      indexes: [["agent", "action", "key"], ["stint"]],
    },
    versions: { columns: { agent: "text" } },
  }),
];
