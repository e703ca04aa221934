import type { Variables } from "./conditions.js";
import { type Match, matchTool } from "./match.js";
import type { AgentPolicy } from "./policy.js";
import { matchLine } from "./shell/match-line.js";

/** `matchCall` for code that cannot wait. Importing it loads the shell parser, so the gate does not. */
export function matchAction(agent: AgentPolicy, variables: Variables): Match {
  const match = matchTool(agent, variables);
  return match.action?.commands ? matchLine(agent, variables) : match;
}
