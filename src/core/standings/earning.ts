import type { StandingRef } from "../../ladder/events.js";
import { earnedPromotion, mayPass, type TestEvidence } from "../../ladder/promotion.js";
import type { Transaction, View } from "../../store/transaction.js";
import { governing } from "../policies/current.js";
import { recordChange } from "./changes.js";
import { cyclesOfAttempt, isRetired } from "./lookup.js";
import { loadMarks } from "./mark-pages.js";
import { STANDINGS, type StandingRow, standingKey } from "./tables.js";

export async function earnedEvidence(view: View, standing: StandingRow): Promise<TestEvidence | null> {
  if (!mayPass(standing)) return null;
  const marks = await loadMarks(view.rows, standing.stint.id, standing.stint.picked);
  return earnedPromotion(standing, marks, await cyclesOfAttempt(view, standing));
}

export async function promoteIfAutomatic(tx: Transaction, ref: StandingRef): Promise<void> {
  const governed = await governing(tx, ref);
  if (governed?.action.promotion !== "auto" || (await isRetired(tx, ref))) return;
  const standing = await tx.rows.require(STANDINGS, standingKey(ref));
  const evidence = await earnedEvidence(tx, standing);
  const { target } = standing.attempt;
  if (evidence && target) await recordChange(tx, governed, ref.version, { to: target, cause: "evidence", evidence });
}
