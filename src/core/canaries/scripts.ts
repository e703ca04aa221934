import type { DecisionMade } from "../../gate/events.js";
import type { ActionPolicy, CanaryFault } from "../../policy/policy.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import type { Transaction } from "../../store/transaction.js";

const [LEAST_DELAY_MS, MOST_DELAY_MS] = [1000, 60_000];

export interface ScriptStep {
  at: number;
  kind: "look_up" | "result" | "hold" | "withdraw";
  /** The copy, and the real call that it is made from. */
  id: string;
  source: string;
}

/** A canary on its way to the inbox. It holds ids only, so that erasure has nothing to find here. */
export interface ScriptRow extends Pick<DecisionMade, "id" | "agent" | "version" | "by" | "run"> {
  action: string;
  due: number;
  /** Null until a call has been chosen to copy. `run` is then the canary's own. */
  cast: { source: string; fault: CanaryFault; steps: ScriptStep[] } | null;
}

/** No event says that a canary is coming, since reviewers would see that event, or the gap that it left. */
export const SCRIPTS = documentTable<ScriptRow>("canary_scripts", (row) => row.id, {
  due: (row) => row.due,
  source: (row) => row.cast?.source ?? null,
});

export const CANARIES_MIGRATIONS = [
  createDocumentTables("canaries-1", {
    canary_scripts: { columns: { due: "integer", source: "text" }, indexes: [["due", "key"], ["source"]] },
  }),
];

/** All that a real hold pays for a canary. The rest happens a little later, as a deadline. */
export function drawCanary(tx: Transaction, { name, canaries }: ActionPolicy, hold: DecisionMade): void {
  const { id, agent, version, by, run } = hold;
  if (!canaries || tx.keyed.draw("canary", id) >= canaries.share) return;
  const delay = LEAST_DELAY_MS + Math.floor(tx.keyed.draw("canary delay", id) * (MOST_DELAY_MS - LEAST_DELAY_MS));
  tx.rows.put(SCRIPTS, { id, agent, action: name, version, by, run, due: tx.now + delay, cast: null });
}
