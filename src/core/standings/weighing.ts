import { incidentCycles, placeAt } from "../../ladder/cycles.js";
import { ATTEMPT_NUMBERED, type StandingRef, UNIT_CARRIED, type UnitRef } from "../../ladder/events.js";
import { isBadGroup } from "../../ladder/judgments.js";
import { widened } from "../../ladder/marks.js";
import { emptyPoolOf } from "../../ladder/pools.js";
import { isOnRung, needsNumber } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import type { Transaction } from "../../store/transaction.js";
import { actOnAlarms, type Suspects } from "./alarms.js";
import { recheckReceipt } from "./contradiction.js";
import { capAction } from "./critical.js";
import { promoteOrAnnounce } from "./earning.js";
import { isRegistered, numberOfAttempt } from "./lookup.js";
import { poolKey, refOf, STANDINGS, type StandingRow, standingKey, UNITS, type UnitRow, unitKey } from "./tables.js";
import { updateMark } from "./units.js";

/** Something that may move a standing: a call was judged or released, or joined a unit, or a run ended. */
export interface EvidenceChange extends StandingRef {
  unit: UnitRef | null;
  /** The decision that was judged, if one was. */
  decision?: string;
  critical?: boolean;
}

/** Marks every unit first and only then moves any standing, so that the order within a batch cannot matter. */
export async function weighEvidence(tx: Transaction, changes: readonly EvidenceChange[]): Promise<void> {
  /** By the id of a current stint. */
  const moved = new Map<number, Suspects>();
  /** By the id of a stint on a rung that has been left: a decision whose unit turned bad. */
  const turnedBad = new Map<number, string>();
  for (const { unit, decision, ...ref } of changes) {
    if (unit === null) continue;
    const standing = await tx.rows.require(STANDINGS, standingKey(ref));
    const before = await tx.rows.require(UNITS, unitKey(unit));
    await updateMark(tx, before);
    if (decision) await carryIfDue(tx, standing, before);
    const row = await tx.rows.require(UNITS, unitKey(unit));
    const remarked = row.mark !== before.mark;
    const bad = isBadGroup(row.group);
    const charted = unit.position !== null && unit.stint === standing.stint.id;

    if (!isOnRung(standing, unit.stint)) {
      if (remarked && bad && decision && !turnedBad.has(unit.stint)) turnedBad.set(unit.stint, decision);
    } else if (charted ? remarked : bad && decision) {
      moved.set(standing.stint.id, withSuspect(moved.get(standing.stint.id), standing, row));
    }
  }

  // Attempts are numbered before anything ends them: one that was judged has spent its share, however it ended.
  for (const { ref } of moved.values()) await numberAttempt(tx, ref);
  for (const change of changes) if (change.critical && change.decision) await capAction(tx, change, change.decision);
  for (const [stint, decision] of turnedBad) await recheckReceipt(tx, stint, decision);
  for (const suspects of moved.values()) await actOnAlarms(tx, suspects);
  for (const { ref } of moved.values()) await promoteOrAnnounce(tx, ref);
}

async function carryIfDue(tx: Transaction, standing: StandingRow, { unit, carried }: UnitRow): Promise<void> {
  if ((carried ?? unit).stint === standing.stint.id || !isOnRung(standing, unit.stint)) return;
  await tx.record(UNIT_CARRIED, { ...refOf(standing), unit, into: placeAt(standing.stint, tx.now, null) });
}

/** `standing` is as it was before the unit was marked. */
function withSuspect(known: Suspects | undefined, standing: StandingRow, row: UnitRow): Suspects {
  const { id: stint, judged_through } = standing.stint;
  const ref = refOf(standing);
  const suspects = known ?? { ref, stint, changed: null, cycles: new Set(), pools: new Set() };
  const { position } = row.unit;
  // Judging a later unit lets the units before it that are bad by rule into the chart.
  if (position !== null && !row.carried)
    suspects.changed = widened(widened(suspects.changed, position), Math.min(position, judged_through));
  if (!isBadGroup(row.group)) return suspects;
  for (const { label } of incidentCycles(row.carried ?? row.unit)) suspects.cycles.add(joinKey(stint, label));
  const pool = emptyPoolOf(row.unit);
  if (pool) suspects.pools.add(poolKey({ ...ref, ...pool }));
  return suspects;
}

async function numberAttempt(tx: Transaction, ref: StandingRef): Promise<void> {
  const standing = await tx.rows.require(STANDINGS, standingKey(ref));
  if (!needsNumber(standing)) return;
  const number = await numberOfAttempt(tx, standing);
  await tx.record(ATTEMPT_NUMBERED, { ...ref, number, registered: await isRegistered(tx, standing) });
}

/** Starts the `settle` time of the good units that were waiting for a run to end. */
export async function settleUnitsOfRun(tx: Transaction, agent: string, run: string): Promise<void> {
  await weighEvidence(tx, await tx.rows.find(UNITS, "awaits_run = ? ORDER BY key", [joinKey(agent, run)]));
}
