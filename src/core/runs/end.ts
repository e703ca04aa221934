import * as z from "zod";
import type { Run } from "../../api/runs.js";
import { RUN_ENDED, type RunRef } from "../../gate/events.js";
import { RUN_IDLE_MS } from "../../gate/run.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { CANARY_RUN_ENDED } from "../canaries/events.js";
import { amount, parseInput, runName } from "../input.js";
import { requireAgent } from "../policies/current.js";
import type { Session } from "../session.js";
import { settleUnitsOfRun } from "../standings/weighing.js";
import { requireRun, runView } from "./read.js";
import { findRun, type RunRow } from "./table.js";

export const endRunInput = z.strictObject({ cost: amount.optional() });

/** Ending a run again changes nothing but its cost. A run that made no call can be ended too. */
export async function endRun(
  { store, identity }: Session,
  agent: string,
  run: string,
  input: { cost?: number } = {},
): Promise<Run> {
  authorize(identity, "put calls to the gate", agent);
  const ref = { agent, run: parseInput(runName, run, "run") };
  const { cost = null } = parseInput(endRunInput, input);
  return store.write(async (tx) => {
    const before = await findRun(tx, ref);
    if (!before) await requireAgent(tx, agent);
    if (!before || before.ended_at === null || before.plans || (cost !== null && cost !== before.cost))
      await recordRunEnd(tx, ref, cost, before?.ended_at ?? tx.now);
    return runView(tx, await requireRun(tx, ref), identity);
  });
}

export async function recordRunEnd(
  tx: Transaction,
  ref: RunRef,
  cost: number | null,
  ended_at = tx.now,
): Promise<void> {
  await tx.record(RUN_ENDED, { ...ref, ended_at, idle: false, cost });
  await settleUnitsOfRun(tx, ref.agent, ref.run);
}

export async function endIdleRun(tx: Transaction, { agent, run, serial, last_at, canary }: RunRow): Promise<void> {
  const ended_at = last_at + RUN_IDLE_MS;
  if (canary) {
    await tx.record(CANARY_RUN_ENDED, { agent, run, serial, ended_at });
    return;
  }
  await tx.record(RUN_ENDED, { agent, run, ended_at, idle: true, cost: null });
  await settleUnitsOfRun(tx, agent, run);
}
