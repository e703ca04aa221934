import pg from "pg";
import { messageOf, RungsError } from "../api/errors.js";
import type { Connection, Driver, DriverOptions, Pace, Work } from "./driver.js";
import { PostgresConnection, type Send, Statements } from "./postgres-connection.js";

const CONNECT_TIMEOUT_MS = 5000;
const LOCK_TIMEOUT_MS = 15_000;
/** Longer than the wait for the lock, so that it ends only a connection that has gone silent. */
const QUERY_TIMEOUT_MS = 20_000;
/** A writer that freezes while it holds the lock is cut off by the database, and the other servers go on. */
const ABANDONED_AFTER_MS = 10_000;
const READERS = 8;
/** "Rung" in ASCII: the first half of the advisory lock's key. */
const LOCK_SPACE = 0x52756e67;

const TYPES = new pg.TypeOverrides();
TYPES.setTypeParser(pg.types.builtins.INT8, Number);

export async function openPostgres(address: string, options: DriverOptions): Promise<Driver> {
  const driver = new PostgresDriver(address, options.clock);
  try {
    await driver.prepare(options.create);
    return driver;
  } catch (error) {
    await driver.close();
    throw error;
  }
}

class PostgresDriver implements Driver {
  readonly dialect = "postgres";
  /** The writer has a connection to itself, so that no crowd of readers can keep it waiting. */
  readonly #writer: pg.Pool;
  readonly #readers: pg.Pool;
  readonly #schema: string;
  /** Where the ledger is, without the credentials. */
  readonly #place: string;
  readonly #clock: (() => number) | undefined;
  readonly #statements = new Statements();

  constructor(address: string, clock: (() => number) | undefined) {
    const url = URL.parse(address);
    // A bare / ? or # in a password can leave a URL that parses, with the password where errors would show it.
    if (!url || [url.pathname, url.hash, ...url.searchParams.keys()].some((part) => part.includes("@"))) {
      throw new RungsError("invalid_input", "db is not a valid postgres:// URL. Percent-encode its password.");
    }
    this.#schema = url.searchParams.get("schema") ?? "rungs";
    if (!/^[a-z_][a-z0-9_]{0,62}$/.test(this.#schema)) {
      throw new RungsError("invalid_input", "The schema in db must be lower-case letters, digits and underscores.");
    }
    url.searchParams.delete("schema");
    this.#place = `postgres://${url.host}${url.pathname}${this.#schema === "rungs" ? "" : `?schema=${this.#schema}`}`;
    this.#clock = clock;
    const pool = (max: number): pg.Pool =>
      new pg.Pool({
        connectionString: url.href,
        max,
        types: TYPES,
        pipeline: true,
        keepAlive: true,
        allowExitOnIdle: true,
        idleTimeoutMillis: 60_000,
        connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
        fallback_application_name: "rungs",
      })
        // A broken connection is dropped from the pool, and whoever was using it gets the error from their query.
        .on("error", () => undefined)
        .on("connect", (client) => client.on("error", () => undefined));
    this.#writer = pool(1);
    this.#readers = pool(READERS);
  }

  /** Checks what the schema holds, and creates it if that was asked for. */
  async prepare(create: boolean): Promise<void> {
    const survey = async (connection: Connection): Promise<{ exists: boolean }> => {
      const [found] = await connection.query<{ encoding: string; name: string | null; tables: number }>(
        `SELECT current_setting('server_encoding') AS encoding, current_schema() AS name,
           (SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()) AS tables`,
      );
      if (found?.encoding !== "UTF8") {
        throw new RungsError("store_corrupt", `${this.#place} has the encoding ${found?.encoding}. Rungs needs UTF8.`);
      }
      if (found.tables === 0 && !create) {
        throw new RungsError("not_found", `There is no ledger at ${this.#place}. Applying a policy creates one.`);
      }
      const own = await Promise.all(["head", "events", "contents"].map((name) => connection.tableExists(name)));
      if (found.tables > 0 && own.includes(false)) {
        const advice = "It was left as it is. Name an empty one with ?schema= in the URL.";
        throw new RungsError("store_corrupt", `The schema ${this.#schema} holds another program's tables. ${advice}`);
      }
      return { exists: found.name !== null };
    };
    if ((await this.read(survey)).exists) return;
    await this.write((connection) => connection.query(`CREATE SCHEMA IF NOT EXISTS "${this.#schema}"`));
  }

  write<Result>(work: Work<Result>, pace: Pace = "prompt"): Promise<Result> {
    // The lock has a statement to itself. One that also read would see the rows as they were before it waited.
    const opening = `BEGIN ISOLATION LEVEL READ COMMITTED; ${this.#settings(pace)}
      SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
      SELECT pg_advisory_xact_lock(${LOCK_SPACE}, hashtext('${this.#schema}'));`;
    return this.#transact(this.#writer, opening, work, pace);
  }

  read<Result>(work: Work<Result>, pace: Pace = "prompt"): Promise<Result> {
    const opening = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${this.#settings(pace)}`;
    return this.#transact(this.#readers, opening, work, pace);
  }

  /** Old row versions go when the database vacuums, and from its write-ahead log as that is recycled. */
  async scrub(): Promise<void> {}

  async close(): Promise<void> {
    await Promise.all([this.#writer.end(), this.#readers.end()]);
  }

  /**
   * All local to the transaction, so that a pooler may stand between. Tables grow faster than their statistics, and a
   * plan made while one was empty would go on scanning all of it.
   */
  #settings(pace: Pace): string {
    return `SET LOCAL search_path = "${this.#schema}"; SET LOCAL lock_timeout = ${LOCK_TIMEOUT_MS};
      SET LOCAL idle_in_transaction_session_timeout = ${pace === "prompt" ? ABANDONED_AFTER_MS : 0};
      SET LOCAL enable_seqscan = off; SET LOCAL jit = off;`;
  }

  async #transact<Result>(pool: pg.Pool, opening: string, work: Work<Result>, pace: Pace): Promise<Result> {
    if (pool.ending) throw new RungsError("closed", "This ledger has been closed.");
    const client = await pool.connect().catch((error: unknown) => Promise.reject(this.#explain(error)));
    let broken = false;
    const send: Send = (query) =>
      client
        .query({ ...query, query_timeout: pace === "prompt" ? QUERY_TIMEOUT_MS : 0 } as pg.QueryConfig)
        .catch((error: unknown) => {
          broken = true;
          throw this.#explain(error);
        });
    try {
      const opened = await send({
        text: `${opening} SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint AS now`,
      });
      const time: number = [opened].flat().at(-1)?.rows[0].now;
      const result = await work(new PostgresConnection(send, this.#statements), Math.floor(this.#clock?.() ?? time));
      // After a failed statement, COMMIT rolls back and reports no error.
      if ((await send({ text: "COMMIT" })).command !== "COMMIT") throw this.#explain(new Error("it rolled back"));
      return result;
    } catch (error) {
      if (!broken) await send({ text: "ROLLBACK" }).catch(() => undefined);
      throw error;
    } finally {
      client.release(broken);
    }
  }

  #explain(error: unknown): RungsError {
    const detail = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    const damaged = error instanceof pg.DatabaseError && (error.code === "XX001" || error.code === "XX002");
    const message = `The ledger at ${this.#place} ${damaged ? "is damaged" : "cannot be used"} (${detail}).`;
    return new RungsError(damaged ? "store_corrupt" : "store_unavailable", message, { cause: error });
  }
}
