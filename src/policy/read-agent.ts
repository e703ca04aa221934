import type { Bar } from "../api/standings.js";
import { type ActionPolicy, type AgentPolicy, DENIALS_IN_A_ROW, type Ratchet } from "./policy.js";
import type { Problems } from "./problems.js";
import { readAction } from "./read-action.js";
import { type Layout, layout } from "./schema.js";
import { Section } from "./section.js";
import { ToolIndex } from "./tool-index.js";
import { quoted } from "./wording.js";
import type { Entry } from "./yaml-tree.js";

type AgentSection = Section<Layout["agent"]>;

export function readAgent(entry: Entry, bars: Map<string, Bar>, problems: Problems): AgentPolicy {
  const agent = new Section(layout().agent, entry, `agent ${quoted(entry.key)}`, problems);
  const actions = readActions(agent, bars);
  const names = new Set(actions.map(({ name }) => name));
  const denials_in_a_row = agent.get("denials_in_a_row");
  const acceptance = agent.get("acceptance")?.trim();
  return {
    name: entry.key,
    owner: agent.get("owner")?.trim() || null,
    mode: agent.get("mode"),
    unmatched: agent.get("unmatched"),
    depends_on: agent.values("depends_on"),
    ratchet: agent.sections("ratchet", layout().ratchet, "a ratchet").map((ratchet) => readRatchet(ratchet, names)),
    actions,
    ...(agent.get("inferred_reviews") && { inferred_reviews: true }),
    ...(acceptance && { acceptance }),
    ...(denials_in_a_row !== DENIALS_IN_A_ROW && { denials_in_a_row }),
  };
}

function readActions(agent: AgentSection, bars: Map<string, Bar>): ActionPolicy[] {
  const entries = agent.named("actions");
  const unconditional = new ToolIndex();
  return entries.map((entry, position) => {
    const section = new Section(layout().action, entry, `action ${quoted(entry.key)}`, agent.problems);
    const action = readAction(entry.key, section, bars);
    const takers = action.tools.map((tool) => unconditional.matching(tool)[0]);
    if (takers.length > 0 && takers.every((taker) => taker !== undefined)) {
      const names = [...new Set(takers.map((taker) => quoted(entries[taker.position]?.key ?? "")))]
        .slice(0, 5)
        .join(", ");
      agent.problems.add(entry.offset, {
        message: `Action ${quoted(action.name)} can never match: all its calls go first to ${names}`,
        fix: "Move it higher, or give the earlier action a when.",
      });
    } else if (section.lacks("when") && section.lacks("commands") && section.lacks("paths")) {
      for (const tool of action.tools) unconditional.add(tool, position);
    }
    return action;
  });
}

function readRatchet(ratchet: Section<Layout["ratchet"]>, actions: Set<string>): Ratchet {
  for (const { value, offset } of [...ratchet.list("after"), ...ratchet.list("deny"), ...ratchet.list("hold")]) {
    if (actions.has(value)) continue;
    ratchet.problems.add(offset, {
      message: `Unknown action ${quoted(value)} in a ratchet`,
      fix: ratchet.problems.suggest(value, actions) ?? "Name one of this agent's actions, not a tool.",
    });
  }
  return { after: ratchet.get("after") ?? "", deny: ratchet.values("deny"), hold: ratchet.values("hold") };
}
