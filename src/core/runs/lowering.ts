import { RUN_LOWERED } from "../../gate/events.js";
import { loweringOf } from "../../gate/run.js";
import type { Transaction } from "../../store/transaction.js";
import { agentPolicy } from "../policies/current.js";
import { findRun } from "./table.js";

/** Hands the rest of a run to a person, if what has just happened in it calls for that. */
export async function lowerRunIfDue(tx: Transaction, ref: { agent: string; run: string | null }): Promise<void> {
  const run = await findRun(tx, ref);
  const lowering = run && !run.lowered && loweringOf(run, await agentPolicy(tx, run.agent));
  if (lowering) await tx.record(RUN_LOWERED, { agent: run.agent, run: run.run, ...lowering });
}
