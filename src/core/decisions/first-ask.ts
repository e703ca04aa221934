import type { Decision } from "../../api/decisions.js";
import { DECISION_MADE, type DecisionMade } from "../../gate/events.js";
import { Redaction } from "../../gate/redaction.js";
import { type ActionPolicy, DEFAULT_TIMES } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import { drawCanary } from "../canaries/scripts.js";
import { lowerRunIfDue } from "../runs/lowering.js";
import { useNow } from "../runs/table.js";
import { placeCall } from "../standings/placement.js";
import { refOf } from "../standings/tables.js";
import { weighEvidence } from "../standings/weighing.js";
import { appraise, conclude } from "./appraisal.js";
import type { UrlAnswers, UrlCheck } from "./checks.js";
import { contextFingerprint } from "./fingerprints.js";
import { judgeFailedChecks } from "./judging.js";
import type { CallRequest } from "./request.js";
import { fieldsToRedact } from "./secrets.js";
import { DECISIONS, SECRETS } from "./tables.js";
import { decisionView } from "./view.js";

/** A verdict, or the URL checks that must be asked before there can be one. */
export type Answer = { reply: Decision } | { pending: UrlCheck[] };

export async function decideNewCall(
  tx: Transaction,
  request: CallRequest,
  hashes: { fingerprint: string; key: string | null },
  answers: UrlAnswers,
): Promise<Answer> {
  const { agent, version, run, by, variables } = request;
  const appraisal = await appraise(tx, { agent, version, run, variables, fingerprint: hashes.fingerprint }, answers);
  if (appraisal.pending.length > 0) return { pending: appraisal.pending };

  const { matched, earlier } = appraisal;
  const { ruling, authority, release } = conclude(appraisal, appraisal.ruling, tx.now);
  const { verdict, rule, mode, would, rung, basis, receipt, policy_version, checks, plan } = authority;
  const id = tx.newId("dec");
  const counts = matched !== null && ruling.evidence;
  const placed = counts && {
    id,
    run: run === null ? null : useNow(tx, appraisal.run),
    cycle: request.cycle,
    step: matched.step,
    planned: plan !== undefined,
  };
  const unit = placed ? await placeCall(tx, matched.action, matched.standing, placed) : null;
  const hold = verdict === "hold" ? holdTimes(matched?.action, ruling.veto_ms, tx.now) : null;

  const fields = fieldsToRedact(appraisal.agent, matched?.action);
  const redaction = new Redaction(fields);
  const [args, context] = [redaction.maskObject(variables.args), redaction.maskObject(variables.context)];
  const facts: DecisionMade = {
    id,
    agent,
    version,
    run,
    by,
    tool: variables.tool,
    action: matched?.action.name ?? null,
    effect: matched?.action.effect ?? null,
    context_fingerprint: hold ? contextFingerprint(tx, request) : undefined,
    subject: request.subject === null ? undefined : tx.keyed.fingerprint("subject", request.subject),
    key: hashes.key,
    fingerprint: hashes.fingerprint,
    verdict,
    rule,
    authority: { mode, would, rung, basis, receipt, policy_version, checks, plan },
    earlier,
    unit,
    hold,
    release,
  };
  await tx.record(DECISION_MADE, facts, { args, context, reason: ruling.reason });
  if (hold && matched) drawCanary(tx, matched.action, facts);
  if (hold && redaction.hidAnything)
    tx.rows.put(SECRETS, { id, fields, args: variables.args, context: variables.context });

  if (counts && unit?.opens === false && unit.position !== null)
    await weighEvidence(tx, [{ ...refOf(matched.standing), unit }]);
  await judgeFailedChecks(tx, id, appraisal.checks);
  await lowerRunIfDue(tx, request);
  const reply = await decisionView(tx, await tx.rows.require(DECISIONS, id));
  return { reply: release ? Object.assign(reply, { args: variables.args }) : reply };
}

export function holdTimes(action: ActionPolicy | undefined, veto_ms: number | null, now: number): DecisionMade["hold"] {
  const { expires_ms, approval_ttl_ms } = action ?? DEFAULT_TIMES;
  if (veto_ms === null) return { expires_at: now + expires_ms, proceeds_at: null };
  // Silence is an approval like any other: it is good for `approval_ttl`, however short `expires` is.
  return { expires_at: now + Math.max(expires_ms, veto_ms + approval_ttl_ms), proceeds_at: now + veto_ms };
}
