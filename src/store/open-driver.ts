import { RungsError } from "../api/errors.js";
import type { Driver, DriverOptions } from "./driver.js";

export function isPostgres(db: string): boolean {
  return /^postgres(ql)?:\/\//i.test(db);
}

/** Loads only the driver that is needed. */
export async function openDriver(db: string, options: DriverOptions): Promise<Driver> {
  if (isPostgres(db)) return (await import("./postgres.js")).openPostgres(db, options);
  if (/^[\w+]+:\/\//.test(db)) {
    throw new RungsError("invalid_input", "db must be a path or a postgres:// URL. A server is reached by its `url`.");
  }
  return (await import("./sqlite.js")).openSqlite(db, options);
}
