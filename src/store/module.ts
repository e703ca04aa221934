import type { EventType, LedgerEvent } from "../ledger/events.js";
import type { Rows } from "./rows.js";
import type { Migration } from "./schema.js";
import type { Table } from "./table.js";
import type { Transaction } from "./transaction.js";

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

/** Follows from an event in the same commit. Unlike a fold it may read the policy, and a rebuild does not repeat it. */
export interface Reaction {
  type: string;
  apply(tx: Transaction, event: LedgerEvent): Promise<void> | void;
}

export function reaction<Facts>(
  type: EventType<Facts, unknown>,
  apply: (tx: Transaction, event: LedgerEvent<Facts>) => Promise<void> | void,
): Reaction {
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
  reactions?: Reaction[];
  deadlines?: Deadline[];
  /** Tables that hold what no event does, and that a copy of the ledger must carry. */
  own?: Table<unknown>[];
}

/** Hands an event to each fold, or each reaction, of its type. */
export function dispatcher<Target>(
  handlers: readonly { type: string; apply(target: Target, event: LedgerEvent): Promise<void> | void }[],
): (target: Target, event: LedgerEvent) => Promise<void> {
  const byType = new Map<string, typeof handlers>();
  for (const each of handlers) byType.set(each.type, [...(byType.get(each.type) ?? []), each]);
  return async (target, event) => {
    for (const each of byType.get(event.type) ?? []) await each.apply(target, event);
  };
}
