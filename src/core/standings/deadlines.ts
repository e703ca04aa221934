import { coverageAlarm } from "../../ladder/demotion.js";
import { AUDIT_FELL_DUE, CYCLE_ENDED } from "../../ladder/events.js";
import { rungBelow } from "../../ladder/rungs.js";
import type { Transaction } from "../../store/transaction.js";
import { governing } from "../policies/current.js";
import { recordDemotion } from "./changes.js";
import { promoteOrAnnounce } from "./earning.js";
import { loadMarks } from "./mark-pages.js";
import { type CycleRow, refOf, STANDINGS, standingKey, type UnitRow } from "./tables.js";
import { weighEvidence } from "./weighing.js";

export async function meetUnitDeadline(tx: Transaction, row: UnitRow): Promise<void> {
  const { position } = row.unit;
  if (position === null || row.audit_due_at === null || row.audit_due_at > tx.now) return weighEvidence(tx, [row]);

  await tx.record(AUDIT_FELL_DUE, { ...refOf(row), unit: { ...row.unit, position } });
  const standing = await tx.rows.require(STANDINGS, standingKey(row));
  const governed = await governing(tx, standing);
  const to = governed && rungBelow(governed.action, standing.step.rung);
  if (!to || standing.stint.id !== row.unit.stint) return;
  const evidence = coverageAlarm(standing, await loadMarks(tx.rows, standing.stint.id, standing.stint.picked));
  if (evidence) await recordDemotion(tx, governed, standing, { to, cause: "coverage", evidence });
}

export async function endCycle(tx: Transaction, cycle: CycleRow): Promise<void> {
  await tx.record(CYCLE_ENDED, { ...refOf(cycle), stint: cycle.stint, label: cycle.label });
  await promoteOrAnnounce(tx, refOf(cycle));
}
