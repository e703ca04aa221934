/** Keeps the order of first appearance. */
export function groupBy<Item, Key>(items: Iterable<Item>, keysOf: (item: Item) => Key[]): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
  return groups;
}

export function sumOf<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}
