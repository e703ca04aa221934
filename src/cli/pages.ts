import type { Page, PageQuery } from "../api/common.js";

const LARGEST_PAGE = 1000;

/** Reads on until it has `limit` items or the list ends, since a page may come back short. */
export async function readPages<Item>(
  list: (query: PageQuery) => Promise<Page<Item>>,
  { after, limit = Number.POSITIVE_INFINITY }: PageQuery = {},
): Promise<Page<Item>> {
  const items: Item[] = [];
  let next = after ?? null;
  do {
    const page = await list({ after: next ?? undefined, limit: Math.min(LARGEST_PAGE, limit - items.length) });
    items.push(...page.items);
    next = page.next;
  } while (next !== null && items.length < limit);
  return { items, next };
}
