import type { CheckpointedRun } from "../checkpoints.js";
import { RungsError } from "../errors.js";
import { describeThrown } from "../guard.js";
import { pause } from "../pause.js";
import { attemptSegment, failure } from "./attempt.js";
import { makeCall, undo } from "./calls.js";
import { checkJob, copyOfJob } from "./job.js";
import type { Claimed, Report, RunLedger } from "./protocol.js";
import { Halt, type Turn } from "./turn.js";
import { isRefusal, type Job, Worker } from "./worker.js";

const DEFAULT_LEASE_SECONDS = 30;
/** For a tool that is still running when the run is put down, or its time is spent. */
const GRACE_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const CLAIM_AGAIN_MS = 1000;
const INTERRUPTED: Report = { kind: "paused", cause: "interrupted" };

/** Takes a run as far as it can go now. `closing` is the handle's. */
export async function runCheckpointed(
  ledger: RunLedger,
  given: Job,
  version: string | undefined,
  closing: AbortSignal,
): Promise<CheckpointedRun> {
  checkJob(given);
  const job = copyOfJob(given);
  job.signal?.throwIfAborted();
  const { run, done, segments, tries, budget, state, subject, wait = 0, lease_seconds = DEFAULT_LEASE_SECONDS } = job;
  const signal = AbortSignal.any(job.signal ? [job.signal, closing] : [closing]);
  const plan = { done, tries, budget, segments: segments.map(({ name, done }) => ({ name, done })) };
  const claim = { worker: crypto.randomUUID(), lease_seconds, version, subject, plan, state };
  const claimed = await onceAnswered(() => ledger.claim(run, claim).catch(inTheJobsWords), wait, signal);
  const { lease } = claimed;
  if (lease === null) return ledger.read(run);

  const worker = new Worker(job, ledger, { ...claimed, lease }, signal);
  const over = new AbortController();
  const heartbeat = beatUntil(over.signal, worker, (lease_seconds * 1000) / 3);
  try {
    await follow(worker, signal);
  } catch (error) {
    if (!isLeaseLost(error)) {
      await worker.report(INTERRUPTED).catch(() => undefined);
      throw error;
    }
  } finally {
    over.abort();
    await heartbeat;
  }
  return ledger.read(run);
}

/** The claim nests in `plan` what the job has at its top, and a fault should be named as the user wrote it. */
function inTheJobsWords(error: unknown): never {
  if (!(error instanceof RungsError && error.code === "invalid_input")) throw error;
  throw new RungsError("invalid_input", error.message.replace(/(^|; )plan\./g, "$1"), { cause: error });
}

/** The ledger hands out no run whose hold is unanswered, so that waiting runs no work. */
async function onceAnswered(claim: () => Promise<Claimed>, wait: number, signal: AbortSignal): Promise<Claimed> {
  const deadline = performance.now() + wait * 1000;
  for (;;) {
    const claimed = await claim();
    const left = deadline - performance.now();
    if (claimed.pause !== "held" || left <= 0) return claimed;
    await pause(Math.min(CLAIM_AGAIN_MS, left), signal);
    if (signal.aborted) return claimed;
  }
}

function isLeaseLost(error: unknown): boolean {
  return error instanceof RungsError && error.code === "conflict";
}

/** A beat that fails to arrive does no harm: the fence, and not the lease, keeps a second worker out. */
async function beatUntil(over: AbortSignal, worker: Worker, every_ms: number): Promise<void> {
  for (await pause(every_ms, over); !over.aborted; await pause(every_ms, over))
    await worker.report({ kind: "alive" }).catch((error: unknown) => isLeaseLost(error) && worker.turn.fail(error));
}

async function follow(worker: Worker, signal: AbortSignal): Promise<void> {
  for (let { stage } = worker.progress; stage !== "completed" && stage !== "gave_up"; stage = worker.progress.stage) {
    const report = await takeTurn(worker, TURNS[stage], signal);
    await worker.report(report).catch((error: unknown) => {
      if (report.kind !== "passed" || !isRefusal(error)) throw error;
      return worker.report(failure(worker.job, "work", error.message));
    });
    if (report.kind === "paused") return;
  }
}

type Play = (worker: Worker, turn: Turn) => Promise<Report>;

async function takeTurn(worker: Worker, play: Play, signal: AbortSignal): Promise<Report> {
  const turn = worker.nextTurn();
  const { stage, seconds_left } = worker.progress;
  const late = new AbortController();
  const outOfTime = (): void => {
    turn.end(new Halt("The run's time is spent.", { kind: "gave_up", cause: "seconds" }));
    late.abort();
  };
  const timer = stage === "work" && seconds_left !== null ? setTimeout(outOfTime, seconds_left * 1000) : undefined;
  let report: Report;
  try {
    report = await turn.until(() => play(worker, turn));
  } catch (error) {
    if (error instanceof Halt) report = error.report;
    else if (signal.aborted) report = INTERRUPTED;
    else throw error;
  } finally {
    turn.end(new Halt("The attempt is over."));
    await settle(turn, [signal, late.signal]);
    clearTimeout(timer);
  }
  if (turn.fault) throw turn.fault.error;
  const [unknown] = turn.unsettled;
  return unknown === undefined ? report : { kind: "paused", cause: "unknown", decision: unknown };
}

/** Lets running tools finish, since one that is left behind has an unknown outcome. */
async function settle(turn: Turn, hurry: AbortSignal[]): Promise<void> {
  const settled = new AbortController();
  const hurried = pause(LONGEST_TIMER_MS, AbortSignal.any([...hurry, settled.signal]));
  await Promise.race([turn.idle(), hurried.then(() => pause(GRACE_MS, settled.signal))]);
  settled.abort();
}

async function makeDeferredCalls(worker: Worker, turn: Turn): Promise<Report> {
  try {
    for (const [occurrence, call] of worker.saved.deferred.entries())
      await makeCall(worker, turn, { ...call, occurrence });
    return { kind: "finished" };
  } catch (error) {
    turn.signal.throwIfAborted();
    return failure(worker.job, "deferred", describeThrown(error));
  }
}

/** What cannot be undone is left for the person, and does not keep the rest from being undone. */
async function undoAll(worker: Worker, turn: Turn): Promise<Report> {
  for await (const effect of worker.effectsToUndo(turn)) await undo(worker, turn, effect);
  return { kind: "finished" };
}

const TURNS: Record<"work" | "deferred" | "undo", Play> = {
  work: attemptSegment,
  deferred: (worker, turn) => turn.track(() => makeDeferredCalls(worker, turn)),
  undo: (worker, turn) => turn.track(() => undoAll(worker, turn)),
};
