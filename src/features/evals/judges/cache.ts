import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, RungsError } from "../../../api/errors.js";
import { DAY_MS } from "../../../ladder/cycles.js";
import { DatabaseSync } from "../../../store/sqlite-binding.js";
import { openFlusher } from "./flusher.js";
import type { Opinion } from "./marks.js";
import type { Account } from "./purse.js";

export interface Cache extends Account {
  /** This cycle's opinion, or else, unless `fresh`, the latest scores of another. */
  find(key: string, fresh: boolean): Opinion | undefined;
  keep(key: string, opinion: Opinion): void;
  /** No other cycle may reuse this one's replies. */
  disown(): void;
  close(): Promise<void>;
}

const MOST_REPLIES = 50_000;
const LOCK_TIMEOUT_MS = 15_000;
const SQLITE_BUSY = 5;
/** Money is counted in whole billionths, so that a refund undoes its charge exactly. */
const UNITS = 1e9;

const SETUP = `
  PRAGMA busy_timeout = ${LOCK_TIMEOUT_MS};
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA secure_delete = ON;
  -- A checkpoint waits for the disk on the main thread. This is about 32 MB, more than most cycles write.
  PRAGMA wal_autocheckpoint = 8000;
  CREATE TABLE IF NOT EXISTS replies (
    key TEXT NOT NULL, cycle TEXT NOT NULL, at REAL NOT NULL, scored INTEGER NOT NULL, opinion TEXT NOT NULL,
    PRIMARY KEY (key, cycle));
  CREATE INDEX IF NOT EXISTS replies_by_age ON replies (at);
  CREATE TABLE IF NOT EXISTS spending (cycle TEXT PRIMARY KEY, at REAL NOT NULL, total REAL NOT NULL);`;

async function openDatabase(path: string) {
  const database = new DatabaseSync(path);
  for (const deadline = performance.now() + LOCK_TIMEOUT_MS; ; await sleep(20)) {
    try {
      database.exec(SETUP);
      return database;
    } catch (error) {
      // SQLite does not wait by itself when two processes turn a new file to WAL at once.
      const busy = error instanceof Error && "errcode" in error && (Number(error.errcode) & 0xff) === SQLITE_BUSY;
      if (busy && performance.now() < deadline) continue;
      database.close();
      throw error;
    }
  }
}

function prepareFile(folder: string, path: string) {
  const made = mkdirSync(folder, { recursive: true, mode: 0o700 });
  // The default folder lies in the user's project, where it is easily committed by accident.
  if (made && basename(made) === ".rungs") appendFileSync(join(made, ".gitignore"), "*\n");
  // SQLite would make it readable by all. Its log takes the same mode.
  if (!existsSync(path)) appendFileSync(path, "", { mode: 0o600 });
}

function cacheOver(database: InstanceType<typeof DatabaseSync>, cycle: string): Cache {
  function prune() {
    database.prepare("DELETE FROM replies WHERE at < ?").run(Date.now() - 7 * DAY_MS);
    database
      .prepare(
        "DELETE FROM replies WHERE cycle <> ? AND at < (SELECT at FROM replies ORDER BY at DESC LIMIT 1 OFFSET ?)",
      )
      .run(cycle, MOST_REPLIES - 1);
    // It quotes nothing, and a cycle that resumes late must still keep its cap.
    database.prepare("DELETE FROM spending WHERE at < ?").run(Date.now() - 365 * DAY_MS);
  }
  prune();
  database.prepare("INSERT INTO spending VALUES (?1, ?2, 0) ON CONFLICT DO UPDATE SET at = ?2").run(cycle, Date.now());

  const select = database.prepare(
    "SELECT opinion FROM replies WHERE key = ?1 AND (cycle = ?2 OR (scored AND NOT ?3)) ORDER BY cycle = ?2 DESC, at DESC LIMIT 1",
  );
  const insert = database.prepare("INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?, ?)");
  const add = database.prepare(
    "UPDATE spending SET total = total + ?2 WHERE cycle = ?1 AND (?3 IS NULL OR ?2 = 0 OR total + ?2 <= ?3)",
  );
  const total = database.prepare("SELECT total FROM spending WHERE cycle = ?");
  return {
    find(key, fresh) {
      const row = select.get(key, cycle, Number(fresh));
      return row ? JSON.parse(row.opinion) : undefined;
    },
    keep(key, opinion) {
      insert.run(key, cycle, Date.now(), Number("marks" in opinion), JSON.stringify(opinion));
    },
    disown: () => void database.prepare("UPDATE replies SET scored = 0 WHERE cycle = ?").run(cycle),
    charge: (amount, limit) =>
      add.run(cycle, Math.round(amount * UNITS), limit === null ? null : Math.round(limit * UNITS)).changes > 0,
    spent: () => total.get(cycle).total / UNITS,
    async close() {
      // The driver puts off the real close, and until a checkpoint the file still holds what was pruned.
      database.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
      database.close();
    },
  };
}

function unusable(path: string, cause: unknown) {
  const message = `The judges' cache ${path} cannot be used: ${messageOf(cause)}. If it is damaged, delete it.`;
  return new RungsError("store_unavailable", message, { cause });
}

async function onDisk({ find, keep, disown, charge, spent, close }: Cache, path: string): Promise<Cache> {
  // A commit is in the log at once, which outlives the process. The flush makes it outlive the machine.
  const log = await openFlusher(`${path}-wal`);
  const guard =
    <Args extends unknown[], Result>(work: (...args: Args) => Result) =>
    (...args: Args) => {
      try {
        return work(...args);
      } catch (cause) {
        throw unusable(path, cause);
      }
    };
  return {
    find: guard(find),
    keep: guard((key, opinion) => {
      keep(key, opinion);
      log.soon();
    }),
    disown: guard(disown),
    charge: guard(charge),
    spent: guard(spent),
    async close() {
      try {
        await log.close().finally(close);
      } catch (cause) {
        throw unusable(path, cause);
      }
    },
  };
}

/** The replies and the spending of one cycle, in a file that processes can share. */
export async function openCache(folder: string | null, cycle: string): Promise<Cache> {
  if (folder === null) return cacheOver(await openDatabase(":memory:"), cycle);
  const path = join(folder, "judges.db");
  try {
    prepareFile(folder, path);
    return await onDisk(cacheOver(await openDatabase(path), cycle), path);
  } catch (cause) {
    throw unusable(path, cause);
  }
}
