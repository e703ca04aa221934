import { stringify } from "yaml";
import type { DegradedJudge, EvalCycle, EvalOperations } from "../../../api/evals.js";
import { pagesOf } from "../../../api/pages.js";
import { DAY_MS } from "../../../ladder/cycles.js";
import type { Failure } from "./failure.js";

/** How far back `wake` looks, so that a new doctor does not file a ledger's whole history. */
export const LOOK_BACK_MS = 7 * DAY_MS;

type Cycles = Pick<EvalOperations, "listEvalCycles">;

/** Oldest first. */
export async function failuresInLedger(ledger: Cycles, orphaned_after_ms: number, now: number): Promise<Failure[]> {
  const failures: Failure[] = [];
  const isRecent = ({ opened_at }: EvalCycle): boolean =>
    now - Date.parse(opened_at) <= LOOK_BACK_MS + orphaned_after_ms;
  for await (const cycles of pagesOf((after) => ledger.listEvalCycles({ after }))) {
    failures.push(...cycles.filter(isRecent).flatMap((cycle) => failureOf(cycle, orphaned_after_ms, now) ?? []));
    if (!cycles.every(isRecent)) break;
  }
  return failures.reverse();
}

/** It reads no score and no threshold, so no quality flag can wake the doctor or sway it. */
function failureOf(cycle: EvalCycle, orphaned_after_ms: number, now: number): Failure | null {
  const { id, agent, action, version, source, status, opened_at, by, items, judges_degraded } = cycle;
  const failure = (kind: Failure["kind"], what: string): Failure => ({
    kind,
    stage: cycle.eval,
    summary: `Cycle ${cycle.cycle} of the eval ${cycle.eval} ${what}.`,
    occasion: id,
    logs: { cycle: stringify({ id, agent, action, version, source, status, opened_at, by, items, judges_degraded }) },
  });
  if (status === "abandoned") return null;
  if (status === "open") {
    const orphaned = now - Date.parse(opened_at) > orphaned_after_ms;
    return orphaned ? failure("orphaned_batch", `was opened at ${opened_at}, and never scored`) : null;
  }
  if (items === 0) return failure("empty_output", "had no items");
  const down = judges_degraded.filter(neverStarted).map(({ judge, cause }) => `${judge} (${cause})`);
  return down.length > 0 ? failure("judges_down", `got no judgment from ${down.join(", ")}`) : null;
}

/** A spent budget is a choice, and a refusal is about the item. */
function neverStarted({ asked, failed, cause }: DegradedJudge): boolean {
  return failed >= asked && cause !== "budget" && cause !== "refused";
}
