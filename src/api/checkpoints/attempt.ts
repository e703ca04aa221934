import type { Segment, SegmentAttempt, StateCheck, ToolCall } from "../checkpoints.js";
import type { Json } from "../common.js";
import { RungsError } from "../errors.js";
import { describeThrown, storableText } from "../guard.js";
import { snapshot, snapshotObject } from "../json.js";
import { toolOf } from "./calls.js";
import { AttemptEffects } from "./effects.js";
import { type Checkpoint, type FailureSource, MAX_DEFERRED, type Report } from "./protocol.js";
import type { Turn } from "./turn.js";
import type { Job, Worker } from "./worker.js";

const MAX_REASON_CHARACTERS = 2000;

export function failure(job: Job, source: FailureSource, reason: string | undefined): Report {
  const can_reground = source !== "deferred" && job.reground !== undefined;
  return {
    kind: "failed",
    source,
    can_reground,
    reason: reason && storableText(reason.slice(0, MAX_REASON_CHARACTERS)),
  };
}

/** One attempt at the segment in hand: its work, and then its checks. */
export async function attemptSegment(worker: Worker, turn: Turn): Promise<Report> {
  const { job, progress } = worker;
  const segment = job.segments[progress.segment - 1] as Segment<Json>;
  const effects = await turn.track(() => AttemptEffects.begin(worker, turn));
  let result: Checkpoint;
  try {
    result = await work(worker, turn, segment, effects);
  } catch (error) {
    turn.signal.throwIfAborted();
    return failure(job, "work", describeThrown(error));
  }
  await turn.until(() => turn.track(() => effects.undoUnclaimed()));

  const accept = progress.segment === job.segments.length ? job.accept : undefined;
  const checks = { check: segment.check, invariant: job.invariant, accept };
  for (const source of ["check", "invariant", "accept"] as const) {
    const check = checks[source];
    const verdict = check ? await verdictOf(turn, check, worker.saved.state, result) : true;
    if (verdict !== true) return failure(job, source, verdict || undefined);
  }
  return { kind: "passed", ...result };
}

async function work(worker: Worker, turn: Turn, segment: Segment<Json>, effects: AttemptEffects): Promise<Checkpoint> {
  const { job, progress, saved } = worker;
  const deferred: ToolCall[] = [];
  let open = true;
  const requireOpen = (): void => {
    if (!open) throw new RungsError("conflict", "This attempt's work has returned, so it can do no more.");
  };
  const attempt = (grounding: unknown): SegmentAttempt<Json> => ({
    state: structuredClone(saved.state),
    attempt: progress.attempt,
    last_failure: progress.attempt > 1 ? saved.last_failure : null,
    grounding,
    signal: turn.signal,
    call: <Value>(tool: string, args: object, options?: { context?: object }) =>
      turn.track(async () => {
        requireOpen();
        return (await effects.call({ tool, args, context: options?.context })) as Value;
      }),
    defer(tool, args, options) {
      requireOpen();
      toolOf(job, tool);
      if (deferred.length === MAX_DEFERRED)
        throw new RungsError("too_large", `A segment may defer ${MAX_DEFERRED} calls.`);
      const context = options?.context && { context: snapshotObject(options.context, "context") };
      deferred.push({ tool, args: snapshotObject(args, "args"), ...context });
    },
    spend: (amounts) => turn.track(() => worker.spend(turn, amounts)),
  });
  try {
    const grounding = progress.reground ? await turn.until(() => job.reground?.(attempt(undefined))) : undefined;
    const state = await turn.until(() => segment.work(attempt(grounding)));
    return { state: snapshot(state, `The state that ${segment.name} returned`), deferred };
  } finally {
    open = false;
    await turn.until(() => turn.idle());
  }
}

/** Each check gets copies, so that none can change what is saved. One that throws has passed nothing. */
async function verdictOf(
  turn: Turn,
  check: StateCheck<Json>,
  before: Json,
  result: Checkpoint,
): Promise<boolean | string> {
  const { state, ...given } = structuredClone({ ...result, before });
  try {
    const verdict = await turn.until(() => check(state, { ...given, signal: turn.signal }));
    if (typeof verdict === "boolean" || typeof verdict === "string") return verdict;
    return `The check gave ${verdict === null ? "null" : typeof verdict}. Only true passes.`;
  } catch (error) {
    turn.signal.throwIfAborted();
    return describeThrown(error);
  }
}
