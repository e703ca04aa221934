import { type Quorum, RUNGS, type Rung } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import type { EmbeddedRungs, OpenOptions } from "../../api/embedded.js";
import { RungsError } from "../../api/errors.js";
import { isAbove } from "../../ladder/rungs.js";
import { sha256 } from "../../ledger/chain.js";
import { canonical } from "../../ledger/json.js";
import { parsePolicy, readPolicy } from "../../policy/load.js";
import { findAgent } from "../../policy/match.js";
import type { ActionPolicy, AgentPolicy } from "../../policy/policy.js";
import { alternatives, quoted } from "../../policy/wording.js";
import type { Task } from "./suite.js";

export const REVIEWER = "scripted reviewer";

export type Open = (options: OpenOptions) => Promise<EmbeddedRungs>;

/** The policy of a run, read once so that an edit cannot reach its later trials. */
export interface Rules {
  text: string;
  agent: AgentPolicy;
  /** Null when the user gave no policy. */
  version: string | null;
}

/** Lets every call run, while keys and the deny fault still work as they do under a policy. */
const NO_POLICY = 'agents: { agent: { mode: observe, actions: { any: { tools: ["*"], effect: irreversible } } } }';

export async function readRules(file: string | undefined, name: string | null): Promise<Rules> {
  if (file === undefined) {
    return { text: NO_POLICY, agent: parsePolicy(NO_POLICY).agents[0] as AgentPolicy, version: null };
  }
  const { text, policy } = await readPolicy(file);
  const only = policy.agents.length === 1 ? policy.agents[0] : undefined;
  const agent = name === null ? only : findAgent(policy, name);
  if (agent) return { text, agent, version: sha256(canonical(policy)).slice(0, 12) };
  const fault =
    name === null ? `The suite does not say which agent of ${file} it tests` : `${file} has no agent ${quoted(name)}`;
  const names = alternatives(policy.agents.slice(0, 12).map((each) => each.name)) || "one that you add to the policy";
  throw new RungsError("invalid_input", `${fault}. Under agent in the suite, set name to ${names}.`);
}

/** A ledger in memory, for one trial. No server runs on it, so its notifications are never sent. */
export async function openSandbox(open: Open, { text, agent }: Rules, rung: Rung): Promise<EmbeddedRungs> {
  const rungs = await open({ db: ":memory:", identity: { name: "trials", role: "admin" } });
  try {
    await rungs.applyPolicy({ text });
    await Promise.all(agent.actions.map((action) => raise(rungs, agent.name, action, rung)));
    return rungs;
  } catch (error) {
    await rungs.close();
    throw error;
  }
}

async function raise(rungs: EmbeddedRungs, agent: string, action: ActionPolicy, rung: Rung): Promise<void> {
  const to = RUNGS.find((each) => each === action.ceiling || !(isAbove(rung, each) || action.skip.includes(each)));
  if (!to || !isAbove(to, action.start)) return;
  const grant = { agent, action: action.name, grant: true, to, reason: "It is on trial." };
  for (const name of standIns(action.signers)) await rungs.as({ name, role: "admin" }).signPromotion(grant);
}

export async function answerHold(rungs: EmbeddedRungs, held: Decision, answer: Task["reviewer"]): Promise<void> {
  for (const name of standIns(answer === "approve" ? held.approvers : null)) {
    await rungs.as({ name, role: "reviewer" }).review(held.id, { answer });
  }
}

/** As many names as make up a quorum. */
function standIns(quorum: Quorum | null | undefined): string[] {
  if (!quorum) return [REVIEWER];
  return Array.from({ length: quorum.count }, (_, index) => quorum.names?.[index] ?? `${REVIEWER} ${index + 1}`);
}
