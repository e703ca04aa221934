import { RungsError } from "../../api/errors.js";
import { name, parseInput } from "../input.js";
import type { Session } from "../session.js";
import { authorize } from "./roles.js";

/** Whoever acts for an agent has only that agent's rights while they do. */
export function asAgent(session: Session, agent: string): Session {
  const { identity } = session;
  authorize(identity, "put calls to the gate", parseInput(name, agent, "agent"));
  return identity.role === "agent"
    ? session
    : { ...session, identity: { name: identity.name, role: "agent", agents: [agent] } };
}

/** On the routes that an agent uses. */
export const agentField = { agent: name.optional().describe("Needed only with an admin's token.") };

/** Takes `agent` out of a request. Without it, the request is for the agent that the token is bound to. */
export function agentOfRequest(
  session: Session,
  input: { agent?: string },
): [own: Session, agent: string, rest: never] {
  const { identity } = session;
  const { agent = identity.role === "agent" ? identity.agents?.[0] : undefined, ...rest } = input;
  if (agent === undefined) throw new RungsError("invalid_input", "agent: this token is not an agent's, so name one.");
  return [asAgent(session, agent), agent, rest as never];
}

/** A decision or a plan names its own agent, so on its routes even an admin need not. */
export function ifNamed(session: Session, input: { agent?: string }): [own: Session, rest: never] {
  if (input.agent === undefined) return [session, input as never];
  const [own, , rest] = agentOfRequest(session, input);
  return [own, rest];
}
