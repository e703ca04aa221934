import type { QueryConfig, QueryResult } from "pg";
import { sha256 } from "../ledger/chain.js";
import type { Connection, Shape, SqlRecord, SqlValue } from "./driver.js";

export type Send = (query: QueryConfig) => Promise<QueryResult>;

/** What a driver's connections can share: statements in PostgreSQL's syntax, and each table's column types. */
export class Statements {
  /** For each table, the SELECT that turns arrays of text into its rows. */
  readonly unpacking = new Map<Shape, string>();
  readonly #prepared = new Map<string, { name: string; text: string }>();

  prepared(sql: string): { name: string; text: string } {
    let statement = this.#prepared.get(sql);
    if (!statement) {
      let count = 0;
      statement = { name: `rungs_${sha256(sql).slice(0, 24)}`, text: sql.replaceAll("?", () => `$${++count}`) };
      this.#prepared.set(sql, statement);
    }
    return statement;
  }
}

/** Sends any number of rows as one statement, with an array for each column. */
export class PostgresConnection implements Connection {
  readonly #send: Send;
  readonly #statements: Statements;

  constructor(send: Send, statements: Statements) {
    this.#send = send;
    this.#statements = statements;
  }

  async query<Result>(sql: string, parameters: readonly unknown[] = []): Promise<Result[]> {
    // Every read asks for the earliest deadline, which takes no parameter and is slower to plan than to run. A prepared
    // `SELECT *` would fail once a newer release had added a column.
    const prepare = parameters.length > 0 || /^SELECT (?!\*)/.test(sql);
    const query = prepare ? { ...this.#statements.prepared(sql), values: [...parameters] } : { text: sql };
    return (await this.#send(query)).rows;
  }

  selectByKey({ name, columns }: Shape, keys: readonly SqlValue[]): Promise<SqlRecord[]> {
    return this.query(`SELECT ${columns.join()} FROM ${name} WHERE ${columns[0]} = ANY(?)`, [keys]);
  }

  async deleteByKey({ name, columns }: Shape, keys: readonly SqlValue[]): Promise<void> {
    await this.query(`DELETE FROM ${name} WHERE ${columns[0]} = ANY(?)`, [keys]);
  }

  insert(shape: Shape, rows: readonly SqlValue[][]): Promise<void> {
    return this.#insert(shape, rows, "");
  }

  upsert(shape: Shape, rows: readonly SqlValue[][]): Promise<void> {
    const [key, ...others] = shape.columns;
    const changes = others.map((column) => `${column} = excluded.${column}`);
    return this.#insert(shape, rows, `ON CONFLICT (${key}) DO UPDATE SET ${changes.join()}`);
  }

  async tableExists(name: string): Promise<boolean> {
    const sql = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = ?";
    return (await this.query(sql, [name])).length > 0;
  }

  async #insert(shape: Shape, rows: readonly SqlValue[][], onConflict: string): Promise<void> {
    if (rows.length === 0) return;
    const select = this.#statements.unpacking.get(shape) ?? (await this.#lookUpTypes(shape));
    await this.query(
      `INSERT INTO ${shape.name} (${shape.columns.join()}) ${select} ${onConflict}`,
      shape.columns.map((_, column) => textArray(rows.map((row) => row[column] ?? null))),
    );
  }

  async #lookUpTypes(shape: Shape): Promise<string> {
    const found = await this.query<{ name: string; type: string }>(
      "SELECT attname AS name, atttypid::regtype::text AS type FROM pg_attribute WHERE attrelid = ?::text::regclass",
      [shape.name],
    );
    const casts = shape.columns.map((column) => `${column}::${found.find(({ name }) => name === column)?.type}`);
    const arrays = shape.columns.map(() => "?::text[]");
    const select = `SELECT ${casts.join()} FROM unnest(${arrays.join()}) AS given (${shape.columns.join()})`;
    this.#statements.unpacking.set(shape, select);
    return select;
  }
}

const TEXT_OID = 25;

/** A `text[]` in PostgreSQL's binary form. In the text form, escaping the quotes of JSON costs more than all the rest. */
function textArray(values: readonly SqlValue[]): Buffer {
  const texts = values.map((value) => (value === null ? null : String(value)));
  // No UTF-16 unit takes more than three bytes.
  const buffer = Buffer.allocUnsafe(texts.reduce((size, text) => size + 4 + 3 * (text?.length ?? 0), 20));
  let end = 0;
  // Dimensions, whether it may hold nulls, the type of its elements, its length and its first index.
  for (const field of [1, 1, TEXT_OID, texts.length, 1]) end = buffer.writeInt32BE(field, end);
  for (const text of texts) {
    const bytes = text === null ? 0 : buffer.write(text, end + 4);
    end = buffer.writeInt32BE(text === null ? -1 : bytes, end) + bytes;
  }
  return buffer.subarray(0, end);
}
