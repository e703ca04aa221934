import { fieldsToRedact } from "../../core/decisions/secrets.js";
import { Redaction } from "../../gate/redaction.js";
import { evaluateCondition, type Variables } from "../../policy/conditions.js";
import { actionsOf } from "../../policy/match.js";
import { matchAction } from "../../policy/match-action.js";
import type { AgentPolicy } from "../../policy/policy.js";
import type { Step } from "./world.js";

/** Masks what the policy redacts, but for a field without which the board would read the call differently. */
export function maskStep(agent: AgentPolicy, step: Step): Step {
  if ("role" in step) return { ...step, text: new Redaction(fieldsToRedact(agent, undefined)).mask(step.text) };
  const match = matchAction(agent, step);
  const fields = match.action ? actionsOf(match).flatMap(({ redact }) => redact) : fieldsToRedact(agent, undefined);
  const real = readingOf(agent, step);
  let masked = { ...step, output: new Redaction(fields).mask(step.output) };
  for (const field of fields) {
    const redaction = new Redaction([field]);
    const next = { ...masked, args: redaction.maskObject(masked.args), context: redaction.maskObject(masked.context) };
    if (readingOf(agent, next) === real) masked = next;
  }
  return masked;
}

/** The call's action, and what that action's `scope` and `approve_if` give. */
function readingOf(agent: AgentPolicy, { tool, args, context }: Variables): string {
  const variables = { tool, args, context };
  const match = matchAction(agent, variables);
  if (!match.action) return JSON.stringify(match);
  const read = (source: string | null): unknown => source && evaluateCondition(source, variables);
  return JSON.stringify(actionsOf(match).map(({ name, scope, approve_if }) => [name, read(scope), read(approve_if)]));
}
