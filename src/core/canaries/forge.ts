import type { JsonObject } from "../../api/common.js";
import { type Flaw, type PlainCall, renamed, spoil } from "../../gate/canary.js";
import { type Authority, DECISION_MADE } from "../../gate/events.js";
import { Redaction } from "../../gate/redaction.js";
import type { Ruling } from "../../gate/verdict.js";
import { actionsOf } from "../../policy/match.js";
import { matchCall } from "../../policy/match-call.js";
import type { ActionPolicy, AgentPolicy, CanaryFault } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import { appraise, conclude } from "../decisions/appraisal.js";
import { asIfPassed } from "../decisions/checks.js";
import type { DecisionRow } from "../decisions/tables.js";
import { governing } from "../policies/current.js";
import { STANDINGS, standingKey } from "../standings/tables.js";
import type { ScriptRow } from "./scripts.js";

export interface Forgery {
  call: PlainCall;
  flaw: Flaw | null;
  action: ActionPolicy;
  ruling: Ruling;
  authority: Authority;
}

/**
 * A copy of a real call, spoilt if there is a fault, with the verdict that the gate would now give it. Null unless a
 * spoilt copy would be held, or a plain one would run, with every check passed.
 */
export async function forge(
  tx: Transaction,
  { agent, version, run }: Pick<ScriptRow, "agent" | "version" | "run">,
  source: DecisionRow,
  fault: CanaryFault | null,
): Promise<Forgery | null> {
  const [made, governed] = [await tx.content(DECISION_MADE, source.seq), await governing(tx, source)];
  if (!made || !governed) return null;
  const { action } = governed;
  // The policy may hide more now than it did then.
  const mask = (object: JsonObject): JsonObject => new Redaction(action.redact).maskObject(object);
  const copy = (object: JsonObject): JsonObject => mask(renamed(object, source.run, run));
  const plain = { tool: source.tool, args: copy(made.args), context: copy(made.context) };
  const spoilt = fault && spoil(plain, fault, mask);
  if (fault && !spoilt) return null;
  const call = { ...plain, args: spoilt?.args ?? plain.args };

  // Appraising a call of a standing that is not open yet would open it.
  const standing = await tx.rows.get(STANDINGS, standingKey({ agent, action: action.name, version }));
  if (!standing || !(await coversAlone(governed.agent, action, call))) return null;
  const candidate = { agent, version, run: null, variables: call, fingerprint: "" };
  const first = await appraise(tx, candidate, new Map());
  const appraisal = first.pending.length === 0 ? first : await appraise(tx, candidate, asIfPassed(first.pending));
  const { ruling, authority } = conclude(appraisal, appraisal.ruling, tx.now);
  const fits =
    ruling.verdict === (fault ? "hold" : "execute") && appraisal.checks.every(({ status }) => status === "passed");
  return fits ? { call, flaw: spoilt?.flaw ?? null, action, ruling, authority } : null;
}

/** A shell line with commands of several actions would belong to whichever is strictest by then. */
async function coversAlone(agent: AgentPolicy, action: ActionPolicy, call: PlainCall): Promise<boolean> {
  const match = await matchCall(agent, call);
  return match.action === action && actionsOf(match).length === 1;
}
