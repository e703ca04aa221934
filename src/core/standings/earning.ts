import type { StandingRef } from "../../ladder/events.js";
import { earnedPromotion, mayPass, type TestEvidence } from "../../ladder/promotion.js";
import { restingOn } from "../../ladder/receipt-check.js";
import type { Transaction, View } from "../../store/transaction.js";
import { governing } from "../policies/current.js";
import { holdsOf } from "../scores/holds.js";
import { recordChange } from "./changes.js";
import { evalsOf } from "./evals.js";
import { PROMOTION_READY } from "./events.js";
import { cyclesOfAttempt, isRetired } from "./lookup.js";
import { loadMarks } from "./mark-pages.js";
import { refOf, STANDINGS, type StandingRow, standingKey } from "./tables.js";

export async function earnedEvidence(view: View, standing: StandingRow): Promise<TestEvidence | null> {
  if (!mayPass(standing)) return null;
  const evals = await evalsOf(view, standing);
  const governed = await governing(view, standing);
  const holds = governed ? await holdsOf(view, governed.action, standing) : null;
  if (evals?.fault || holds?.blockers.length) return null;
  const marks = await loadMarks(view.rows, standing.stint.id, standing.stint.picked);
  const evidence = earnedPromotion(standing, marks, await cyclesOfAttempt(view, standing, marks));
  return evidence && restingOn(evidence, evals, holds);
}

/** If the bar is met: promotes, or where that takes a signature, says that it is ready. */
export async function promoteOrAnnounce(tx: Transaction, ref: StandingRef): Promise<void> {
  const governed = await governing(tx, ref);
  if (!governed || (await isRetired(tx, ref))) return;
  const standing = await tx.rows.require(STANDINGS, standingKey(ref));
  const automatic = governed.action.promotion === "auto";
  const evidence = automatic || !standing.announced ? await earnedEvidence(tx, standing) : null;
  const to = standing.attempt.target;
  if (!evidence || !to) return;
  if (automatic) await recordChange(tx, governed, ref.version, { to, cause: "evidence", evidence });
  else await tx.record(PROMOTION_READY, { ...refOf(ref), to });
}
