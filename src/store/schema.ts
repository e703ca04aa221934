import { randomBytes } from "node:crypto";
import { RungsError } from "../api/errors.js";
import { GENESIS_HASH } from "../ledger/chain.js";
import type { Connection, Dialect, Driver } from "./driver.js";

/** Once released, a migration never changes: add another. */
export interface Migration {
  id: string;
  statements(dialect: Dialect): string[];
}

function sqlTypes(dialect: Dialect): { text: string; integer: string } {
  // Keys must sort bytewise on both databases, since cursors and ranges rely on it.
  return dialect === "sqlite" ? { text: "TEXT", integer: "INTEGER" } : { text: 'TEXT COLLATE "C"', integer: "BIGINT" };
}

interface DocumentSchema {
  columns?: Record<string, "text" | "integer">;
  /** Each index leaves out the rows whose first column is null. */
  indexes?: [first: string, ...others: string[]][];
}

/** A migration that creates tables for `documentTable`. */
export function createDocumentTables(id: string, tables: Record<string, DocumentSchema>): Migration {
  const statements = (dialect: Dialect): string[] =>
    Object.entries(tables).flatMap(([name, { columns = {}, indexes = [] }]) => {
      const types = sqlTypes(dialect);
      const extra = Object.entries(columns).map(([column, type]) => `, ${column} ${types[type]}`);
      const storage = dialect === "sqlite" ? " WITHOUT ROWID" : "";
      return [
        `CREATE TABLE ${name} (key ${types.text} PRIMARY KEY${extra.join("")}, doc TEXT NOT NULL)${storage}`,
        ...indexes.map(
          (index) =>
            `CREATE INDEX ${name}_by_${index[0]} ON ${name} (${index.join(", ")}) WHERE ${index[0]} IS NOT NULL`,
        ),
      ];
    });
  return { id, statements };
}

const LEDGER: Migration = {
  id: "ledger-1",
  statements(dialect) {
    const { text, integer } = sqlTypes(dialect);
    return [
      "CREATE TABLE migrations (id TEXT PRIMARY KEY)",
      `CREATE TABLE events (seq ${integer} PRIMARY KEY, time ${integer} NOT NULL, type TEXT NOT NULL,
         version ${integer} NOT NULL, stream ${text}, facts TEXT NOT NULL, digest TEXT, hash TEXT NOT NULL)`,
      "CREATE INDEX events_by_stream ON events (stream, seq) WHERE stream IS NOT NULL",
      `CREATE TABLE contents (seq ${integer} PRIMARY KEY, salt TEXT NOT NULL, body TEXT NOT NULL)`,
      `CREATE TABLE head (seq ${integer} NOT NULL, time ${integer} NOT NULL, hash TEXT NOT NULL, tick ${integer} NOT NULL,
         revision ${integer} NOT NULL, migrations ${integer} NOT NULL, secret TEXT NOT NULL)`,
      `INSERT INTO head VALUES (0, 0, '${GENESIS_HASH}', 0, 0, 0, '${randomBytes(32).toString("hex")}')`,
    ];
  },
};

export function tooNew(): RungsError {
  return new RungsError("store_too_new", "A newer release of Rungs has written this ledger. Upgrade Rungs to use it.");
}

export async function pendingMigrations(
  connection: Connection,
  featureMigrations: readonly Migration[],
): Promise<Migration[]> {
  const migrations = [LEDGER, ...featureMigrations];
  const exists = await connection.tableExists("migrations");
  const applied = exists ? await connection.query<{ id: string }>("SELECT id FROM migrations") : [];
  if (applied.some(({ id }) => !migrations.some((migration) => migration.id === id))) throw tooNew();
  return migrations.filter((migration) => !applied.some(({ id }) => id === migration.id));
}

/** Brings the schema up to date, whole or not at all, and returns how many migrations it then has. */
export async function migrate(driver: Driver, featureMigrations: readonly Migration[]): Promise<number> {
  const migrations = [LEDGER, ...featureMigrations];
  const pending = (connection: Connection): Promise<Migration[]> => pendingMigrations(connection, featureMigrations);
  if ((await driver.read(pending)).length === 0) return migrations.length;
  await driver.write(async (connection) => {
    // Asked again under the lock, because another process may have got there first.
    for (const migration of await pending(connection)) {
      for (const statement of migration.statements(driver.dialect)) await connection.query(statement);
      await connection.query("INSERT INTO migrations VALUES (?)", [migration.id]);
    }
    await connection.query("UPDATE head SET migrations = ?, revision = revision + 1", [migrations.length]);
  }, "patient");
  return migrations.length;
}
