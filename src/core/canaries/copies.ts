import { DECISION_EXPIRED } from "../../gate/events.js";
import type { Transaction } from "../../store/transaction.js";
import { DECISIONS, refOfDecision } from "../decisions/tables.js";

/** Takes the copies of the calls that these events made out of the inbox, and returns the events with their content. */
export async function withdrawCopies(tx: Transaction, sources: readonly number[]): Promise<number[]> {
  const copies = await tx.rows.find(DECISIONS, `canary IN (${sources.map(() => "?").join()})`, sources);
  for (const row of copies.filter(({ state }) => state === "held"))
    await tx.record(DECISION_EXPIRED, { ...refOfDecision(row), state: "expired" });
  return copies.flatMap(({ seq, contents }) => [seq, ...contents]);
}
