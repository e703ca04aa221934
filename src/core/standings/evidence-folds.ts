import {
  cycleWithIncidents,
  cycleWithMark,
  cycleWithUnit,
  emptyCycle,
  incidentCycles,
  type Place,
} from "../../ladder/cycles.js";
import { withAuditDue } from "../../ladder/demotion.js";
import {
  AUDIT_FELL_DUE,
  CALL_JUDGED,
  CALL_MADE,
  CALL_RESUMED,
  CYCLE_ENDED,
  type StandingRef,
  UNIT_CARRIED,
  UNIT_MARKED,
  type UnitRef,
  unitRefOf,
} from "../../ladder/events.js";
import { EMPTY_GROUP, isBadGroup, withCall, withReassessment } from "../../ladder/judgments.js";
import { MARK } from "../../ladder/marks.js";
import { emptyPoolOf, poolWithBad, poolWithUnit } from "../../ladder/pools.js";
import { isOnRung, withMark, withPick } from "../../ladder/standing.js";
import { changed } from "../../ledger/changed.js";
import { joinKey } from "../../ledger/events.js";
import { type Fold, fold } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { storeMark } from "./mark-pages.js";
import {
  CYCLES,
  type CycleRow,
  POOLS,
  type PoolRow,
  poolKey,
  refOf,
  STANDINGS,
  type StandingRow,
  standingKey,
  UNITS,
  unitKey,
} from "./tables.js";

async function updateCycles(
  rows: Rows,
  ref: StandingRef,
  place: Place,
  change: (cycle: CycleRow) => CycleRow,
): Promise<void> {
  const { stint } = place;
  for (const cycle of incidentCycles(place)) {
    const known = await rows.get(CYCLES, joinKey(stint, cycle.label));
    rows.put(CYCLES, change(known ?? { ...refOf(ref), stint, ...emptyCycle(cycle) }));
  }
}

async function updatePool(
  rows: Rows,
  { agent, action }: StandingRef,
  unit: UnitRef,
  change: (pool: PoolRow) => PoolRow,
): Promise<void> {
  const empty = emptyPoolOf(unit);
  if (!empty) return;
  const row = { agent, action, ...empty };
  rows.put(POOLS, change((await rows.get(POOLS, poolKey(row))) ?? row));
}

/** A unit outlives its stint, since a late outcome can contradict a receipt, but it no longer moves the standing. */
async function updateInStint(
  rows: Rows,
  facts: StandingRef & { unit: UnitRef },
  change: (standing: StandingRow) => StandingRow,
): Promise<void> {
  const standing = await rows.require(STANDINGS, standingKey(facts));
  if (standing.stint.id === facts.unit.stint) rows.put(STANDINGS, change(standing));
}

/** Units, their marks, their cycles and their pools. */
export const EVIDENCE_FOLDS: Fold[] = [
  fold(CALL_MADE, async (rows, { seq, time, facts }) => {
    if (facts.action === null || facts.unit === null) return;
    const { agent, action, version } = facts;
    const { opens, audit_due_at } = facts.unit;
    const unit = unitRefOf(facts.unit);
    if (!opens) {
      return rows.update(UNITS, unitKey(unit), (row) => changed(row, { group: withCall(row.group), touched_at: time }));
    }
    const ref = { agent, action, version };
    const standing = await rows.require(STANDINGS, standingKey(ref));
    if (unit.position !== null) rows.put(STANDINGS, withPick(standing));
    await updateCycles(rows, ref, unit, (cycle) =>
      cycleWithUnit(cycle.since === undefined ? { ...cycle, since: time } : cycle, unit.position),
    );
    if (unit.pool) await updatePool(rows, ref, unit, (pool) => poolWithUnit(pool, unit));
    rows.put(UNITS, {
      agent,
      action,
      version,
      unit,
      seq,
      run: facts.run,
      group: withCall(EMPTY_GROUP),
      mark: MARK.unjudged,
      settle_ms: standing.stint.bar.settle_ms,
      touched_at: time,
      settles_at: null,
      audit_due_at,
    });
  }),

  fold(CALL_RESUMED, async (rows, { time, facts: { unit } }) => {
    if (unit) await rows.update(UNITS, unitKey(unit), (row) => ({ ...row, touched_at: time }));
  }),

  fold(CALL_JUDGED, async (rows, { seq, time, facts }) => {
    const { unit, version } = facts;
    if (unit === null) return;
    const row = await rows.require(UNITS, unitKey(unit));
    const group = withReassessment(row.group, facts.was, facts.now);
    rows.put(UNITS, { ...row, group, touched_at: facts.source === "review" ? time : row.touched_at });
    const change = Number(isBadGroup(group)) - Number(isBadGroup(row.group));
    if (change === 0) return;
    const place = row.carried ?? (unit.position === null ? unit : null);
    if (place) await updateCycles(rows, facts, place, (cycle) => cycleWithIncidents(cycle, change));
    if (isOnRung(await rows.require(STANDINGS, standingKey(facts)), unit.stint)) {
      await updatePool(rows, facts, unit, (pool) => poolWithBad(pool, unit, change, { version, seq }));
    }
  }),

  fold(UNIT_CARRIED, async (rows, { facts }) => {
    const row = await rows.require(UNITS, unitKey(facts.unit));
    rows.put(UNITS, { ...row, carried: facts.into });
    await updateCycles(rows, facts, facts.into, (cycle) =>
      cycleWithIncidents(cycleWithUnit(cycle, null), Number(isBadGroup(row.group))),
    );
  }),

  fold(UNIT_MARKED, async (rows, { facts }) => {
    const { unit, was, mark, settles_at } = facts;
    await rows.update(UNITS, unitKey(unit), (row) => ({ ...row, mark, settles_at }));
    await storeMark(rows, unit.stint, unit.position, mark);
    await rows.update(CYCLES, joinKey(unit.stint, unit.cycle.label), (cycle) =>
      cycleWithMark(cycle, unit.position, mark),
    );
    await updateInStint(rows, facts, (standing) => withMark(standing, unit.position, was, mark));
  }),

  fold(AUDIT_FELL_DUE, async (rows, { facts }) => {
    await rows.update(UNITS, unitKey(facts.unit), (row) => ({ ...row, audit_due_at: null }));
    await updateInStint(rows, facts, (standing) => withAuditDue(standing, facts.unit.position));
  }),

  fold(CYCLE_ENDED, (rows, { time, facts }) =>
    rows.update(CYCLES, joinKey(facts.stint, facts.label), (cycle) => ({ ...cycle, ended: true, until: time })),
  ),
];
