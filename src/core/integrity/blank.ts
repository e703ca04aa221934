import type { Erasure } from "../../api/audit.js";
import { CONTENT_ERASED } from "../../ledger/events.js";
import { BLANK_CONTENT, CONTENTS } from "../../store/log.js";
import type { Transaction } from "../../store/transaction.js";
import { withdrawCopies } from "../canaries/copies.js";

const OPEN_LISTED = 100;

/** Always this many parameters, so that one prepared statement serves every erasure. */
const LOOKUP = 100;
const STILL_THERE = `SELECT seq FROM contents WHERE seq IN (${Array(LOOKUP).fill("?").join()}) AND salt <> ''`;

/** Erases the content of those events, and of canaries copied from them, on record. Returns how many still had any. */
export async function blankContents(tx: Transaction, candidates: readonly number[], by: string): Promise<number> {
  const copies: number[] = [];
  for (const keys of inLookups(candidates)) copies.push(...(await withdrawCopies(tx, keys)));
  // The look-up goes past the cache, so as not to load the very texts that are about to go.
  await tx.rows.flush();
  const events: number[] = [];
  for (const keys of inLookups([...candidates, ...copies])) {
    for (const { seq } of await tx.connection.query<{ seq: number }>(STILL_THERE, keys)) events.push(seq);
  }
  if (events.length === 0) return 0;
  for (const seq of events) tx.rows.put(CONTENTS, { seq, ...BLANK_CONTENT });
  await tx.record(CONTENT_ERASED, { events: events.sort((a, b) => a - b), by });
  tx.scrub = true;
  return events.length;
}

function* inLookups(events: readonly number[]): Generator<number[], void> {
  const unique = [...new Set(events)];
  for (let start = 0; start < unique.length; start += LOOKUP)
    yield Array.from({ length: LOOKUP }, (_, index) => unique[start + index] ?? 0);
}

export function erasureOf(erased: number, open: ReadonlySet<string>): Erasure {
  return { erased, open: open.size, open_decisions: [...open].slice(0, OPEN_LISTED) };
}
