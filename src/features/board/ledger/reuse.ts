import { RungsError } from "../../../api/errors.js";
import type { BoardRecorded } from "../../../ladder/evals/events.js";
import type { View } from "../../../store/transaction.js";
import { type FileRow, RESULTS } from "./tables.js";

/** The latest result rules, so these refuse old trials that would pass for new ones. */

export type Draft = Omit<BoardRecorded, "result" | "evaluator" | "earlier_evaluators">;

const SAME_BYTES = "If a new run gave the very same bytes, add a `time` or `id` column to tell it apart.";

/** `seen` are those of the draft's files that have been recorded before. */
export function refuseOtherSubject({ version, equipment }: Draft, seen: FileRow[]): void {
  const first = seen.find((file) => file.version !== version || file.equipment !== equipment);
  if (!first) return;
  const then =
    first.version === version
      ? "and the agent's tools or `depends_on` have changed since"
      : `for version ${first.version}, so it says nothing of ${version}`;
  throw new RungsError(
    "conflict",
    `These trials were first recorded as ${first.file} in ${first.result}, ${then}. Run the suite again. ${SAME_BYTES}`,
  );
}

/** Every hold binds, and not only the latest result: a harmless one could otherwise be put in its place. */
export async function refuseToHideHold(view: View, draft: Draft, seen: FileRow[]): Promise<void> {
  const { agent, version, tested_at } = draft;
  const promoted = new Set(draft.actions.filter(({ verdict }) => verdict === "promote").map(({ action }) => action));
  if (promoted.size === 0) return;
  const files = new Set(draft.files.map(({ sha256 }) => sha256));
  const where = "agent = ? AND version = ? AND tested_until >= ? ORDER BY key DESC";
  for (const other of await view.rows.find(RESULTS, where, [agent, version, tested_at])) {
    const held = other.actions.find(({ action, verdict }) => verdict === "hold" && promoted.has(action));
    const left = other.files.find(({ sha256 }) => !files.has(sha256));
    // Times may be as coarse as a day, so the order of recording breaks a tie.
    const later = other.tested_until === tested_at && seen.every(({ seq }) => seq > other.seq);
    if (!held || !left || later) continue;
    throw new RungsError(
      "conflict",
      `Board result ${other.result} holds ${held.action}, and some of these trials are no newer than its own. Run the suite again, or pool all of its files, such as ${left.file}.${seen.length > 0 ? ` ${SAME_BYTES}` : ""}`,
    );
  }
}
