import { retryAfterMs } from "../../formats/retry-after.js";
import type { OutboxRow, Posted } from "./tables.js";

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

/** The wait after each failed attempt. Together they come to about a day. */
const WAITS_MS = [
  5 * SECOND,
  30 * SECOND,
  2 * MINUTE,
  10 * MINUTE,
  30 * MINUTE,
  HOUR,
  2 * HOUR,
  4 * HOUR,
  8 * HOUR,
  8 * HOUR,
];
const JITTER = 0.2;
const LONGEST_RETRY_AFTER_MS = 8 * HOUR;
const KEEP_FAILED_MS = 7 * DAY;
const KEEP_SHOWN_MS = 30 * DAY;

/** What came of one attempt. An `error` is shown and logged, so it never quotes a URL, a secret or a reply's body. */
export type Attempt =
  /** `live` is a message that must be kept up to date. */
  | { result: "sent"; live?: Posted }
  | { result: "needless" }
  | { result: "failed"; error: string; permanent?: boolean; retry_after_ms?: number };

/** Null when the row has done its work. `chance` is from 0 to 1. */
export function afterAttempt(row: OutboxRow, attempt: Attempt, now: number, chance: number): OutboxRow | null {
  if (attempt.result === "needless") return null;
  if (attempt.result === "sent") {
    if (!attempt.live) return null;
    const shown: OutboxRow = { ...row, lease: null, attempts: 0, error: null, posted: attempt.live };
    return row.outdated ? { ...shown, until: now } : { ...shown, state: "shown", until: now + KEEP_SHOWN_MS };
  }
  const { error, permanent, retry_after_ms = 0 } = attempt;
  const wait = WAITS_MS[row.attempts - 1];
  if (permanent || wait === undefined) return givenUp(row, error, now);
  const jittered = Math.round(wait * (1 + JITTER * (2 * chance - 1)));
  return { ...row, lease: null, error, until: now + Math.max(jittered, retry_after_ms) };
}

export function givenUp(row: OutboxRow, error: string, now: number): OutboxRow {
  return { ...row, state: "failed", lease: null, error, until: now + KEEP_FAILED_MS };
}

/** It holds back the whole lane, so it is bounded. */
export function askedWaitMs(headers: Headers): number {
  return Math.min(retryAfterMs(headers) ?? 0, LONGEST_RETRY_AFTER_MS);
}
