import { joinKey } from "../../ledger/events.js";
import type { NotifyTarget } from "../../policy/policy.js";
import type { Transaction, View } from "../../store/transaction.js";
import { type Attempt, afterAttempt } from "./retry.js";
import { LANES, OUTBOX, type OutboxRow } from "./tables.js";
import { isSlack, targetsOf } from "./targets.js";

/** Well past the time that a request may take. When it is over, the server is taken to have died. */
const LEASE_MS = 60_000;
const WEBHOOKS_AT_ONCE = 8;
/** Slack allows about one post a second in a channel, and 50 updates a minute. */
const SLACK_PAUSE_MS = 1200;
/** So that the backlog of a target that refuses at once is not a stream of commits. */
const FAILING_PAUSE_MS = 1000;

/** The targets that share one webhook or channel. */
export interface Lane {
  key: string;
  slack: boolean;
  targets: NotifyTarget[];
}

interface Job {
  row: OutboxRow;
  target: NotifyTarget;
}

export interface Claim {
  lane: Lane;
  lease: string;
  jobs: Job[];
}

export function lanesOf(targets: readonly NotifyTarget[]): Lane[] {
  const lanes = new Map<string, Lane>();
  for (const target of targets) {
    const key = isSlack(target) ? joinKey("slack", target.slack.channel) : joinKey("webhook", target.name);
    lanes.set(key, { key, slack: isSlack(target), targets: [...(lanes.get(key)?.targets ?? []), target] });
  }
  return [...lanes.values()];
}

/** What a lane could send now, longest overdue first. */
export async function dueIn(view: View, lane: Lane): Promise<Job[]> {
  const most = lane.slack ? 1 : WEBHOOKS_AT_ONCE;
  const jobs: Job[] = [];
  for (const target of lane.targets) {
    const clause = "pending_for = ? AND send_at <= ? ORDER BY send_at, key LIMIT ?";
    for (const row of await view.rows.find(OUTBOX, clause, [target.name, view.now, most])) jobs.push({ row, target });
  }
  if (jobs.length === 0 || ((await view.rows.get(LANES, lane.key))?.free_at ?? 0) > view.now) return [];
  return jobs.sort((a, b) => a.row.until - b.row.until).slice(0, most);
}

/** Null if another server got there first. */
export async function claim(tx: Transaction, key: string): Promise<Claim | null> {
  const lane = lanesOf(await targetsOf(tx)).find((each) => each.key === key);
  const jobs = lane ? await dueIn(tx, lane) : [];
  if (!lane || jobs.length === 0) return null;
  const [lease, until] = [tx.newId("lease"), tx.now + LEASE_MS];
  tx.rows.put(LANES, { key, lease, free_at: until });
  for (const { row } of jobs)
    tx.rows.put(OUTBOX, { ...row, lease, until, outdated: false, attempts: row.attempts + 1 });
  return { lane, lease, jobs };
}

/** Records what came of each job, wherever the lease still holds. Returns the rows whose attempt failed. */
export async function release(
  tx: Transaction,
  { lane, lease }: Claim,
  attempts: Map<string, Attempt>,
): Promise<OutboxRow[]> {
  const failures: OutboxRow[] = [];
  await tx.rows.getMany(OUTBOX, [...attempts.keys()]);
  for (const [id, attempt] of attempts) {
    const row = await tx.rows.get(OUTBOX, id);
    if (row?.lease !== lease) continue;
    const next = afterAttempt(row, attempt, tx.now, Math.random());
    if (next) tx.rows.put(OUTBOX, next);
    else tx.rows.delete(OUTBOX, id);
    if (next && attempt.result === "failed") failures.push(next);
  }
  if ((await tx.rows.get(LANES, lane.key))?.lease === lease)
    tx.rows.put(LANES, { key: lane.key, lease: null, free_at: tx.now + pauseAfter(lane, [...attempts.values()]) });
  return failures;
}

function pauseAfter({ slack }: Lane, attempts: Attempt[]): number {
  return Math.max(
    slack && attempts.some(({ result }) => result !== "needless") ? SLACK_PAUSE_MS : 0,
    attempts.every(({ result }) => result === "failed") ? FAILING_PAUSE_MS : 0,
    ...attempts.map((attempt) => (attempt.result === "failed" ? (attempt.retry_after_ms ?? 0) : 0)),
  );
}
