import type { EffectToUndo } from "../../api/checkpoints/protocol.js";
import type { Page } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import { authorize } from "../../core/access/roles.js";
import { DECISIONS, type DecisionRow } from "../../core/decisions/tables.js";
import { decisionView } from "../../core/decisions/view.js";
import { parseInput, runName } from "../../core/input.js";
import type { Session } from "../../core/session.js";
import type { View } from "../../store/transaction.js";
import { effectsQuery } from "./input.js";
import { requireCourse } from "./lookup.js";
import { SLOTS, type SlotRow } from "./tables.js";

const SLOTS_AT_ONCE = 200;
/** Each may hold megabytes. */
const EFFECTS_IN_A_PAGE = 20;

export interface Slot extends Omit<SlotRow, "undo"> {
  call: DecisionRow;
  undo: DecisionRow | null;
}

export async function slotWithCalls(view: View, row: SlotRow): Promise<Slot> {
  const call = await view.rows.require(DECISIONS, row.decision);
  return { ...row, call, undo: row.undo === null ? null : await view.rows.require(DECISIONS, row.undo) };
}

export function stands({ call, undo }: Slot): boolean {
  return call.effect !== "read" && call.state === "succeeded" && undo?.state !== "succeeded";
}

/** The writes that were released, newest first. */
export async function* effectsOf(
  view: View,
  { serial }: { serial: string },
  { segment, before }: { segment?: number; before?: Pick<SlotRow, "segment" | "seq"> } = {},
): AsyncGenerator<Slot, void> {
  const clause = `serial = ? AND segment >= ? AND (segment, seq) < (?, ?) ORDER BY segment DESC, seq DESC LIMIT ?`;
  let from = before ?? { segment: segment ?? Number.MAX_SAFE_INTEGER, seq: Number.MAX_SAFE_INTEGER };
  for (let more = true; more; ) {
    const rows = await view.rows.find(SLOTS, clause, [serial, segment ?? 1, from.segment, from.seq, SLOTS_AT_ONCE]);
    const calls = await view.rows.getMany(
      DECISIONS,
      rows.map((row) => row.decision),
    );
    for (const [index, row] of rows.entries()) {
      const call = calls[index];
      if (call && call.effect !== "read" && call.released_at !== null) yield await slotWithCalls(view, row);
      from = row;
    }
    more = rows.length === SLOTS_AT_ONCE;
  }
}

/** What a worker has to undo. An erased call is left out, since nothing says how. */
export async function listEffectsToUndo(
  { store, identity }: Session,
  agent: string,
  run: string,
  query: { segment?: number; after?: string },
): Promise<Page<EffectToUndo>> {
  authorize(identity, "put calls to the gate", agent);
  const ref = { agent, run: parseInput(runName, run, "run") };
  const { segment, after } = parseInput(effectsQuery, query);
  const before = after === undefined ? undefined : placeOf(after);
  return store.read(async (view) => {
    const items: EffectToUndo[] = [];
    for await (const slot of effectsOf(view, await requireCourse(view, ref), { segment, before })) {
      const call = stands(slot) ? await decisionView(view, slot.call) : null;
      if (!call || call.erased) continue;
      items.push({ decision: call.id, tool: call.tool, args: call.args, output: call.result?.output ?? null });
      if (items.length === EFFECTS_IN_A_PAGE) return { items, next: `${slot.segment}-${slot.seq}` };
    }
    return { items, next: null };
  });
}

function placeOf(cursor: string): Pick<SlotRow, "segment" | "seq"> {
  const [, segment, seq] = /^(\d{1,4})-(\d{1,15})$/.exec(cursor) ?? [];
  if (seq !== undefined) return { segment: Number(segment), seq: Number(seq) };
  throw new RungsError("invalid_input", "`after` is not a cursor. Pass the `next` of the previous page.");
}
