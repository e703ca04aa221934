import type { Reviewer, ReviewerFlag } from "../../api/oversight.js";
import { DAY_MS } from "../../ladder/cycles.js";
import type { SqlValue } from "../../store/driver.js";
import type { View } from "../../store/transaction.js";
import { isoTime } from "../input.js";
import { describeFlag, flagOn } from "./flags.js";
import { meanSeconds, middleOf } from "./review-time.js";
import type { ReviewerRow } from "./tables.js";

const WINDOW_MS = 30 * DAY_MS;
const REAL = "kind IN ('approved', 'edited', 'rejected')";

const COUNTS = {
  approved: "kind = 'approved'",
  edited: "kind = 'edited'",
  rejected: "kind = 'rejected'",
  caught: "kind = 'caught'",
  passed: "kind = 'passed'",
  quick: "quick = 1",
  overruled: "overruled = 1",
  last_day: `${REAL} AND time > ?`,
  last_week: `${REAL} AND time > ?`,
};
type Counts = Record<keyof typeof COUNTS, number>;
const COUNTED = Object.entries(COUNTS).map(([name, test]) => `count(CASE WHEN ${test} THEN 1 END) AS ${name}`);

/** SQL that keeps answers to these agents. Undefined stands for all. */
export function amongAgents(agents: readonly string[] | undefined): [sql: string, ...parameters: SqlValue[]] {
  return agents ? [`agent IN (${agents.map(() => "?").join()})`, ...agents] : ["1 = 1"];
}

export async function reviewerView(view: View, { person, name }: ReviewerRow, agents?: string[]): Promise<Reviewer> {
  const [among, ...names] = amongAgents(agents);
  const [theirs, own] = [`FROM answers WHERE person = ? AND ${among}`, [person, ...names]];
  const { connection, now } = view;
  const [counts] = await connection.query<Counts>(`SELECT ${COUNTED.join(", ")} ${theirs} AND time > ?`, [
    ...[now - DAY_MS, now - 7 * DAY_MS],
    ...[...own, now - WINDOW_MS],
  ]);
  const { approved, edited, rejected, caught, passed, quick, overruled, last_day, last_week } = counts as Counts;
  const reviews = approved + edited + rejected;
  const { skip, take } = middleOf(Math.max(1, reviews));
  const middle = await connection.query<{ ms: number }>(
    `SELECT ms ${theirs} AND time > ? AND ${REAL} ORDER BY ms LIMIT ? OFFSET ?`,
    [...own, now - WINDOW_MS, take, skip],
  );
  const [last] = await connection.query<{ time: number }>(
    `SELECT time ${theirs} AND ${REAL} ORDER BY time DESC LIMIT 1`,
    own,
  );
  return {
    name,
    reviews,
    approved,
    edited,
    rejected,
    median_seconds: reviews === 0 ? null : meanSeconds(middle.map(({ ms }) => ms)),
    quick,
    overruled,
    load: { last_day, last_week },
    canaries: { answered: caught + passed, passed },
    last_review_at: isoTime(last?.time ?? null),
    flag: await flagView(view, name, theirs, own),
  };
}

async function flagView(view: View, name: string, theirs: string, own: SqlValue[]): Promise<ReviewerFlag | null> {
  const flag = await flagOn(view.rows, name);
  if (!flag) return null;
  const [since] = await view.connection.query<{ count: number }>(
    `SELECT count(*) AS count ${theirs} AND time >= ? AND flag = ?`,
    [...own, flag.time, flag.seq],
  );
  return { cause: flag.cause, time: isoTime(flag.time), message: describeFlag(flag), uncounted: since?.count ?? 0 };
}
