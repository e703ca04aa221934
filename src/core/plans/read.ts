import type { Identity, Page } from "../../api/common.js";
import type { Plan, PlanQuery, PlanStep } from "../../api/plans.js";
import { joinKey } from "../../ledger/events.js";
import type { Filter } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { authorize, visibleTo } from "../access/roles.js";
import { isoTime, parseInput } from "../input.js";
import { agentPolicy, governing } from "../policies/current.js";
import { requireVisible, viewedPage } from "../records.js";
import type { Session } from "../session.js";
import { planQuery } from "./input.js";
import { PLAN_ANSWERED, PLAN_PROPOSED, PLANS, type PlanRow } from "./tables.js";

/** Each may hold 64 KiB. */
const MAX_PAGE = 200;

export function requirePlan(view: View, identity: Identity, id: string): Promise<PlanRow> {
  return requireVisible(view, identity, PLANS, "plan", id);
}

export async function getPlan({ store, identity }: Session, id: string): Promise<Plan> {
  return store.read(async (view) => planView(view, await requirePlan(view, identity, id)));
}

/** Oldest first. */
export async function listPlans({ store, identity }: Session, input: PlanQuery = {}): Promise<Page<Plan>> {
  authorize(identity, "read evidence");
  const { agent, run, state, after, limit } = parseInput(planQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [
    ["agent = ?", agent],
    ["run = ?", agent && run && joinKey(agent, run)],
    ["state = ?", state],
    visibleTo(identity),
  ];
  const page = { after, limit: limit && Math.min(limit, MAX_PAGE) };
  return store.read((view) => viewedPage(view, PLANS, filters, page, planView));
}

export async function planView(view: View, row: PlanRow): Promise<Plan> {
  const { plan: id, agent, version, run, state } = row;
  const content = await view.content(PLAN_PROPOSED, row.seq);
  const steps: PlanStep[] = [];
  for (const [index, { tool, max_calls, calls, actions: known }] of row.steps.entries()) {
    const actions: PlanStep["actions"] = [];
    for (const each of known) {
      const { approve_if = null, rollback = null } = (await governing(view, { agent, ...each }))?.action ?? {};
      actions.push({ ...each, approve_if, rollback });
    }
    const { args = {}, purpose = null } = content?.steps[index] ?? {};
    steps.push({ tool, args, max_calls, purpose, calls, actions });
  }
  const answers: Plan["answers"] = [];
  for (const { answer, by, time, seq } of row.answers) {
    answers.push({ answer, by, time: isoTime(time), reason: (await view.content(PLAN_ANSWERED, seq))?.reason ?? null });
  }
  const mode = (await agentPolicy(view, agent))?.mode ?? "enforce";
  const summary = content?.summary ?? null;
  return {
    id,
    time: isoTime(row.time),
    agent,
    version,
    run,
    summary,
    context: content?.context ?? {},
    steps,
    state,
    mode,
    expires_at: isoTime(row.due),
    answers,
  };
}
