import { CHECKPOINTED_RUNS } from "../../core/checkpoints/table.js";
import { runOrBlank } from "../../core/runs/folds.js";
import { RUNS } from "../../core/runs/table.js";
import {
  type Course,
  claimed,
  finished,
  plannedCourse,
  saved,
  spent,
  workedUntil,
} from "../../gate/checkpoints/course.js";
import {
  RUN_ABANDONED,
  RUN_CLAIMED,
  RUN_PAUSED,
  RUN_PLANNED,
  RUN_SPENT,
  RUN_UNWOUND,
  SEGMENT_CALLED,
  SEGMENT_FAILED,
  SEGMENT_FINISHED,
  SEGMENT_RESTARTED,
  SEGMENT_SAVED,
} from "../../gate/checkpoints/events.js";
import { failed } from "../../gate/checkpoints/failures.js";
import type { RunRef } from "../../gate/events.js";
import type { EventType, LedgerEvent } from "../../ledger/events.js";
import { type Fold, fold, type StoreModule } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { requireCourse } from "./lookup.js";
import { CHECKPOINT_MIGRATIONS, LEASES, SLOTS, slotKey } from "./tables.js";

function step<Facts extends RunRef>(
  type: EventType<Facts, unknown>,
  change: (course: Course, event: LedgerEvent<Facts>) => Course,
): Fold {
  return fold(type, async (rows, event) => {
    const row = await requireCourse({ rows }, event.facts);
    rows.put(CHECKPOINTED_RUNS, { ...change(workedUntil(row, event.time), event), serial: row.serial });
  });
}

/** So that erasing the run erases this too. */
async function keepWithRun(rows: Rows, event: LedgerEvent<RunRef>): Promise<void> {
  const run = await runOrBlank(rows, event.facts, event);
  rows.put(RUNS, { ...run, contents: [...run.contents, event.seq] });
}

const FOLDS: Fold[] = [
  ...[RUN_PLANNED, SEGMENT_FAILED, SEGMENT_SAVED].map((type: EventType<RunRef, unknown>) => fold(type, keepWithRun)),

  fold(RUN_PLANNED, async (rows, event) => {
    const { serial } = await runOrBlank(rows, event.facts, event);
    rows.put(CHECKPOINTED_RUNS, { ...plannedCourse(event.facts, event), serial });
  }),

  fold(RUN_CLAIMED, async (rows, { facts, time }) => {
    const row = await requireCourse({ rows }, facts);
    rows.put(CHECKPOINTED_RUNS, { ...claimed(row, facts, time), serial: row.serial });
  }),

  fold(SEGMENT_CALLED, async (rows, { facts, seq }) => {
    const { serial } = await requireCourse({ rows }, facts);
    const { slot, segment, decision, undoes } = facts;
    if (undoes === null) return rows.put(SLOTS, { serial, slot, segment, decision, seq, undo: null });
    await rows.update(SLOTS, slotKey({ serial, slot }), (row) => ({ ...row, undo: decision }));
  }),

  step(SEGMENT_CALLED, (course, { facts }) => ({
    ...spent(course, Number(course.stage === "work" && facts.undoes === null && !facts.resumed), 0),
    called: true,
  })),
  step(RUN_SPENT, (course, { facts }) => spent(course, facts.steps, facts.cost)),
  step(SEGMENT_FAILED, (course, event) => failed(course, event.facts, event)),
  step(SEGMENT_RESTARTED, (course) => ({ ...course, restarts: course.restarts + 1 })),
  step(SEGMENT_SAVED, (course, event) => saved(course, event.facts.deferred, event)),
  step(SEGMENT_FINISHED, (course, { time }) => finished(course, time)),
  step(RUN_PAUSED, (course, { facts: { cause, decision } }) => ({ ...course, pause: { cause, decision } })),
  step(RUN_ABANDONED, (course, { facts }) => ({ ...course, stage: "undo", cause: facts.cause })),
  step(RUN_UNWOUND, (course, { time }) => ({ ...course, stage: "gave_up", ended_at: time })),
];

export const checkpointsModule: StoreModule = {
  migrations: CHECKPOINT_MIGRATIONS,
  projections: [CHECKPOINTED_RUNS, SLOTS],
  own: [LEASES],
  folds: FOLDS,
};
