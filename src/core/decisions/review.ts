import * as z from "zod";
import { changesBetween } from "../../api/changes.js";
import type { JsonObject, Quorum } from "../../api/common.js";
import type { Decision, ReviewInput } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { isJsonObject, snapshotObject } from "../../api/json.js";
import { MASK } from "../../api/mask.js";
import { DECISION_ENDORSED, DECISION_REVIEWED } from "../../gate/events.js";
import { Redaction, unmask } from "../../gate/redaction.js";
import { reviewMs } from "../../gate/reflex.js";
import { DEFAULT_TIMES } from "../../policy/policy.js";
import { isEligible, samePerson, stillNeeded } from "../../policy/quorum.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { answerCanary, asEditable } from "../canaries/answer.js";
import { amount, parseInput, prose } from "../input.js";
import { governing } from "../policies/current.js";
import { approvalsCount, flagIfByReflex, isQuickApproval } from "../reviewers/weigh.js";
import type { Session } from "../session.js";
import { appraise } from "./appraisal.js";
import { sameAction } from "./ask-again.js";
import { callText, fingerprintOf } from "./fingerprints.js";
import { judgeCalls } from "./judging.js";
import { requireDecision } from "./read.js";
import { callInTheClear, fieldsToRedact, forgetSecrets } from "./secrets.js";
import { approversOf, DECISIONS, type DecisionRow, refOfDecision, SECRETS, type SecretRow } from "./tables.js";
import { decisionViewFor } from "./view.js";

export const reviewInput = z
  .strictObject({
    answer: z.enum(["approve", "reject"]),
    args: z.unknown().optional(),
    reason: prose.optional(),
    review_seconds: amount.optional(),
  })
  .refine(
    ({ answer, args }) => answer === "approve" || args === undefined,
    "Edited `args` go with an approval, not a rejection",
  );

export async function review({ store, identity }: Session, id: string, input: ReviewInput): Promise<Decision> {
  authorize(identity, "answer or settle calls");
  const { answer, args, reason, review_seconds } = parseInput(reviewInput, input);
  const proposed = args === undefined ? null : snapshotObject(args, "args");
  const by = identity.name;
  return store.write(async (tx) => {
    const row = await requireDecision(tx, identity, id);
    if (row.state !== "held") throw notHeld(row);
    const action = (await governing(tx, row))?.action;
    const edit = proposed && (await acceptEdit(tx, await asEditable(tx, row), proposed));
    const review_ms = reviewMs(tx.now - row.time, review_seconds);
    const good = answer === "approve" && !edit;
    const quick = good && (await isQuickApproval(tx, by, review_ms, action));
    const facts = { ...refOfDecision(row), by, review_ms, quick, fingerprint: edit?.fingerprint ?? null };
    const content = edit || reason ? { args: edit?.masked, reason } : undefined;
    const endorses = answer === "approve" && needsOthers(row, action?.approvers, facts);
    if (row.canary) {
      await answerCanary(tx, row, { ...facts, answer }, content);
      return decisionViewFor(tx, await tx.rows.require(DECISIONS, id), identity);
    }
    if (endorses) {
      await tx.record(DECISION_ENDORSED, facts, edit?.changes_hidden ? { ...content, changes_hidden: true } : content);
      if (quick) await flagIfByReflex(tx, by, row);
      return decisionViewFor(tx, await tx.rows.require(DECISIONS, id), identity);
    }

    const lapses_at = answer === "approve" ? tx.now + (action ?? DEFAULT_TIMES).approval_ttl_ms : null;
    await tx.record(DECISION_REVIEWED, { ...facts, answer, lapses_at }, content);
    if (edit?.secret) tx.rows.put(SECRETS, edit.secret);
    if (answer === "reject") await forgetSecrets(tx, id);

    if (quick) await flagIfByReflex(tx, by, row);
    const counts = !good || (await approvalsCount(tx, row, by));
    if (row.action !== null && counts) await judgeCalls(tx, [{ id, source: "review", good, by }]);
    return decisionViewFor(tx, await tx.rows.require(DECISIONS, id), identity);
  });
}

/** Anyone who may review may reject. Only approving takes a quorum. */
function needsOthers(
  row: DecisionRow,
  quorum: Quorum | undefined,
  { by, fingerprint }: { by: string; fingerprint: string | null },
): boolean {
  if (!isEligible(quorum, by)) {
    throw new RungsError(
      "forbidden",
      `Only ${quorum?.names?.join(", ")} may approve ${row.action}. ${by} may reject it.`,
    );
  }
  const earlier = approversOf(row, fingerprint);
  const needed = stillNeeded(quorum, [...earlier, by]);
  if (needed > 0 && earlier.some((name) => samePerson(name, by))) {
    throw new RungsError("conflict", `${by} has already approved ${row.id}. It waits for ${needed} more.`);
  }
  return needed > 0;
}

function notHeld({ id, state, review }: DecisionRow): RungsError {
  if (review)
    return new RungsError(
      "conflict",
      `${review.by} has already ${review.answer === "approve" ? "approved" : "rejected"} ${id}.`,
    );
  return new RungsError("conflict", `${id} is ${state}, and waits for no answer. It can still be given an outcome.`);
}

/** Null if the edit changes nothing. One that the gate would deny is refused now, while the reviewer can mend it. */
async function acceptEdit(
  tx: Transaction,
  row: DecisionRow,
  proposed: JsonObject,
): Promise<{ fingerprint: string; masked: JsonObject; changes_hidden: boolean; secret: SecretRow | null } | null> {
  const call = await callInTheClear(tx, row);
  if (!call)
    throw new RungsError("conflict", `The arguments of ${row.id} are no longer stored, so it can only be rejected.`);
  const args = unmask(proposed, call.args)?.value;
  if (!isJsonObject(args)) {
    throw new RungsError(
      "invalid_input",
      `The edit has ${MASK} where it is not clear which value is meant. Leave it in place, or type the value.`,
    );
  }
  const fingerprint = fingerprintOf(tx, callText(row.tool, args));
  if (fingerprint === row.fingerprint) return null;

  const variables = { tool: row.tool, args, context: call.context };
  const appraisal = await appraise(tx, { ...row, variables, fingerprint, approved: true }, new Map());
  const { verdict, rule, reason } = sameAction(row, appraisal);
  // A stop may be lifted before the agent asks again, and the edit is not at fault for it.
  if (verdict === "deny" && rule !== "stopped")
    throw new RungsError("invalid_input", `The edit would be denied. ${reason}`);

  const hiddenSoFar = (await tx.rows.get(SECRETS, row.id))?.fields ?? [];
  const fields = [...new Set([...hiddenSoFar, ...fieldsToRedact(appraisal.agent, appraisal.matched?.action)])];
  const redaction = new Redaction(fields);
  const masked = redaction.maskObject(args);
  const hides = redaction.hidAnything || hiddenSoFar.length > 0;
  const changes_hidden = changesBetween(unmask(masked, call.args)?.value, args).length > 0;
  return {
    fingerprint,
    masked,
    changes_hidden,
    secret: hides ? { id: row.id, fields, args, context: call.context } : null,
  };
}
