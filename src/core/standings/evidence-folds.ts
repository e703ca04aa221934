import { cycleWithMark, cycleWithUnit, emptyCycle } from "../../ladder/cycles.js";
import { withAuditDue } from "../../ladder/demotion.js";
import {
  AUDIT_FELL_DUE,
  CALL_JUDGED,
  CALL_MADE,
  CYCLE_ENDED,
  type StandingRef,
  UNIT_MARKED,
  type UnitRef,
} from "../../ladder/events.js";
import { assessGroup, EMPTY_GROUP, isBadAssessment, withCall, withReassessment } from "../../ladder/judgments.js";
import { MARK } from "../../ladder/marks.js";
import { withMark, withPick } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import { type Fold, fold } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { storeMark } from "./mark-pages.js";
import { CYCLES, refOf, STANDINGS, type StandingRow, standingKey, UNITS, unitKey } from "./tables.js";

export function cycleKey({ stint, cycle }: UnitRef): string {
  return joinKey(stint, cycle.label);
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

/** Units, their marks and their cycles. */
export const EVIDENCE_FOLDS: Fold[] = [
  fold(CALL_MADE, async (rows, { time, facts }) => {
    if (facts.action === null || facts.unit === null) return;
    const { opens, audit_due_at, ...unit } = facts.unit;
    if (!opens) {
      return rows.update(UNITS, unitKey(unit), (row) => ({ ...row, group: withCall(row.group), touched_at: time }));
    }
    const ref = refOf({ ...facts, action: facts.action });
    const standing = await rows.require(STANDINGS, standingKey(ref));
    if (unit.position !== null) rows.put(STANDINGS, withPick(standing));
    const cycle = (await rows.get(CYCLES, cycleKey(unit))) ?? { ...ref, stint: unit.stint, ...emptyCycle(unit.cycle) };
    rows.put(CYCLES, cycleWithUnit(cycle, unit.position));
    rows.put(UNITS, {
      ...ref,
      unit,
      run: facts.run,
      group: withCall(EMPTY_GROUP),
      mark: MARK.unjudged,
      settle_ms: standing.stint.bar.settle_ms,
      touched_at: time,
      settles_at: null,
      audit_due_at,
    });
  }),

  fold(CALL_JUDGED, async (rows, { time, facts }) => {
    if (facts.unit === null) return;
    const row = await rows.require(UNITS, unitKey(facts.unit));
    const group = withReassessment(row.group, facts.was, facts.now);
    rows.put(UNITS, { ...row, group, touched_at: facts.source === "review" ? time : row.touched_at });
    const change = Number(isBadAssessment(assessGroup(group))) - Number(isBadAssessment(assessGroup(row.group)));
    if (facts.unit.position !== null || change === 0) return;
    await rows.update(CYCLES, cycleKey(facts.unit), (cycle) => ({
      ...cycle,
      unpicked_bad: cycle.unpicked_bad + change,
    }));
  }),

  fold(UNIT_MARKED, async (rows, { facts }) => {
    const { unit, was, mark, settles_at } = facts;
    await rows.update(UNITS, unitKey(unit), (row) => ({ ...row, mark, settles_at }));
    await storeMark(rows, unit.stint, unit.position, mark);
    await rows.update(CYCLES, cycleKey(unit), (cycle) => cycleWithMark(cycle, unit.position, mark));
    await updateInStint(rows, facts, (standing) => withMark(standing, unit.position, was, mark));
  }),

  fold(AUDIT_FELL_DUE, async (rows, { facts }) => {
    await rows.update(UNITS, unitKey(facts.unit), (row) => ({ ...row, audit_due_at: null }));
    await updateInStint(rows, facts, (standing) => withAuditDue(standing, facts.unit.position));
  }),

  fold(CYCLE_ENDED, (rows, { facts }) =>
    rows.update(CYCLES, joinKey(facts.stint, facts.label), (cycle) => ({ ...cycle, ended: true })),
  ),
];
