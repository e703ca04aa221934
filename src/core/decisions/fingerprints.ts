import type { JsonObject } from "../../api/common.js";
import { canonical } from "../../ledger/json.js";
import type { Transaction } from "../../store/transaction.js";

export function callText(tool: string, args: JsonObject): string {
  return canonical([tool, args]);
}

export function fingerprintOf(tx: Transaction, text: string): string {
  return tx.keyed.fingerprint("call", text);
}

/** Without a run, only its context tells one caller's call from another's. Undefined where that plays no part. */
export function contextFingerprint(
  tx: Transaction,
  { run, variables: { context } }: { run: string | null; variables: { context: JsonObject } },
): string | undefined {
  return run === null && Object.keys(context).length > 0
    ? tx.keyed.fingerprint("context", canonical(context))
    : undefined;
}
