import { RungsError } from "../../api/errors.js";
import { renamed } from "../../gate/canary.js";
import { DECISION_EXPIRED, DECISION_FINISHED } from "../../gate/events.js";
import { Redaction } from "../../gate/redaction.js";
import { auditShare } from "../../ladder/rungs.js";
import type { CanaryFault } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import { holdTimes } from "../decisions/first-ask.js";
import { fieldsToRedact } from "../decisions/secrets.js";
import { DECISIONS, refOfDecision } from "../decisions/tables.js";
import { agentPolicy, governing } from "../policies/current.js";
import { cast } from "./cast.js";
import { CANARY_FINISHED, CANARY_MADE } from "./events.js";
import { forge } from "./forge.js";
import { SCRIPTS, type ScriptRow, type ScriptStep } from "./scripts.js";

/** Takes the steps that are due. One that no longer fits the policy, or whose source is erased, is left out. */
export async function play(tx: Transaction, stored: ScriptRow): Promise<void> {
  const faults = (await governing(tx, stored))?.action.canaries?.faults;
  const script = stored.cast ? stored : faults && (await unlessItFails(cast(tx, stored, faults)));
  if (!script?.cast) return tx.rows.delete(SCRIPTS, stored.id);

  const { fault } = script.cast;
  const steps = [...script.cast.steps];
  for (let step = steps[0]; step && step.at <= tx.now; step = steps[0]) {
    steps.shift();
    if (step.kind === "result") await finish(tx, step);
    else if (step.kind === "withdraw") await withdraw(tx, step.id);
    else if (faults?.some(({ why }) => why === fault.why)) steps.push(...(await show(tx, script, step, fault)));
  }
  const [next] = steps;
  if (next) tx.rows.put(SCRIPTS, { ...script, due: next.at, cast: { ...script.cast, steps } });
  else tx.rows.delete(SCRIPTS, script.id);
}

/** Every request meets the deadlines first, so a canary that cannot be made must be dropped, or nothing could be done. */
function unlessItFails<Made>(making: Promise<Made>): Promise<Made | null> {
  return making.catch((error: unknown) => {
    if (error instanceof RungsError && error.code.startsWith("store_")) throw error;
    return null;
  });
}

/** Returns any step that must follow. */
async function show(tx: Transaction, script: ScriptRow, step: ScriptStep, fault: CanaryFault): Promise<ScriptStep[]> {
  const { id, at, kind } = step;
  const source = await tx.rows.require(DECISIONS, step.source);
  const forgery = await unlessItFails(forge(tx, script, source, kind === "hold" ? fault : null));
  if (!forgery) return [];
  const { call, flaw, action, ruling } = forgery;
  const { verdict, rule, ...authority } = forgery.authority;
  const { agent, version, run, by } = script;
  const hold = flaw && holdTimes(action, ruling.veto_ms, at);
  const share = ruling.evidence && authority.rung ? auditShare(action, authority.rung) : 0;
  await tx.record(
    CANARY_MADE,
    {
      ...{ id, at, agent, version, run, by, tool: call.tool, action: action.name, effect: action.effect },
      ...{ subject: source.subject, verdict, rule, authority, hold },
      // No call has this fingerprint, so no agent can name it.
      ...{ key: null, fingerprint: "", earlier: null, unit: null, release: null },
      canary: { source: source.seq, why: fault.why, flaw, picked: tx.keyed.draw("audit", id) < share },
    },
    { args: call.args, context: call.context, reason: ruling.reason },
  );
  // A real call leaves the inbox once its veto window has passed.
  return hold?.proceeds_at ? [{ ...step, kind: "withdraw", at: hold.proceeds_at }] : [];
}

async function finish(tx: Transaction, { id, at, source: original }: ScriptStep): Promise<void> {
  const [row, source] = [await tx.rows.get(DECISIONS, id), await tx.rows.require(DECISIONS, original)];
  if (!row) return;
  const output = (await tx.content(DECISION_FINISHED, source.result?.seq ?? null))?.output;
  const fields = fieldsToRedact(await agentPolicy(tx, row.agent), (await governing(tx, row))?.action);
  const content =
    output === undefined ? undefined : { output: new Redaction(fields).mask(renamed(output, source.run, row.run)) };
  await tx.record(CANARY_FINISHED, { ...refOfDecision(row), at }, content);
}

async function withdraw(tx: Transaction, id: string): Promise<void> {
  const row = await tx.rows.require(DECISIONS, id);
  if (row.state === "held") await tx.record(DECISION_EXPIRED, { ...refOfDecision(row), state: "expired" });
}
