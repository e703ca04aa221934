import type { Variables } from "./conditions.js";
import { type Match, matchTool, remembered } from "./match.js";
import type { AgentPolicy } from "./policy.js";

const matchedLines = remembered((_: AgentPolicy) => new WeakMap<Variables, Match>());

/** The actions that cover a call. The shell parser is loaded by the first call that needs it. */
export async function matchCall(agent: AgentPolicy, variables: Variables): Promise<Match> {
  const known = matchedLines(agent).get(variables);
  if (known) return known;
  const match = matchTool(agent, variables);
  if (!match.action?.commands) return match;
  const line = (await import("./shell/match-line.js")).matchLine(agent, variables);
  matchedLines(agent).set(variables, line);
  return line;
}
