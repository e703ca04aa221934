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
  deleteByKey(shape: Shape, keys: readonly SqlValue[]): Promise<void>;
  insert(shape: Shape, rows: readonly SqlValue[][]): Promise<void>;
  upsert(shape: Shape, rows: readonly SqlValue[][]): Promise<void>;
  tableExists(name: string): Promise<boolean>;
}

export type Work<Result> = (connection: Connection, time: number) => Promise<Result>;

/** `patient` work, such as a migration, may take as long as it needs. */
export type Pace = "prompt" | "patient";

export interface DriverOptions {
  create: boolean;
  /** In place of the machine's clock, or the database's. */
  clock?: () => number;
}

/** A database. Every failure of it is a `RungsError` for which `isStoreFailure` holds. */
export interface Driver {
  readonly dialect: Dialect;
  /** Runs `work` as the only writer and commits it durably. `time` was read after the lock was taken. */
  write<Result>(work: Work<Result>, pace?: Pace): Promise<Result>;
  /** Runs `work` on one snapshot. */
  read<Result>(work: Work<Result>, pace?: Pace): Promise<Result>;
  /** Clears deleted text out of the files, as far as the database allows. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}

export function isStoreFailure(error: unknown): error is RungsError {
  return error instanceof RungsError && error.code.startsWith("store_");
}
