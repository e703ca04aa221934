import type { Identity, Rung } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import type { EvalCycle } from "../../api/evals.js";
import type { NotifyEvent } from "../../api/notifications.js";
import type { Reviewer } from "../../api/oversight.js";
import type { Plan } from "../../api/plans.js";
import type { Run } from "../../api/runs.js";
import type { Receipt, Standing } from "../../api/standings.js";
import { DECISIONS } from "../../core/decisions/tables.js";
import { decisionView } from "../../core/decisions/view.js";
import { planView } from "../../core/plans/read.js";
import { PLANS, type PlanRef } from "../../core/plans/tables.js";
import { agentPolicy, governing } from "../../core/policies/current.js";
import type { ReviewerFlagged } from "../../core/reviewers/events.js";
import { reviewerView } from "../../core/reviewers/figures.js";
import { personOf, REVIEWERS } from "../../core/reviewers/tables.js";
import { requireRun, runView } from "../../core/runs/read.js";
import { EVAL_CYCLES } from "../../core/scores/tables.js";
import { evalCycleView } from "../../core/scores/view.js";
import { standingView } from "../../core/standings/list.js";
import { receiptView } from "../../core/standings/receipts.js";
import { RECEIPTS, STANDINGS, standingKey } from "../../core/standings/tables.js";
import type { RunRef } from "../../gate/events.js";
import type { StandingRef } from "../../ladder/events.js";
import { unseal } from "../../store/log.js";
import type { View } from "../../store/transaction.js";

/** A receiver may well be the agent's own service, so a call or a run is shown without its judgments. */
const AS_AN_AGENT: Identity = { name: "notify", role: "agent" };

type Subject =
  | { type: "decision.held" | "decision.unknown"; data: { decision: Decision } }
  | { type: "promotion.ready"; data: { standing: Standing; to: Rung } }
  | { type: "rung.demoted" | "receipt.contradicted"; data: { receipt: Receipt } }
  | { type: "run.handed_off"; data: { run: Run } }
  | { type: "reviewer.flagged"; data: { reviewer: Reviewer } }
  | { type: "eval.degraded"; data: { cycle: EvalCycle } }
  | { type: "plan.proposed"; data: { plan: Plan } };

/** An event, with what it is about as that stands now. */
export type Notice = Subject & {
  agent: string;
  owner: string | null;
  seq: number;
  hash: string;
  /** It has been dealt with, and is no longer news. */
  moot: boolean;
};

/** Null if what it was about has left the policy. */
export async function readNotice(view: View, type: NotifyEvent, seq: number): Promise<Notice | null> {
  const event = await view.event(seq);
  const { agent } = unseal<{ agent: string }>(event).facts;
  const common = { agent, owner: (await agentPolicy(view, agent))?.owner ?? null, seq, hash: event.hash, moot: false };
  switch (type) {
    case "decision.held":
    case "decision.unknown": {
      const row = await view.rows.require(DECISIONS, unseal<{ id: string }>(event).facts.id);
      const moot = row.state !== (type === "decision.held" ? "held" : "unknown");
      return { ...common, type, moot, data: { decision: await decisionView(view, row) } };
    }
    case "promotion.ready": {
      const { to, ...ref } = unseal<StandingRef & { to: Rung }>(event).facts;
      const [governed, row] = [await governing(view, ref), await view.rows.get(STANDINGS, standingKey(ref))];
      if (!governed || !row) return null;
      const standing = await standingView(view, governed, row);
      const moot = !row.announced || row.attempt.target !== to || standing.retired;
      return { ...common, type, moot, data: { standing, to } };
    }
    case "rung.demoted":
    case "receipt.contradicted": {
      const row = await view.rows.require(RECEIPTS, unseal<{ receipt: string }>(event).facts.receipt);
      return { ...common, type, data: { receipt: await receiptView(view, row) } };
    }
    case "reviewer.flagged": {
      const row = await view.rows.require(REVIEWERS, personOf(unseal<ReviewerFlagged>(event).facts.reviewer));
      const reviewer = await reviewerView(view, row, [agent]);
      return { ...common, type, moot: reviewer.flag === null, data: { reviewer } };
    }
    case "plan.proposed": {
      const row = await view.rows.require(PLANS, unseal<PlanRef>(event).facts.plan);
      return { ...common, type, moot: row.state !== "proposed", data: { plan: await planView(view, row) } };
    }
    case "eval.degraded": {
      const cycle = evalCycleView(await view.rows.require(EVAL_CYCLES, unseal<{ id: string }>(event).facts.id));
      return { ...common, type, moot: cycle.status !== "degraded", data: { cycle } };
    }
    case "run.handed_off": {
      const row = await requireRun(view, unseal<RunRef>(event).facts);
      return { ...common, type, data: { run: await runView(view, row, AS_AN_AGENT) } };
    }
  }
}
