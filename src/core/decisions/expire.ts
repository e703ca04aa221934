import { DECISION_EXPIRED } from "../../gate/events.js";
import type { Transaction } from "../../store/transaction.js";
import { forgetSecrets } from "./secrets.js";
import { type DecisionRow, refOfDecision } from "./tables.js";

/** Ends a call that is held, or approved and not yet claimed. It never runs. */
export async function expire(tx: Transaction, row: DecisionRow): Promise<void> {
  await tx.record(DECISION_EXPIRED, { ...refOfDecision(row), state: row.state === "approved" ? "lapsed" : "expired" });
  await forgetSecrets(tx, row.id);
}
