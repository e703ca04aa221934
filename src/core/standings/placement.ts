import { dayOf, placeAt } from "../../ladder/cycles.js";
import type { CallFacts } from "../../ladder/events.js";
import { auditShare, isAnsweredInFull } from "../../ladder/rungs.js";
import type { Step } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import type { ActionPolicy } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import type { RunUse } from "../runs/table.js";
import { isRegistered } from "./lookup.js";
import { CLOSED_CYCLES, runUnitName, type StandingRow, UNITS, unitKey } from "./tables.js";

interface PlacedCall {
  id: string;
  run: RunUse | null;
  cycle: string | null;
  /** The rung that it was decided on. */
  step: Step;
  /** A person has answered a plan for its run. */
  planned?: boolean;
}

/** Puts a call in its unit. A new unit is picked for judging, or not, before anyone knows how it turns out. */
export async function placeCall(
  tx: Transaction,
  action: ActionPolicy,
  standing: StandingRow,
  call: PlacedCall,
): Promise<NonNullable<CallFacts["unit"]>> {
  const { id: stint, bar, picked } = standing.stint;
  const name = bar.unit === "run" && call.run !== null ? runUnitName(call.run) : call.id;
  const joined = name !== call.id && (await tx.rows.get(UNITS, unitKey({ stint, name })));
  if (joined) return Object.assign({}, joined.unit, { opens: false, audit_due_at: null });

  const { rung } = standing.step;
  // A run that began before a promotion goes on at the old rung. It can count against the new one, but never for it.
  const share = call.step === standing.step ? auditShare(action, rung, call.planned) : 0;
  const isPicked = share >= 1 || (share > 0 && tx.keyed.draw("audit", unitKey({ stint, name })) < share);
  const isAudit = isPicked && rung !== "shadow" && !isAnsweredInFull(action, rung, call.planned);
  // A caller that names a cycle which is already closed must not get an ended cycle for nothing.
  const closed = call.cycle !== null && (await tx.rows.get(CLOSED_CYCLES, joinKey(standing.agent, call.cycle)));
  const { cycle, day } = placeAt(standing.stint, tx.now, closed ? null : call.cycle);
  const pooled = !standing.first && !(await isRegistered(tx, standing));
  return {
    name,
    stint,
    position: isPicked ? picked : null,
    cycle,
    day: pooled ? dayOf(tx.now) : day,
    pool: pooled ? rung : undefined,
    opens: true,
    audit_due_at: isAudit ? tx.now + bar.due_ms : null,
  };
}
