import { RungsError } from "../../api/errors.js";
import type { Plan, PlanReviewInput } from "../../api/plans.js";
import { reviewMs } from "../../gate/reflex.js";
import { isEligible } from "../../policy/quorum.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { type Judgment, judgeCalls } from "../decisions/judging.js";
import { parseInput, reasonInput, withReason } from "../input.js";
import { governing } from "../policies/current.js";
import { flagOn } from "../reviewers/flags.js";
import { requireRun } from "../runs/read.js";
import { recordStandIn } from "../runs/stand-in.js";
import { startOf, useOf } from "../runs/table.js";
import type { Session } from "../session.js";
import { planReviewInput } from "./input.js";
import { planView, requirePlan } from "./read.js";
import { PLAN_ANSWERED, PLAN_PROPOSED, PLANS, type PlanRow, refOfPlan } from "./tables.js";

export async function reviewPlan({ store, identity }: Session, id: string, input: PlanReviewInput): Promise<Plan> {
  authorize(identity, "answer or settle calls");
  const { answer, reason, review_seconds } = parseInput(planReviewInput, input);
  return store.write(async (tx) => {
    const row = await requirePlan(tx, identity, id);
    if (row.state !== "proposed") throw notProposed(row);
    if (answer === "approve") await requireApprovable(tx, row, identity.name);
    const review_ms = reviewMs(tx.now - row.time, review_seconds);
    await tx.record(PLAN_ANSWERED, { ...refOfPlan(row), answer, by: identity.name, review_ms }, withReason(reason));
    if (answer === "reject") await countAgainst(tx, row, identity.name, reason);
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
  const { reason } = parseInput(reasonInput, input);
  return store.write(async (tx) => {
    const row = await requirePlan(tx, identity, id);
    if (row.state === "revoked") return planView(tx, row);
    if (row.state !== "approved")
      throw new RungsError("conflict", `${id} is ${row.state}, so there is no approval to revoke.`);
    await tx.record(PLAN_ANSWERED, { ...refOfPlan(row), answer: "revoke", by: identity.name }, withReason(reason));
    return planView(tx, await tx.rows.require(PLANS, id));
  });
}

/** Otherwise an agent could keep its worst calls out of the evidence by proposing them first. */
async function countAgainst(tx: Transaction, row: PlanRow, by: string, why: string | undefined): Promise<void> {
  const { agent, version, plan } = row;
  const writes = row.steps
    .flatMap(({ actions }) => actions)
    .filter(({ proceeds, effect }) => proceeds && effect !== "read");
  const run = await requireRun(tx, row);
  const judgments: Judgment[] = [];
  for (const action of new Set(writes.map((each) => each.action))) {
    const governed = await governing(tx, { agent, action });
    if (!governed) continue;
    const reason = `${action} was in a plan that ${by} rejected.`;
    const { id } = await recordStandIn(tx, governed, run, {
      version,
      use: useOf(run),
      since: startOf(run),
      by,
      reason,
      plan,
    });
    judgments.push({ id, source: "review", good: false, by, reason: why });
  }
  await judgeCalls(tx, judgments);
}

async function requireApprovable(tx: Transaction, row: PlanRow, by: string): Promise<void> {
  if (await flagOn(tx.rows, by))
    throw new RungsError("conflict", `${by} is flagged, and may approve no plan until another admin has audited them.`);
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
