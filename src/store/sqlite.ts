import { appendFileSync, existsSync, mkdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, RungsError } from "../api/errors.js";
import type { Connection, Driver, DriverOptions, Shape, SqlRecord, SqlValue, Work } from "./driver.js";
import { DatabaseSync } from "./sqlite-binding.js";

type Database = InstanceType<typeof DatabaseSync>;
type Statement = ReturnType<Database["prepare"]>;

/** "Rung" in ASCII. It tells a ledger from another program's database. */
const APPLICATION_ID = 0x52756e67;
const LOCK_TIMEOUT_MS = 15_000;
const SQLITE = { busy: 5, locked: 6, corrupt: 11, full: 13, constraint: 19, notADatabase: 26 };

export async function openSqlite(path: string, options: DriverOptions): Promise<Driver> {
  const mustExist = path !== ":memory:" && !options.create;
  let database: Database | undefined;
  try {
    if (path !== ":memory:") preparePath(path, mustExist);
    const opened = new DatabaseSync(path);
    database = opened;
    await whileBusy(() => configure(opened, path, mustExist));
    return new SqliteDriver(opened, path, options.clock ?? Date.now);
  } catch (error) {
    database?.close();
    throw explain(error, path);
  }
}

function preparePath(path: string, mustExist: boolean): void {
  const found = existsSync(path) ? statSync(path) : undefined;
  if (found?.isDirectory()) {
    throw new RungsError("invalid_input", `${path} is a folder. Name a file in it, such as rungs.db.`);
  }
  // Told before SQLite opens it, which would delete the WAL beside an empty file.
  if (mustExist && !found?.size) throw noLedger(path, found !== undefined);
  const made = mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // The default folder lies in the user's project, where a ledger is easily committed by accident.
  if (made && basename(dirname(path)) === ".rungs") appendFileSync(join(dirname(path), ".gitignore"), "*\n");
  // SQLite would make it readable by all. Its log takes the same mode.
  if (!found) appendFileSync(path, "", { mode: 0o600 });
}

function noLedger(path: string, isEmpty: boolean): RungsError {
  const why = isEmpty ? ": the file is empty" : "";
  return new RungsError("not_found", `There is no ledger at ${path}${why}. Applying a policy creates one.`);
}

function configure(database: Database, path: string, mustExist: boolean): void {
  const { id, tables } = database
    .prepare("SELECT application_id AS id, (SELECT count(*) FROM sqlite_schema) AS tables FROM pragma_application_id")
    .get();
  if (id !== APPLICATION_ID && (id !== 0 || tables > 0)) {
    throw new RungsError("store_corrupt", `${path} is another program's database, not a ledger. It was left as it is.`);
  }
  if (mustExist && tables === 0) throw noLedger(path, true);
  if (id === 0) database.exec(`PRAGMA application_id = ${APPLICATION_ID}`);
  // The driver's default of NORMAL can lose a commit that was already answered. macOS needs fullfsync as well.
  database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
  database.exec("PRAGMA secure_delete = ON; PRAGMA cache_size = -32000");
  // Commits rewrite the same few pages, so a longer log lets one checkpoint stand for many. This is about 32 MB.
  database.exec("PRAGMA wal_autocheckpoint = 8000");
}

function resultCode(error: unknown): number {
  return error instanceof Error && "errcode" in error ? Number(error.errcode) & 0xff : 0;
}

function isBusy(error: unknown): boolean {
  return resultCode(error) === SQLITE.busy || resultCode(error) === SQLITE.locked;
}

/** SQLite's own busy handler would block the event loop, and its growing pauses let one writer starve the rest. */
async function whileBusy<Result>(attempt: () => Result): Promise<Result> {
  const deadline = performance.now() + LOCK_TIMEOUT_MS;
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
      await sleep(1 + Math.random() * 3);
    }
  }
}

function explain(error: unknown, path: string): RungsError {
  if (error instanceof RungsError) return error;
  const code = resultCode(error);
  const detail = messageOf(error);
  // Under the write lock, a key can clash only with a row that Rungs did not write.
  const damaged = [SQLITE.corrupt, SQLITE.notADatabase, SQLITE.constraint].includes(code);
  if (damaged || /^no such (table|column)/.test(detail)) {
    const message = `${path} is damaged or is not a ledger (${detail}). Restore it from a backup.`;
    return new RungsError("store_corrupt", message, { cause: error });
  }
  const advice = isBusy(error)
    ? `Another process has held its lock for ${LOCK_TIMEOUT_MS / 1000} seconds.`
    : `${code === SQLITE.full ? "Free some disk space" : "Check the disk's free space and the file's permissions"}, then try again.`;
  return new RungsError("store_unavailable", `The ledger at ${path} cannot be used (${detail}). ${advice}`, {
    cause: error,
  });
}

function recordOf(names: readonly string[], row: readonly SqlValue[]): SqlRecord {
  const record: SqlRecord = {};
  for (let column = 0; column < names.length; column++) record[names[column] as string] = row[column] ?? null;
  return record;
}

class SqliteDriver implements Driver, Connection {
  readonly dialect = "sqlite";
  readonly #database: Database;
  readonly #path: string;
  readonly #clock: () => number;
  readonly #statements = new Map<string, Statement>();
  readonly #queries = new Map<string, { statement: Statement; names: string[] }>();
  readonly #shapes = new Map<Shape, Record<"select" | "insert" | "upsert", string>>();
  /** There is one connection, so transactions take turns. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(database: Database, path: string, clock: () => number) {
    this.#database = database;
    this.#path = path;
    this.#clock = clock;
  }

  write<Result>(work: Work<Result>): Promise<Result> {
    return this.#transact(() => this.#prepare("BEGIN IMMEDIATE").run(), work);
  }

  read<Result>(work: Work<Result>): Promise<Result> {
    return this.#transact(() => {
      if (!this.#database.isTransaction) this.#prepare("BEGIN").run();
      // The snapshot is taken by the first read, which is also the only one that can find the file busy.
      this.#prepare("PRAGMA schema_version").all();
    }, work);
  }

  scrub(): Promise<void> {
    return this.#inTurn(async () => {
      // A reader in another process holds the checkpoint up. If it stays, the next scrub or the last close does it.
      for (let tries = 0; tries < 20; tries++) {
        if (this.#guarded(() => this.#prepare("PRAGMA wal_checkpoint(TRUNCATE)").get().busy) === 0) return;
        await sleep(5);
      }
    });
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      // The driver puts the real close off until its statements are collected, and SQLite's last checkpoint with it.
      // Without this one, a copy of the file made after `close` would lack the latest commits.
      try {
        this.#database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
      } catch {
        // On a full disk the commits stay in the WAL, where they are safe.
      }
      this.#statements.clear();
      this.#queries.clear();
      this.#guarded(() => this.#database.close());
    });
  }

  async query<Result>(sql: string, parameters: readonly SqlValue[] = []): Promise<Result[]> {
    return this.#guarded(() => this.#select(sql, parameters)) as Result[];
  }

  async selectByKey(shape: Shape, keys: readonly SqlValue[]): Promise<SqlRecord[]> {
    const { select } = this.#sqlFor(shape);
    const records: SqlRecord[] = [];
    for (const key of keys) records.push(...this.#guarded(() => this.#select(select, [key])));
    return records;
  }

  async deleteByKey({ name, columns }: Shape, keys: readonly SqlValue[]): Promise<void> {
    this.#runEach(
      `DELETE FROM ${name} WHERE ${columns[0]} = ?`,
      keys.map((key) => [key]),
    );
  }

  async insert(shape: Shape, rows: readonly SqlValue[][]): Promise<void> {
    this.#runEach(this.#sqlFor(shape).insert, rows);
  }

  async upsert(shape: Shape, rows: readonly SqlValue[][]): Promise<void> {
    this.#runEach(this.#sqlFor(shape).upsert, rows);
  }

  async tableExists(name: string): Promise<boolean> {
    return (await this.query("SELECT 1 FROM sqlite_schema WHERE name = ?", [name])).length > 0;
  }

  #transact<Result>(begin: () => void, work: Work<Result>): Promise<Result> {
    return this.#inTurn(async () => {
      if (!this.#database.isOpen) throw new RungsError("closed", "This ledger has been closed.");
      try {
        await whileBusy(begin).catch((error: unknown) => Promise.reject(explain(error, this.#path)));
        const result = await work(this, Math.floor(this.#clock()));
        this.#guarded(() => this.#prepare("COMMIT").run());
        return result;
      } finally {
        if (this.#database.isTransaction) this.#guarded(() => this.#database.exec("ROLLBACK"));
      }
    });
  }

  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(task);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  /** The driver hands over arrays in half the time that it takes to make objects. */
  #select(sql: string, parameters: readonly SqlValue[]): SqlRecord[] {
    let query = this.#queries.get(sql);
    if (!query) {
      query = { statement: this.#database.prepare(sql), names: [] };
      query.statement.setReturnArrays(true);
      this.#queries.set(sql, query);
    }
    const rows: SqlValue[][] = query.statement.all(...parameters);
    // Also when a migration has added a column since.
    if (rows[0] && rows[0].length !== query.names.length)
      query.names = query.statement.columns().map(({ name }) => name);
    const { names } = query;
    return rows.map((row) => recordOf(names, row));
  }

  #runEach(sql: string, rows: readonly SqlValue[][]): void {
    this.#guarded(() => {
      const statement = this.#prepare(sql);
      for (const row of rows) statement.run(...row);
    });
  }

  #sqlFor(shape: Shape): Record<"select" | "insert" | "upsert", string> {
    const known = this.#shapes.get(shape);
    if (known) return known;
    const [key, ...others] = shape.columns;
    const insert = `INSERT INTO ${shape.name} (${shape.columns.join()}) VALUES (${shape.columns.map(() => "?").join()})`;
    const sql = {
      select: `SELECT * FROM ${shape.name} WHERE ${key} = ?`,
      insert,
      upsert: `${insert} ON CONFLICT (${key}) DO UPDATE SET ${others.map((name) => `${name} = excluded.${name}`).join()}`,
    };
    this.#shapes.set(shape, sql);
    return sql;
  }

  #prepare(sql: string): Statement {
    const known = this.#statements.get(sql);
    if (known) return known;
    const statement = this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guarded<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw explain(error, this.#path);
    }
  }
}
