import type { Identity, Page, PageQuery } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import { cursorFor, type Filter, findPage } from "../store/paging.js";
import type { Table } from "../store/table.js";
import type { View } from "../store/transaction.js";
import { maySee } from "./access/roles.js";
import { name, parseInput } from "./input.js";

const CHARACTERS_PER_PAGE = 8 * 1024 * 1024;

/** Another agent's row is not found, rather than forbidden, so that ids cannot be probed. */
export async function requireVisible<Row extends { agent: string }>(
  view: View,
  identity: Identity,
  table: Table<Row>,
  what: string,
  id: string,
): Promise<Row> {
  const row = await view.rows.get(table, parseInput(name, id, "id"));
  if (row && maySee(identity, row.agent)) return row;
  throw new RungsError("not_found", `There is no ${what} ${id}.`);
}

export async function viewedPage<Row, Item>(
  view: View,
  table: Table<Row>,
  filters: Filter[],
  page: PageQuery & { descending?: boolean },
  viewOf: (view: View, row: Row) => Promise<Item>,
): Promise<Page<Item>> {
  const found = await findPage(view.rows, table, filters, page);
  const items: Item[] = [];
  for (const row of found.items) items.push(await viewOf(view, row));
  return { items, next: found.next };
}

/** As `viewedPage`, for rows with large content: it ends early once much has been read. A null view is left out. */
export async function boundedPage<Row, Item>(
  view: View,
  table: Table<Row>,
  filters: Filter[],
  page: PageQuery,
  viewOf: (view: View, row: Row) => Promise<Item | null>,
): Promise<Page<Item>> {
  const found = await findPage(view.rows, table, filters, page);
  const items: Item[] = [];
  for (const row of found.items) {
    const item = await viewOf(view, row);
    if (item !== null) items.push(item);
    if (view.rows.charactersRead > CHARACTERS_PER_PAGE) return { items, next: cursorFor(table.keyOf(row)) };
  }
  return { items, next: found.next };
}
