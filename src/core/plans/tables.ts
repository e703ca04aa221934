import type { JsonObject } from "../../api/common.js";
import type { PlanAction, PlanState } from "../../api/plans.js";
import type { RunRef } from "../../gate/events.js";
import type { Bounds, StepUse } from "../../gate/plan.js";
import type { Reason } from "../../ladder/events.js";
import { eventType, joinKey } from "../../ledger/events.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";

export interface PlanRef extends RunRef {
  plan: string;
}

export interface StepFacts {
  tool: string;
  max_calls: number;
  actions: Pick<PlanAction, "action" | "effect" | "rung" | "basis" | "proceeds">[];
}

interface PlanProposed extends PlanRef {
  version: string;
  by: string;
  /** A keyed hash of the proposal, by which the same one is known when it is sent again. */
  fingerprint: string;
  /** A keyed hash too. */
  subject?: string;
  steps: StepFacts[];
  expires_at: number;
  /** How long an approved plan lasts without a call. */
  idle_ms: number;
}

export interface PlanContent {
  summary: string;
  context: JsonObject;
  steps: { args: Bounds; purpose: string | null }[];
}

export type Answer = "approve" | "reject" | "revoke";

export const PLAN_PROPOSED = eventType<PlanProposed, PlanContent>("plan.proposed");
export const PLAN_ANSWERED = eventType<PlanRef & { answer: Answer; by: string; review_ms?: number }, Reason>(
  "plan.answered",
);
export const PLAN_EXPIRED = eventType<PlanRef>("plan.expired");

export interface PlanRow extends Omit<PlanProposed, "steps" | "expires_at"> {
  seq: number;
  time: number;
  steps: (StepFacts & StepUse)[];
  state: PlanState;
  due: number | null;
  /** When it was turned down, or expired. */
  closed_at?: number;
  answers: { answer: Answer; by: string; time: number; seq: number }[];
}

export const PLANS = documentTable<PlanRow>("plans", (row) => row.plan, {
  agent: (row) => row.agent,
  run: (row) => joinKey(row.agent, row.run),
  state: (row) => row.state,
  subject: (row) => row.subject ?? null,
  due: (row) => row.due,
});

export const PLANS_MIGRATIONS = [
  createDocumentTables("plans-1", {
    plans: {
      columns: { agent: "text", run: "text", state: "text", subject: "text", due: "integer" },
      indexes: [["run", "key"], ["state", "key"], ["subject"], ["due", "key"]],
    },
  }),
];

export function refOfPlan({ plan, agent, run }: PlanRef): PlanRef {
  return { plan, agent, run };
}
