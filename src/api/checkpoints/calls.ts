import type { CheckpointedTool } from "../checkpoints.js";
import type { JsonObject } from "../common.js";
import type { Decision } from "../decisions.js";
import { messageOf } from "../errors.js";
import { messageFor, runReleased } from "../guard.js";
import { pause } from "../pause.js";
import { DEFAULT_TRIES, type EffectToUndo, type SegmentCall } from "./protocol.js";
import { Halt, type Turn } from "./turn.js";
import type { Job, Worker } from "./worker.js";

/** A wait is never aborted, which could lose a release. It is made of short ones instead. */
const WAIT_STEP_SECONDS = 2;
const PAUSE_MS = 50;

/** The gate's answer, which asking again at once would not change. */
class Refused extends Error {}

export function toolOf({ tools = {} }: Job, name: string): CheckpointedTool {
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (tool) return tool;
  throw new Refused(`The job has no tool ${name}.`);
}

export function canUndo({ tools = {} }: Job, name: string): boolean {
  return Object.hasOwn(tools, name) && tools[name]?.undo !== undefined;
}

/** Runs a call through the gate, or finds that it has run. Null for a `known_only` call that is new. */
export async function makeCall(
  worker: Worker,
  turn: Turn,
  call: Omit<SegmentCall, "lease">,
): Promise<{ id: string; value: unknown } | null> {
  const tool = toolOf(worker.job, call.tool);
  const decision = await askAndWait(worker, turn, call);
  if (decision === null) return null;
  const { id, verdict, rule, state } = decision;
  if (verdict === "execute") return { id, value: await execute(worker, turn, tool, decision) };
  if (rule === "already_released" && state === "succeeded") return { id, value: decision.result?.output ?? null };
  if (rule === "already_released") return stopOnUnknown(turn, id);
  if (verdict === "hold") return turn.halt(messageFor(decision), { kind: "paused", cause: "held", decision: id });
  if (rule === "stopped") return turn.halt(messageFor(decision), { kind: "paused", cause: "stopped", decision: id });
  throw new Refused(messageFor(decision));
}

async function askAndWait(worker: Worker, turn: Turn, call: Omit<SegmentCall, "lease">): Promise<Decision | null> {
  const deadline = performance.now() + (worker.job.wait ?? 0) * 1000;
  let decision = await worker.ask(turn, call);
  while (decision?.verdict === "hold" && performance.now() < deadline) {
    // A server that is shutting down answers at once.
    await pause(PAUSE_MS, turn.signal);
    const wait = Math.min(WAIT_STEP_SECONDS, Math.max(0, deadline - performance.now()) / 1000);
    decision = await worker.ask(turn, { ...call, wait });
  }
  return decision;
}

async function execute({ ledger }: Worker, turn: Turn, tool: CheckpointedTool, decision: Decision): Promise<unknown> {
  const { id, effect } = decision;
  if (effect !== "read") turn.unsettled.add(id);
  const reportResult: typeof ledger.reportResult = async (_, result) => {
    // A read that timed out changed nothing, and must not lower the run.
    const status = effect === "read" && result.status === "unknown" ? "failed" : result.status;
    const finished = await ledger.reportResult(id, { ...result, status });
    if (finished.state !== "unknown") turn.unsettled.delete(id);
    return finished;
  };
  try {
    // A tool that has started is left to finish, so that its outcome is known.
    const signal = turn.signal.aborted && !endedOnHold(turn) ? turn.signal : undefined;
    const result = await runReleased({ reportResult }, decision, (args: JsonObject) => tool.run(args as never), signal);
    if (result.decision.state === "failed") throw new Error(result.message);
    return result.value;
  } finally {
    if (turn.unsettled.has(id)) stopOnUnknown(turn, id);
  }
}

/** Another call's hold is no reason to throw away this one's release, for which a person may have been asked. */
function endedOnHold({ signal: { reason } }: Turn): boolean {
  return reason instanceof Halt && reason.report.kind === "paused" && reason.report.cause === "held";
}

function stopOnUnknown(turn: Turn, id: string): never {
  turn.unsettled.add(id);
  return turn.halt(`Nobody knows whether ${id} took effect.`);
}

/** Whether it was undone. A tool that throws gets as many tries as a segment does. */
export async function undo(worker: Worker, turn: Turn, effect: EffectToUndo): Promise<boolean> {
  for (let tries = worker.job.tries ?? DEFAULT_TRIES; tries > 0; tries--) {
    try {
      const call = toolOf(worker.job, effect.tool).undo?.(effect.args as never, effect.output as never);
      if (!call) return false;
      await makeCall(worker, turn, {
        tool: call.tool,
        args: call.args,
        context: call.context,
        undoes: effect.decision,
      });
      return true;
    } catch (error) {
      turn.signal.throwIfAborted();
      if (!(error instanceof Refused) && tries > 1) continue;
      // A fault in the job's own `undo` reaches no gate, so the ledger cannot tell of it. Not every runtime has `process`.
      const warning = `${effect.tool} (${effect.decision}) was not undone in the run ${worker.job.run}: ${messageOf(error)}`;
      globalThis.process?.emitWarning(warning, { type: "RungsWarning", code: "not_undone" });
      return false;
    }
  }
  return false;
}
