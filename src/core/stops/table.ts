import type { Reason } from "../../ladder/events.js";
import { eventType } from "../../ledger/events.js";
import { fold, type StoreModule } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import type { View } from "../../store/transaction.js";

/** Null stands for every agent, or every action. */
export interface StopScope {
  agent: string | null;
  action: string | null;
}

export const STOPPED = eventType<StopScope & { by: string }, Reason>("stop.ordered");
export const RESUMED = eventType<StopScope & { by: string }, Reason>("stop.lifted");

export interface StopRow extends StopScope {
  by: string;
  time: number;
  seq: number;
}

/** One row holds them all: they are few, and every call reads them. */
const IN_FORCE = "in force";
const STOPS = documentTable<{ stops: StopRow[] }>("stops", () => IN_FORCE);

export function sameScope(one: StopScope, other: StopScope): boolean {
  return one.agent === other.agent && one.action === other.action;
}

async function othersThan(rows: Rows, scope: StopScope): Promise<StopRow[]> {
  return ((await rows.get(STOPS, IN_FORCE))?.stops ?? []).filter((stop) => !sameScope(stop, scope));
}

export const stopsModule: StoreModule = {
  migrations: [createDocumentTables("stops-1", { stops: {} })],
  projections: [STOPS],
  folds: [
    fold(STOPPED, async (rows, { seq, time, facts: { agent, action, by } }) => {
      rows.put(STOPS, { stops: [...(await othersThan(rows, { agent, action })), { agent, action, by, time, seq }] });
    }),
    fold(RESUMED, async (rows, { facts }) => rows.put(STOPS, { stops: await othersThan(rows, facts) })),
  ],
};

export async function stopsInForce(view: View): Promise<StopRow[]> {
  return (await view.rows.get(STOPS, IN_FORCE))?.stops ?? [];
}

export async function stopOn(
  view: View,
  { agent, action }: { agent: string; action: string | null },
): Promise<StopRow | undefined> {
  return (await stopsInForce(view)).find(
    (stop) => (stop.agent ?? agent) === agent && (stop.action ?? action) === action,
  );
}
