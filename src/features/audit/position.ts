import type { LedgerPosition } from "../../api/audit.js";
import { RungsError } from "../../api/errors.js";
import { isoTime } from "../../core/input.js";
import type { View } from "../../store/transaction.js";

export async function positionOf(view: View): Promise<LedgerPosition> {
  const { seq, hash } = view.head;
  if (seq === 0) throw new RungsError("conflict", "The ledger has no events yet. Apply a policy first.");
  return { ledger: (await view.event(1)).hash, events: seq, head: hash, time: isoTime(view.now) };
}
