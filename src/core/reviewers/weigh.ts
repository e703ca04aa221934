import { RungsError } from "../../api/errors.js";
import { isQuick, NO_HABIT, reflexOf } from "../../gate/reflex.js";
import type { ActionPolicy } from "../../policy/policy.js";
import type { Transaction, View } from "../../store/transaction.js";
import { approversOf, type DecisionRow } from "../decisions/tables.js";
import { REVIEWER_FLAGGED } from "./events.js";
import { reviewerView } from "./figures.js";
import { FLAGS, flagOn } from "./flags.js";
import { ANSWERS, answerKey, personOf, REVIEWERS } from "./tables.js";

export async function isQuickApproval(
  view: View,
  by: string,
  review_ms: number,
  action: ActionPolicy | undefined,
): Promise<boolean> {
  const habit = (await view.rows.get(REVIEWERS, personOf(by))) ?? NO_HABIT;
  return isQuick(habit, review_ms, view.now, action?.bar.min_review_ms ?? 0);
}

export async function flagIfByReflex(tx: Transaction, reviewer: string, { id, agent }: DecisionRow): Promise<void> {
  const figures = reflexOf(await tx.rows.require(REVIEWERS, personOf(reviewer)));
  if (figures && !(await flagOn(tx.rows, reviewer)))
    await tx.record(REVIEWER_FLAGGED, { reviewer, cause: "reflex", agent, decision: id, ...figures });
}

export async function flagForCanary(tx: Transaction, reviewer: string, { id, agent }: DecisionRow): Promise<void> {
  if (await flagOn(tx.rows, reviewer)) return;
  await tx.rows.flush();
  const { passed, answered } = (await reviewerView(tx, await tx.rows.require(REVIEWERS, personOf(reviewer)))).canaries;
  await tx.record(REVIEWER_FLAGGED, { reviewer, cause: "canary", agent, decision: id, count: passed, of: answered });
}

/** Of a call that `last` has just approved. In a quorum every approval must count, so that their order cannot matter. */
export async function approvalsCount({ rows }: View, row: DecisionRow, last: string): Promise<boolean> {
  for (const name of [...approversOf(row, null), last]) {
    const answer = await rows.get(ANSWERS, answerKey({ person: personOf(name), decision: row.id }));
    if (answer?.quick || answer?.flag || (await flagOn(rows, name))) return false;
  }
  return true;
}

/** A good outcome would otherwise do for a flagged person all that their approval no longer does. */
export async function requireMayVouch({ rows }: View, row: DecisionRow, by: string): Promise<void> {
  const person = personOf(by);
  const record = await rows.get(FLAGS, person);
  if (!record) return;
  if (record.flag) {
    const why = `${by} is flagged, and may record only bad outcomes until another admin has audited them.`;
    throw new RungsError("conflict", why);
  }
  const answer = await rows.get(ANSWERS, answerKey({ person, decision: row.id }));
  const wasAudited = (row.review?.seq ?? row.seq) < record.audited;
  if (answer?.flag || (answer?.quick && wasAudited))
    throw new RungsError(
      "conflict",
      `The approval of ${row.id} by ${by} did not count, so someone else must judge it.`,
    );
}
