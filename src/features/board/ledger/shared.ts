import * as z from "zod";
import type { Identity, Page, PageQuery } from "../../../api/common.js";
import { RungsError } from "../../../api/errors.js";
import { maySee } from "../../../core/access/roles.js";
import { name, parseInput } from "../../../core/input.js";
import { promoteOrAnnounce } from "../../../core/standings/earning.js";
import { STANDINGS } from "../../../core/standings/tables.js";
import { DAY_MS } from "../../../ladder/cycles.js";
import { type Filter, findPage, keyPrefix } from "../../../store/paging.js";
import type { Table } from "../../../store/table.js";
import type { Transaction, View } from "../../../store/transaction.js";

/** What the use cases of results, evaluators, traces and failure modes have in common. */

export const moment = z.iso.datetime({ offset: true });

/** Allows a day, since a time written without its zone can be ahead by most of one. */
export function requirePast({ now }: View, iso: string, what: string): number {
  const time = Date.parse(iso);
  if (time > now + DAY_MS) throw new RungsError("invalid_input", `${what} is in the future: ${iso}.`);
  return Math.min(time, now);
}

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

/** `evals` may have been all that a promotion was waiting for. */
export async function reconsider(tx: Transaction, agent: string, version?: string): Promise<void> {
  const [range, ...bounds] = keyPrefix(agent);
  for (const standing of await tx.rows.find(STANDINGS, `${range} ORDER BY key`, bounds)) {
    if (standing.stint.bar.evals && (version ?? standing.version) === standing.version)
      await promoteOrAnnounce(tx, standing);
  }
}
