import type { ProgressOptions } from "../api/administration.js";
import { RungsError } from "../api/errors.js";
import type { Connection, Driver, Shape, SqlValue } from "./driver.js";
import { CONTENTS, EVENTS, type Head, readHead } from "./log.js";
import type { StoreModule } from "./module.js";
import { migrate } from "./schema.js";
import { Store } from "./store.js";

const PAGE_ROWS = 2000;
const PAGE_BYTES = 8 * 1024 * 1024;
/** The columns whose size has no small bound. */
const LARGE_COLUMNS = ["facts", "body", "doc"];

export interface Copied {
  /** The copy, not yet committed. Nobody else can see it. */
  store: Store;
  /** The head of the snapshot that was copied. */
  head: Head;
  /** How many events the source has gained since. */
  sourceGrowth(): Promise<number>;
}

/**
 * Copies one snapshot of `source` to the empty `target`, in one transaction that `finish` is part of: if it throws,
 * the target stays empty. The source is only read, so its writers never wait.
 */
export async function copyLedger<Result>(
  source: Driver,
  target: Driver,
  modules: readonly StoreModule[],
  finish: (copied: Copied) => Promise<Result>,
  { onProgress }: ProgressOptions = {},
): Promise<Result> {
  const migrations = modules.flatMap((module) => module.migrations);
  const known = await migrate(source, migrations);
  await migrate(target, migrations);
  const tables = [EVENTS, CONTENTS, ...modules.flatMap(({ projections, own = [] }) => [...projections, ...own])];

  return target.write(async (to, time) => {
    const hasEvents = (await to.query("SELECT 1 FROM events LIMIT 1")).length > 0;
    if (hasEvents || (await readHead(to, known)).seq > 0)
      throw new RungsError("conflict", "The target already has events, and was left as it is. Name an empty one.");

    const head = await source.read(async (from) => {
      let total = 0;
      for (const { name } of tables) total += await countRows(from, name);
      let done = 0;
      for (const table of tables) {
        for await (const rows of pagesOf(from, table)) {
          await to.insert(table, rows);
          done += rows.length;
          onProgress?.(done, total);
        }
      }
      return readHead(from, known);
    }, "patient");
    const values = [head.seq, head.time, head.hash, head.tick, head.secret];
    await to.query(
      "UPDATE head SET seq = ?, time = ?, hash = ?, tick = ?, secret = ?, revision = revision + 1",
      values,
    );

    const store = await Store.open(within(target, to, time), modules);
    const sourceGrowth = async (): Promise<number> =>
      (await source.read((from) => readHead(from, known))).seq - head.seq;
    return finish({ store, head, sourceGrowth }).finally(() => store.close());
  }, "patient");
}

async function countRows(connection: Connection, table: string): Promise<number> {
  const [found] = await connection.query<{ count: number }>(`SELECT count(*) AS count FROM ${table}`);
  return found?.count ?? 0;
}

/** Rows as they are stored, in pages small enough for memory however large the rows are. */
async function* pagesOf(from: Connection, { name, columns }: Shape): AsyncGenerator<SqlValue[][], void> {
  const [key] = columns;
  const large = columns.find((column) => LARGE_COLUMNS.includes(column));
  for (let after: SqlValue[] = []; ; ) {
    const next = `FROM ${name} ${after.length > 0 ? `WHERE ${key} > ?` : ""} ORDER BY ${key} LIMIT ?`;
    const sizes = await from.query<{ size: number }>(`SELECT ${large ? `octet_length(${large})` : 0} AS size ${next}`, [
      ...after,
      PAGE_ROWS,
    ]);
    if (sizes.length === 0) return;
    let count = 0;
    for (let bytes = 0; count < sizes.length && bytes < PAGE_BYTES; count++) bytes += sizes[count]?.size ?? 0;
    const records = await from.query(`SELECT ${columns.join()} ${next}`, [...after, count]);
    yield records.map((record) => columns.map((column) => record[column] ?? null));
    after = [records.at(-1)?.[key] ?? null];
  }
}

/** A driver whose every transaction is part of one that is already open, and commits or fails with it. */
function within({ dialect }: Driver, connection: Connection, time: number): Driver {
  return {
    dialect,
    write: (work) => work(connection, time),
    read: (work) => work(connection, time),
    scrub: async () => undefined,
    close: async () => undefined,
  };
}
