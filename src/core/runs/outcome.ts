import * as z from "zod";
import { RungsError } from "../../api/errors.js";
import type { Run, RunOutcomeInput } from "../../api/runs.js";
import { RUN_JUDGED, type RunRef } from "../../gate/events.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { findCanaryRun, revealedOfRun } from "../canaries/runs.js";
import { judgeCalls } from "../decisions/judging.js";
import { type DecisionRow, decisionsOfRun, isPicked } from "../decisions/tables.js";
import { amount, name, parseInput, prose, runName, withReason } from "../input.js";
import { type Governed, requireAction, requireAgent } from "../policies/current.js";
import type { Session } from "../session.js";
import { versionsOf } from "../standings/lookup.js";
import { requireRun, runView } from "./read.js";
import { recordStandIn } from "./stand-in.js";
import { findRun } from "./table.js";

export const runOutcomeInput = z.strictObject({
  agent: name,
  good: z.boolean(),
  action: name.optional(),
  cost: amount.optional(),
  human_minutes: amount.optional(),
  reason: prose.optional(),
});

export async function recordRunOutcome(
  { store, identity }: Session,
  run: string,
  input: RunOutcomeInput,
): Promise<Run> {
  const { agent, good, action = null, cost = null, human_minutes = null, reason } = parseInput(runOutcomeInput, input);
  authorize(identity, "record outcomes", agent);
  const ref = { agent, run: parseInput(runName, run, "run") };
  if (action !== null && human_minutes !== null)
    throw new RungsError("invalid_input", "`human_minutes` is for the whole task, so give it without `action`.");
  const by = identity.name;
  const source = identity.role === "evaluator" ? "run_judge" : "run_person";
  return store.write(async (tx) => {
    await requireAgent(tx, agent);
    const planted = (await findRun(tx, ref)) ? undefined : await findCanaryRun(tx, ref);
    // Once the canary is over, its run's name is free for a real run that never reached the gate.
    if (planted && !(await revealedOfRun(tx, planted)))
      throw new RungsError("conflict", `${ref.run} belongs to a canary, so it takes no outcome.`);
    const governed = action === null ? null : await requireAction(tx, { agent, action });
    // Only a call that was owed can explain an outcome for a run that the gate never saw. Otherwise it is a typo.
    if (!governed || good) await requireRun(tx, ref);
    await tx.record(RUN_JUDGED, { ...ref, good, action, by, source, cost, human_minutes }, withReason(reason));

    const { started_seq } = await requireRun(tx, ref);
    const calls = (await decisionsOfRun(tx, ref)).filter(
      (row) => (action === null ? bearsOnRun(row) : row.action === action) && !wasJudgedBefore(row, started_seq),
    );
    // A span is the agent's own word, and cannot stand in for a call that it owed the gate.
    const missed = calls.every(({ span }) => span?.apart === "enforced");
    if (governed && !good && missed) calls.push(await recordMissedCall(tx, governed, ref, by));
    await judgeCalls(
      tx,
      calls.map((row) => ({ id: row.id, source, good, by, reason })),
    );
    return runView(tx, await requireRun(tx, ref), identity);
  });
}

/** Once a run's name has been used again, an outcome is about that use, and corrects no outcome of an earlier one. */
function wasJudgedBefore({ judgments }: DecisionRow, seq: number): boolean {
  const latest = Math.max(judgments.run_person?.seq ?? 0, judgments.run_judge?.seq ?? 0);
  return latest > 0 && latest < seq;
}

/** A run that went wrong says nothing against its look-ups, unless the policy has them audited. */
function bearsOnRun(row: DecisionRow): boolean {
  return row.action !== null && row.state !== "missed" && (row.effect !== "read" || isPicked(row));
}

async function recordMissedCall(tx: Transaction, governed: Governed, ref: RunRef, by: string): Promise<DecisionRow> {
  const { agent, action } = governed;
  const run = await requireRun(tx, ref);
  const [latest] = (await versionsOf(tx, { agent: agent.name, action: action.name })).sort(
    (a, b) => b.used_at - a.used_at,
  );
  const version = run.version ?? latest?.version ?? DEFAULT_VERSION;
  const reason = `${action.name} was owed in this run, and never called.`;
  return recordStandIn(tx, governed, run, {
    version,
    use: run.uses,
    since: run.calls ? run.started_seq : Infinity,
    by,
    reason,
  });
}
