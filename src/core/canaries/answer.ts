import type { JsonObject } from "../../api/common.js";
import { isMended } from "../../gate/canary.js";
import { DECISION_MADE, type DecisionReviewed } from "../../gate/events.js";
import type { Transaction } from "../../store/transaction.js";
import { callText, fingerprintOf } from "../decisions/fingerprints.js";
import type { DecisionRow } from "../decisions/tables.js";
import { flagForCanary } from "../reviewers/weigh.js";
import { CANARY_ANSWERED } from "./events.js";

/** What an edit is appraised against: for a canary, the call that it seems to be, in no real run. */
export async function asEditable(tx: Transaction, row: DecisionRow): Promise<DecisionRow> {
  const made = row.canary && (await tx.content(DECISION_MADE, row.seq));
  return made ? { ...row, run: null, fingerprint: fingerprintOf(tx, callText(row.tool, made.args)) } : row;
}

/** The first answer settles a canary, whatever quorum a real call would need. */
export async function answerCanary(
  tx: Transaction,
  row: DecisionRow,
  review: Omit<DecisionReviewed, "lapses_at">,
  content: { args?: JsonObject; reason?: string } | undefined,
): Promise<void> {
  const [made, flaw, edit] = [await tx.content(DECISION_MADE, row.seq), row.canary?.flaw, content?.args];
  const mended =
    made && flaw && edit && isMended({ tool: row.tool, args: made.args, context: made.context }, flaw, edit);
  const passed = review.answer === "approve" && !mended;
  // Hashed again, so that an agent cannot name the canary by its edited arguments either.
  const fingerprint = review.fingerprint && tx.keyed.fingerprint("canary", review.fingerprint);
  await tx.record(CANARY_ANSWERED, { ...review, quick: false, fingerprint, lapses_at: null, passed }, content);
  if (passed) await flagForCanary(tx, review.by, row);
}
