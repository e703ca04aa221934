import type { EventType, LedgerEvent } from "../ledger/events.js";
import type { Rows } from "./rows.js";
import type { Migration } from "./schema.js";
import type { Table } from "./table.js";
import type { Project, Transaction } from "./transaction.js";

/** Folds one kind of event into rows. It sees facts alone, never content, policy or the clock. */
export interface Fold {
  type: string;
  apply(rows: Rows, event: LedgerEvent): Promise<void> | void;
}

export function fold<Facts>(
  type: EventType<Facts, unknown>,
  apply: (rows: Rows, event: LedgerEvent<Facts>) => Promise<void> | void,
): Fold {
  return { type: type.name, apply };
}

/** What to do when a row's `due` time has come. It must record an event that moves or clears that time. */
export interface Deadline<Row = unknown> {
  table: Table<Row>;
  meet(tx: Transaction, row: Row): Promise<void>;
}

/** What one part of Rungs adds to the store. */
export interface StoreModule {
  migrations: Migration[];
  /** The tables that `folds` can fill again from the ledger. */
  projections: Table<unknown>[];
  folds: Fold[];
  deadlines?: Deadline[];
}

export function projector(modules: readonly StoreModule[]): Project {
  const byType = new Map<string, Fold[]>();
  for (const each of modules.flatMap((module) => module.folds)) {
    byType.set(each.type, [...(byType.get(each.type) ?? []), each]);
  }
  return async (rows, event) => {
    for (const each of byType.get(event.type) ?? []) await each.apply(rows, event);
  };
}
