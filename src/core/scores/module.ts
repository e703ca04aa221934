import { RUNG_CHANGED } from "../../ladder/events.js";
import {
  ATTEMPT_DISCOUNTED,
  CHECKS_TESTED,
  EVAL_ABANDONED,
  EVAL_OPENED,
  EVAL_SCORED,
  ITEM_LABELLED,
  LEVEL_CHANGED,
  RECALL_MEASURED,
  THRESHOLD_MOVED,
} from "../../ladder/scores/events.js";
import { withAbandoned, withScored } from "../../ladder/scores/holds.js";
import { withLabel, withLevel, withRecall } from "../../ladder/scores/trust-book.js";
import { withDiscount } from "../../ladder/standing.js";
import { fold, type StoreModule } from "../../store/module.js";
import type { Rows } from "../../store/rows.js";
import { refOf, STANDINGS, standingKey } from "../standings/tables.js";
import {
  actionKey,
  CAUGHT,
  EVAL_CYCLES,
  type EvalCycleRow,
  MOVES,
  RECENT_CYCLES,
  SCORES_MIGRATIONS,
  TRUST,
  trustBookOf,
} from "./tables.js";

const MOVES_KEPT = 100;

async function putCycle(rows: Rows, cycle: EvalCycleRow): Promise<void> {
  rows.put(EVAL_CYCLES, cycle);
  const recent = (await rows.get(RECENT_CYCLES, standingKey(cycle)))?.cycles ?? [];
  rows.put(RECENT_CYCLES, { ...refOf(cycle), cycles: withScored(recent, cycle, cycle.scored) });
}

/** What a bar's `scores` and an action's known failures are held against. */
export const scoresModule: StoreModule = {
  migrations: SCORES_MIGRATIONS,
  projections: [EVAL_CYCLES, RECENT_CYCLES, TRUST, MOVES, CAUGHT],
  folds: [
    fold(EVAL_OPENED, (rows, { time, facts }) =>
      putCycle(rows, { ...facts, time, scored: null, abandoned: null, receipt: null }),
    ),
    fold(EVAL_SCORED, async (rows, { time, facts }) =>
      putCycle(rows, { ...(await rows.require(EVAL_CYCLES, facts.id)), scored: { ...facts, time } }),
    ),
    fold(EVAL_ABANDONED, async (rows, { time, facts }) => {
      await rows.update(EVAL_CYCLES, facts.id, (row) => ({ ...row, abandoned: { by: facts.by, time } }));
      await rows.update(RECENT_CYCLES, standingKey(facts), (row) => ({
        ...row,
        cycles: withAbandoned(row.cycles, facts.id),
      }));
    }),
    fold(RUNG_CHANGED, async (rows, { facts: { evidence, receipt } }) => {
      if (evidence?.kind === "scores")
        await rows.update(EVAL_CYCLES, evidence.eval_cycle, (row) => ({ ...row, receipt }));
    }),
    fold(ITEM_LABELLED, async (rows, { seq, facts }) =>
      rows.put(TRUST, withLabel(await trustBookOf(rows, facts), facts, seq)),
    ),
    fold(RECALL_MEASURED, async (rows, { facts }) =>
      rows.put(TRUST, withRecall(await trustBookOf(rows, facts), facts)),
    ),
    fold(LEVEL_CHANGED, async (rows, event) =>
      rows.put(TRUST, withLevel(await trustBookOf(rows, event.facts), event.facts, event)),
    ),
    fold(THRESHOLD_MOVED, async (rows, { time, facts }) => {
      const earlier = (await rows.get(MOVES, actionKey(facts)))?.moves ?? [];
      const moves = [...earlier, { ...facts, time }].slice(-MOVES_KEPT);
      rows.put(MOVES, { agent: facts.agent, action: facts.action, moves });
    }),
    fold(CHECKS_TESTED, (rows, { facts: { agent, action, caught } }) => rows.put(CAUGHT, { agent, action, caught })),
    fold(ATTEMPT_DISCOUNTED, (rows, { facts }) =>
      rows.update(STANDINGS, standingKey(facts), (standing) => withDiscount(standing, facts.false_pass)),
    ),
  ],
};
