import type { Identity } from "../../../api/common.js";
import type { EvalCycleInput } from "../../../api/evals.js";
import { currentPolicy } from "../../../core/policies/current.js";
import { cycleName } from "../../../core/scores/tables.js";
import { evalCycleView } from "../../../core/scores/view.js";
import type { Services } from "../../../core/session.js";
import { refOf } from "../../../core/standings/tables.js";
import type { StandingRef } from "../../../ladder/events.js";
import { evalOf } from "../../../policy/evals.js";
import type { Transaction, View } from "../../../store/transaction.js";
import { findCycle } from "./lookup.js";
import { DUE, type DueRow } from "./tables.js";

export const SCHEDULE: Identity = { name: "schedule", role: "evaluator" };

const LEASE_MS = 3_600_000;
const MAX_TRIES = 24;

async function scheduledEval(view: View, ref: StandingRef): Promise<string | undefined> {
  const current = await currentPolicy(view);
  const definition = current && evalOf(current.policy, ref);
  return definition?.schedule ? definition.name : undefined;
}

export async function queueIfScheduled(tx: Transaction, ref: StandingRef, cycle: string): Promise<void> {
  if ((await scheduledEval(tx, ref)) === undefined) return;
  tx.rows.put(DUE, { ...refOf(ref), cycle, not_before: tx.now, tries: 0 });
}

function dueNow({ rows, now }: View): Promise<DueRow[]> {
  return rows.find(DUE, "not_before <= ? ORDER BY not_before, key LIMIT 100", [now]);
}

/** Takes a cycle for an hour. One that is still unmeasured by then is offered again, for a day. */
export async function claimDueCycle({ store }: Pick<Services, "store">): Promise<EvalCycleInput | null> {
  if ((await store.read(dueNow)).length === 0) return null;
  return store.write(async (tx) => {
    for (const row of await dueNow(tx)) {
      const [name, cycle] = [await scheduledEval(tx, row), await findCycle(tx, row)];
      if (name === undefined || row.tries >= MAX_TRIES || (cycle && !(cycle.calls && evalCycleView(cycle).resumable))) {
        tx.rows.delete(DUE, cycleName(row));
        continue;
      }
      tx.rows.put(DUE, { ...row, not_before: tx.now + LEASE_MS, tries: row.tries + 1 });
      return { eval: name, cycle: row.cycle, version: row.version, source: "ledger" };
    }
    return null;
  });
}
