import { setImmediate as nextTurn } from "node:timers/promises";
import type { ProgressOptions } from "../api/administration.js";
import { RungsError } from "../api/errors.js";
import { GENESIS, linkFault } from "../ledger/chain.js";
import type { LedgerEvent } from "../ledger/events.js";
import { KeyedHash } from "../ledger/keyed.js";
import { earliestDeadline, meetDeadlines } from "./deadlines.js";
import { type Connection, type Driver, isStoreFailure } from "./driver.js";
import { eventsAfter, readHead, unseal } from "./log.js";
import { type Deadline, dispatcher, type StoreModule } from "./module.js";
import { type Prefetch, prefetchAll } from "./prefetch.js";
import { RowCache, Rows } from "./rows.js";
import { migrate } from "./schema.js";
import { type Follow, Transaction, View } from "./transaction.js";

const BATCH_SIZE = 256;
const GATHERING_TURNS = 8;
const QUEUE_LIMIT = 100_000;
const REBUILD_PAGE = 2000;

/** `work` may run more than once, so it must touch nothing but the transaction. */
interface Request {
  work(tx: Transaction): Promise<unknown>;
  prefetch: Prefetch | undefined;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** What one commit leaves for the next, if no other process writes in between. */
interface Warmth {
  revision: number;
  /** A database that was restored, or that failed over, can reach the same revision by another history. */
  hash: string;
  cache: RowCache;
  keyed: KeyedHash;
  nextDue: number;
}

/** A request threw after it had recorded something, so the batch must be undone and run again without it. */
class Spoiled {
  constructor(
    readonly request: Request,
    readonly error: unknown,
  ) {}
}

export type StoreAccess = Pick<Store, "write" | "read" | "inspect" | "rebuild">;

/** The one write path: queue, lock, meet deadlines, apply in order, commit, and only then answer. */
export class Store {
  readonly #driver: Driver;
  readonly #modules: readonly StoreModule[];
  readonly #migrations: number;
  readonly #project: (rows: Rows, event: LedgerEvent) => Promise<void>;
  readonly #follow: Follow;
  readonly #deadlines: Deadline[];
  readonly #queue: Request[] = [];
  #warmth: Warmth | null = null;
  #draining: Promise<void> | null = null;
  #committing: Promise<void> | null = null;
  /** Writes queue behind it here, since the wait for PostgreSQL's one writing connection would time out. */
  #rebuilding: Promise<void> | null = null;
  #closing: Promise<void> | null = null;

  static async open(driver: Driver, modules: readonly StoreModule[]): Promise<Store> {
    try {
      const migrations = modules.flatMap((module) => module.migrations);
      return new Store(driver, modules, await migrate(driver, migrations));
    } catch (error) {
      await driver.close();
      throw error;
    }
  }

  private constructor(driver: Driver, modules: readonly StoreModule[], migrations: number) {
    this.#driver = driver;
    this.#modules = modules;
    this.#migrations = migrations;
    this.#project = dispatcher(modules.flatMap((module) => module.folds));
    const react = dispatcher(modules.flatMap((module) => module.reactions ?? []));
    this.#follow = async (tx, event) => {
      await this.#project(tx.rows, event);
      await react(tx, event);
    };
    this.#deadlines = modules.flatMap((module) => module.deadlines ?? []);
  }

  /** Resolves once all that `work` recorded is durable. If it throws, nothing of it is stored. */
  write<Result>(work: (tx: Transaction) => Promise<Result>, prefetch?: Prefetch): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      this.#refuseIfClosed();
      if (this.#queue.length >= QUEUE_LIMIT) {
        throw new RungsError(
          "overloaded",
          `${QUEUE_LIMIT.toLocaleString("en-US")} requests are already waiting for the ledger. Try again.`,
        );
      }
      this.#queue.push({ work, prefetch, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  /** Reads a snapshot in which every deadline that had passed has been met. */
  async read<Result>(work: (view: View) => Promise<Result>): Promise<Result> {
    const current = await this.inspect(async (view) =>
      (await earliestDeadline(view.connection, this.#deadlines)) > view.now ? { result: await work(view) } : null,
    );
    if (current) return current.result;
    // A full disk must not hide what is stored: the reader then sees it with its deadlines unmet.
    await this.write(async () => undefined).catch((error: unknown) => {
      if (!(error instanceof RungsError && error.code === "store_unavailable")) throw error;
    });
    return this.inspect(work);
  }

  /** Reads a snapshot exactly as it is stored. It never writes. */
  async inspect<Result>(work: (view: View) => Promise<Result>): Promise<Result> {
    this.#refuseIfClosed();
    return this.#driver.read(async (connection, time) => {
      const head = await readHead(connection, this.#migrations);
      return work(new View(connection, new Rows(connection, new RowCache()), head, time));
    });
  }

  async rebuild({ onProgress }: ProgressOptions = {}): Promise<{ events: number }> {
    this.#refuseIfClosed();
    const rebuilt = Promise.all([this.#rebuilding, this.#committing]).then(() => this.#refold(onProgress));
    const over = rebuilt
      .catch(() => undefined)
      .then(() => {
        if (this.#rebuilding === over) this.#rebuilding = null;
      });
    this.#rebuilding = over;
    return rebuilt;
  }

  #refold(onProgress: ProgressOptions["onProgress"]): Promise<{ events: number }> {
    return this.#driver.write(async (connection) => {
      const head = await readHead(connection, this.#migrations);
      const rows = new Rows(connection, new RowCache());
      for (const table of this.#modules.flatMap((module) => module.projections)) {
        await connection.query(`DELETE FROM ${table.name}`);
      }
      for (let last = GENESIS; last.seq < head.seq; ) {
        const page = await eventsAfter(connection, last.seq, Math.min(REBUILD_PAGE, head.seq - last.seq));
        if (page.length === 0) throw notRebuilt(last.seq + 1, "it is missing");
        for (const event of page) {
          // Folding an edited event would put the edit into force.
          const fault = linkFault(last, event, null);
          if (fault !== null) throw notRebuilt(last.seq + 1, fault);
          await this.#project(rows, unseal(event));
          last = event;
        }
        await rows.flush();
        onProgress?.(last.seq, head.seq);
        // SQLite answers at once, so without this no probe, timer or signal would be heard until the end.
        await nextTurn();
      }
      await connection.query("UPDATE head SET revision = revision + 1");
      return { events: head.seq };
    }, "patient");
  }

  close(): Promise<void> {
    this.#closing ??= Promise.all([this.#draining, this.#rebuilding]).then(() => this.#driver.close());
    return this.#closing;
  }

  #refuseIfClosed(): void {
    if (this.#closing) throw new RungsError("closed", "This ledger has been closed.");
  }

  async #drain(): Promise<void> {
    do {
      await this.#gather();
      while (this.#rebuilding) await this.#rebuilding;
      this.#committing = this.#commit();
      await this.#committing;
    } while (this.#queue.length > 0);
    this.#draining = null;
  }

  /** Lets the event loop turn while requests are still arriving, since a commit costs much the same for few or many. */
  async #gather(): Promise<void> {
    for (let turns = 0, before = -1; turns < GATHERING_TURNS && before < this.#queue.length; turns++) {
      before = this.#queue.length;
      await nextTurn();
      if (this.#queue.length >= BATCH_SIZE) return;
    }
  }

  async #commit(): Promise<void> {
    let batch: Request[] = [];
    try {
      const { answers, warmth, scrub } = await this.#driver.write((connection, time) => {
        // Taken once the lock is held, so that it has all who came during the wait.
        batch = this.#queue.splice(0, BATCH_SIZE);
        return this.#apply(batch, connection, time);
      });
      this.#warmth = warmth;
      // The commit stands whether or not the files could be cleaned just now.
      if (scrub) await this.#driver.scrub().catch(() => undefined);
      if (answers === null) this.#queue.unshift(...batch);
      else for (const answer of answers) answer();
    } catch (error) {
      if (error instanceof Spoiled) {
        error.request.reject(error.error);
        this.#queue.unshift(...batch.filter((request) => request !== error.request));
        return;
      }
      // Those still queued would each wait out the same failure in turn, so they are told at once.
      for (const request of [...batch, ...this.#queue.splice(0)]) request.reject(error);
    }
  }

  /** `answers` is null when the batch went wholly on deadlines, and its requests must wait for the next. */
  async #apply(
    batch: readonly Request[],
    connection: Connection,
    time: number,
  ): Promise<{ answers: (() => void)[] | null; warmth: Warmth; scrub: boolean }> {
    const head = await readHead(connection, this.#migrations);
    const warm = this.#warmth?.revision === head.revision && this.#warmth.hash === head.hash ? this.#warmth : null;
    // Given back only by a commit that is known to have succeeded.
    this.#warmth = null;
    const cache = warm?.cache ?? new RowCache();
    const keyed = warm?.keyed ?? new KeyedHash(head.secret);
    const tx = new Transaction(connection, new Rows(connection, cache), head, time, keyed, this.#follow);

    let nextDue = warm?.nextDue ?? (await earliestDeadline(connection, this.#deadlines));
    if (nextDue <= tx.now) {
      await meetDeadlines(tx, this.#deadlines);
      await tx.rows.flush();
      nextDue = await earliestDeadline(connection, this.#deadlines);
      tx.rows.earliestDue = Infinity;
    }
    // SQLite reads a row in microseconds, so there is nothing to save.
    if (this.#driver.dialect === "postgres")
      await prefetchAll(
        tx,
        batch.map(({ prefetch }) => prefetch),
      ).catch(unlessDamaged);
    const answers = nextDue <= tx.now ? null : await applyInOrder(batch, tx);
    await tx.flush();
    const warmth = {
      revision: tx.head.revision,
      hash: tx.head.hash,
      cache,
      keyed,
      nextDue: Math.min(nextDue, tx.rows.earliestDue),
    };
    return { answers, warmth, scrub: tx.scrub };
  }
}

/** A damaged row fails the request that reads it, and not the whole batch that it was fetched with. */
function unlessDamaged(error: unknown): void {
  if (!(error instanceof RungsError && error.code === "store_corrupt")) throw error;
}

function notRebuilt(seq: number, fault: string): RungsError {
  return new RungsError("store_corrupt", `Event ${seq} is bad (${fault}), so nothing was rebuilt. Restore a backup.`);
}

async function applyInOrder(batch: readonly Request[], tx: Transaction): Promise<(() => void)[]> {
  const answers: (() => void)[] = [];
  for (const request of batch) {
    const before = tx.changes;
    try {
      const result = await request.work(tx);
      answers.push(() => request.resolve(result));
    } catch (error) {
      if (isStoreFailure(error) && error.code !== "store_corrupt") throw error;
      if (tx.changes !== before || isStoreFailure(error)) throw new Spoiled(request, error);
      answers.push(() => request.reject(error));
    }
  }
  return answers;
}
