import type { StandingRef } from "../../ladder/events.js";
import { isAbove } from "../../ladder/rungs.js";
import { CRITICAL_CAP } from "../../ladder/versions.js";
import type { Transaction } from "../../store/transaction.js";
import { governing } from "../policies/current.js";
import { recordChange, startAttempt } from "./changes.js";
import { CAP_DEFERRED } from "./events.js";
import { versionsOf } from "./lookup.js";
import { refOf } from "./tables.js";

/** What a critical outcome does to every version of an action. One that has left the policy is capped on its return. */
export async function capAction(tx: Transaction, ref: StandingRef, decision: string): Promise<void> {
  const governed = await governing(tx, ref);
  if (!governed) {
    await tx.record(CAP_DEFERRED, { ...refOf(ref), decision });
    return;
  }
  for (const standing of await versionsOf(tx, ref)) {
    if (isAbove(standing.step.rung, CRITICAL_CAP)) {
      const evidence = { kind: "critical", decision } as const;
      await recordChange(tx, governed, standing.version, { to: CRITICAL_CAP, cause: "critical", evidence });
    } else await startAttempt(tx, governed, standing, "critical");
  }
}
