import type { Identity, Page, PageQuery } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import { type Filter, findPage } from "../store/paging.js";
import type { Table } from "../store/table.js";
import type { View } from "../store/transaction.js";
import { maySee } from "./access/roles.js";
import { name, parseInput } from "./input.js";

/** Reading the rows of a table that has an `agent`. */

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
