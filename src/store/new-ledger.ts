import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, open, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, RungsError } from "../api/errors.js";
import type { Driver, DriverOptions } from "./driver.js";
import { isPostgres, openDriver } from "./open-driver.js";

const PRIVATE_AND_NEW = { flag: "wx", mode: 0o600 };

/** Lets `fill` write a ledger at `db`. A SQLite file gets its name only once it is whole, and replaces nothing. */
export async function withNewLedger<Result>(
  db: string,
  { clock }: Pick<DriverOptions, "clock">,
  fill: (driver: Driver) => Promise<Result>,
): Promise<Result> {
  const filled = async (place: string): Promise<Result> => {
    const driver = await openDriver(place, { create: true, clock });
    return fill(driver).finally(() => driver.close());
  };
  if (isPostgres(db)) return filled(db);
  if (db === "" || db === ":memory:" || /^[\w+]+:\/\//.test(db))
    throw new RungsError("invalid_input", "The target must be the path of a new file, or a postgres:// URL.");
  // SQLite would play the log of an earlier ledger of this name into the new one.
  const taken = [db, `${db}-wal`].find((path) => existsSync(path));
  if (taken)
    throw new RungsError("conflict", `${taken} exists, and is never overwritten. Move it, or name a new file.`);

  const partial = `${db}.partial-${randomBytes(4).toString("hex")}`;
  const unwritable = (cause: unknown): never => {
    throw new RungsError("store_unavailable", `${db} cannot be written (${messageOf(cause)}).`, { cause });
  };
  await mkdir(dirname(db), { recursive: true, mode: 0o700 })
    .then(() => writeFile(partial, "", PRIVATE_AND_NEW))
    .catch(unwritable);
  try {
    const result = await filled(partial);
    await publish(partial, db).catch(unwritable);
    return result;
  } finally {
    for (const suffix of ["", "-wal", "-shm"]) await rm(partial + suffix, { force: true });
  }
}

async function publish(partial: string, path: string): Promise<void> {
  // Closing leaves the commit in the log when the disk is full, and the log does not go with the file.
  if ((await stat(`${partial}-wal`).catch(() => null))?.size) throw new Error("there is no room to finish it");
  await writeFile(path, "", PRIVATE_AND_NEW);
  await rename(partial, path);
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}
