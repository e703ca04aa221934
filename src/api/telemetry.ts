import type { Decision } from "./decisions.js";

/** The name of a decision's span, and of the scope that makes it. */
export const DECISION_SPAN = "rungs.decide";
export const SCOPE = "rungs";
export const DECISION_ID = "rungs.decision.id";

/** An option of `decide` that only adapters can name: the id that the framework's own span of the call has. */
export const TOOL_CALL_ID = Symbol("tool call id");

/** No arguments, context, run or reason: they may hold a customer's data, and traces cannot be erased with the ledger. */
export function spanAttributes(decision: Decision): Record<string, string> {
  const attributes = {
    [DECISION_ID]: decision.id,
    "rungs.agent": decision.agent,
    "rungs.version": decision.version,
    "rungs.tool": decision.tool,
    "rungs.action": decision.action,
    "rungs.verdict": decision.verdict,
    "rungs.rule": decision.rule,
    "rungs.rung": decision.rung,
    "rungs.basis": decision.basis,
    "rungs.mode": decision.mode,
    "rungs.would": decision.would?.verdict,
  };
  return Object.fromEntries(Object.entries(attributes).filter((entry): entry is [string, string] => Boolean(entry[1])));
}
