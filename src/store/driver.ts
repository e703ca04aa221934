import { RungsError } from "../api/errors.js";

export type SqlValue = string | number | null;
export type SqlRecord = Record<string, SqlValue>;
export type Dialect = "sqlite" | "postgres";

/** A table's name and columns. The first column is its primary key. */
export interface Shape {
  readonly name: string;
  readonly columns: readonly [key: string, ...others: string[]];
}

/** One transaction. Statements mark their parameters with `?`. */
export interface Connection {
  query<Result = SqlRecord>(sql: string, parameters?: readonly SqlValue[]): Promise<Result[]>;
  selectByKey(shape: Shape, keys: readonly SqlValue[]): Promise<SqlRecord[]>;
  insert(shape: Shape, rows: readonly SqlValue[][]): Promise<void>;
  upsert(shape: Shape, rows: readonly SqlValue[][]): Promise<void>;
  tableExists(name: string): Promise<boolean>;
}

/** A database. Every failure of it is a `RungsError` for which `isStoreFailure` holds. */
export interface Driver {
  readonly dialect: Dialect;
  /** Runs `work` as the only writer and commits it durably. `time` was read after the lock was taken. */
  write<Result>(work: (connection: Connection, time: number) => Promise<Result>): Promise<Result>;
  /** Runs `work` on one snapshot. */
  read<Result>(work: (connection: Connection, time: number) => Promise<Result>): Promise<Result>;
  /** Clears deleted text out of the files, as far as the database allows. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}

export function isStoreFailure(error: unknown): error is RungsError {
  return error instanceof RungsError && error.code.startsWith("store_");
}
