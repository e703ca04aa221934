import { cycleOf } from "../../ladder/cycles.js";
import type { CallFacts } from "../../ladder/events.js";
import { auditShare, personMustAnswer } from "../../ladder/rungs.js";
import { joinKey } from "../../ledger/events.js";
import type { ActionPolicy } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import { CLOSED_CYCLES, type StandingRow, UNITS, unitKey } from "./tables.js";

/** Puts a call in its unit. A new unit is picked for judging, or not, before anyone knows how it turns out. */
export async function placeCall(
  tx: Transaction,
  action: ActionPolicy,
  standing: StandingRow,
  call: { id: string; run: string | null; cycle: string | null },
): Promise<NonNullable<CallFacts["unit"]>> {
  const { id: stint, bar, picked } = standing.stint;
  const byRun = bar.unit === "run" && call.run !== null;
  const name = byRun ? `run:${call.run}` : call.id;
  const joined = byRun && (await tx.rows.get(UNITS, unitKey({ stint, name })));
  if (joined) return { ...joined.unit, opens: false, audit_due_at: null };

  const { rung } = standing.step;
  const share = auditShare(action, rung);
  const isPicked = share >= 1 || (share > 0 && tx.keyed.draw("audit", unitKey({ stint, name })) < share);
  const isAudit = isPicked && rung !== "shadow" && !personMustAnswer(action, rung);
  // A caller that names a cycle which is already closed must not get an ended cycle for nothing.
  const closed = call.cycle !== null && (await tx.rows.get(CLOSED_CYCLES, joinKey(standing.agent, call.cycle)));
  return {
    name,
    stint,
    position: isPicked ? picked : null,
    cycle: cycleOf(bar.cycle, tx.now, closed ? null : call.cycle),
    opens: true,
    audit_due_at: isAudit ? tx.now + bar.due_ms : null,
  };
}
