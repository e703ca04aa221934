import { expire } from "../../core/decisions/expire.js";
import { DECISIONS, type DecisionRow } from "../../core/decisions/tables.js";
import { isoTime } from "../../core/input.js";
import { PLAN_EXPIRED, PLANS, refOfPlan } from "../../core/plans/tables.js";
import { STOPPED, stopsInForce } from "../../core/stops/table.js";
import { eventType } from "../../ledger/events.js";
import type { Head } from "../../store/log.js";
import type { StoreAccess } from "../../store/store.js";

const BATCH = 500;

/** The ledger went on from a snapshot of its first `events`. Whatever followed them elsewhere is not in it. */
const LEDGER_RESTORED = eventType<{ events: number; by: string }>("ledger.restored");

/** Calls that may have moved on after the snapshot, by id. */
export interface Doubts {
  /** Approved, or due to proceed on silence. They may have run, so they are now denied. Open flight plans are here too. */
  withdrawn: string[];
  /** They may have been answered, and may have run. They wait for a person. */
  held: string[];
}

/** Makes a ledger safe to go on from a snapshot: nothing runs until a person resumes, and no old leave is left. */
export async function stopAfterRestore(store: StoreAccess, snapshot: Head, by: string): Promise<Doubts> {
  const doubts: Doubts = { withdrawn: [], held: [] };
  await store.write(async (tx) => {
    await tx.record(LEDGER_RESTORED, { events: snapshot.seq, by });
    // A stop that was already in force keeps its own reason.
    if ((await stopsInForce(tx)).some(({ agent, action }) => agent === null && action === null)) return;
    const reason = `Restored to how it stood at ${isoTime(snapshot.time)}. Check what happened since before resuming.`;
    await tx.record(STOPPED, { agent: null, action: null, by }, { reason });
  });
  for (const queue of ["approved", "held"]) {
    for (let after: string | undefined = ""; after !== undefined; ) {
      const values: string[] = [queue, after];
      const rows = await store.write(async (tx) => {
        const rows = await tx.rows.find(DECISIONS, `queue = ? AND key > ? ORDER BY key LIMIT ${BATCH}`, values);
        for (const row of rows.filter(needsNobody)) await expire(tx, row);
        return rows;
      });
      for (const row of rows) doubts[needsNobody(row) ? "withdrawn" : "held"].push(row.id);
      after = rows[BATCH - 1]?.id;
    }
  }
  const plans = await store.write(async (tx) => {
    const rows = await tx.rows.find(PLANS, "state IN ('approved', 'proposed') ORDER BY key");
    for (const row of rows) await tx.record(PLAN_EXPIRED, refOfPlan(row));
    return rows;
  });
  return { ...doubts, withdrawn: [...doubts.withdrawn, ...plans.map(({ plan }) => plan)] };
}

function needsNobody({ state, proceeds_at }: DecisionRow): boolean {
  return state === "approved" || proceeds_at !== null;
}
