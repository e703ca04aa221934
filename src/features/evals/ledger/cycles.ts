import * as z from "zod";
import type { Page } from "../../../api/common.js";
import { CYCLE_STATUSES, type EvalCycle, type EvalCycleQuery } from "../../../api/evals.js";
import { authorize, visibleTo } from "../../../core/access/roles.js";
import { name, paging, parseInput } from "../../../core/input.js";
import { viewedPage } from "../../../core/records.js";
import { EVAL_CYCLES } from "../../../core/scores/tables.js";
import { evalCycleView } from "../../../core/scores/view.js";
import type { Session } from "../../../core/session.js";
import type { Filter } from "../../../store/paging.js";
import { requireCycle } from "./lookup.js";

export const cycleQuery = z.strictObject({
  eval: name.optional(),
  agent: name.optional(),
  status: z.enum(CYCLE_STATUSES).optional(),
  ...paging,
});

export async function getEvalCycle({ store, identity }: Session, id: string): Promise<EvalCycle> {
  authorize(identity, "read evidence");
  return store.read(async (view) => evalCycleView(await requireCycle(view, identity, id)));
}

export async function listEvalCycles(
  { store, identity }: Session,
  input: EvalCycleQuery = {},
): Promise<Page<EvalCycle>> {
  authorize(identity, "read evidence");
  const { eval: name, agent, status, ...page } = parseInput(cycleQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [["eval = ?", name], ["agent = ?", agent], ["status = ?", status], visibleTo(identity)];
  return store.read((view) =>
    viewedPage(view, EVAL_CYCLES, filters, { ...page, descending: true }, async (_, row) => evalCycleView(row)),
  );
}
