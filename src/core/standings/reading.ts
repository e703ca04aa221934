import type { ReceiptEvidence } from "../../api/standings.js";
import { attemptAlarm, declineAlarm, incidentAlarm } from "../../ladder/demotion.js";
import { ATTEMPT_NUMBERED, RECEIPT_CONTRADICTED, type StandingRef, type UnitRef } from "../../ladder/events.js";
import { isBad, type Marks, type Range, widened } from "../../ladder/marks.js";
import { stillPasses } from "../../ladder/promotion.js";
import { rungBelow } from "../../ladder/rungs.js";
import { needsNumber } from "../../ladder/standing.js";
import { joinKey } from "../../ledger/events.js";
import type { Transaction } from "../../store/transaction.js";
import { governing } from "../policies/current.js";
import { recordDemotion, startAttempt } from "./changes.js";
import { capAction } from "./critical.js";
import { promoteOrAnnounce } from "./earning.js";
import { cycleKey } from "./evidence-folds.js";
import { isRegistered, numberOfAttempt } from "./lookup.js";
import { loadMarks } from "./mark-pages.js";
import { CYCLES, RECEIPTS, refOf, STANDINGS, type StandingRow, standingKey, UNITS, unitKey } from "./tables.js";
import { updateMark } from "./units.js";

/** Something happened that may move a standing: a call was judged, or joined a unit, or a run ended. */
export interface News extends StandingRef {
  unit: UnitRef | null;
  /** The decision that was judged, if one was. */
  decision?: string;
  critical?: boolean;
}

interface StintNews {
  ref: StandingRef;
  changed: Range | null;
  cycles: Set<string>;
  /** A decision whose unit turned bad. */
  spoiler: string | null;
}

/** Takes in all the news first and then reads the ladder once, so that the order within a batch cannot matter. */
export async function readLadder(tx: Transaction, news: readonly News[]): Promise<void> {
  const stints = new Map<number, StintNews>();
  for (const item of news) {
    if (item.unit === null) continue;
    const { stint: id, position } = item.unit;
    const { judged_through } = (await tx.rows.require(STANDINGS, standingKey(item))).stint;
    const before = await tx.rows.require(UNITS, unitKey(item.unit));
    await updateMark(tx, before);
    const { mark } = await tx.rows.require(UNITS, unitKey(item.unit));
    if (position !== null && mark === before.mark) continue;

    const stint = stints.get(id) ?? { ref: refOf(item), changed: null, cycles: new Set<string>(), spoiler: null };
    stints.set(id, stint);
    if (position === null || isBad(mark)) stint.cycles.add(cycleKey(item.unit));
    // Judging a later unit lets the units before it that are bad by rule into the chart.
    if (position !== null)
      stint.changed = widened(widened(stint.changed, position), Math.min(position, judged_through));
    if (isBad(mark)) stint.spoiler ??= item.decision ?? null;
  }

  // Attempts are numbered before anything ends them: one that was judged has spent its share, however it ended.
  for (const { ref } of stints.values()) await numberAttempt(tx, ref);
  for (const item of news) if (item.critical && item.decision) await capAction(tx, item, item.decision);
  for (const [id, stint] of stints) await readDecline(tx, id, stint);
  for (const { ref } of stints.values()) await promoteOrAnnounce(tx, ref);
}

async function numberAttempt(tx: Transaction, ref: StandingRef): Promise<void> {
  const standing = await tx.rows.require(STANDINGS, standingKey(ref));
  if (!needsNumber(standing)) return;
  const number = await numberOfAttempt(tx, standing);
  await tx.record(ATTEMPT_NUMBERED, { ...ref, number, registered: await isRegistered(tx, standing) });
}

async function readDecline(tx: Transaction, id: number, news: StintNews): Promise<void> {
  const standing = await tx.rows.require(STANDINGS, standingKey(news.ref));
  if (standing.stint.id !== id) return recheckReceipt(tx, id, news);
  const governed = await governing(tx, standing);
  if (!governed) return;
  const marks = await loadMarks(tx.rows, id, standing.stint.picked);
  const to = rungBelow(governed.action, standing.step.rung);
  const evidence = to && (await demotionEvidence(tx, standing, marks, news));
  if (to && evidence) await recordDemotion(tx, governed, standing, { to, cause: evidence.kind, evidence });
  else if (news.changed && attemptAlarm(standing, marks, news.changed))
    await startAttempt(tx, governed, standing, "cusum");
}

async function demotionEvidence(
  tx: Transaction,
  standing: StandingRow,
  marks: Marks,
  { changed, cycles }: StintNews,
): Promise<Extract<ReceiptEvidence, { kind: "cusum" | "incidents" }> | null> {
  const decline = changed && declineAlarm(standing, marks, changed);
  if (decline) return decline;
  for (const key of cycles) {
    const incidents = incidentAlarm(standing, marks, await tx.rows.require(CYCLES, key));
    if (incidents) return incidents;
  }
  return null;
}

/** A late outcome about a stint that has ended cannot demote, but it can undo the promotion that the stint earned. */
async function recheckReceipt(tx: Transaction, stint: number, { ref, spoiler }: StintNews): Promise<void> {
  if (spoiler === null) return;
  const [receipt] = await tx.rows.find(RECEIPTS, "stint = ?", [stint]);
  if (!receipt?.earned_in || receipt.evidence?.kind !== "test" || receipt.contradicted) return;
  const { from } = receipt.earned_in;
  if (stillPasses(receipt.evidence, from, await loadMarks(tx.rows, stint, from + receipt.evidence.units))) return;
  await tx.record(RECEIPT_CONTRADICTED, { ...ref, receipt: receipt.receipt, decision: spoiler });
}

/** Starts the `settle` time of the good units that were waiting for a run to end. */
export async function settleUnitsOfRun(tx: Transaction, agent: string, run: string): Promise<void> {
  await readLadder(tx, await tx.rows.find(UNITS, "awaits_run = ? ORDER BY key", [joinKey(agent, run)]));
}
