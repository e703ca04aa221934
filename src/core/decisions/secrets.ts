import type { JsonObject } from "../../api/common.js";
import { DECISION_MADE, DECISION_REVIEWED } from "../../gate/events.js";
import { candidateActions } from "../../policy/match.js";
import type { ActionPolicy, AgentPolicy } from "../../policy/policy.js";
import type { Transaction, View } from "../../store/transaction.js";
import { agentPolicy, governing } from "../policies/current.js";
import { callText, fingerprintOf } from "./fingerprints.js";
import { type DecisionRow, SECRETS } from "./tables.js";

/** A call that matches no action may still hold what the agent's other actions hide. */
export function fieldsToRedact(agent: AgentPolicy | undefined, action: ActionPolicy | null | undefined): string[] {
  return action?.redact ?? [...new Set(agent?.actions.flatMap((each) => each.redact))];
}

/** A waiting call as it would run. Null if what is stored is no longer what was asked for or approved. */
export async function callInTheClear(
  tx: Transaction,
  row: DecisionRow,
): Promise<{ args: JsonObject; context: JsonObject } | null> {
  const secret = await tx.rows.get(SECRETS, row.id);
  const made = await tx.content(DECISION_MADE, row.seq);
  const edit = row.review?.fingerprint ? await tx.content(DECISION_REVIEWED, row.review.seq) : null;
  const args = secret ? structuredClone(secret.args) : (edit?.args ?? made?.args);
  const context = secret?.context ?? made?.context;
  const intact =
    args && context && fingerprintOf(tx, callText(row.tool, args)) === (row.review?.fingerprint ?? row.fingerprint);
  return intact ? { args, context } : null;
}

export async function forgetSecrets(tx: Transaction, id: string): Promise<void> {
  if (!(await tx.rows.get(SECRETS, id))) return;
  tx.rows.delete(SECRETS, id);
  tx.scrub = true;
}

/** For what is recorded of a call later. A shell line may have been of several actions, and its row names only one. */
export async function fieldsToRedactOf(view: View, row: DecisionRow): Promise<string[]> {
  const agent = await agentPolicy(view, row.agent);
  const own = fieldsToRedact(agent, (await governing(view, row))?.action);
  const rivals = agent ? candidateActions(agent, row.tool) : [];
  return rivals.some(({ commands }) => commands) ? [...own, ...rivals.flatMap(({ redact }) => redact)] : own;
}
