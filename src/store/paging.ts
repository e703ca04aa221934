import type { Page, PageQuery } from "../api/common.js";
import { RungsError } from "../api/errors.js";
import { textFault } from "../api/json.js";
import type { Connection, SqlValue } from "./driver.js";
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
  throw new RungsError("invalid_input", "`after` is not a cursor. Pass the one that the previous page gave.");
}

function whereOf(filters: readonly Filter[]): [where: string, parameters: SqlValue[]] {
  const used = filters.filter(
    (filter): filter is [string, ...SqlValue[]] => filter !== undefined && !filter.includes(undefined),
  );
  return [used.map(([sql]) => sql).join(" AND ") || "1 = 1", used.flatMap(([, ...values]) => values)];
}

/** How many stored rows pass the filters, up to `most`. */
export async function countRows(
  connection: Connection,
  table: Table<unknown>,
  filters: readonly Filter[],
  most: number,
): Promise<number> {
  const [where, parameters] = whereOf(filters);
  const sql = `SELECT count(*) AS count FROM (SELECT 1 FROM ${table.name} WHERE ${where} LIMIT ?) AS found`;
  return (await connection.query<{ count: number }>(sql, [...parameters, most]))[0]?.count ?? 0;
}

/** One page of a document table, in the order of its key. */
export async function findPage<Row>(
  rows: RowReader,
  table: Table<Row>,
  filters: readonly Filter[],
  { after, limit = DEFAULT_PAGE_SIZE, descending = false }: PageQuery & { descending?: boolean },
): Promise<Page<Row>> {
  const [where, parameters] = whereOf([...filters, [descending ? "key < ?" : "key > ?", after && keyAfter(after)]]);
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
