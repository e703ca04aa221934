import type { Release } from "../../gate/events.js";
import { fitCall } from "../../gate/plan.js";
import type { PlanStanding } from "../../gate/verdict.js";
import { DAY_MS } from "../../ladder/cycles.js";
import type { Variables } from "../../policy/conditions.js";
import type { ActionPolicy } from "../../policy/policy.js";
import { stillNeeded } from "../../policy/quorum.js";
import type { View } from "../../store/transaction.js";
import { PLAN_ANSWERED, PLAN_PROPOSED, PLANS, type PlanRow } from "./tables.js";

/** A call held against the plan that binds its run. */
export interface Binding {
  plan: string;
  standing: PlanStanding;
  charge?: Release["planned"];
}

/** A run that is never ended may have its name used again, so a plan that is over cannot bind it for ever. */
export function hasRunOut({ closed_at = Infinity }: PlanRow, now: number): boolean {
  return now >= closed_at + DAY_MS;
}

export async function holdAgainstPlan(
  view: View,
  plan: string,
  { version, variables }: { version: string; variables: Variables },
  action: ActionPolicy,
): Promise<Binding | null> {
  const row = await view.rows.require(PLANS, plan);
  const answer = row.answers.at(-1);
  if (!answer || hasRunOut(row, view.now)) return null;
  const outside = (reason: string): Binding => ({ plan, standing: { inside: false, reason } });
  if (row.state === "expired") return outside("The plan of this run has expired, so a person answers.");
  if (row.state !== "approved") {
    const why = (await view.content(PLAN_ANSWERED, answer.seq))?.reason;
    return outside(
      `A person answers this run's calls, since ${answer.by} ${row.state} its plan${why ? `: ${why}` : "."}`,
    );
  }
  const content = await view.content(PLAN_PROPOSED, row.seq);
  if (!content) return outside("The plan of this run has been erased, so a person answers.");
  if (version !== row.version) return outside(`The plan of this run was approved for version ${row.version}.`);

  const steps = row.steps.map((step, index) => ({ ...step, bounds: content.steps[index]?.args ?? {} }));
  const fit = fitCall(steps, variables.tool, variables.args ?? {});
  if ("fault" in fit) return outside(`It is outside the approved plan: ${fit.fault}.`);
  // The reviewer was shown which actions would proceed. A later promotion or policy adds none.
  const shown = row.steps[fit.step]?.actions.some((each) => each.action === action.name && each.proceeds);
  const approved_by = shown && stillNeeded(action.approvers, [answer.by]) === 0 ? answer.by : null;
  return { plan, standing: { inside: true, approved_by }, charge: { plan, ...fit } };
}
