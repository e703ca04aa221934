import type { Json } from "../api/common.js";
import { evaluateCondition, type Variables } from "./conditions.js";
import { namesPath } from "./match-paths.js";
import type { ActionPolicy, AgentPolicy, Policy } from "./policy.js";
import { parsePattern } from "./shell/pattern-syntax.js";
import { ToolIndex } from "./tool-index.js";

/** With no action, `error` is set if a `when` could not be evaluated, and null if nothing matched. */
export type Match = ({ action: ActionPolicy } | { action: null; error: string | null }) & { parts?: LineParts };

/** How the commands of a shell line fell. Its match has an `action`, the first of these, only if all of them have one. */
export interface LineParts {
  /** In the file's order. */
  actions: ActionPolicy[];
  unmatched: boolean;
  /** Why the line may do more than these actions cover. */
  unresolved: string | null;
}

const agentsByName = remembered((policy: Policy) => new Map(policy.agents.map((agent) => [agent.name, agent])));

const positionsByName = remembered(
  (agent: AgentPolicy) => new Map(agent.actions.map((action, position) => [action.name, position])),
);

const toolsOf = remembered((agent: AgentPolicy) => {
  const index = new ToolIndex();
  for (const [position, action] of agent.actions.entries()) for (const tool of action.tools) index.add(tool, position);
  return index;
});

const pathPatternsOf = remembered((action: ActionPolicy) => action.paths?.map(parsePattern) ?? []);

export function findAgent(policy: Policy, name: string): AgentPolicy | undefined {
  return agentsByName(policy).get(name);
}

export function findAction(agent: AgentPolicy, name: string): ActionPolicy | undefined {
  const position = positionsByName(agent).get(name);
  return position === undefined ? undefined : agent.actions[position];
}

/** The first action in the file that covers the call, leaving `commands` aside. */
export function matchTool(agent: AgentPolicy, variables: Variables): Match {
  for (const { position } of toolsOf(agent).matching(variables.tool)) {
    const action = agent.actions[position] as ActionPolicy;
    const applying = applies(action, variables);
    if (typeof applying === "string") return { action: null, error: applying };
    if (applying) return { action };
  }
  return { action: null, error: null };
}

/** Text is an error. A broken `when` must not let a call fall to a laxer action. */
export function applies(action: ActionPolicy, variables: Variables): boolean | string {
  const { name, when, paths } = action;
  const named = paths ? namesPath(pathPatternsOf(action), variables) : "yes";
  if (named === "maybe")
    return `The paths of ${name} could not be matched: it is not clear which files the call names.`;
  if (named === "no") return false;
  if (when === null) return true;
  const result = evaluateCondition(when, variables);
  return result.ok ? result.value : `The when of ${name} could not be evaluated: ${result.error}`;
}

/** Every action that the call, or a command of it, belongs to. */
export function actionsOf({ action, parts }: Match): ActionPolicy[] {
  return parts?.actions ?? (action ? [action] : []);
}

/** The actions that a call of this tool could fall to, whatever its arguments. */
export function candidateActions(agent: AgentPolicy, tool: string): ActionPolicy[] {
  const positions = new Set(
    toolsOf(agent)
      .matching(tool)
      .map(({ position }) => position),
  );
  const actions = [...positions].map((position) => agent.actions[position] as ActionPolicy);
  const last = actions.findIndex(({ when, commands, paths }) => when === null && !commands && !paths);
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
    const other = agent.actions[position] as ActionPolicy;
    const rival = { tool: text, when: other.when, ...patternsOf(other) };
    earlier.set(JSON.stringify(rival), rival);
  }
  return {
    tools: [...new Set(action.tools)].sort(),
    when: action.when,
    ...patternsOf(action),
    scope: action.scope,
    effect: action.effect,
    earlier: [...earlier.keys()].sort().map((key) => earlier.get(key) ?? null),
  };
}

function patternsOf({ commands, paths }: ActionPolicy): Pick<ActionPolicy, "commands" | "paths"> {
  return { ...(commands && { commands: [...commands].sort() }), ...(paths && { paths: [...paths].sort() }) };
}

/** Policies never change once loaded, so an index lasts as long as its object. */
export function remembered<Key extends object, Value>(build: (key: Key) => Value): (key: Key) => Value {
  const built = new WeakMap<Key, Value>();
  return (key) => {
    if (!built.has(key)) built.set(key, build(key));
    return built.get(key) as Value;
  };
}
