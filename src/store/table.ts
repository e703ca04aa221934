import { RungsError } from "../api/errors.js";
import type { Shape, SqlRecord, SqlValue } from "./driver.js";

export type Key = string | number;

export interface Table<Row> extends Shape {
  keyOf(row: Row): Key;
  /** Values in the order of `columns`. */
  encode(row: Row): SqlValue[];
  decode(record: SqlRecord): Row;
  /** When the row next needs attention, for a table of deadlines. */
  dueAt?(row: Row): number | null;
}

type Column<Row> = (row: Row) => SqlValue;

/** A table that holds each row as JSON under a key, with copies of the fields that queries need in columns. */
export function documentTable<Row>(
  name: string,
  keyOf: (row: Row) => string,
  columns: Record<string, Column<Row>> & { due?: (row: Row) => number | null } = {},
): Table<Row> {
  const getters = Object.values(columns);
  return {
    name,
    columns: ["key", "doc", ...Object.keys(columns)],
    keyOf,
    encode: (row) => [keyOf(row), JSON.stringify(row), ...getters.map((get) => get(row))],
    decode: (record) => parseStored<Row>(String(record.doc), `A row of the table ${name}`),
    dueAt: columns.due,
  };
}

export function parseStored<Value>(text: string, what: string): Value {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new RungsError("store_corrupt", `${what} is damaged. Run \`rungs verify\`, then \`rungs rebuild\`.`, {
      cause,
    });
  }
}
