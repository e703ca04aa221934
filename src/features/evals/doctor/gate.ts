import { randomUUID } from "node:crypto";
import type { Decision } from "../../../api/decisions.js";
import { RungsError } from "../../../api/errors.js";
import type { Agent } from "../../../api/rungs.js";
import type { Diagnosis, RealCase } from "./casebook.js";

export const FILE_TOOL = "file_diagnosis";
export const PROPOSE_TOOL = "propose_diff";

/**
 * Asks leave to file. A key is released once, so of two doctors that race only one gets it. Keys are numbered, and the
 * next is used only when the one before has ended without a filing. `since` is when the first was asked for.
 */
export async function askToFile(agent: Agent, { failure }: RealCase): Promise<{ decision: Decision; since: string }> {
  const asker = randomUUID();
  let since: string | undefined;
  for (let attempt = 1; ; attempt++) {
    const key = `${failure.id}/${attempt}`;
    const decision = await agent.decide({ tool: FILE_TOOL, key, args: failure, context: { asker } });
    since ??= decision.time;
    const ended = ["failed", "unknown", "denied", "shadowed", "expired", "lapsed"].includes(decision.state);
    if (!ended || decision.context.asker === asker) return { decision, since };
  }
}

/** Puts a diagnosis on the ladder, once. If the failure has one there already, that one stands. */
export async function askToPropose(agent: Agent, found: RealCase, diagnosis: Diagnosis): Promise<Decision> {
  const { failure, context } = found;
  try {
    return await agent.decide({ tool: PROPOSE_TOOL, key: failure.id, args: { failure, ...diagnosis }, context });
  } catch (error) {
    // An agent may not list decisions, so the refusal is its only way to learn which one has the key.
    const earlier = error instanceof RungsError && error.code === "conflict" && /\bdec_\w+/.exec(error.message)?.[0];
    if (!earlier) throw error;
    return agent.getDecision(earlier);
  }
}

/** The rung is read too, because observe mode would let a call in shadow through. */
export function mayPropose({ rung, state }: Decision): boolean {
  return rung !== null && rung !== "shadow" && ["held", "approved", "released", "succeeded"].includes(state);
}
