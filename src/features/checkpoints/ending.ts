import type { CheckpointedRunRow } from "../../core/checkpoints/table.js";
import { recordRunEnd } from "../../core/runs/end.js";
import { RUN_UNWOUND } from "../../gate/checkpoints/events.js";
import { RUN_LOWERED } from "../../gate/events.js";
import type { Transaction } from "../../store/transaction.js";
import { effectsOf, stands } from "./effects.js";

const EVIDENCE_KEPT = 100;

/** A run that reported no cost has none on record, which is not a cost of zero. */
export function endWithCost(tx: Transaction, { agent, run, used }: CheckpointedRunRow): Promise<void> {
  return recordRunEnd(tx, { agent, run }, used.cost > 0 ? used.cost : null);
}

/**
 * The run is lowered only now, since its undoing would otherwise have waited for a person too. This replaces any earlier
 * handoff, which says neither that it gave up nor what stands.
 */
export async function handOver(tx: Transaction, course: CheckpointedRunRow): Promise<void> {
  const ref = { agent: course.agent, run: course.run };
  await tx.record(RUN_UNWOUND, ref);
  const evidence: string[] = [];
  for await (const effect of effectsOf(tx, course)) {
    if (stands(effect) && evidence.unshift(effect.call.id) === EVIDENCE_KEPT) break;
  }
  await tx.record(RUN_LOWERED, { ...ref, cause: "gave_up", evidence });
  await endWithCost(tx, course);
}
