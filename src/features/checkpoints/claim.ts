import type { Checkpoint, Claim, Claimed } from "../../api/checkpoints/protocol.js";
import type { Json } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { snapshot, snapshotObject } from "../../api/json.js";
import { authorize } from "../../core/access/roles.js";
import type { CheckpointedRunRow } from "../../core/checkpoints/table.js";
import { DECISIONS, proceedsAt } from "../../core/decisions/tables.js";
import { parseInput, runName } from "../../core/input.js";
import { governing, requireAgent } from "../../core/policies/current.js";
import { findRun, runKey } from "../../core/runs/table.js";
import type { Session } from "../../core/session.js";
import { stopOn } from "../../core/stops/table.js";
import { isOver, MAX_CRASHES, overBudget } from "../../gate/checkpoints/course.js";
import {
  RUN_ABANDONED,
  RUN_CLAIMED,
  RUN_PAUSED,
  RUN_PLANNED,
  type RunPlanned,
  SEGMENT_FAILED,
} from "../../gate/checkpoints/events.js";
import { DEFAULT_VERSION } from "../../ladder/events.js";
import { canonical } from "../../ledger/json.js";
import type { Transaction } from "../../store/transaction.js";
import { handOver } from "./ending.js";
import { claimInput } from "./input.js";
import { findCourse, liveLease, progressOf, requireCourse } from "./lookup.js";
import { closeOpenCalls } from "./open-calls.js";
import { checkpointOf } from "./read.js";
import { refuseSecrets } from "./secrets.js";
import { LEASES } from "./tables.js";

const DEFAULT_STEPS = 10_000;

/** Starts a run by freezing its plan, or takes up one that no living worker has. */
export async function claimRun(
  { store, identity }: Session,
  agent: string,
  run: string,
  claim: Claim,
): Promise<Claimed> {
  authorize(identity, "put calls to the gate", agent);
  const ref = { agent, run: parseInput(runName, run, "run") };
  const { worker, lease_seconds, version = DEFAULT_VERSION, subject, plan, ...given } = parseInput(claimInput, claim);
  const state = snapshot(given.state, "state");
  const { done, segments, tries } = plan;
  const { steps = DEFAULT_STEPS, seconds = null, cost = null } = plan.budget;
  const terms = { tries, budget: { steps, seconds, cost } };
  const text = canonical(snapshotObject({ done, segments, ...terms }, "plan"));

  return store.write(async (tx) => {
    const fingerprint = tx.keyed.fingerprint("segments", text);
    const facts = {
      ...{ ...ref, ...terms, version, fingerprint, by: identity.name, segments: segments.length },
      subject: subject ? tx.keyed.fingerprint("subject", subject) : null,
    };
    if (!(await findCourse(tx, ref))) await freeze(tx, facts, { done, segments, state });
    const course = await requireCourse(tx, ref);
    requireSamePlan(course, facts);
    const holder = await liveLease(tx, course);
    if (!holder && !isOver(course) && !(await mustStillWait(tx, course)))
      await takeUp(tx, course, identity.name, { worker, ms: lease_seconds * 1000 });
    return claimedBy(tx, await requireCourse(tx, ref), worker);
  });
}

async function freeze(
  tx: Transaction,
  facts: RunPlanned,
  content: { done: string; segments: Claim["plan"]["segments"]; state: Json },
): Promise<void> {
  await requireAgent(tx, facts.agent);
  const begun = await findRun(tx, facts);
  // A flight plan may come first, since it does no work.
  if (begun && (begun.calls > 0 || begun.outcome)) {
    throw new RungsError(
      "conflict",
      `The run ${facts.run} has begun without a plan of segments. Give this one a new name.`,
    );
  }
  await refuseSecrets(tx, facts.agent, content.state);
  await tx.record(RUN_PLANNED, facts, content);
}

function requireSamePlan(course: CheckpointedRunRow, { run, fingerprint, version }: RunPlanned): void {
  if (course.fingerprint !== fingerprint) {
    const frozen = "`done`, the segments, `tries` and `budget` are frozen at the start";
    throw new RungsError("conflict", `The run ${run} has another plan: ${frozen}. A new plan needs a new run.`);
  }
  if (course.version !== version && !isOver(course))
    throw new RungsError(
      "conflict",
      `The run ${run} belongs to version ${course.version}, and cannot go on as ${version}.`,
    );
}

/** Work that ran again only to meet the same hold or stop would spend the budget, and its denials would lower the run. */
async function mustStillWait(tx: Transaction, course: CheckpointedRunRow): Promise<boolean> {
  const { pause, stage, agent } = course;
  const call = pause?.decision ? await tx.rows.get(DECISIONS, pause.decision) : undefined;
  if (call?.agent !== agent || (stage !== "undo" && (await checkpointOf(tx, course)) === null)) return false;
  if (pause?.cause === "stopped") return (await stopOn(tx, call)) !== undefined;
  if (pause?.cause !== "held" || call.state !== "held") return false;
  return tx.now < (proceedsAt(call, (await governing(tx, call))?.action.veto_ms) ?? Infinity);
}

async function takeUp(
  tx: Transaction,
  course: CheckpointedRunRow,
  by: string,
  { worker, ms }: { worker: string; ms: number },
): Promise<void> {
  const { agent, run, serial, pause } = course;
  const ref = { agent, run };
  const unknown = await closeOpenCalls(tx, ref);
  if (unknown && pause?.cause === "unknown" && pause.decision === unknown.id) return;

  const seen_at = (await tx.rows.get(LEASES, runKey(course)))?.seen_at ?? 0;
  const lost_at = pause ? null : Math.max(seen_at, course.last_at);
  await tx.record(RUN_CLAIMED, { ...ref, lease: course.lease + 1, by, lost_at });
  tx.rows.put(LEASES, { agent, serial, worker, ms, seen_at: tx.now, reported: 0 });
  if (unknown) await tx.record(RUN_PAUSED, { ...ref, cause: "unknown", decision: unknown.id });
  else await giveUpIfDue(tx, await requireCourse(tx, ref));
}

async function giveUpIfDue(tx: Transaction, course: CheckpointedRunRow): Promise<void> {
  const ref = { agent: course.agent, run: course.run };
  const crashing = course.crashes >= MAX_CRASHES;
  if (course.stage === "undo") return crashing ? handOver(tx, course) : undefined;
  const erased = (await checkpointOf(tx, course)) === null;
  const cause = erased ? "erased" : crashing ? "crashes" : overBudget(course, tx.now);
  if (cause) await tx.record(RUN_ABANDONED, { ...ref, cause });
}

async function claimedBy(tx: Transaction, course: CheckpointedRunRow, worker: string): Promise<Claimed> {
  const progress = progressOf(course, tx.now);
  const nothing: Checkpoint = { state: null, deferred: [] };
  if ((await liveLease(tx, course))?.worker !== worker)
    return { ...nothing, lease: null, pause: course.pause?.cause ?? null, progress, last_failure: null };
  const failure = course.attempt > 1 ? course.latest_failures.at(-1) : undefined;
  const last_failure = (await tx.content(SEGMENT_FAILED, failure?.seq ?? null))?.reason ?? null;
  return { ...((await checkpointOf(tx, course)) ?? nothing), lease: course.lease, pause: null, progress, last_failure };
}
