import { recordLostResult } from "../../core/decisions/result.js";
import { DECISIONS, type DecisionRow } from "../../core/decisions/tables.js";
import { inRun } from "../../core/runs/serials.js";
import type { RunRef } from "../../gate/events.js";
import type { Transaction } from "../../store/transaction.js";

/** Closes the calls that a worker never reported on, and returns a write of which nobody knows. A read changed nothing. */
export async function closeOpenCalls(tx: Transaction, ref: RunRef): Promise<DecisionRow | undefined> {
  const [calls, ...parameters] = inRun(ref);
  const open = await tx.rows.find(DECISIONS, `${calls} AND state IN ('released', 'unknown') ORDER BY key`, parameters);
  for (const row of open.filter(({ state }) => state === "released"))
    await recordLostResult(tx, row, row.effect === "read" ? "failed" : "unknown");
  return open.find(({ effect }) => effect !== "read");
}
