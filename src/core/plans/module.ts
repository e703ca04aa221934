import type { PlanState } from "../../api/plans.js";
import { DECISION_MADE, DECISION_RESUMED, type Release, RUN_ENDED } from "../../gate/events.js";
import { withCharge } from "../../gate/plan.js";
import type { LedgerEvent } from "../../ledger/events.js";
import { type Fold, fold, type StoreModule } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { runOrBlank } from "../runs/folds.js";
import { findRun, RUNS } from "../runs/table.js";
import {
  PLAN_ANSWERED,
  PLAN_EXPIRED,
  PLAN_PROPOSED,
  PLANS,
  PLANS_MIGRATIONS,
  type PlanRow,
  refOfPlan,
} from "./tables.js";

const STATE_AFTER = { approve: "approved", reject: "rejected", revoke: "revoked" } as const;

/** A plan that a person turned down keeps saying so. */
async function close(rows: Rows, id: string | undefined, state: PlanState): Promise<void> {
  const row = id === undefined ? undefined : await rows.require(PLANS, id);
  if (row?.state === "proposed" || row?.state === "approved") rows.put(PLANS, { ...row, state, due: null });
}

function charge(rows: Rows, { time, facts }: LedgerEvent<{ release: Release | null }>): Promise<void> | void {
  const planned = facts.release?.planned;
  if (!planned) return;
  return rows.update(PLANS, planned.plan, (row) => ({
    ...row,
    due: time + row.idle_ms,
    steps: row.steps.map((step, index) => (index === planned.step ? withCharge(step, planned) : step)),
  }));
}

const PLAN_FOLDS: Fold[] = [
  fold(PLAN_PROPOSED, async (rows, event) => {
    const { seq, time } = event;
    const { expires_at, steps, ...facts } = event.facts;
    const run = await runOrBlank(rows, facts, event);
    await close(rows, run.plans?.proposed, "replaced");
    const unused = steps.map((step) => ({ ...step, calls: 0, sums: [] }));
    rows.put(PLANS, { ...facts, seq, time, steps: unused, state: "proposed", due: expires_at, answers: [] });
    rows.put(RUNS, { ...run, plans: { ...run.plans, proposed: facts.plan }, contents: [...run.contents, seq] });
  }),

  fold(PLAN_ANSWERED, async (rows, event) => {
    const { seq, time } = event;
    const { plan, answer, by } = event.facts;
    const run = await runOrBlank(rows, event.facts, event);
    const { proposed, binding } = run.plans ?? {};
    // Turning down a further plan leaves the approved one as it was.
    const stands = answer === "reject" && binding && (await rows.require(PLANS, binding)).state === "approved";
    if (answer === "approve") await close(rows, binding, "replaced");
    await rows.update(PLANS, plan, (row) => ({
      ...row,
      state: STATE_AFTER[answer],
      ...(answer === "approve" ? { due: time + row.idle_ms } : { due: null, closed_at: time }),
      answers: [...row.answers, { answer, by, time, seq }],
    }));
    const plans = { proposed: proposed === plan ? undefined : proposed, binding: stands ? binding : plan };
    rows.put(RUNS, { ...run, plans, contents: [...run.contents, seq] });
  }),

  fold(PLAN_EXPIRED, async (rows, event) => {
    const { plan } = event.facts;
    const run = await runOrBlank(rows, event.facts, event);
    await rows.update(PLANS, plan, (row): PlanRow => ({ ...row, state: "expired", due: null, closed_at: event.time }));
    // One that was approved goes on binding, so that waiting does not widen the run.
    if (run.plans?.proposed === plan) rows.put(RUNS, { ...run, plans: { binding: run.plans.binding } });
  }),

  // A run that falls idle may only be waiting for its plan to be answered.
  fold(RUN_ENDED, async (rows, { facts }) => {
    const run = facts.idle ? undefined : await findRun({ rows }, facts);
    if (!run?.plans) return;
    await close(rows, run.plans.proposed, "ended");
    await close(rows, run.plans.binding, "ended");
    rows.put(RUNS, { ...run, plans: undefined });
  }),

  fold(DECISION_MADE, charge),
  fold(DECISION_RESUMED, charge),
];

export const plansModule: StoreModule = {
  migrations: PLANS_MIGRATIONS,
  projections: [PLANS],
  folds: PLAN_FOLDS,
  deadlines: [
    {
      table: PLANS,
      async meet(tx, row: PlanRow) {
        await tx.record(PLAN_EXPIRED, refOfPlan(row));
      },
    },
  ],
};
