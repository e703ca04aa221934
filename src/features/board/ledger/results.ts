import * as z from "zod";
import type { BoardResult, BoardResultQuery, RecordedAction } from "../../../api/board-records.js";
import type { Page } from "../../../api/common.js";
import { authorize, visibleTo } from "../../../core/access/roles.js";
import { isoTime, name, paging, parseInput } from "../../../core/input.js";
import { requireVisible, viewedPage } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import { evalsOf } from "../../../core/standings/evals.js";
import { holdCauses } from "../../../ladder/board-verdict.js";
import { BOARD_RECORDED } from "../../../ladder/evals/events.js";
import type { Filter } from "../../../store/paging.js";
import type { View } from "../../../store/transaction.js";
import { RESULTS, type ResultRow } from "./tables.js";

export const resultQuery = z.strictObject({ agent: name.optional(), version: name.optional(), ...paging });

export async function getBoardResult({ store, identity }: Session, id: string): Promise<BoardResult> {
  authorize(identity, "read evidence");
  return store.read(async (view) =>
    resultView(view, await requireVisible(view, identity, RESULTS, "board result", id)),
  );
}

/** Newest first. */
export async function listBoardResults(
  { store, identity }: Session,
  input: BoardResultQuery = {},
): Promise<Page<BoardResult>> {
  const { agent, version, ...page } = parseInput(resultQuery, input);
  authorize(identity, "read evidence", agent);
  const filters: Filter[] = [["agent = ?", agent], ["version = ?", version], visibleTo(identity)];
  return store.read((view) => viewedPage(view, RESULTS, filters, { ...page, descending: true }, resultView));
}

export async function resultView(view: View, row: ResultRow): Promise<BoardResult> {
  const { result, by, agent, version, model, files, evaluator, traces, actions: recorded } = structuredClone(row);
  const actions: RecordedAction[] = [];
  for (const each of recorded) {
    const check = await evalsOf(view, { agent, action: each.action, version });
    const why_not = check && (check.result === result ? check.fault : `board result ${check.result} has replaced it`);
    actions.push({ ...each, causes: holdCauses(each.figures), meets_bar: check && why_not === null, why_not });
  }
  const warnings = row.warnings === 0 ? [] : ((await view.content(BOARD_RECORDED, row.seq))?.warnings ?? null);
  return {
    ...{ id: result, time: isoTime(row.time), by, agent, version, model, tested_at: isoTime(row.tested_at) },
    ...{ files, evaluator, traces, warnings, actions },
  };
}
