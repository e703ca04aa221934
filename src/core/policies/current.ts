import { RungsError } from "../../api/errors.js";
import { POLICY_APPLIED } from "../../ladder/events.js";
import { findAction, findAgent } from "../../policy/match.js";
import type { ActionPolicy, AgentPolicy, Policy } from "../../policy/policy.js";
import { someOf } from "../../policy/wording.js";
import { unseal } from "../../store/log.js";
import { fold, type StoreModule } from "../../store/module.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import type { View } from "../../store/transaction.js";

/** Points at the event that holds the policy, so that the hot path reads a few bytes and not the whole of it. */
export interface PolicyRow {
  policy_version: number;
  digest: string;
  seq: number;
  time: number;
  by: string;
  /** It came from `open` or `serve`, and not from someone's order to apply it. */
  at_start?: true;
}

const CURRENT = "current";
const POLICY = documentTable<PolicyRow>("policy", () => CURRENT);

export const policiesModule: StoreModule = {
  migrations: [createDocumentTables("policies-1", { policy: {} })],
  projections: [POLICY],
  folds: [
    fold(POLICY_APPLIED, (rows, { seq, time, facts: { policy_version, digest, by, at_start } }) =>
      rows.put(POLICY, { policy_version, digest, seq, time, by, at_start }),
    ),
  ],
};

/** By digest, so an entry is right for any ledger and never goes stale. */
const parsed = new Map<string, Policy>();
const PARSED_LIMIT = 16;

export function currentPolicyRow(view: View): Promise<PolicyRow | undefined> {
  return view.rows.get(POLICY, CURRENT);
}

export async function currentPolicy(view: View): Promise<{ policy: Policy; policy_version: number } | null> {
  const row = await currentPolicyRow(view);
  if (!row) return null;
  let policy = parsed.get(row.digest);
  if (!policy) {
    policy = unseal<{ policy: Policy }>(await view.event(row.seq)).facts.policy;
    if (parsed.size >= PARSED_LIMIT) parsed.clear();
    parsed.set(row.digest, policy);
  }
  return { policy, policy_version: row.policy_version };
}

export async function agentPolicy(view: View, agent: string): Promise<AgentPolicy | undefined> {
  const current = await currentPolicy(view);
  return current ? findAgent(current.policy, agent) : undefined;
}

/** One action under the policy in force. */
export interface Governed {
  agent: AgentPolicy;
  action: ActionPolicy;
  policy_version: number;
}

export async function governing(
  view: View,
  ref: { agent: string; action: string | null },
): Promise<Governed | undefined> {
  const current = await currentPolicy(view);
  const agent = current && findAgent(current.policy, ref.agent);
  const action = agent && ref.action !== null && findAction(agent, ref.action);
  return action ? { agent, action, policy_version: current.policy_version } : undefined;
}

export async function requireAgent(view: View, name: string): Promise<AgentPolicy> {
  const agent = await agentPolicy(view, name);
  if (agent) return agent;
  const current = await currentPolicy(view);
  if (current) throw notInPolicy(`agent ${name}`, current.policy.agents);
  throw new RungsError("not_found", `No policy has been applied to this ledger yet, so it knows no agent ${name}.`);
}

export async function requireAction(view: View, ref: { agent: string; action: string }): Promise<Governed> {
  const governed = await governing(view, ref);
  if (governed) return governed;
  throw notInPolicy(`action ${ref.action} for ${ref.agent}`, (await requireAgent(view, ref.agent)).actions);
}

function notInPolicy(what: string, known: readonly { name: string }[]): RungsError {
  const hint = known.length === 0 ? "" : ` It has ${someOf(known.map(({ name }) => name))}.`;
  return new RungsError("not_found", `The policy has no ${what}.${hint}`);
}
