import { RungsError } from "../../api/errors.js";
import type { Plan, PlanReviewInput } from "../../api/plans.js";
import { isEligible } from "../../policy/quorum.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { parseInput, withReason } from "../input.js";
import { governing } from "../policies/current.js";
import type { Session } from "../session.js";
import { planReviewInput, planRevokeInput } from "./input.js";
import { planView, requirePlan } from "./read.js";
import { PLAN_ANSWERED, PLAN_PROPOSED, PLANS, type PlanRow, refOfPlan } from "./tables.js";

export async function reviewPlan({ store, identity }: Session, id: string, input: PlanReviewInput): Promise<Plan> {
  authorize(identity, "answer or settle calls");
  const { answer, reason } = parseInput(planReviewInput, input);
  return store.write(async (tx) => {
    const row = await requirePlan(tx, identity, id);
    if (row.state !== "proposed") throw notProposed(row);
    if (answer === "approve") await requireApprovable(tx, row, identity.name);
    await tx.record(PLAN_ANSWERED, { ...refOfPlan(row), answer, by: identity.name }, withReason(reason));
    return planView(tx, await tx.rows.require(PLANS, id));
  });
}

/** The rest of the run's writes then go to a person. Revoking twice changes nothing. */
export async function revokePlan(
  { store, identity }: Session,
  id: string,
  input: { reason?: string } = {},
): Promise<Plan> {
  authorize(identity, "stop or demote");
  const { reason } = parseInput(planRevokeInput, input);
  return store.write(async (tx) => {
    const row = await requirePlan(tx, identity, id);
    if (row.state === "revoked") return planView(tx, row);
    if (row.state !== "approved")
      throw new RungsError("conflict", `${id} is ${row.state}, so there is no approval to revoke.`);
    await tx.record(PLAN_ANSWERED, { ...refOfPlan(row), answer: "revoke", by: identity.name }, withReason(reason));
    return planView(tx, await tx.rows.require(PLANS, id));
  });
}

async function requireApprovable(tx: Transaction, row: PlanRow, by: string): Promise<void> {
  if (!(await tx.content(PLAN_PROPOSED, row.seq)))
    throw new RungsError("conflict", `The bounds of ${row.plan} were erased, so it can only be rejected.`);
  for (const { action, rung, proceeds } of row.steps.flatMap((step) => step.actions)) {
    const quorum = (await governing(tx, { agent: row.agent, action }))?.action.approvers;
    if (proceeds && rung === "assisted" && !isEligible(quorum, by))
      throw new RungsError(
        "forbidden",
        `Only ${quorum?.names?.join(", ")} may approve ${action}. ${by} may reject the plan.`,
      );
  }
}

function notProposed({ plan, state, answers }: PlanRow): RungsError {
  const last = answers.at(-1);
  const answered = last && /^(approved|rejected|revoked)$/.test(state);
  return new RungsError(
    "conflict",
    answered ? `${last.by} has already ${state} ${plan}.` : `${plan} is ${state}, and waits for no answer.`,
  );
}
