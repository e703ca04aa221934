import type * as z from "zod";
import type { SegmentCall, Stage } from "../../api/checkpoints/protocol.js";
import type { Decision } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { authorize } from "../../core/access/roles.js";
import type { CheckpointedRunRow } from "../../core/checkpoints/table.js";
import { decide, type Interposer } from "../../core/decisions/decide.js";
import { fingerprintsOf } from "../../core/decisions/repeat-folds.js";
import { type DecisionRow, isWaiting } from "../../core/decisions/tables.js";
import { parseInput, runName } from "../../core/input.js";
import type { Session } from "../../core/session.js";
import { overBudget } from "../../gate/checkpoints/course.js";
import { RUN_ABANDONED, RUN_SPENT, SEGMENT_CALLED } from "../../gate/checkpoints/events.js";
import type { RunRef } from "../../gate/events.js";
import { joinKey } from "../../ledger/events.js";
import type { Transaction } from "../../store/transaction.js";
import { slotWithCalls } from "./effects.js";
import { segmentCallInput } from "./input.js";
import { requireCourse, requireHolder } from "./lookup.js";
import { SLOTS, slotKey } from "./tables.js";

type Terms = Pick<z.output<typeof segmentCallInput>, "lease" | "occurrence" | "undoes" | "known_only">;

/** Puts a call of the run to the gate, behind the fence and in one commit with its place in the run. */
export async function callInSegment(
  session: Session,
  agent: string,
  run: string,
  input: SegmentCall,
  options: { signal?: AbortSignal; requireCaller?: () => void } = {},
): Promise<{ decision: Decision | null; stage: Stage }> {
  authorize(session.identity, "put calls to the gate", agent);
  const ref = { agent, run: parseInput(runName, run, "run") };
  const { lease, occurrence, undoes, known_only, ...call } = parseInput(segmentCallInput, input);
  const { version, stage } = await session.store.inspect((view) => requireCourse(view, ref));
  const interpose = fenced(ref, { lease, occurrence, undoes, known_only });
  const decision = await decide(session, agent, { ...(call as SegmentCall), run, version }, { ...options, interpose });
  const now = decision ? null : await session.store.inspect((view) => requireCourse(view, ref));
  return { decision, stage: now?.stage ?? stage };
}

function fenced(ref: RunRef, terms: Terms): Interposer {
  return async (tx, fingerprint, ask) => {
    const course = await requireCourse(tx, ref);
    requireHolder(course, terms.lease);
    const undoes = terms.undoes ?? null;
    if (course.stage === "undo" && undoes === null) return null;
    const { slot, segment, earlier } = await placeOf(tx, course, fingerprint, terms);
    if (earlier && isTheOneCall(earlier) && !fingerprintsOf(earlier).includes(fingerprint))
      throw new RungsError("invalid_input", `This undo differs from ${earlier.id}, which was asked for before.`);
    if (earlier && isTheOneCall(earlier) && !isRefused(earlier)) {
      const answer = await ask({ resumes: earlier.id });
      if (undoes === null && "reply" in answer && answer.reply.verdict === "execute")
        await tx.record(SEGMENT_CALLED, { ...ref, decision: earlier.id, segment, slot, undoes, resumed: true });
      return answer;
    }
    const refused = earlier && isRefused(earlier) ? earlier : null;
    if (terms.known_only && !refused) return null;

    const cause = undoes === null ? overBudget(course, tx.now, 1) : null;
    if (cause) {
      await tx.record(RUN_ABANDONED, { ...ref, cause });
      return null;
    }
    if (refused) {
      if (course.stage === "work" && undoes === null) await tx.record(RUN_SPENT, { ...ref, steps: 1, cost: 0 });
      return ask({ resumes: refused.id });
    }
    // A key of its own keeps it apart from identical calls, which the slots have already told apart.
    const answer = await ask({ key: tx.newId("step") });
    if ("pending" in answer) return answer;
    const { id, tool, effect } = answer.reply;
    if (effect === "irreversible" && course.stage === "work" && undoes === null) {
      throw new RungsError(
        "invalid_input",
        `${tool} is irreversible, so it must wait for the segment's checks. Use \`defer\`.`,
      );
    }
    await tx.record(SEGMENT_CALLED, { ...ref, decision: id, segment, slot, undoes });
    return answer;
  };
}

/** A write that has run or may have is never asked afresh, and nor is a call put to a person. Reads and failures are. */
function isTheOneCall(row: DecisionRow): boolean {
  if (isWaiting(row) || isRefused(row)) return true;
  return row.effect !== "read" && row.released_at !== null && row.state !== "failed";
}

function isRefused({ state }: DecisionRow): boolean {
  return state === "rejected" || state === "expired";
}

async function placeOf(
  tx: Transaction,
  { serial, segment, stage, run }: CheckpointedRunRow,
  fingerprint: string,
  { occurrence, undoes }: Terms,
): Promise<{ slot: string; segment: number; earlier: DecisionRow | null }> {
  if (undoes !== undefined) {
    const [row] = await tx.rows.find(SLOTS, "decision = ?", [undoes]);
    if (row?.serial !== serial) throw new RungsError("not_found", `undoes: ${undoes} is not an effect of ${run}.`);
    return { slot: row.slot, segment: row.segment, earlier: (await slotWithCalls(tx, row)).undo };
  }
  const slot = tx.keyed.fingerprint("slot", joinKey(segment, stage, fingerprint, occurrence));
  const row = await tx.rows.get(SLOTS, slotKey({ serial, slot }));
  const known = row && (await slotWithCalls(tx, row));
  return { slot, segment, earlier: known && known.undo?.state !== "succeeded" ? known.call : null };
}
