import type { StandingRef } from "../../ladder/events.js";
import type { ActionRef, CycleOpened, CycleScored, ThresholdMoved } from "../../ladder/scores/events.js";
import type { ScoredCycle } from "../../ladder/scores/holds.js";
import { emptyTrust, type TrustBook } from "../../ladder/scores/trust-book.js";
import { verdictOf } from "../../ladder/scores/verdict.js";
import { joinKey } from "../../ledger/events.js";
import type { RowReader } from "../../store/rows.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import { standingKey } from "../standings/tables.js";

export function actionKey({ agent, action }: ActionRef): string {
  return joinKey(agent, action);
}

export interface EvalCycleRow extends CycleOpened {
  time: number;
  scored: (CycleScored & { time: number }) | null;
  abandoned: { by: string; time: number } | null;
  receipt: string | null;
}

/** A standing has one cycle of each name. */
export function cycleName(ref: StandingRef & { cycle: string }): string {
  return joinKey(standingKey(ref), ref.cycle);
}

export const EVAL_CYCLES = documentTable<EvalCycleRow>("eval_cycles", (row) => row.id, {
  agent: (row) => row.agent,
  eval: (row) => row.eval,
  name: cycleName,
  status: (row) => (row.abandoned ? "abandoned" : row.scored ? verdictOf(row.scored).status : "open"),
  items_digest: ({ scored, abandoned }) =>
    scored?.items && !abandoned ? joinKey(actionKey(scored), scored.items_digest) : null,
});

export const RECENT_CYCLES = documentTable<StandingRef & { cycles: ScoredCycle[] }>("recent_cycles", standingKey);

export const TRUST = documentTable<TrustBook>("scorer_trust", actionKey);

export async function trustBookOf(rows: RowReader, ref: ActionRef): Promise<TrustBook> {
  return (await rows.get(TRUST, actionKey(ref))) ?? emptyTrust(ref);
}

export const MOVES = documentTable<ActionRef & { moves: (ThresholdMoved & { time: number })[] }>(
  "threshold_moves",
  actionKey,
);

export const CAUGHT = documentTable<ActionRef & { caught: string[] }>("caught_failures", actionKey);

export const SCORES_MIGRATIONS = [
  createDocumentTables("scores-1", {
    eval_cycles: {
      columns: { agent: "text", eval: "text", name: "text", status: "text", items_digest: "text" },
      indexes: [["eval", "key"], ["name"], ["items_digest"]],
    },
    recent_cycles: {},
    scorer_trust: {},
    threshold_moves: {},
    caught_failures: {},
  }),
];
