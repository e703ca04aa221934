import type { Decision } from "../../api/decisions.js";
import { DECISION_FINISHED } from "../../gate/events.js";
import type { Transaction } from "../../store/transaction.js";
import { DECISIONS, type DecisionRow, refOfDecision } from "./tables.js";
import { decisionView } from "./view.js";

/** What changes for a caller that hears only yes or no. */

export function isApprovedOtherwise({ state, review }: DecisionRow, { fingerprint }: { fingerprint: string }): boolean {
  return state === "approved" && (review?.fingerprint ?? fingerprint) !== fingerprint;
}

/** Records nothing, so the approval is still there for a call with the edited arguments. */
export async function referToEdit(tx: Transaction, row: DecisionRow): Promise<Decision> {
  const reason = `${row.review?.by} approved it only with other arguments. Ask again with those.`;
  return { ...(await decisionView(tx, row)), verdict: "deny", rule: "edited_before", reason };
}

/** A result is no judgment, so assuming one adds nothing to the evidence. */
export async function assumeResult(tx: Transaction, reply: Decision): Promise<Decision> {
  if (reply.verdict !== "execute") return reply;
  await tx.record(
    DECISION_FINISHED,
    { ...refOfDecision(reply), status: "succeeded", source: "assumed", by: null },
    { reason: "Assumed: the caller reports no results." },
  );
  return { ...(await decisionView(tx, await tx.rows.require(DECISIONS, reply.id))), args: reply.args };
}
