import { RECEIPT_CONTRADICTED } from "../../ladder/events.js";
import { stillPasses } from "../../ladder/promotion.js";
import type { Transaction } from "../../store/transaction.js";
import { loadMarks } from "./mark-pages.js";
import { RECEIPTS, refOf } from "./tables.js";

/** A late bad outcome cannot demote from a rung that has been left, but it can undo the promotion that its stint earned. */
export async function recheckReceipt(tx: Transaction, stint: number, decision: string): Promise<void> {
  const [receipt] = await tx.rows.find(RECEIPTS, "stint = ?", [stint]);
  if (!receipt?.earned_in || receipt.evidence?.kind !== "test" || receipt.contradicted) return;
  const { from } = receipt.earned_in;
  if (stillPasses(receipt.evidence, from, await loadMarks(tx.rows, stint, from + receipt.evidence.units))) return;
  await tx.record(RECEIPT_CONTRADICTED, { ...refOf(receipt), receipt: receipt.receipt, decision });
}
