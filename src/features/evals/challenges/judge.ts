import * as z from "zod";
import type { Challenge, ChallengePair, PairJudgment, PairScores } from "../../../api/challenges.js";
import { RungsError } from "../../../api/errors.js";
import { authorize } from "../../../core/access/roles.js";
import { name, parseInput, prose, withReason } from "../../../core/input.js";
import { requireVisible } from "../../../core/records.js";
import type { Session } from "../../../core/session.js";
import { challengeRef, PAIR_JUDGED, PAIRS_SCORED, type PairVerdict } from "../../../ladder/challenges/events.js";
import { canonical } from "../../../ledger/json.js";
import { someOf } from "../../../policy/wording.js";
import type { View } from "../../../store/transaction.js";
import { requireOpen, scorersFor } from "./lookup.js";
import { awaitsScorers, pairView } from "./pairs.js";
import { currentView } from "./read.js";
import { sideOf } from "./sides.js";
import { takeOverIfAutomatic } from "./sign.js";
import { awaitsPerson, PAIRS, type PairRow } from "./tables.js";

const marks = { a: z.boolean(), b: z.boolean() };
export const judgmentInput = z.strictObject({ ...marks, reason: prose.optional() });
export const pairScoresInput = z.strictObject({
  scorers: z.array(name).max(200),
  verdicts: z.array(z.strictObject({ pair: name, ...marks })).max(1000),
});

function unblinded(view: View, row: PairRow, { a, b }: PairJudgment): PairVerdict {
  const [challenger, incumbent] = sideOf(view, row) === "a" ? [a, b] : [b, a];
  return { position: row.position, challenger, incumbent };
}

export async function judgeChallengePair(
  { store, identity }: Session,
  id: string,
  input: PairJudgment,
): Promise<ChallengePair> {
  authorize(identity, "label items");
  const judgment = parseInput(judgmentInput, input);
  return store.write(async (tx) => {
    const row = await requireVisible(tx, identity, PAIRS, "pair", id);
    await requireOpen(tx, identity, row.challenge);
    if (!awaitsPerson(row)) {
      const cause = row.judgment ? `was judged by ${row.judgment.by}` : "has nothing to show, or has been erased";
      throw new RungsError("conflict", `The pair ${id} ${cause}.`);
    }
    const facts = { ...challengeRef(row), ...unblinded(tx, row, judgment), by: identity.name };
    await tx.record(PAIR_JUDGED, facts, withReason(judgment.reason));
    await takeOverIfAutomatic(tx, row.challenge);
    return pairView(tx, await tx.rows.require(PAIRS, id));
  });
}

export async function scoreChallengePairs(
  { store, identity }: Session,
  id: string,
  input: PairScores,
): Promise<Challenge> {
  authorize(identity, "run evals");
  const scores = parseInput(pairScoresInput, input);
  await store.write(async (tx) => {
    const state = await requireOpen(tx, identity, id);
    const scorers = await scorersFor(tx, state);
    if (!scorers)
      throw new RungsError(
        "conflict",
        `No scorers of ${state.action} have earned the right to vouch, so people must judge.`,
      );
    if (canonical(scores.scorers.toSorted()) !== canonical(scorers.names.toSorted()))
      throw new RungsError(
        "conflict",
        `The scorers that count are ${someOf(scorers.names)}. Score the pairs with those.`,
      );

    const verdicts = new Map<string, PairVerdict>();
    for (const { pair, ...marks } of scores.verdicts) {
      const row = await tx.rows.get(PAIRS, pair);
      if (row?.challenge !== id) throw new RungsError("invalid_input", `verdicts: ${pair} is no pair of ${id}.`);
      if (!verdicts.has(pair) && (await awaitsScorers(tx, row))) verdicts.set(pair, unblinded(tx, row, marks));
    }
    const facts = {
      ...challengeRef(state),
      by: identity.name,
      errors: scorers.errors,
      verdicts: [...verdicts.values()],
    };
    if (verdicts.size > 0) await tx.record(PAIRS_SCORED, facts);
    await takeOverIfAutomatic(tx, id);
  });
  return store.read((view) => currentView(view, id));
}
