import type { EvalDefinition } from "../../../api/eval-definitions.js";
import type { EvalScoresInput } from "../../../api/evals.js";
import { trustBookOf } from "../../../core/scores/tables.js";
import { knownFailuresOf, scorerDigest } from "../../../ladder/scores/digests.js";
import { LEVEL_CHANGED, RECALL_MEASURED } from "../../../ladder/scores/events.js";
import { trustIn } from "../../../ladder/scores/trust.js";
import { scorersOf } from "../../../policy/evals.js";
import type { Transaction } from "../../../store/transaction.js";

/** Moves each scorer to the level that its labels and recall now call for. */
export async function reviewLevels(tx: Transaction, definition: EvalDefinition): Promise<void> {
  const { agent, action } = definition;
  for (const scorer of scorersOf(definition)) {
    const { state, due } = trustIn(await trustBookOf(tx.rows, definition), definition, scorer);
    if (due) await tx.record(LEVEL_CHANGED, { agent, action, name: scorer.name, scorer: state.scorer, ...due });
  }
}

/** An outage is no measure of recall, unless what was scored is already too little. Gives the scorers that fell short. */
export async function recordRecall(
  tx: Transaction,
  definition: EvalDefinition,
  cycle: string,
  results: EvalScoresInput["known_failures"],
): Promise<string[]> {
  const { agent, action, trust } = definition;
  const short: string[] = [];
  for (const scorer of scorersOf(definition)) {
    const { names, list } = knownFailuresOf(definition, scorer.name);
    const own = new Map(
      results.filter((each) => each.scorer === scorer.name).map(({ name, caught }) => [name, caught]),
    );
    const missed = names.filter((name) => own.get(name) === false);
    const complete = names.every((name) => typeof own.get(name) === "boolean");
    const tooFew = (names.length - missed.length) / names.length < trust.recall;
    if (names.length === 0 || !(complete || tooFew)) continue;
    if (tooFew) short.push(scorer.name);
    const recall = { list, of: names.length, missed };
    await tx.record(RECALL_MEASURED, { agent, action, scorer: scorerDigest(definition, scorer), cycle, recall });
  }
  return short;
}
