import type { Staff } from "../traffic.js";

export const ACTIONS_PER_AGENT = 100;

/** How many of an agent's actions are of each kind. */
const KINDS: Record<string, number> = { get_order: 25, issue_refund: 50, send_email: 25 };

export function agentName(agent: number): string {
  return `desk${String(agent).padStart(3, "0")}`;
}

/** No two refunds have the same check, so none share its program. */
function rulesOf(kind: string, serial: number): string {
  if (kind === "get_order") return "effect: read";
  if (kind === "send_email") return "effect: irreversible";
  return `effect: irreversible
        start: autonomous
        scope: args.currency == "USD"
        limits:
          - { sum: args.amount, max: 10000000, per: 24h }
          - { max: 3, per: run }
        checks: [{ name: within-total, expr: args.amount <= context.order_total + ${serial} }]`;
}

function agentPolicy(agent: number): string {
  const actions = Object.entries(KINDS).flatMap(([kind, count]) =>
    Array.from(
      { length: count },
      (_, index) => `      ${agentName(agent)}.${kind}_${index}:
        tools: [${kind}_${index}]
        ${rulesOf(kind, agent * ACTIONS_PER_AGENT + index)}\n`,
    ),
  );
  return `  ${agentName(agent)}:\n    actions:\n${actions.join("")}`;
}

/** Agents that are alike but for their names. Runs go to each in turn, and so through all of their actions. */
export function fleetOf(agents: number): Staff {
  return {
    policy: `version: 1\nagents:\n${Array.from({ length: agents }, (_, agent) => agentPolicy(agent)).join("")}`,
    agentOf: (order) => agentName(order % agents),
    toolOf: (tool, order) => `${tool}_${Math.floor(order / agents) % (KINDS[tool] ?? 1)}`,
  };
}
