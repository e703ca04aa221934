import { nameFault } from "../../api/json.js";
import { DECISION_ID } from "../../api/telemetry.js";
import { DECISIONS, type DecisionRow, KEYS, scopedKey } from "../../core/decisions/tables.js";
import type { Transaction } from "../../store/transaction.js";
import { type Item, stated, textIn } from "./records.js";

/** How telemetry refers to a call. */

export function callIdOf({ attributes }: Item): string | null {
  return textIn(attributes, "gen_ai.tool.call.id", "tool.id", "tool_call.id");
}

/** The names that its run may have, the likeliest first. */
export function runsOf(item: Item): string[] {
  const named = ["rungs.run", "gen_ai.conversation.id", "session.id"].map((attribute) => stated(item, attribute));
  return [...new Set([...named, item.trace])].filter((run) => run !== null);
}

/** Ids come from outside and stay in the ledger for ever, so only keyed hashes of them are kept. */
export function nameOf(tx: Transaction, kind: "span" | "call" | "within", ...parts: (string | null)[]): string {
  return tx.keyed.fingerprint("trace", JSON.stringify([kind, ...parts]));
}

/** The decision that an item names by its id, if this ledger has it. */
export async function namedDecision(tx: Transaction, { attributes }: Item): Promise<DecisionRow | undefined> {
  const id = textIn(attributes, DECISION_ID);
  const row = id === null || nameFault(id) !== null ? undefined : await tx.rows.get(DECISIONS, id);
  return row?.canary ? undefined : row;
}

/** The decision that the gate made on a call which had the tool call's id as its `key`. */
export async function decidedByKey(
  tx: Transaction,
  agent: string,
  item: Item,
  tool: string | null,
): Promise<DecisionRow | null> {
  const key = callIdOf(item);
  if (key === null) return null;
  const hash = tx.keyed.fingerprint("key", key);
  for (const run of [...runsOf(item).filter((run) => nameFault(run) === null), null]) {
    const known = await tx.rows.get(KEYS, await scopedKey(tx.rows, { agent, run }, hash));
    const row = known && (await tx.rows.require(DECISIONS, known.id));
    // With no run to tell them apart, two conversations may both have a `call_1`.
    if (row && (run !== null || (tool ?? row.tool) === row.tool)) return row;
  }
  return null;
}
