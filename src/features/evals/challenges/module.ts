import {
  CHALLENGE_OPENED,
  CHALLENGE_SIGNED,
  CHALLENGE_WITHDRAWN,
  type ChallengeRef,
  PAIR_ADDED,
  PAIR_JUDGED,
  PAIRS_SCORED,
} from "../../../ladder/challenges/events.js";
import { followChallenge, openedChallenge } from "../../../ladder/challenges/state.js";
import { ATTEMPT_STARTED, RUNG_CHANGED, type StandingRef } from "../../../ladder/events.js";
import type { LedgerEvent } from "../../../ledger/events.js";
import { fold, type StoreModule } from "../../../store/module.js";
import type { Rows } from "../../../store/rows.js";
import { eraseWithCalls, erasureFold } from "../erasure.js";
import { CHALLENGES, CHALLENGES_MIGRATIONS, latestChallenge, PAIRS, type PairRow, pairId } from "./tables.js";

function follow(rows: Rows, event: LedgerEvent<ChallengeRef>): Promise<void> {
  return rows.update(CHALLENGES, event.facts.challenge, (state) => followChallenge(state, event));
}

async function followStanding(rows: Rows, event: LedgerEvent<StandingRef>): Promise<void> {
  const state = await latestChallenge(rows, event.facts);
  if (state && !state.end) rows.put(CHALLENGES, followChallenge(state, event));
}

async function putWithContent(rows: Rows, row: PairRow, seq: number): Promise<void> {
  rows.put(PAIRS, row);
  await eraseWithCalls(rows, row.decisions, seq);
}

export const challengesModule: StoreModule = {
  migrations: CHALLENGES_MIGRATIONS,
  projections: [CHALLENGES, PAIRS],
  folds: [
    fold(CHALLENGE_OPENED, (rows, event) => rows.put(CHALLENGES, openedChallenge(event))),
    fold(PAIR_ADDED, follow),
    fold(PAIR_JUDGED, follow),
    fold(PAIRS_SCORED, follow),
    fold(CHALLENGE_SIGNED, follow),
    fold(CHALLENGE_WITHDRAWN, follow),
    fold(RUNG_CHANGED, followStanding),
    fold(ATTEMPT_STARTED, followStanding),

    fold(PAIR_ADDED, (rows, { seq, facts }) =>
      putWithContent(rows, { ...facts, seq, erased: false, scored: false, judgment: null }, seq),
    ),
    fold(PAIR_JUDGED, async (rows, { seq, time, facts }) => {
      const judgment = { challenger: facts.challenger, incumbent: facts.incumbent, by: facts.by, time, seq };
      await putWithContent(rows, { ...(await rows.require(PAIRS, pairId(facts))), judgment }, seq);
    }),
    fold(PAIRS_SCORED, async (rows, { facts: { challenge, verdicts } }) => {
      for (const { position } of verdicts)
        await rows.update(PAIRS, pairId({ challenge, position }), (row) => ({ ...row, scored: true }));
    }),
    erasureFold(PAIRS),
  ],
};
