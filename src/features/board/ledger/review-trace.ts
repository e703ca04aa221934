import * as z from "zod";
import type { Trace, TraceReviewInput } from "../../../api/board-records.js";
import { RungsError } from "../../../api/errors.js";
import { authorize } from "../../../core/access/roles.js";
import { parseInput, prose, withReason } from "../../../core/input.js";
import { requireVisible } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import { resultsOf } from "../../../core/standings/evals.js";
import { RECEIPTS, STANDINGS, standingKey } from "../../../core/standings/tables.js";
import { TRACE_REVIEWED } from "../../../ladder/evals/events.js";
import { isPromotion } from "../../../ladder/events.js";
import { inForce } from "../../../ladder/signatures.js";
import { samePerson } from "../../../policy/quorum.js";
import type { View } from "../../../store/transaction.js";
import { reconsider } from "./reconsider.js";
import { TRACES, type TraceRow } from "./tables.js";
import { traceView } from "./traces.js";

export const traceReview = z.strictObject({ good: z.boolean(), reason: prose.optional() });

export async function reviewTrace({ store, identity }: Session, id: string, input: TraceReviewInput): Promise<Trace> {
  authorize(identity, "sign evaluators or review traces");
  const { good, reason } = parseInput(traceReview, input);
  const by = identity.name;
  return store.write(async (tx) => {
    const row = await requireVisible(tx, identity, TRACES, "trace", id);
    const part = await partInLaunch(tx, row, by);
    if (part) throw new RungsError("forbidden", `${by} ${part}, so someone else must review this trace.`);
    const passed = row.outcome === "good";
    if (good !== passed && !reason?.trim())
      throw new RungsError("invalid_input", `Give a reason to overturn this ${passed ? "pass" : "failure"}.`);

    const { trace, agent, version, evaluator, sha256 } = row;
    const overturns = passed && !good ? row.counts_for : [];
    await tx.record(
      TRACE_REVIEWED,
      { trace, agent, version, evaluator, sha256, by, good, overturns },
      withReason(reason),
    );
    await reconsider(tx, agent, version);
    return traceView(tx, await tx.rows.require(TRACES, trace));
  });
}

/** What a person has done that makes them no independent reviewer of this trace, if anything. */
async function partInLaunch(view: View, row: TraceRow, person: string): Promise<string | null> {
  const { agent, version } = row;
  const isAmong = (names: (string | null)[]): boolean =>
    names.some((name) => name !== null && samePerson(name, person));
  const resting = (await resultsOf(view.rows, row)).ruling.filter(({ files }) => files.includes(row.sha256));
  if (isAmong([row.by, ...resting.map(({ by }) => by)])) return "recorded these results";

  for (const action of row.counts_for) {
    const standing = await view.rows.get(STANDINGS, standingKey({ agent, action, version }));
    const pending = inForce(standing?.signatures ?? [], view.now).map(({ by }) => by);
    const receipts = await view.rows.find(RECEIPTS, "agent = ? AND action = ? AND version = ?", [
      agent,
      action,
      version,
    ]);
    const signed = receipts.filter(isPromotion).flatMap(({ by, cosigners = [] }) => [by, ...cosigners]);
    if (isAmong([...pending, ...signed])) return `has signed a promotion of ${action}, version ${version}`;
  }
  return null;
}
