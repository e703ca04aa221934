import type { EvalOperations } from "../../../api/evals.js";
import type { Rungs } from "../../../api/rungs.js";
import { casePaths, isRecorded, type RealCase, readCase } from "./casebook.js";
import { failuresInLedger, LOOK_BACK_MS } from "./cycle-failures.js";
import type { Settings } from "./settings.js";
import { admit, type Treatment, treat } from "./treat.js";

/** Treats the ledger's failed cycles, and whatever an earlier waking saved and could not file. */
export async function wake(
  reader: Pick<EvalOperations, "listEvalCycles">,
  gate: Pick<Rungs, "agent">,
  settings: Settings,
  now = Date.now(),
): Promise<{ failures: Treatment[]; warnings: string[] }> {
  const cases = new Map<string, RealCase>();
  const warnings: string[] = [];
  for (const path of await casePaths(settings.casebook, "real")) {
    const found = await readCase(path, "real").catch((error: Error) => void warnings.push(error.message));
    if (found && isRecorded(found) && found.pending && now - Date.parse(found.time) <= LOOK_BACK_MS)
      cases.set(found.failure.id, found);
  }
  for (const failure of await failuresInLedger(reader, settings.orphaned_after_ms, now)) {
    const found = await admit(settings, failure);
    if (found.pending) cases.set(found.failure.id, found);
  }
  const failures: Treatment[] = [];
  for (const found of cases.values()) failures.push(await treat(gate, settings, found));
  return { failures, warnings };
}
