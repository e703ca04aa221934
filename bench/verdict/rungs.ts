import { refusalOf, rulingOf, type Situation } from "../../src/gate/verdict.js";
import { parsePolicy } from "../../src/policy/load.js";
import { findAgent, matchTool } from "../../src/policy/match.js";
import type { Judge, Rules } from "./workload.js";

function actionOf(rules: Rules): object {
  if (rules.kind === "read") return { tools: [rules.tool], effect: "read" };
  return {
    tools: [rules.tool],
    effect: "irreversible",
    start: rules.kind === "shadow" ? "shadow" : "autonomous",
    scope: `args.currency == "${rules.currency}" && args.amount <= ${rules.most}`,
    approve_if: `args.amount > ${rules.alone}`,
  };
}

/** Matching, permission and the rung's ruling with its reason: all of a decision that needs no ledger. */
export function rungsJudge(all: Rules[]): Judge {
  const actions = Object.fromEntries(all.map((rules) => [rules.tool, actionOf(rules)]));
  const applied = parsePolicy(JSON.stringify({ version: 1, agents: { support: { actions } } }));
  // The gate acts on the policy as it reads it back from the ledger.
  const policy: typeof applied = JSON.parse(JSON.stringify(applied));
  return ({ tool, args }) => {
    const variables = { tool, args, context: {} };
    const agent = findAgent(policy, "support");
    const match = agent ? matchTool(agent, variables) : { action: null, error: null };
    const situation: Situation = {
      variables,
      agent_name: "support",
      has_policy: true,
      agent,
      matched: match.action && { action: match.action, rung: match.action.start },
      match_error: match.action ? null : match.error,
      unresolved: null,
      stop: null,
      rejection: null,
      breach: null,
      retired: false,
      unknown: null,
      edited_before: false,
      run: undefined,
      plan: null,
    };
    return (refusalOf(situation) ?? rulingOf(situation, [])).verdict;
  };
}
