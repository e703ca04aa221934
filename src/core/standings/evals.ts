import {
  BOARD_RECORDED,
  EVALUATOR_CHANGED,
  EVALUATOR_REVOKED,
  EVALUATOR_SIGNED,
  type EvaluatorChanged,
  TRACE_REVIEWED,
} from "../../ladder/evals/events.js";
import { checkEvals, type EvalsCheck } from "../../ladder/evals/rule.js";
import {
  type EvaluatorHistory,
  evaluatorsOf,
  noResults,
  type VersionResults,
  withResult,
  withReview,
} from "../../ladder/evals/state.js";
import type { StandingRef } from "../../ladder/events.js";
import { joinKey } from "../../ledger/events.js";
import { type Fold, fold, type StoreModule } from "../../store/module.js";
import type { RowReader } from "../../store/rows.js";
import { createDocumentTables } from "../../store/schema.js";
import { documentTable } from "../../store/table.js";
import type { View } from "../../store/transaction.js";
import { currentPolicy, governing } from "../policies/current.js";

/** What a bar's `evals` is held against. */

const VERSION_RESULTS = documentTable<VersionResults>("version_results", (row) => joinKey(row.agent, row.version));

/** Its latest change, and all that people have said of it. */
export interface EvaluatorRow extends EvaluatorChanged {
  time: number;
  history: { act: "signed" | "revoked"; by: string; time: number; seq: number }[];
}

export const EVALUATORS = documentTable<EvaluatorRow>("evaluators", (row) => row.evaluator, {
  agent: (row) => row.agent,
});

export async function resultsOf(rows: RowReader, ref: Omit<StandingRef, "action">): Promise<VersionResults> {
  return (await rows.get(VERSION_RESULTS, joinKey(ref.agent, ref.version))) ?? noResults(ref);
}

function foldAct(type: typeof EVALUATOR_SIGNED, act: "signed" | "revoked"): Fold {
  return fold(type, (rows, { seq, time, facts: { evaluator, by } }) =>
    rows.update(EVALUATORS, evaluator, (row) => ({ ...row, history: [...row.history, { act, by, time, seq }] })),
  );
}

export const evalsModule: StoreModule = {
  migrations: [createDocumentTables("evals-1", { version_results: {}, evaluators: { columns: { agent: "text" } } })],
  projections: [VERSION_RESULTS, EVALUATORS],
  folds: [
    fold(BOARD_RECORDED, async (rows, { facts }) =>
      rows.put(VERSION_RESULTS, withResult(await resultsOf(rows, facts), facts)),
    ),
    fold(TRACE_REVIEWED, async (rows, { facts }) =>
      rows.put(VERSION_RESULTS, withReview(await resultsOf(rows, facts), facts)),
    ),
    fold(EVALUATOR_CHANGED, async (rows, { time, facts }) =>
      rows.put(EVALUATORS, { ...facts, time, history: (await rows.get(EVALUATORS, facts.evaluator))?.history ?? [] }),
    ),
    foldAct(EVALUATOR_SIGNED, "signed"),
    foldAct(EVALUATOR_REVOKED, "revoked"),
  ],
};

/** Null where the action's bar has no `evals`. */
export async function evalsOf(view: View, ref: StandingRef): Promise<EvalsCheck | null> {
  const governed = await governing(view, ref);
  const bar = governed?.action.bar.evals;
  const current = bar && (await currentPolicy(view));
  if (!current) return null;
  const results = await resultsOf(view.rows, ref);
  const histories = new Map<string, EvaluatorHistory>();
  for (const id of evaluatorsOf(results, ref.action))
    histories.set(id, (await view.rows.require(EVALUATORS, id)).history);
  return checkEvals({ ...governed, policy: current.policy, bar, results, histories, now: view.now });
}
