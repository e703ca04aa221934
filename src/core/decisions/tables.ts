import type { Effect, JsonObject } from "../../api/common.js";
import type { DecisionState } from "../../api/decisions.js";
import type { Canary } from "../../api/oversight.js";
import type { Authority, DecisionFinished, DecisionMade, DecisionRef, RunRef } from "../../gate/events.js";
import type { UnitRef } from "../../ladder/events.js";
import type { Source } from "../../ladder/judgments.js";
import { joinKey } from "../../ledger/events.js";
import type { RowReader } from "../../store/rows.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable, type Table } from "../../store/table.js";
import type { View } from "../../store/transaction.js";
import type { CanaryMark } from "../canaries/events.js";
import { inRun, serialOf } from "../runs/serials.js";

export interface JudgmentRow {
  good: boolean;
  critical: boolean;
  by: string | null;
  scores: Record<string, number> | null;
  time: number;
  seq: number;
}

/** Facts only. Each `seq` points at an event whose content has the rest, for as long as that is not erased. */
export interface DecisionRow extends DecisionRef, Authority {
  seq: number;
  time: number;
  run_serial: string | null;
  version: string;
  tool: string;
  effect: Effect | null;
  by: string;
  state: DecisionState;
  fingerprint: string;
  context_fingerprint?: string;
  subject?: string;
  span?: DecisionMade["span"];
  earlier: string | null;
  /** When the present state times out. */
  due: number | null;
  proceeds_at: number | null;
  released_at: number | null;
  repeatable: boolean;
  /** Where a waiting call got its last verdict. */
  resumed_seq: number | null;
  /** The latest from each person, while more were needed. */
  approvals?: { by: string; time: number; seq: number; fingerprint: string | null }[];
  review: {
    answer: "approve" | "reject";
    by: string;
    time: number;
    seq: number;
    fingerprint: string | null;
    ms: number;
    inferred?: true;
  } | null;
  result: (Pick<DecisionFinished, "status" | "source" | "by"> & { time: number; seq: number }) | null;
  unit: UnitRef | null;
  judgments: Partial<Record<Source, JudgmentRow>>;
  /** Every later event of it that may hold content. */
  contents: number[];
  /** Set on a canary, and on the look-ups of its run. None of them is a real call. Show only what is `revealed`. */
  canary?: CanaryMark & { revealed?: Canary };
}

export function refOfDecision({ id, agent, action, run }: DecisionRef): DecisionRef {
  return { id, agent, action, run };
}

export function isWaiting({ state }: DecisionRow): boolean {
  return state === "held" || state === "approved";
}

/** When a hold proceeds on silence. A window that the policy has since lengthened applies, and a shorter one does not. */
export function proceedsAt({ proceeds_at, time, due }: DecisionRow, veto_ms: number | null | undefined): number | null {
  if (proceeds_at === null) return null;
  const at = Math.max(proceeds_at, time + (veto_ms ?? 0));
  return at < (due ?? Infinity) ? at : null;
}

/** Who has approved the edit with this fingerprint, or with null the call as it was asked for. */
export function approversOf({ approvals = [] }: DecisionRow, fingerprint: string | null): string[] {
  return approvals.filter((each) => each.fingerprint === fingerprint).map(({ by }) => by);
}

export function isPicked({ unit }: DecisionRow): boolean {
  return unit !== null && unit.position !== null;
}

export function awaitsOutcome(row: DecisionRow): boolean {
  return isPicked(row) && row.state !== "held" && Object.keys(row.judgments).length === 0;
}

/** The states that people work through. Only these are indexed, so the calls that just run pay nothing for it. */
export const QUEUES: readonly DecisionState[] = ["held", "approved", "unknown"];

export const DECISIONS = documentTable<DecisionRow>("decisions", (row) => row.id, {
  agent: (row) => row.agent,
  action: (row) => row.action,
  version: (row) => row.version,
  run_serial: (row) => row.run_serial,
  subject: (row) => row.subject ?? null,
  state: (row) => row.state,
  queue: (row) => (QUEUES.includes(row.state) ? row.state : null),
  /** The stint that waits for this call to be judged. */
  awaiting: (row) => (awaitsOutcome(row) ? (row.unit?.stint ?? null) : null),
  due: (row) => row.due,
  canary: (row) => row.canary?.source ?? null,
});

/** Picked calls that nobody has judged, and whose judgment would still count. */
export const AWAITING_OUTCOME = "awaiting IN (SELECT stint FROM standings)";

export function decisionsOfRun(view: View, ref: RunRef): Promise<DecisionRow[]> {
  const [calls, ...parameters] = inRun(ref);
  return view.rows.find(DECISIONS, `${calls} ORDER BY key`, parameters);
}

type Scope = Pick<DecisionRef, "agent" | "run">;

/** A caller's key, or a call's fingerprint, is scoped to its agent and run. A call with no run is also scoped to its context. */
export async function scopedKey(rows: RowReader, scope: Scope, hash: string, context?: string): Promise<string> {
  // A run with no serial yet has no rows, and gets a key that none has.
  const within = scope.run === null ? joinKey("", scope.agent) : ((await serialOf(rows, scope)) ?? "-");
  return context === undefined ? joinKey(within, hash) : joinKey(within, hash, context);
}

export const KEYS = documentTable<{ key: string; id: string }>("call_keys", (row) => row.key);

/** What has become of one call, by its fingerprint, in one run. */
export interface RepeatRow {
  key: string;
  latest: string | null;
  rejected: string | null;
  edited: string | null;
}

export const REPEATS = documentTable<RepeatRow>("repeats", (row) => row.key);

/** The unsettled decisions that block a call, by agent and fingerprint, in every run. */
export const BLOCKED = documentTable<{ key: string; ids: string[] }>("blocked_calls", (row) => row.key);

/** A running total, as of now in `METERS` and as of each release in `METER_HISTORY`. */
export type TotalRow = { key: string; total: string };
export const METERS = documentTable<TotalRow>("meters", (row) => row.key);
export const METER_HISTORY = documentTable<TotalRow>("meter_history", (row) => row.key);

/** A waiting call with its redacted fields in the clear. It is no projection, and no event ever holds it. */
export interface SecretRow {
  id: string;
  fields: string[];
  args: JsonObject;
  context: JsonObject;
}

/**
 * SQLite keeps a row's first 1,002 bytes in its b-tree, where rebalancing leaves copies that `secure_delete` misses.
 * Behind this much padding, the secret lies in overflow pages, which never move and are zeroed when freed.
 */
const SECRET_PADDING = " ".repeat(1024);

export const SECRETS: Table<SecretRow> = {
  ...documentTable<SecretRow>("secrets", (row) => row.id),
  encode: (row) => [row.id, SECRET_PADDING + JSON.stringify(row)],
};

export const DECISIONS_MIGRATIONS = [
  createDocumentTables("decisions-1", {
    decisions: {
      columns: {
        agent: "text",
        action: "text",
        version: "text",
        run_serial: "text",
        subject: "text",
        state: "text",
        queue: "text",
        awaiting: "integer",
        due: "integer",
        canary: "integer",
      },
      indexes: [
        ["action", "key"],
        ["run_serial", "key"],
        ["subject", "key"],
        ["queue", "key"],
        ["awaiting", "key"],
        ["due", "key"],
        ["canary"],
      ],
    },
    call_keys: {},
    repeats: {},
    blocked_calls: {},
    meters: {},
    meter_history: {},
    secrets: {},
  }),
];
