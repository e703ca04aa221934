import type { Identity } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { authorize } from "../../core/access/roles.js";
import { agentPolicy } from "../../core/policies/current.js";
import type { View } from "../../store/transaction.js";
import { type Item, stated } from "./records.js";

export interface Sender {
  identity: Identity;
  /** Whose calls these are, unless an item says otherwise. */
  agent: string | undefined;
}

/** The agent of the policy that an item is about, if that can be told. */
export async function findAgentOf(view: View, { identity, agent }: Sender, item: Item): Promise<string | null> {
  const named = stated(item, "rungs.agent") ?? agent ?? (identity.agents?.length === 1 ? identity.agents[0] : null);
  const guesses = named ? [named] : [stated(item, "gen_ai.agent.name"), stated(item, "service.name")];
  for (const guess of guesses) if (guess && (await agentPolicy(view, guess))) return guess;
  return null;
}

/** The agent that the sender speaks for. */
export async function actingAgentOf(view: View, sender: Sender, item: Item): Promise<string> {
  authorize(sender.identity, "put calls to the gate", stated(item, "rungs.agent") ?? undefined);
  const agent = await findAgentOf(view, sender, item);
  if (agent === null)
    throw new RungsError("not_found", "It names no agent of the policy. Set the attribute rungs.agent to one.");
  authorize(sender.identity, "put calls to the gate", agent);
  return agent;
}
