import type { Page, PageQuery } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import { textFault } from "../api/json.js";
import type { SqlValue } from "./driver.js";
import type { RowReader } from "./rows.js";
import type { Table } from "./table.js";

export const DEFAULT_PAGE_SIZE = 100;

/** SQL with its parameters. A filter that is undefined, or has an undefined parameter, is left out. */
export type Filter = [sql: string, ...parameters: (SqlValue | undefined)[]] | undefined;

export function cursorFor(key: string | number): string {
  return Buffer.from(String(key)).toString("base64url");
}

function keyAfter(cursor: string): string {
  const key = Buffer.from(cursor, "base64url").toString();
  if (cursorFor(key) === cursor && textFault(key) === null) return key;
  throw new RungsError("invalid_input", "`after` is not a cursor. Pass the `next` of the previous page.");
}

/** One page of a document table, in the order of its key. */
export async function findPage<Row>(
  rows: RowReader,
  table: Table<Row>,
  filters: readonly Filter[],
  { after, limit = DEFAULT_PAGE_SIZE, descending = false }: PageQuery & { descending?: boolean },
): Promise<Page<Row>> {
  const used = [...filters, [descending ? "key < ?" : "key > ?", after && keyAfter(after)] satisfies Filter].filter(
    (filter): filter is [string, ...SqlValue[]] => filter !== undefined && !filter.includes(undefined),
  );
  const where = used.map(([sql]) => sql).join(" AND ") || "1 = 1";
  const parameters = used.flatMap(([, ...values]) => values);
  const found = await rows.find(table, `${where} ORDER BY key ${descending ? "DESC" : "ASC"} LIMIT ?`, [
    ...parameters,
    limit + 1,
  ]);
  const items = found.slice(0, limit);
  const last = items.at(-1);
  return { items, next: found.length > limit && last ? cursorFor(table.keyOf(last)) : null };
}

/** Rows whose key begins with these parts, for keys made by `joinKey`. */
export function keyPrefix(prefix: string): [string, string, string] {
  return ["key > ? AND key < ?", `${prefix}\u001f`, `${prefix} `];
}
