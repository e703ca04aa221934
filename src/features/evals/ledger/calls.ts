import * as z from "zod";
import type { JsonObject, Page, PageQuery } from "../../../api/common.js";
import type { Decision } from "../../../api/decisions.js";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import type { EvalCall } from "../../../api/evals.js";
import { isJsonObject } from "../../../api/json.js";
import { authorize } from "../../../core/access/roles.js";
import { awaitsOutcome, DECISIONS, type DecisionRow } from "../../../core/decisions/tables.js";
import { decisionView } from "../../../core/decisions/view.js";
import { paging, parseInput } from "../../../core/input.js";
import { boundedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import type { StandingRef } from "../../../ladder/events.js";
import type { CycleOpened } from "../../../ladder/scores/events.js";
import { idFloor } from "../../../ledger/ids.js";
import type { Filter } from "../../../store/paging.js";
import type { View } from "../../../store/transaction.js";
import { requireCycle, requireDefinition } from "./lookup.js";

export type Window = NonNullable<CycleOpened["calls"]>;

export const callQuery = z.strictObject(paging);

export function callsIn({ agent, action, version }: StandingRef, { from, to }: Window): Filter[] {
  return [
    ["action = ? AND agent = ? AND version = ? AND canary IS NULL AND state <> 'missed'", action, agent, version],
    ["key >= ? AND key < ?", idFloor("dec", from), idFloor("dec", to + 1)],
  ];
}

/** A call that was refused for want of permission is no part of the job. One that failed a check is. */
export function isOutputOf({ agent, action, version, calls }: CycleOpened, row: DecisionRow): boolean {
  if (!calls || row.agent !== agent || row.action !== action || row.version !== version) return false;
  if (row.canary || row.state === "missed" || row.time < calls.from || row.time > calls.to) return false;
  return calls.label === null ? row.unit !== null || row.state !== "denied" : row.unit?.cycle.label === calls.label;
}

/** Only a call that ran has an output to score. */
function hasPart({ state }: DecisionRow, part: EvalDefinition["item"]): boolean {
  return part !== "output" || ["released", "succeeded", "failed", "unknown"].includes(state);
}

/** The agent's own work is scored, and not a reviewer's edit of it. Null once erased, or for an unreported output. */
export async function itemOfCall(
  view: View,
  row: DecisionRow,
  part: EvalDefinition["item"],
): Promise<JsonObject | null> {
  const { erased, tool, args, original_args, context, result }: Decision = await decisionView(view, row);
  if (erased) return null;
  const output = result?.output ?? null;
  if (part === "output") return output === null || isJsonObject(output) ? output : { output };
  return part === "args" ? (original_args ?? args) : { tool, args: original_args ?? args, context, output };
}

export async function listEvalCalls(
  { store, identity }: Session,
  id: string,
  input: PageQuery = {},
): Promise<Page<EvalCall>> {
  authorize(identity, "run evals");
  const page = parseInput(callQuery, input);
  return store.read(async (view) => {
    const cycle = await requireCycle(view, identity, id);
    if (!cycle.calls) return { items: [], next: null };
    const definition = await requireDefinition(view, cycle);
    return boundedPage(view, DECISIONS, callsIn(cycle, cycle.calls), page, async (_, row) => {
      if (!isOutputOf(cycle, row) || !hasPart(row, definition.item)) return null;
      const { judge, person } = row.judgments;
      const item = await itemOfCall(view, row, definition.item);
      return { decision: row.id, item, awaiting: awaitsOutcome(row), scores: { ...judge?.scores, ...person?.scores } };
    });
  });
}
