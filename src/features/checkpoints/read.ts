import type { Checkpoint } from "../../api/checkpoints/protocol.js";
import type {
  CheckpointedRun,
  CheckpointedRunQuery,
  CheckpointedRunStatus,
  CheckpointedRunSummary,
  RunEffect,
  SegmentFailure,
} from "../../api/checkpoints.js";
import type { Page } from "../../api/common.js";
import { authorize, visibleTo } from "../../core/access/roles.js";
import { CHECKPOINTED_RUNS, type CheckpointedRunRow } from "../../core/checkpoints/table.js";
import { decisionView } from "../../core/decisions/view.js";
import { isoTime, parseInput } from "../../core/input.js";
import { viewedPage } from "../../core/records.js";
import { runRef } from "../../core/runs/read.js";
import { findRun } from "../../core/runs/table.js";
import type { Session } from "../../core/session.js";
import { workedMs } from "../../gate/checkpoints/course.js";
import { RUN_PLANNED, SEGMENT_FAILED, SEGMENT_SAVED } from "../../gate/checkpoints/events.js";
import { describeCourse } from "../../gate/checkpoints/wording.js";
import { type Filter, keyPrefix } from "../../store/paging.js";
import type { View } from "../../store/transaction.js";
import { effectsOf } from "./effects.js";
import { checkpointedRunQuery } from "./input.js";
import { liveLease, requireCourse } from "./lookup.js";

const EFFECTS_SHOWN = 1000;
const ARGUMENT_BYTES_SHOWN = 2 ** 20;

/** An agent may read its own, which hold nothing that its worker did not send. */
export async function getCheckpointedRun(
  { store, identity }: Session,
  agent: string,
  run: string,
): Promise<CheckpointedRun> {
  const ref = parseInput(runRef, { agent, run });
  authorize(identity, identity.role === "agent" ? "put calls to the gate" : "read evidence", agent);
  return store.read(async (view) => {
    const course = await requireCourse(view, ref);
    const planned = await view.content(RUN_PLANNED, course.plan_seq);
    const checkpoint = await checkpointOf(view, course);
    return {
      ...(await summaryOf(view, course, planned?.segments[course.segment - 1]?.name)),
      plan: planned && { done: planned.done, segments: planned.segments },
      state: checkpoint?.state ?? null,
      erased: checkpoint === null,
      failures: await failuresOf(view, course),
      effects: await latestEffects(view, course),
    };
  });
}

export async function listCheckpointedRuns(
  { store, identity }: Session,
  query: CheckpointedRunQuery = {},
): Promise<Page<CheckpointedRunSummary>> {
  authorize(identity, "read evidence");
  const { agent, open, ...page } = parseInput(checkpointedRunQuery, query);
  const filters: Filter[] = [
    visibleTo(identity),
    agent === undefined ? undefined : keyPrefix(agent),
    open ? ["open = 1"] : undefined,
  ];
  return store.read((view) => viewedPage(view, CHECKPOINTED_RUNS, filters, { ...page, descending: true }, summaryOf));
}

/** Null once erased. */
export async function checkpointOf(
  view: View,
  { state_seq, plan_seq }: CheckpointedRunRow,
): Promise<Checkpoint | null> {
  if (state_seq !== plan_seq) return view.content(SEGMENT_SAVED, state_seq);
  const planned = await view.content(RUN_PLANNED, plan_seq);
  return planned && { state: planned.state, deferred: [] };
}

function statusOf({ stage, pause }: CheckpointedRunRow, alive: boolean): CheckpointedRunStatus {
  if (stage === "completed" || stage === "gave_up") return stage;
  if (!pause) return alive ? "running" : "interrupted";
  return pause.cause === "held" || pause.cause === "stopped" ? "waiting" : pause.cause;
}

async function sentences(
  view: View,
  course: CheckpointedRunRow,
  status: CheckpointedRunStatus,
  segment_name?: string,
): Promise<string> {
  const told = describeCourse(course, status, segment_name);
  if (status !== "gave_up") return told;
  // The evidence of its handoff is the writes that were not undone.
  const standing = (await findRun(view, course))?.lowered?.evidence.length ?? 0;
  if (standing === 0) return told;
  return `${told} ${standing === 1 ? "One of its effects still stands" : "Some of its effects still stand"}.`;
}

async function summaryOf(
  view: View,
  course: CheckpointedRunRow,
  segment_name?: string,
): Promise<CheckpointedRunSummary> {
  const { agent, run, version, saved, cause, tries, budget, used } = course;
  const status = statusOf(course, (await liveLease(view, course)) !== undefined);
  const seconds = workedMs(course, status === "running" ? view.now : course.last_at) / 1000;
  return {
    ...{ agent, run, version, status, summary: await sentences(view, course, status, segment_name) },
    ...{ started_at: isoTime(course.started_at), ended_at: isoTime(course.ended_at) },
    segment: status === "completed" ? null : course.segment,
    ...{ saved, of: course.segments, decision: course.pause?.decision ?? null, cause, tries },
    budget: { ...budget },
    used: { steps: used.steps, seconds, cost: used.cost },
    failure_kinds: { ...course.failures },
    restarts: course.restarts,
  };
}

async function failuresOf(view: View, { latest_failures }: CheckpointedRunRow): Promise<SegmentFailure[]> {
  const failures: SegmentFailure[] = [];
  for (const { seq, time, segment, attempt, kind } of latest_failures) {
    const reason = (await view.content(SEGMENT_FAILED, seq))?.reason ?? null;
    failures.push({ segment, attempt, time: isoTime(time), kind, reason });
  }
  return failures;
}

async function latestEffects(view: View, course: CheckpointedRunRow): Promise<RunEffect[]> {
  const effects: RunEffect[] = [];
  let bytes = 0;
  for await (const { segment, call, undo } of effectsOf(view, course)) {
    const { id: decision, tool, effect, state } = call;
    const shown = bytes < ARGUMENT_BYTES_SHOWN ? await decisionView(view, call) : null;
    const args = shown && !shown.erased ? shown.args : null;
    bytes += Buffer.byteLength(JSON.stringify(args));
    effects.push({
      decision,
      segment,
      tool,
      args,
      effect,
      state,
      undo: undo && { decision: undo.id, state: undo.state },
    });
    if (effects.length === EFFECTS_SHOWN) break;
  }
  return effects.reverse();
}
