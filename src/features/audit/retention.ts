import type { ProgressOptions } from "../../api/administration.js";
import type { Erasure } from "../../api/audit.js";
import { RungsError } from "../../api/errors.js";
import { authorize } from "../../core/access/roles.js";
import { DECISIONS } from "../../core/decisions/tables.js";
import { blankContents, erasureOf } from "../../core/integrity/blank.js";
import { isUnderWay } from "../../core/integrity/erase.js";
import { currentPolicy } from "../../core/policies/current.js";
import type { Chore } from "../../core/route.js";
import type { Session } from "../../core/session.js";
import type { SealedEvent } from "../../ledger/chain.js";
import { unseal } from "../../store/log.js";
import type { StoreModule } from "../../store/module.js";
import { createDocumentTables } from "../../store/schema.js";
import type { StoreAccess } from "../../store/store.js";
import { documentTable } from "../../store/table.js";
import type { Transaction, View } from "../../store/transaction.js";

/** Events for each turn under the write lock. */
const BATCH = 500;

/** An event with content. `decision` is null unless it is a call's. */
interface Aged {
  seq: number;
  time: number;
  decision: string | null;
}

/**
 * The row `cursor` is the last event that a pass has looked at. The others are events behind it whose call was still
 * open. Losing the table loses nothing: the next pass would start again from the first event.
 */
const RETENTION = documentTable<Aged & { key: string }>("retention", (row) => row.key);
const CURSOR = "cursor";
const SPARED = "spared ";

export const retentionModule: StoreModule = {
  migrations: [createDocumentTables("retention-1", { retention: {} })],
  projections: [],
  own: [RETENTION],
  folds: [],
};

export async function eraseExpired({ store, identity }: Session, options: ProgressOptions = {}): Promise<Erasure> {
  authorize(identity, "administer", null);
  if ((await store.inspect(cutoffOf)) !== null) return pass(store, identity.name, options);
  throw new RungsError(
    "conflict",
    "The policy has no `retention`, so nothing expires. Add one, such as `retention: 90d`.",
  );
}

export const retentionChore: Chore = {
  name: "erase expired content",
  every_ms: 60_000,
  async run({ store, log, stopping }) {
    if ((await store.inspect(cutoffOf)) === null) return;
    const { erased, open } = await pass(store, "retention", { signal: stopping });
    if (erased > 0) log.info({ erased, open }, "erased expired content");
  },
};

/** Content recorded at or before this time has expired. */
async function cutoffOf(view: View): Promise<number | null> {
  const period = (await currentPolicy(view))?.policy.retention_ms;
  return period === undefined ? null : view.now - period;
}

async function pass(
  store: StoreAccess,
  by: string,
  { onProgress, signal }: ProgressOptions & { signal?: AbortSignal },
): Promise<Erasure> {
  const open = new Set<string>();
  let erased = 0;
  const tally = (batch: Batch): void => {
    erased += batch.erased;
    for (const id of batch.open) open.add(id);
  };
  for (let after: string | undefined = SPARED; after !== undefined && !signal?.aborted; ) {
    const from: string = after;
    const batch = await store.write((tx) => revisit(tx, from, by));
    tally(batch);
    after = batch.next;
  }
  for (let more = true; more && !signal?.aborted; ) {
    const batch = await store.write((tx) => advance(tx, by));
    tally(batch);
    onProgress?.(batch.reached, batch.total);
    more = batch.more;
  }
  return erasureOf(erased, open);
}

interface Batch {
  erased: number;
  open: string[];
}

async function revisit(tx: Transaction, after: string, by: string): Promise<Batch & { next: string | undefined }> {
  const cutoff = (await cutoffOf(tx)) ?? -Infinity;
  const rows = await tx.rows.find(RETENTION, `key > ? ORDER BY key LIMIT ${BATCH}`, [after]);
  // The period may have been lengthened since they were spared.
  const expired = rows.filter(({ time }) => time <= cutoff);
  const { finished, spared } = await sortOut(tx, expired);
  for (const { key } of finished) tx.rows.delete(RETENTION, key);
  return { ...(await eraseFinished(tx, finished, spared, by)), next: rows[BATCH - 1]?.key };
}

async function advance(
  tx: Transaction,
  by: string,
): Promise<Batch & { reached: number; total: number; more: boolean }> {
  const cutoff = (await cutoffOf(tx)) ?? -Infinity;
  const cursor = (await tx.rows.get(RETENTION, CURSOR))?.seq ?? 0;
  const page = await tx.connection.query<SealedEvent>(
    `SELECT seq, time, type, digest, CASE WHEN type LIKE 'decision.%' THEN facts ELSE '{}' END AS facts
     FROM events WHERE seq > ? ORDER BY seq LIMIT ${BATCH}`,
    [cursor],
  );
  // The ledger's time never goes backwards, so these are the first of the page.
  const old = page.filter(({ time }) => time <= cutoff);
  const expired = old
    .filter(({ type, digest }) => digest !== null && /^(decision|trace|plan|item|pair|run|segment)\./.test(type))
    .map((event) => ({ seq: event.seq, time: event.time, decision: unseal<{ id?: string }>(event).facts.id ?? null }));
  const { finished, spared } = await sortOut(tx, expired);
  for (const each of spared) tx.rows.put(RETENTION, { ...each, key: `${SPARED}${each.seq}` });
  const last = old.at(-1);
  if (last) tx.rows.put(RETENTION, { key: CURSOR, seq: last.seq, time: last.time, decision: null });
  const progress = { reached: last?.seq ?? cursor, total: tx.head.seq, more: old.length === BATCH };
  return { ...(await eraseFinished(tx, finished, spared, by)), ...progress };
}

/** A call whose outcome is unknown is spared too: whoever settles it needs its arguments. */
async function sortOut<Item extends Aged>(view: View, items: Item[]): Promise<{ finished: Item[]; spared: Item[] }> {
  const calls = await view.rows.getMany(DECISIONS, [...new Set(items.flatMap(({ decision }) => decision ?? []))]);
  const open = new Set<string | null>(
    calls.flatMap((row) => (row && (isUnderWay(row) || row.state === "unknown") ? row.id : [])),
  );
  return {
    finished: items.filter(({ decision }) => !open.has(decision)),
    spared: items.filter(({ decision }) => open.has(decision)),
  };
}

async function eraseFinished(tx: Transaction, finished: Aged[], spared: Aged[], by: string): Promise<Batch> {
  const events = finished.map(({ seq }) => seq);
  return { erased: await blankContents(tx, events, by), open: spared.flatMap(({ decision }) => decision ?? []) };
}
