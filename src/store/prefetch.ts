import type { Key, Table } from "./table.js";
import type { Transaction } from "./transaction.js";

export type Want = (table: Table<unknown>, key: Key) => void;

/**
 * Names rows that a request is about to read. It may return a further step, which runs once they are in the cache.
 * It only saves round trips: a row that it misses is read when it is needed.
 */
export type Prefetch = (tx: Transaction, want: Want) => Promise<Prefetch | undefined>;

/** Reads what a whole batch wants, with one query for each table and step. */
export async function prefetchAll(tx: Transaction, prefetches: readonly (Prefetch | undefined)[]): Promise<void> {
  const wanted = new Map<Table<unknown>, Set<Key>>();
  const want: Want = (table, key) => void wanted.set(table, (wanted.get(table) ?? new Set<Key>()).add(key));
  for (let steps = prefetches; steps.length > 0; wanted.clear()) {
    const next: Prefetch[] = [];
    for (const step of steps) {
      const following = await step?.(tx, want);
      if (following) next.push(following);
    }
    await Promise.all([...wanted].map(([table, keys]) => tx.rows.getMany(table, [...keys])));
    steps = next;
  }
}
