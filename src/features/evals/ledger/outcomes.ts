import { RungsError } from "../../../api/errors.js";
import type { EvalScoresInput } from "../../../api/evals.js";
import { type Judgment, judgeCalls } from "../../../core/decisions/judging.js";
import { awaitsOutcome, DECISIONS } from "../../../core/decisions/tables.js";
import type { EvalCycleRow } from "../../../core/scores/tables.js";
import { refOf, STANDINGS, standingKey } from "../../../core/standings/tables.js";
import { ATTEMPT_DISCOUNTED } from "../../../ladder/scores/events.js";
import type { Transaction } from "../../../store/transaction.js";
import { isOutputOf } from "./calls.js";

export function evalAsJudge(of: { eval: string }): string {
  return `eval ${of.eval}`;
}

/** Only picked calls that nobody has judged: a scorer overrules no person, and no other judge. */
export async function outcomesOf(
  tx: Transaction,
  cycle: EvalCycleRow,
  verdicts: EvalScoresInput["verdicts"],
): Promise<Judgment[]> {
  const byCall = new Map(verdicts.map(({ decision, failed }) => [decision, failed]));
  const rows = await tx.rows.getMany(DECISIONS, [...byCall.keys()]);
  return [...byCall].flatMap(([id, failed], index): Judgment[] => {
    const row = rows[index];
    if (!row || !isOutputOf(cycle, row))
      throw new RungsError("invalid_input", `verdicts: ${id} is no call of cycle ${cycle.cycle}.`);
    const reason = failed.length > 0 ? `Failed ${failed.join(", ")}.` : undefined;
    return awaitsOutcome(row)
      ? [{ id, source: "judge", good: failed.length === 0, by: evalAsJudge(cycle), reason }]
      : [];
  });
}

/** The bar is raised before any pass is counted. */
export async function recordOutcomes(
  tx: Transaction,
  cycle: EvalCycleRow,
  outcomes: readonly Judgment[],
  false_pass: number,
): Promise<void> {
  if (outcomes.length === 0) return;
  const { attempt } = await tx.rows.require(STANDINGS, standingKey(cycle));
  if (attempt.target !== null && false_pass > (attempt.false_pass ?? 0))
    await tx.record(ATTEMPT_DISCOUNTED, { ...refOf(cycle), false_pass });
  await judgeCalls(tx, outcomes);
}
