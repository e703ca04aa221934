import { randomUUID } from "node:crypto";
import type { AnswerInput } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { report } from "./after.js";
import type { Boundary, Moment } from "./hosts/host.js";
import type { Heard, OpenCall, SessionMemory } from "./memory.js";
import type { Visit } from "./visit.js";

/**
 * No host reports a refusal. Left unjudged, such a call would count as bad all the same, but would stay in the inbox
 * and could never raise the alarm that starts a new attempt.
 */
const NOT_APPROVED: AnswerInput = {
  answer: "reject",
  reason: "The turn ended with no approval at the agent's own prompt: it was refused, interrupted or left open.",
};
const NO_RESULT = "The turn ended with no result from the host: the call was refused there, or interrupted.";

type Covers = (item: { turn?: string; subagent?: string }) => boolean;

export async function atBoundary(visit: Visit, event: Boundary): Promise<void> {
  const { session, memory } = visit;
  if (event.kind === "session_end") {
    await close(visit, session, () => true);
    session.forget();
    return;
  }
  if (event.kind === "turn_start") {
    const turn = event.turn ?? randomUUID();
    session.turns.put("current", turn);
    return closeEarlierTurns(visit, { ...event, turn });
  }
  // Taken for the end of the turn, it would refuse the prompts that are still open.
  if (event.kind === "subagent_end" && event.subagent === undefined) return;
  // A subagent can work on in the background, after the turn that started it.
  await close(visit, session, ({ subagent }) => subagent === event.subagent);
  for (const abandoned of memory.abandoned()) {
    await close(visit, abandoned, () => true);
    abandoned.forget();
  }
}

/** A turn that the user interrupts has no event for its end. */
export async function closeEarlierTurns(visit: Visit, now: Moment): Promise<void> {
  const { turns } = visit.session;
  if (now.subagent !== undefined || turns.get("cleared") === now.turn) return;
  await close(visit, visit.session, ({ turn, subagent }) => subagent === undefined && turn !== now.turn);
  if (now.turn !== undefined) turns.put("cleared", now.turn);
}

async function close({ agent }: Visit, session: SessionMemory, covers: Covers): Promise<void> {
  const calls: (OpenCall & { heard?: Heard })[] = [...session.calls.all(), ...session.ended.all()].filter(covers);
  for (const call of calls.sort((one, other) => one.since - other.since)) {
    const gate = await agent();
    if (call.heard) {
      await report(gate, call.decision, call.heard).catch(unlessSettled);
      session.ended.drop(call.decision);
    } else {
      const answer = call.prompted ? NOT_APPROVED : undefined;
      await report(gate, call.decision, { answer, status: "unknown" }, NO_RESULT).catch(unlessSettled);
      session.calls.drop(call.decision);
    }
  }
  for (const { run } of session.runs.all().filter(covers)) {
    await (await agent()).endRun(run).catch(unlessSettled);
    session.runs.drop(run);
  }
}

/** Someone else has answered it, it has expired, or the policy or the ledger is no longer the one that held it. */
function unlessSettled(error: unknown): void {
  if (!(error instanceof RungsError && ["conflict", "not_found", "forbidden"].includes(error.code))) throw error;
}
