import type { Identity } from "../../api/common.js";
import type { Decision, DecisionApproval, DecisionEvidence, DecisionJudgment } from "../../api/decisions.js";
import {
  DECISION_ENDORSED,
  DECISION_FINISHED,
  DECISION_MADE,
  DECISION_RESUMED,
  DECISION_REVIEWED,
} from "../../gate/events.js";
import { CALL_JUDGED } from "../../ladder/events.js";
import { assess, type Source } from "../../ladder/judgments.js";
import type { View } from "../../store/transaction.js";
import { isoTime } from "../input.js";
import { governing } from "../policies/current.js";
import { judgmentsOf } from "./judging.js";
import { type DecisionRow, isPicked, isWaiting, proceedsAt } from "./tables.js";

const ERASED = "The reason has been erased.";

/** The events whose content a view of the decision reads. */
export function shownContents({ seq, resumed_seq, review, result, judgments }: DecisionRow): number[] {
  const later = [review, result, ...Object.values(judgments)].flatMap((each) => (each ? [each.seq] : []));
  return [seq, ...later, ...(resumed_seq === null ? [] : [resumed_seq])];
}

/** A decision as its agent may see it: without the judgments, and without a hint of whether it was picked. */
export async function decisionView(view: View, row: DecisionRow): Promise<Decision> {
  const { review, result } = row;
  const made = await view.content(DECISION_MADE, row.seq);
  const reviewed = review && (await view.content(DECISION_REVIEWED, review.seq));
  const finished = result && (await view.content(DECISION_FINISHED, result.seq));
  const recorded = row.resumed_seq === null ? made : await view.content(DECISION_RESUMED, row.resumed_seq);
  const action = (await governing(view, row))?.action;
  const edited = Boolean(review?.fingerprint);
  return {
    id: row.id,
    time: isoTime(row.time),
    agent: row.agent,
    version: row.version,
    action: row.action,
    effect: row.effect,
    tool: row.tool,
    run: row.run,
    args: (edited ? reviewed?.args : made?.args) ?? {},
    original_args: edited ? (made?.args ?? {}) : null,
    context: made?.context ?? {},
    erased: made === null,
    verdict: row.verdict,
    rule: row.rule,
    reason: reasonOfState(row, reviewed?.reason) ?? recorded?.reason ?? ERASED,
    state: row.state,
    mode: row.mode,
    would: row.would && { ...row.would },
    rung: row.rung,
    basis: row.basis,
    receipt: row.receipt,
    policy_version: row.policy_version,
    requested_by: row.by,
    rollback: action?.rollback ?? null,
    checks: row.checks.map((check) => ({ ...check })),
    earlier: row.earlier,
    plan: row.plan ?? null,
    expires_at: isWaiting(row) ? isoTime(row.due) : null,
    proceeds_at: isoTime(proceedsAt(row, action?.veto_ms)),
    released_at: isoTime(row.released_at),
    approvers: action?.approvers ? structuredClone(action.approvers) : null,
    approvals: row.approvals ? await approvalViews(view, row.approvals) : [],
    review: review && {
      answer: review.answer,
      by: review.by,
      time: isoTime(review.time),
      edited,
      ...(review.inferred && { inferred: true }),
      reason: reviewed?.reason ?? null,
      seconds: review.ms / 1000,
    },
    result: result && {
      status: result.status,
      time: isoTime(result.time),
      output: finished?.output ?? null,
      settled_by: result.source === "settlement" ? result.by : null,
      reason: finished?.reason ?? null,
      failed_if_error: finished?.failed_if_error ?? null,
    },
    ...(row.canary?.revealed && { canary: { ...row.canary.revealed } }),
  };
}

async function approvalViews(
  view: View,
  approvals: NonNullable<DecisionRow["approvals"]>,
): Promise<DecisionApproval[]> {
  const views: DecisionApproval[] = [];
  for (const { by, time, seq, fingerprint } of approvals) {
    const { args = {}, ...said } = (await view.content(DECISION_ENDORSED, seq)) ?? {};
    views.push({
      by,
      time: isoTime(time),
      args: fingerprint === null ? null : args,
      ...said,
      reason: said.reason ?? null,
    });
  }
  return views;
}

function reasonOfState({ state, review, canary }: DecisionRow, given: string | undefined): string | null {
  if (canary?.revealed)
    return `This ${canary.flaw ? "was" : "was part of"} a canary, a test of reviewers. It never ran.`;
  if (state === "rejected" && review?.inferred)
    return `Rejected at the agent's own prompt${given ? `: ${given}` : "."}`;
  if (state === "rejected") return `Rejected by ${review?.by}${given ? `: ${given}` : "."}`;
  if (state === "approved") return `Approved by ${review?.by}. It runs when the agent asks again.`;
  if (state === "expired") return "Nobody answered before the hold expired.";
  return state === "lapsed" ? "It was approved, but not claimed before the approval lapsed." : null;
}

export async function decisionViewFor(view: View, row: DecisionRow, identity: Identity): Promise<Decision> {
  const decision = await decisionView(view, row);
  if (identity.role === "agent") return decision;
  if (decision.review && row.action !== null) decision.review.counted = row.judgments.review !== undefined;
  return { ...decision, evidence: await evidenceView(view, row) };
}

async function evidenceView(view: View, row: DecisionRow): Promise<DecisionEvidence> {
  const judgments: DecisionJudgment[] = [];
  for (const [source, { good, critical, by, scores, time, seq }] of Object.entries(row.judgments)) {
    const { reason = null, actual = null } = (await view.content(CALL_JUDGED, seq)) ?? {};
    judgments.push({
      source: source as Source,
      good,
      critical,
      by,
      time: isoTime(time),
      reason,
      scores: scores && { ...scores },
      actual,
    });
  }
  const assessment = assess(judgmentsOf(row), row.state === "missed");
  const good = assessment === "unjudged" || assessment === "withdrawn" ? null : assessment === "good";
  return { picked: row.canary?.picked ?? isPicked(row), good, judgments };
}
