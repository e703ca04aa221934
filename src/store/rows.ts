import { RungsError } from "../api/errors.js";
import type { Connection, SqlValue } from "./driver.js";
import type { Key, Table } from "./table.js";

/** The text of rows that the cache may hold before it is emptied. */
const CACHE_CHARACTERS = 4_000_000;
const ENTRY_OVERHEAD = 100;

/** Rows as of one head of the ledger. Null records that a key has no row. Cached rows are never changed in place. */
export class RowCache {
  readonly #tables = new Map<Table<unknown>, Map<Key, unknown>>();
  characters = 0;

  of<Row>(table: Table<Row>): Map<Key, Row | null> {
    let rows = this.#tables.get(table);
    if (!rows) {
      rows = new Map();
      this.#tables.set(table, rows);
    }
    return rows as Map<Key, Row | null>;
  }

  weigh(values: readonly SqlValue[]): void {
    this.characters += ENTRY_OVERHEAD;
    for (const value of values) if (typeof value === "string") this.characters += value.length;
  }

  /** Only for when every row has been written. */
  trim(): void {
    if (this.characters < CACHE_CHARACTERS) return;
    this.#tables.clear();
    this.characters = 0;
  }
}

export interface RowReader {
  /** Roughly how much text the rows read by key have come to. */
  readonly charactersRead: number;
  get<Row>(table: Table<Row>, key: Key): Promise<Row | undefined>;
  /** For a row that another row points at, so that its absence is damage. */
  require<Row>(table: Table<Row>, key: Key): Promise<Row>;
  getMany<Row>(table: Table<Row>, keys: readonly Key[]): Promise<(Row | undefined)[]>;
  /** `clause` is the SQL after WHERE. It sees all that this transaction has written to the table. */
  find<Row>(table: Table<Row>, clause: string, parameters?: readonly SqlValue[]): Promise<Row[]>;
}

export type RowSource = Pick<Connection, "query" | "selectByKey" | "upsert" | "deleteByKey">;

/** One transaction's rows. Writes stay in memory until `flush`, so a row changed many times is stored once. */
export class Rows implements RowReader {
  readonly #connection: RowSource;
  readonly #cache: RowCache;
  readonly #dirty = new Map<Table<unknown>, Set<Key>>();
  /** The earliest deadline among the rows written. */
  earliestDue = Infinity;
  writes = 0;

  constructor(connection: RowSource, cache: RowCache) {
    this.#connection = connection;
    this.#cache = cache;
  }

  get charactersRead(): number {
    return this.#cache.characters;
  }

  async get<Row>(table: Table<Row>, key: Key): Promise<Row | undefined> {
    const cached = this.#cache.of(table).get(key);
    return cached === undefined ? (await this.getMany(table, [key]))[0] : (cached ?? undefined);
  }

  async require<Row>(table: Table<Row>, key: Key): Promise<Row> {
    const row = await this.get(table, key);
    if (row !== undefined) return row;
    throw new RungsError("store_corrupt", `The table ${table.name} has lost a row. Run \`rungs rebuild\`.`);
  }

  async getMany<Row>(table: Table<Row>, keys: readonly Key[]): Promise<(Row | undefined)[]> {
    const rows = this.#cache.of(table);
    const missing = keys.filter((key) => !rows.has(key));
    if (missing.length > 0) {
      const records = await this.#connection.selectByKey(table, missing);
      // Decoded before anything is cached, so that a damaged row is never remembered as an absent one.
      const found = records.map((record) => table.decode(record));
      for (const key of missing) rows.set(key, null);
      for (const row of found) rows.set(table.keyOf(row), row);
      this.#cache.weigh(missing);
      for (const record of records) this.#cache.weigh(Object.values(record));
    }
    return keys.map((key) => rows.get(key) ?? undefined);
  }

  async find<Row>(table: Table<Row>, clause: string, parameters: readonly SqlValue[] = []): Promise<Row[]> {
    await this.#flushTable(table);
    const records = await this.#connection.query(`SELECT * FROM ${table.name} WHERE ${clause}`, parameters);
    return records.map((record) => table.decode(record));
  }

  put<Row>(table: Table<Row>, row: Row): void {
    this.#set(table, table.keyOf(row), row);
    this.earliestDue = Math.min(this.earliestDue, table.dueAt?.(row) ?? Infinity);
  }

  async update<Row>(table: Table<Row>, key: Key, change: (row: Row) => Row): Promise<void> {
    this.put(table, change(await this.require(table, key)));
  }

  delete<Row>(table: Table<Row>, key: Key): void {
    this.#set(table, key, null);
  }

  async flush(): Promise<void> {
    // All at once, so that over a network they share one round trip.
    await Promise.all([...this.#dirty.keys()].map((table) => this.#flushTable(table)));
    this.#cache.trim();
  }

  #set<Row>(table: Table<Row>, key: Key, row: Row | null): void {
    this.#cache.of(table).set(key, row);
    const keys = this.#dirty.get(table);
    if (keys) keys.add(key);
    else this.#dirty.set(table, new Set([key]));
    this.writes++;
  }

  async #flushTable<Row>(table: Table<Row>): Promise<void> {
    const keys = this.#dirty.get(table);
    if (!keys) return;
    this.#dirty.delete(table);
    const rows = this.#cache.of(table);
    const encoded: SqlValue[][] = [];
    const deleted: Key[] = [];
    for (const key of keys) {
      const row = rows.get(key);
      if (row) encoded.push(table.encode(row));
      else deleted.push(key);
    }
    for (const values of encoded) this.#cache.weigh(values);
    if (deleted.length > 0) await this.#connection.deleteByKey(table, deleted);
    if (encoded.length > 0) await this.#connection.upsert(table, encoded);
  }
}
