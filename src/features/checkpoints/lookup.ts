import type { Progress } from "../../api/checkpoints/protocol.js";
import { RungsError } from "../../api/errors.js";
import { CHECKPOINTED_RUNS, type CheckpointedRunRow } from "../../core/checkpoints/table.js";
import { serialOf } from "../../core/runs/serials.js";
import { runKey } from "../../core/runs/table.js";
import { isOver, workedMs } from "../../gate/checkpoints/course.js";
import { timesSeen } from "../../gate/checkpoints/failures.js";
import type { RunRef } from "../../gate/events.js";
import type { View } from "../../store/transaction.js";
import { LEASES, type LeaseRow } from "./tables.js";

export async function findCourse({ rows }: Pick<View, "rows">, ref: RunRef): Promise<CheckpointedRunRow | undefined> {
  const serial = await serialOf(rows, ref);
  return serial === null ? undefined : rows.get(CHECKPOINTED_RUNS, runKey({ agent: ref.agent, serial }));
}

export async function requireCourse(view: Pick<View, "rows">, ref: RunRef): Promise<CheckpointedRunRow> {
  const row = await findCourse(view, ref);
  if (row) return row;
  throw new RungsError("not_found", `${ref.agent} has no checkpointed run ${ref.run}.`);
}

/** The lease of a worker that has the run and was alive lately. */
export async function liveLease(view: View, course: CheckpointedRunRow): Promise<LeaseRow | undefined> {
  const lease = course.pause || isOver(course) ? undefined : await view.rows.get(LEASES, runKey(course));
  return lease && view.now < lease.seen_at + lease.ms ? lease : undefined;
}

/** The fence. A lease that has run out still holds until another worker has claimed the run. */
export function requireHolder(course: CheckpointedRunRow, lease: number): void {
  if (course.lease === lease && !course.pause && !isOver(course)) return;
  throw new RungsError("conflict", `The run ${course.run} is no longer in this worker's hands.`);
}

export function progressOf(course: CheckpointedRunRow, now: number): Progress {
  const { stage, segment, attempt, called, budget } = course;
  const seconds_left = budget.seconds === null ? null : Math.max(0, budget.seconds - workedMs(course, now) / 1000);
  return { stage, segment, attempt, called, reground: timesSeen(course) > 1, seconds_left };
}
