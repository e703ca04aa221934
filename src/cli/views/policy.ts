import type { AppliedPolicy } from "../../api/administration.js";
import type { Policy } from "../../policy/policy.js";
import { paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count } from "../terminal/words.js";
import { columns, excerpt } from "../terminal/wrap.js";
import { UNPROTECTED } from "./labels.js";

const EFFECTS = { started: "started", new_attempt: "new attempt: its evidence starts again", demoted: "demoted" };

export function policyView(file: string, policy: Policy): Text[] {
  const rows = policy.agents.flatMap((agent) =>
    agent.actions.map(({ name, effect, start, ceiling, tools }) => ({
      cells: [agent.name, name, effect, start, ceiling, excerpt(tools.join(", "), Math.floor(columns() / 3))],
    })),
  );
  const size = `${count(policy.agents.length, "agent")}, ${count(rows.length, "action")}`;
  return paragraphs(
    [[toned("green", `${file} is valid:`), ` ${size}.`]],
    rows.length > 0 ? table(["AGENT", "ACTION", "EFFECT", "START", "CEILING", "TOOLS"], rows) : [],
    observed(policy),
  );
}

export function appliedView(file: string, policy: Policy, { policy_version, changed, effects }: AppliedPolicy): Text[] {
  const rows = effects.map(({ agent, action, version, effect }) => ({
    cells: [agent, action, version, EFFECTS[effect]],
  }));
  return paragraphs(
    [
      changed
        ? `Applied ${file} as policy version ${policy_version}.`
        : `Nothing changed: ${file} is already policy version ${policy_version}.`,
    ],
    rows.length > 0 ? table(["AGENT", "ACTION", "VERSION", "EFFECT"], rows) : [],
    observed(policy),
  );
}

function observed({ agents }: Policy): Text[] {
  return agents
    .filter(({ mode }) => mode === "observe")
    .map(({ name }) => [`${name} is in `, UNPROTECTED, ". Only a stop is enforced."]);
}
