import type { Transaction } from "../../store/transaction.js";
import { givenUp } from "./retry.js";
import { COUNTS, OUTBOX, type OutboxRow } from "./tables.js";
import { targetsOf, wants } from "./targets.js";

/** A target keeps only its latest messages, since there may be no server to drain them. */
const KEPT_PER_TARGET = 10_000;
/** So that queueing seldom costs a query. */
const TRIM_EVERY = 100;

type News = Pick<OutboxRow, "type" | "agent" | "event" | "about"> & { queued_at?: number };

export async function announce(tx: Transaction, news: News): Promise<void> {
  for (const target of await targetsOf(tx)) if (wants(target, news)) await enqueue(tx, target.name, news);
}

export async function enqueue(tx: Transaction, target: string, news: News): Promise<OutboxRow> {
  const serial = ((await tx.rows.get(COUNTS, target))?.queued ?? 0) + 1;
  const row: OutboxRow = {
    ...news,
    id: tx.newId("msg"),
    target,
    serial,
    queued_at: news.queued_at ?? tx.now,
    state: "pending",
    until: tx.now,
    attempts: 0,
    error: null,
    lease: null,
    outdated: false,
    posted: null,
  };
  tx.rows.put(COUNTS, { target, queued: serial });
  tx.rows.put(OUTBOX, row);
  if (serial > KEPT_PER_TARGET && serial % TRIM_EVERY === 0) await trim(tx, target, serial - KEPT_PER_TARGET);
  return row;
}

/** Leaves one failed row in place of all that were never sent, so that the loss can be seen. */
async function trim(tx: Transaction, target: string, through: number): Promise<void> {
  const old = await tx.rows.find(OUTBOX, "target = ? AND serial <= ? ORDER BY serial", [target, through]);
  for (const { id } of old) tx.rows.delete(OUTBOX, id);
  const unsent = old.filter((row) => row.state === "pending" || row.dropped);
  const last = unsent.at(-1);
  if (!last) return;
  const dropped = unsent.reduce((sum, row) => sum + (row.dropped ?? 1), 0);
  const error = `The outbox overflowed. Messages dropped unsent, up to this one: ${dropped}.`;
  // Nothing new was lost, so the notice keeps the time at which it is pruned.
  tx.rows.put(OUTBOX, last.dropped ? last : { ...givenUp(last, error, tx.now), dropped });
}

/** What a message is about has changed. One in Slack is updated, and one that is `moot` before it went is dropped. */
export async function revise(tx: Transaction, about: string, { moot }: { moot: boolean }): Promise<void> {
  if ((await targetsOf(tx)).length === 0) return;
  for (const row of await tx.rows.find(OUTBOX, "about = ?", [about])) {
    if (row.lease !== null) tx.rows.put(OUTBOX, { ...row, outdated: true });
    else if (row.state === "shown") tx.rows.put(OUTBOX, { ...row, state: "pending", until: tx.now });
    else if (moot && !row.posted) tx.rows.delete(OUTBOX, row.id);
  }
}

export async function abandonRemovedTargets(tx: Transaction): Promise<void> {
  const names = (await targetsOf(tx)).map(({ name }) => name);
  const others = names.map(() => " AND target <> ?").join("");
  for (const row of await tx.rows.find(OUTBOX, `state <> 'failed'${others}`, names)) {
    if (row.posted) tx.rows.delete(OUTBOX, row.id);
    else tx.rows.put(OUTBOX, givenUp(row, "The policy no longer has this target.", tx.now));
  }
}
