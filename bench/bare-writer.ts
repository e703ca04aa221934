import { DatabaseSync } from "../src/store/sqlite-binding.js";
import { differingTables, tableDigests } from "./digests.js";

type Database = InstanceType<typeof DatabaseSync>;
type Statement = ReturnType<Database["prepare"]>;

const ONLY_READS = /^\s*(SELECT|PRAGMA schema_version)\b/i;

/**
 * Listens to a ledger's connection, and repeats its settings, schema, writes and commits on a second file.
 * It is the least that storing those rows can cost: nothing is read, decided, encoded or hashed.
 */
export class BareWriter {
  readonly #path: string;
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();
  /** `parameters` is null for a script. */
  #heard: { sql: string; parameters: unknown[] | null }[] = [];

  constructor(path: string) {
    this.#path = path;
    this.#database = new DatabaseSync(path);
  }

  /** Listens to the connection that `open` makes. */
  async listenTo<Opened>(open: () => Promise<Opened>): Promise<Opened> {
    const hear = (sql: string, parameters: unknown[] | null): void => void this.#heard.push({ sql, parameters });
    class Overheard extends DatabaseSync {
      override exec(sql: string): void {
        super.exec(sql);
        hear(sql, null);
      }

      override prepare(sql: string): Statement {
        const statement = super.prepare(sql);
        if (ONLY_READS.test(sql)) return statement;
        for (const method of ["run", "get", "all"] as const) {
          const original = statement[method].bind(statement);
          const value = (...parameters: unknown[]): unknown => {
            hear(sql, parameters);
            return original(...parameters);
          };
          Object.defineProperty(statement, method, { value });
        }
        return statement;
      }
    }
    // The driver's own methods cannot be replaced, but the prototype of its next connection can.
    const { prototype } = DatabaseSync;
    Reflect.set(DatabaseSync, "prototype", Overheard.prototype);
    return open().finally(() => Reflect.set(DatabaseSync, "prototype", prototype));
  }

  /** Writes all that it has heard since the last time, and returns how many commits that took. */
  catchUp(): number {
    let commits = 0;
    for (const { sql, parameters } of this.#heard) {
      if (parameters === null) this.#database.exec(sql);
      else this.#prepared(sql).run(...parameters);
      if (sql === "COMMIT") commits++;
    }
    this.#heard = [];
    return commits;
  }

  /** Throws unless it holds the very rows of the ledger at `path`. */
  checkAgainst(path: string): void {
    const [table] = differingTables(tableDigests(path), tableDigests(this.#path));
    if (table) throw new Error(`The bare loop did not write the same rows to ${table}.`);
  }

  close(): void {
    this.#database.close();
  }

  #prepared(sql: string): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#database.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}
