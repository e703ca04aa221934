import { RungsError } from "../api/errors.js";
import type { Link, SealedEvent, StoredContent } from "../ledger/chain.js";
import { EVENT_VERSION, type LedgerEvent } from "../ledger/events.js";
import type { Connection, Shape } from "./driver.js";
import { tooNew } from "./schema.js";
import { parseStored, type Table } from "./table.js";

/** The end of the chain, and what writers share. */
export interface Head extends Link {
  /** How many ids were made in the millisecond `time`. */
  tick: number;
  /** Rises with every commit. Whatever is cached holds only at the revision it was read at. */
  revision: number;
  migrations: number;
  secret: string;
}

export const EVENTS: Shape = {
  name: "events",
  columns: ["seq", "time", "type", "version", "stream", "facts", "digest", "hash"],
};

export const CONTENTS: Table<StoredContent & { seq: number }> = {
  name: "contents",
  columns: ["seq", "salt", "body"],
  keyOf: (row) => row.seq,
  encode: (row) => [row.seq, row.salt, row.body],
  decode: (record) => ({ seq: Number(record.seq), salt: String(record.salt), body: String(record.body) }),
};

/**
 * Erasure blanks a row and never deletes it. Deleting makes SQLite move the neighbouring rows between pages, which
 * leaves copies of them that even `secure_delete` misses when their own turn comes.
 */
export const BLANK_CONTENT: StoredContent = { salt: "", body: "" };

export function isBlank({ salt, body }: StoredContent): boolean {
  return salt === "" && body === "";
}

export async function readHead(connection: Connection, knownMigrations: number): Promise<Head> {
  const [head] = await connection.query<Head>("SELECT * FROM head");
  if (!head) throw new RungsError("store_corrupt", "The ledger has lost its head record. Restore it from a backup.");
  if (head.migrations > knownMigrations) throw tooNew();
  return head;
}

/** Refuses an event of a later version, whose facts may look the same and mean something else. */
export function unseal<Facts>({ seq, time, type, version, facts }: SealedEvent): LedgerEvent<Facts> {
  if (version > EVENT_VERSION) {
    const what = `Event ${seq} is ${type} version ${version}, which a newer release of Rungs wrote.`;
    throw new RungsError("store_too_new", `${what} Upgrade Rungs to read it.`);
  }
  return { seq, time, type, version, facts: parseStored<Facts>(facts, `Event ${seq}`) };
}

export function eventsAfter(connection: Connection, seq: number, limit: number): Promise<SealedEvent[]> {
  return connection.query<SealedEvent>("SELECT * FROM events WHERE seq > ? ORDER BY seq LIMIT ?", [seq, limit]);
}

const PAGE_EVENTS = 1000;
const PAGE_CHARACTERS = 16 * 1024 * 1024;

/** The next events with their content, in a page small enough for memory however large the contents are. */
export async function eventsWithContent(
  connection: Connection,
  after: number,
): Promise<{ event: SealedEvent; content: StoredContent | null }[]> {
  const sizes = await connection.query<{ seq: number; size: number }>(
    "SELECT seq, octet_length(body) AS size FROM contents WHERE seq > ? ORDER BY seq LIMIT ?",
    [after, PAGE_EVENTS],
  );
  let total = 0;
  const overflow = sizes.find(({ size }) => {
    total += size;
    return total > PAGE_CHARACTERS;
  });
  const rows = await connection.query<SealedEvent & { salt: string | null; body: string | null }>(
    `SELECT e.*, c.salt, c.body FROM events e LEFT JOIN contents c ON c.seq = e.seq
     WHERE e.seq > ? AND e.seq <= ? ORDER BY e.seq LIMIT ?`,
    [after, overflow?.seq ?? Number.MAX_SAFE_INTEGER, PAGE_EVENTS],
  );
  return rows.map((event) => {
    const content = { salt: event.salt ?? "", body: event.body ?? "" };
    return { event, content: isBlank(content) ? null : content };
  });
}
