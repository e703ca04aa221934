import type * as z from "zod";
import type { Checkpoint, Progress, Report, Stage } from "../../api/checkpoints/protocol.js";
import { RungsError } from "../../api/errors.js";
import { snapshotObject } from "../../api/json.js";
import { authorize } from "../../core/access/roles.js";
import type { CheckpointedRunRow } from "../../core/checkpoints/table.js";
import { parseInput, runName, withReason } from "../../core/input.js";
import { runKey } from "../../core/runs/table.js";
import type { Session } from "../../core/session.js";
import { overBudget } from "../../gate/checkpoints/course.js";
import {
  RUN_ABANDONED,
  RUN_PAUSED,
  RUN_SPENT,
  SEGMENT_FAILED,
  SEGMENT_FINISHED,
  SEGMENT_RESTARTED,
  SEGMENT_SAVED,
} from "../../gate/checkpoints/events.js";
import { causeToGiveUp } from "../../gate/checkpoints/failures.js";
import type { Transaction } from "../../store/transaction.js";
import { endWithCost, handOver } from "./ending.js";
import { reportInput } from "./input.js";
import { progressOf, requireCourse, requireHolder } from "./lookup.js";
import { closeOpenCalls } from "./open-calls.js";
import { checkpointOf } from "./read.js";
import { refuseSecrets } from "./secrets.js";
import { LEASES } from "./tables.js";

type Parsed = z.output<typeof reportInput>["report"];

/** Takes a worker's news, and tells it what the run is to do next. */
export async function reportProgress(
  { store, identity }: Session,
  agent: string,
  run: string,
  input: { lease: number; number: number; report: Report },
): Promise<Progress> {
  authorize(identity, "put calls to the gate", agent);
  const ref = { agent, run: parseInput(runName, run, "run") };
  const { lease, number, report } = parseInput(reportInput, input);
  if (report.kind === "passed")
    Object.assign(report, snapshotObject({ state: report.state, deferred: report.deferred }, "checkpoint"));

  return store.write(async (tx) => {
    const before = await requireCourse(tx, ref);
    const held = await tx.rows.get(LEASES, runKey(before));
    if (before.lease === lease && held && number <= held.reported) return progressOf(before, tx.now);
    requireHolder(before, lease);
    if (held) tx.rows.put(LEASES, { ...held, seen_at: tx.now, reported: number });
    await record(tx, before, report);

    const course = await requireCourse(tx, ref);
    if (course.stage === "completed") await endWithCost(tx, course);
    const cause = course.pause ? null : overBudget(course, tx.now);
    if (cause) await tx.record(RUN_ABANDONED, { ...ref, cause });
    return progressOf(await requireCourse(tx, ref), tx.now);
  });
}

async function record(tx: Transaction, course: CheckpointedRunRow, report: Parsed): Promise<unknown> {
  const ref = { agent: course.agent, run: course.run };
  if (report.kind === "alive") return;
  if (report.kind === "spent") return tx.record(RUN_SPENT, { ...ref, steps: report.steps, cost: report.cost });
  if (report.kind === "paused") {
    if (report.cause === "unknown") await closeOpenCalls(tx, ref);
    return tx.record(RUN_PAUSED, { ...ref, cause: report.cause, decision: report.decision ?? null });
  }
  // The budget may have run out while the worker was at its checks, and what it found then comes too late.
  if (course.stage === "undo") return report.kind === "finished" ? handOver(tx, course) : undefined;
  // A worker still has its copy of what was erased meanwhile, and must not write that back.
  if ((report.kind === "passed" || report.kind === "failed") && (await checkpointOf(tx, course)) === null)
    return tx.record(RUN_ABANDONED, { ...ref, cause: "erased" });

  switch (report.kind) {
    case "restarted":
      requireStage(course, "work");
      return tx.record(SEGMENT_RESTARTED, ref);
    case "gave_up":
      return tx.record(RUN_ABANDONED, { ...ref, cause: report.cause });
    case "finished":
      requireStage(course, "deferred");
      return tx.record(SEGMENT_FINISHED, ref);
    case "passed": {
      requireStage(course, "work");
      const { state, deferred } = report as Checkpoint;
      await refuseSecrets(tx, ref.agent, [state, deferred] as Checkpoint["state"]);
      return tx.record(SEGMENT_SAVED, { ...ref, deferred: deferred.length }, { state, deferred });
    }
    case "failed": {
      const { source, reason, can_reground } = report;
      requireStage(course, source === "deferred" ? "deferred" : "work");
      const signature = reason ? tx.keyed.fingerprint("failure", reason) : null;
      await tx.record(SEGMENT_FAILED, { ...ref, source, signature }, withReason(reason));
      const cause = causeToGiveUp(await requireCourse(tx, ref), can_reground);
      return cause && tx.record(RUN_ABANDONED, { ...ref, cause });
    }
  }
}

function requireStage(course: CheckpointedRunRow, stage: Stage): void {
  if (course.stage !== stage)
    throw new RungsError(
      "invalid_input",
      `This report belongs to the stage ${stage}, and the run is at ${course.stage}.`,
    );
}
