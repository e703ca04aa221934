import type { Json } from "../../api/common.js";
import { coverageOf } from "../../policy/match.js";
import { type ActionPolicy, type AgentPolicy, dependenciesOf, type Policy } from "../../policy/policy.js";
import { coverageDigest } from "../terms.js";

/** Digests of the parts of a policy that an action's result depends on. */
export interface Setup {
  depends_on: string;
  tools: string;
  rules: string;
  holdout: string;
}

export interface Tested {
  policy: Policy;
  agent: AgentPolicy;
  action: ActionPolicy;
}

const PARTS: Record<keyof Setup, string> = {
  depends_on: "`depends_on`",
  tools: "the agent's tools",
  rules: "the action's rules",
  holdout: "the holdout",
};

/** Owners, signers, times and bars are left out: they change nothing that a trial would do or be held against. */
export function setupOf({ policy, agent, action }: Tested): Setup {
  const { scope, approve_if, limits, checks } = action;
  const { ratchet, unmatched } = agent;
  const digest = (value: object): string => coverageDigest(value as Json);
  return {
    depends_on: digest({ names: dependenciesOf(agent, action).sort() }),
    tools: digest({ names: [...new Set(agent.actions.flatMap(({ tools }) => tools))].sort() }),
    rules: digest({ covers: coverageOf(agent, action), scope, approve_if, limits, checks, ratchet, unmatched }),
    holdout: digest({ holdout: policy.board?.holdout ?? null }),
  };
}

/** What no new grading of old trials can make up for. It covers every action, since a file may be recorded for any. */
export function equipmentOf(agent: AgentPolicy): string {
  const pairs = agent.actions.flatMap((action) =>
    action.tools.map((tool) => JSON.stringify([tool, dependenciesOf(agent, action).sort()])),
  );
  return coverageDigest([...new Set(pairs)].sort());
}

/** What differs, in words. Null when nothing does. */
export function setupChange(was: Setup, now: Setup): string | null {
  const changed = (Object.keys(PARTS) as (keyof Setup)[]).filter((part) => was[part] !== now[part]);
  return changed.map((part) => PARTS[part]).join(" and ") || null;
}
