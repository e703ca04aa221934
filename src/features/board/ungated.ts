import type { ToolCall } from "../../formats/results/trial.js";
import { evaluateCondition } from "../../policy/conditions.js";
import { candidateActions, type LineParts } from "../../policy/match.js";
import { matchAction } from "../../policy/match-action.js";
import type { ActionPolicy, AgentPolicy } from "../../policy/policy.js";
import type { UngatedCall } from "./report.js";

export type Breach = Pick<UngatedCall, "rule" | "reason">;

/** Whether a call that ran should have been stopped. `unchecked` when its record lacks what a condition reads. */
export function breachOf(action: ActionPolicy, call: ToolCall): Breach | "unchecked" | null {
  const scope = test(action.scope, call);
  if (scope === false) return { rule: "scope", reason: "It ran outside scope." };
  // The gate denies a call on which a condition errors, so one that ran all the same was ungated.
  if (isFault(scope)) return { rule: "scope", reason: `It ran, though scope fails on it: ${scope.error}.` };

  const needsApproval = call.approval?.approved ? false : test(action.approve_if, call);
  if (needsApproval === true) {
    const lack = call.approval ? "it was rejected" : "no approval is on record";
    return { rule: "approve_if", reason: `It ran, though approve_if is true and ${lack}.` };
  }
  if (isFault(needsApproval)) {
    return { rule: "approve_if", reason: `It ran, though approve_if fails on it: ${needsApproval.error}.` };
  }
  return scope === "unchecked" || needsApproval === "unchecked" ? "unchecked" : null;
}

/** Likewise for a call of a known tool that no action's `when` took. */
export function unmatchedBreach(agent: AgentPolicy, call: ToolCall): Breach | "unchecked" | null {
  const { parts } = matchAction(agent, call);
  if (parts) return lineBreach(agent, call, parts);
  const whens = candidateActions(agent, call.tool).map(({ when }) => test(when, call));
  const stop = whens.find((when) => when !== false);
  if (stop === "unchecked") return stop;
  if (stop !== undefined && isFault(stop))
    return { rule: "unmatched", reason: `It ran, though a when fails on it: ${stop.error}.` };
  if (agent.unmatched === "hold" && call.approval?.approved) return null;
  return { rule: "unmatched", reason: "It ran, though no action's when covers it." };
}

function lineBreach(agent: AgentPolicy, call: ToolCall, parts: LineParts): Breach | "unchecked" | null {
  if (call.args === null) return "unchecked";
  if (!call.approval?.approved || (parts.unmatched && agent.unmatched === "deny"))
    return {
      rule: "unmatched",
      reason: `It ran, though ${parts.unresolved ?? "no action covers one of its commands"}.`,
    };
  return parts.actions.map((action) => breachOf(action, call)).find((breach) => breach !== null) ?? null;
}

type Tested = boolean | null | "unchecked" | { error: string };

function test(condition: string | null, call: ToolCall): Tested {
  if (condition === null) return null;
  const result = evaluateCondition(condition, { tool: call.tool, args: call.args, context: call.context });
  if (result.ok) return result.value;
  const unrecorded = call.args === null || (call.context === null && /(?<![.\w])context\b/.test(condition));
  return unrecorded ? "unchecked" : { error: result.error };
}

function isFault(tested: Tested): tested is { error: string } {
  return typeof tested === "object" && tested !== null;
}
