import type { Json } from "../api/common.js";
import { evaluateCondition, type Variables } from "./conditions.js";
import type { ActionPolicy, AgentPolicy, Policy } from "./policy.js";
import { ToolIndex } from "./tool-index.js";

/** With no action, `error` is set if a `when` could not be evaluated, and null if nothing matched. */
export type Match = { action: ActionPolicy } | { action: null; error: string | null };

const agentsByName = remembered((policy: Policy) => new Map(policy.agents.map((agent) => [agent.name, agent])));

const positionsByName = remembered(
  (agent: AgentPolicy) => new Map(agent.actions.map((action, position) => [action.name, position])),
);

const toolsOf = remembered((agent: AgentPolicy) => {
  const index = new ToolIndex();
  for (const [position, action] of agent.actions.entries()) for (const tool of action.tools) index.add(tool, position);
  return index;
});

export function findAgent(policy: Policy, name: string): AgentPolicy | undefined {
  return agentsByName(policy).get(name);
}

export function findAction(agent: AgentPolicy, name: string): ActionPolicy | undefined {
  const position = positionsByName(agent).get(name);
  return position === undefined ? undefined : agent.actions[position];
}

/** The first action in the file that covers the call. A broken `when` must not let it fall to a laxer action. */
export function matchAction(agent: AgentPolicy, variables: Variables): Match {
  for (const { position } of toolsOf(agent).matching(variables.tool)) {
    const action = agent.actions[position] as ActionPolicy;
    if (action.when === null) return { action };
    const applies = evaluateCondition(action.when, variables);
    if (!applies.ok)
      return { action: null, error: `The when of ${action.name} could not be evaluated: ${applies.error}` };
    if (applies.value) return { action };
  }
  return { action: null, error: null };
}

/** The actions that a call of this tool could fall to, whatever its arguments. */
export function candidateActions(agent: AgentPolicy, tool: string): ActionPolicy[] {
  const positions = new Set(
    toolsOf(agent)
      .matching(tool)
      .map(({ position }) => position),
  );
  const actions = [...positions].map((position) => agent.actions[position] as ActionPolicy);
  const last = actions.findIndex(({ when }) => when === null);
  return last === -1 ? actions : actions.slice(0, last + 1);
}

/**
 * All that decides which calls an action covers. Earlier actions take calls from it whatever their names and their
 * order among themselves, and only through patterns that overlap its own, so nothing else of them is included.
 */
export function coverageOf(agent: AgentPolicy, action: ActionPolicy): Json {
  const own = positionsByName(agent).get(action.name) ?? agent.actions.length;
  const earlier = new Map<string, Json>();
  for (const { text, position } of action.tools.flatMap((tool) => toolsOf(agent).overlapping(tool))) {
    if (position >= own) continue;
    const rival = { tool: text, when: agent.actions[position]?.when ?? null };
    earlier.set(JSON.stringify(rival), rival);
  }
  return {
    tools: [...new Set(action.tools)].sort(),
    when: action.when,
    scope: action.scope,
    effect: action.effect,
    earlier: [...earlier.keys()].sort().map((key) => earlier.get(key) ?? null),
  };
}

/** Policies never change once loaded, so an index lasts as long as its object. */
function remembered<Key extends object, Value>(build: (key: Key) => Value): (key: Key) => Value {
  const built = new WeakMap<Key, Value>();
  return (key) => {
    if (!built.has(key)) built.set(key, build(key));
    return built.get(key) as Value;
  };
}
