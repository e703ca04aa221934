import type { JsonObject } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import { DECISION_REFUSED, DECISION_RESUMED } from "../../gate/events.js";
import { denial, type Leave, type Ruling, rulingOnResume, scopeRefusal } from "../../gate/verdict.js";
import { DEFAULT_TIMES } from "../../policy/policy.js";
import { stillNeeded } from "../../policy/quorum.js";
import type { Transaction } from "../../store/transaction.js";
import { governing } from "../policies/current.js";
import { lowerRunIfDue } from "../runs/lowering.js";
import { findRun } from "../runs/table.js";
import { refOf } from "../standings/tables.js";
import { weighEvidence } from "../standings/weighing.js";
import { type Appraisal, appraise, conclude } from "./appraisal.js";
import type { UrlAnswers } from "./checks.js";
import type { Answer } from "./first-ask.js";
import { judgeFailedChecks } from "./judging.js";
import type { CallRequest } from "./request.js";
import { callInTheClear, forgetSecrets } from "./secrets.js";
import { approversOf, DECISIONS, type DecisionRow, isPicked, isWaiting, proceedsAt, refOfDecision } from "./tables.js";
import { decisionView } from "./view.js";

export async function askAgain(
  tx: Transaction,
  row: DecisionRow,
  request: CallRequest,
  answers: UrlAnswers,
): Promise<Answer> {
  if (isWaiting(row)) return resume(tx, row, request.variables.context, answers);
  if (row.state === "rejected" || row.state === "expired" || row.state === "lapsed") await countRefusal(tx, row);
  const reply = await decisionView(tx, row);
  if (row.released_at === null) return { reply };
  const reason = `This call was already released, and is not released twice. Its state is ${row.state}.`;
  return { reply: { ...reply, verdict: "deny", rule: "already_released", reason } };
}

/** A model that repeats a rejected call without end lowers its run, and after that adds nothing to the ledger. */
async function countRefusal(tx: Transaction, row: DecisionRow): Promise<void> {
  const run = await findRun(tx, row);
  if (row.state === "rejected" && (!run || run.lowered)) return;
  await tx.record(DECISION_REFUSED, refOfDecision(row));
  await lowerRunIfDue(tx, row);
}

/** Puts a waiting call through the gate again, since a stop, a demotion or a new policy may have come meanwhile. */
async function resume(tx: Transaction, row: DecisionRow, context: JsonObject, answers: UrlAnswers): Promise<Answer> {
  const leave = await leaveOf(tx, row);
  const call = await callInTheClear(tx, row);
  const candidate = {
    ...row,
    variables: { tool: row.tool, ...(call ?? { args: {}, context: {} }) },
    fingerprint: row.review?.fingerprint ?? row.fingerprint,
    approved: row.state === "approved",
    waiting: leave === null,
  };
  const appraisal = await appraise(tx, candidate, answers);
  // The rules read the context that the reviewer saw, but it cannot carry a caller whose own is out of scope.
  const fresh = sameAction(row, appraisal);
  const scoped = appraisal.actions ?? (appraisal.matched ? [appraisal.matched.action] : []);
  const outOfScope =
    fresh.verdict !== "deny" && Object.keys(context).length > 0
      ? (scoped.map((action) => scopeRefusal(action, { ...candidate.variables, context })).find(Boolean) ?? null)
      : null;
  if (leave !== null && call && !outOfScope && appraisal.pending.length > 0) return { pending: appraisal.pending };

  const enforced = rulingOnResume(outOfScope ?? fresh, leave);
  const lost = denial("condition_error", "The stored arguments are no longer those that were asked for.");
  const { ruling, authority, release } = conclude(
    call ? appraisal : { ...appraisal, agent: undefined },
    call ? enforced : lost,
    tx.now,
  );
  if (ruling.verdict === "hold") return { reply: await stillHeld(tx, row, appraisal.ruling) };

  await recordLastVerdict(tx, row, appraisal, { ruling, authority, release });
  if (call && !row.review?.fingerprint && !row.judgments.rule) await judgeFailedChecks(tx, row.id, appraisal.checks);
  await lowerRunIfDue(tx, row);
  const reply = await decisionView(tx, await tx.rows.require(DECISIONS, row.id));
  return { reply: release && call ? { ...reply, args: call.args } : reply };
}

export async function recordLastVerdict(
  tx: Transaction,
  row: DecisionRow,
  { matched }: Appraisal,
  { ruling, authority, release }: ReturnType<typeof conclude>,
): Promise<void> {
  // Errors take time to surface from when the tool runs, which can be long after the approval.
  const standing = matched?.standing;
  const unit = release && isPicked(row) && row.unit?.stint === standing?.stint.id ? row.unit : null;
  const facts = { ...refOfDecision(row), version: row.version, unit, authority, release };
  await tx.record(DECISION_RESUMED, facts, { reason: ruling.reason });
  if (unit && standing) await weighEvidence(tx, [{ ...refOf(standing), unit }]);
  await forgetSecrets(tx, row.id);
}

/** A hold that will no longer proceed on silence must stop saying that it will. */
async function stillHeld(tx: Transaction, row: DecisionRow, fresh: Ruling): Promise<Decision> {
  const reply = await decisionView(tx, row);
  if (row.proceeds_at === null) return reply;
  if (fresh.verdict === "hold" && fresh.veto_ms === null)
    return { ...reply, rule: fresh.rule, reason: fresh.reason, proceeds_at: null };
  if (reply.proceeds_at === null)
    return { ...reply, reason: "Its veto window now ends after the hold expires, so a person must answer." };
  if (tx.now < Date.parse(reply.proceeds_at)) return reply;
  return {
    ...reply,
    reason: "It was not claimed in time after its veto window, so a person must answer.",
    proceeds_at: null,
  };
}

async function leaveOf(tx: Transaction, row: DecisionRow): Promise<Leave> {
  if (row.review) {
    const { by, fingerprint } = row.review;
    const people = [...new Set([...approversOf(row, fingerprint), by])];
    const enough = stillNeeded((await governing(tx, row))?.action.approvers, people) === 0;
    return { approved_by: people.join(" and "), edited: fingerprint !== null, enough };
  }
  const action = (await governing(tx, row))?.action;
  const proceeds_at = proceedsAt(row, action?.veto_ms);
  if (proceeds_at === null || tx.now < proceeds_at) return null;
  return tx.now < proceeds_at + (action ?? DEFAULT_TIMES).approval_ttl_ms ? "silence" : null;
}

/** An answer is about a call of one action, with that action's effect and rollback in view. It does not carry over. */
export function sameAction(row: DecisionRow, { matched, ruling }: Appraisal): Ruling {
  const action = matched?.action.name ?? null;
  if (action === row.action || ruling.verdict === "deny") return ruling;
  return denial(
    "unmatched",
    `It was held as ${row.action ?? "an unmatched call"}, and now belongs to ${action ?? "no action"}.`,
  );
}
