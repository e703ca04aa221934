import * as z from "zod";
import type { AnswerInput, Decision } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { DECISION_REVIEWED } from "../../gate/events.js";
import { reviewMs } from "../../gate/reflex.js";
import { RAN_AT_OWN_PROMPT } from "../../gate/verdict.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { amount, parseInput, prose, withReason } from "../input.js";
import { governing } from "../policies/current.js";
import { lowerRunIfDue } from "../runs/lowering.js";
import type { Session } from "../session.js";
import { appraise, conclude } from "./appraisal.js";
import { recordLastVerdict } from "./ask-again.js";
import { judgeCalls } from "./judging.js";
import { requireDecision } from "./read.js";
import { callInTheClear, forgetSecrets } from "./secrets.js";
import { DECISIONS, type DecisionRow, refOfDecision } from "./tables.js";
import { decisionView } from "./view.js";

export const answerInput = z.strictObject({
  answer: z.enum(["approve", "reject"]),
  reason: prose.optional(),
  review_seconds: amount.optional(),
});

/**
 * Records what a person said at the agent's own prompt. An approval there has already let the tool run, so the call is
 * released in the same step. Asking again then gets no leave, and an agent that lies here opens no proxy or gateway.
 */
export async function reportAnswer({ store, identity }: Session, id: string, input: AnswerInput): Promise<Decision> {
  authorize(identity, "put calls to the gate");
  const given = parseInput(answerInput, input);
  return store.write(async (tx) => {
    const row = await requireDecision(tx, identity, id);
    const agreed = row.review?.answer === given.answer && row.review.fingerprint === null;
    if (row.state === "held" && !row.canary) await recordAnswer(tx, row, given, identity.name);
    else if (!agreed) throw new RungsError("conflict", `${id} is ${row.state}, and waits for no such answer.`);

    const answered = await tx.rows.require(DECISIONS, id);
    if (answered.state === "approved") await recordThatItRan(tx, answered);
    return decisionView(tx, await tx.rows.require(DECISIONS, id));
  });
}

async function recordAnswer(tx: Transaction, row: DecisionRow, given: AnswerInput, by: string): Promise<void> {
  const { answer, reason, review_seconds } = given;
  const { agent, action } = (await governing(tx, row)) ?? {};
  const good = answer === "approve";
  if (good && action?.approvers)
    throw new RungsError("forbidden", `${action.name} has \`approvers\`, so the agent's own prompt cannot approve it.`);
  const review_ms = reviewMs(tx.now - row.time, review_seconds);
  const facts = { ...refOfDecision(row), answer, by, review_ms, fingerprint: null, lapses_at: null };
  await tx.record(DECISION_REVIEWED, { ...facts, inferred: true }, withReason(reason));
  if (!good) await forgetSecrets(tx, row.id);
  if (agent?.inferred_reviews && action && !(good && review_ms < action.bar.min_review_ms))
    await judgeCalls(tx, [{ id: row.id, source: "review", good, by }]);
}

/** It is charged to the limits whatever the gate would say by now, since it has run. */
async function recordThatItRan(tx: Transaction, row: DecisionRow): Promise<void> {
  const { args = {}, context = {} } = (await callInTheClear(tx, row)) ?? {};
  const appraisal = await appraise(
    tx,
    { ...row, variables: { tool: row.tool, args, context }, approved: true },
    new Map(),
  );
  await recordLastVerdict(
    tx,
    row,
    appraisal,
    conclude({ ...appraisal, checks: row.checks }, RAN_AT_OWN_PROMPT, tx.now),
  );
  await lowerRunIfDue(tx, row);
}
