import type { AppliedPolicy, RecordedPolicy } from "../../api/administration.js";
import type { Policy } from "../../policy/policy.js";
import { paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, time } from "../terminal/words.js";
import { columns, excerpt } from "../terminal/wrap.js";
import { UNPROTECTED } from "./labels.js";

const CHANGES = {
  started: "started at",
  new_attempt: "new attempt: its evidence starts again",
  demoted: "demoted to",
  removed: "removed; it was",
};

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

export function appliedView(
  file: string,
  policy: Policy,
  { policy_version, changed, effects, warnings }: AppliedPolicy,
): Text[] {
  const rows = effects.map(({ agent, action, version, effect, rung }) => ({
    cells: [agent, action, version, [CHANGES[effect], rung ? ` ${rung}` : ""]],
  }));
  return paragraphs(
    [
      changed
        ? `Applied ${file} as policy version ${policy_version}.`
        : `Nothing changed: ${file} is already policy version ${policy_version}.`,
    ],
    rows.length > 0 ? table(["AGENT", "ACTION", "VERSION", "CHANGE"], rows) : [],
    warnings.map(({ message }) => [toned("yellow", "warning:"), " ", message]),
    observed(policy),
  );
}

/** The heading is a comment, so that the output can be saved as a policy file. */
export function recordedView({ policy_version, time: at, by, text }: RecordedPolicy): Text[] {
  const lines = text?.replace(/^\ufeff|\r?\n$/g, "").split(/\r?\n/) ?? ["# Its text has been erased."];
  return [toned("dim", `# Policy version ${policy_version}, applied by ${by} at ${time(at)}`), ...lines];
}

function observed({ agents }: Policy): Text[] {
  return agents
    .filter(({ mode }) => mode === "observe")
    .map(({ name }) => [`${name} is in `, UNPROTECTED, ". Only a stop is enforced."]);
}
