import { RungsError } from "../../../api/errors.js";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import type { EvalCycle, EvalScoresInput, ScoreTally } from "../../../api/evals.js";
import { authorize } from "../../../core/access/roles.js";
import { parseInput } from "../../../core/input.js";
import { requireAction } from "../../../core/policies/current.js";
import { EVAL_CYCLES, type EvalCycleRow, trustBookOf } from "../../../core/scores/tables.js";
import { evalCycleView } from "../../../core/scores/view.js";
import type { Session } from "../../../core/session.js";
import { recordDemotion } from "../../../core/standings/changes.js";
import { promoteOrAnnounce } from "../../../core/standings/earning.js";
import { refOf, STANDINGS, standingKey } from "../../../core/standings/tables.js";
import { rungBelow } from "../../../ladder/rungs.js";
import { scoresEvidence } from "../../../ladder/scores/audit.js";
import { scorerDigest } from "../../../ladder/scores/digests.js";
import { EVAL_SCORED, type RecordedScore } from "../../../ladder/scores/events.js";
import { workTime } from "../../../ladder/scores/holds.js";
import { vouching } from "../../../ladder/scores/trust.js";
import { demoting, heldTo } from "../../../ladder/scores/verdict.js";
import { rangeOf, scorersOf } from "../../../policy/evals.js";
import type { Transaction } from "../../../store/transaction.js";
import { keepItems } from "./keep.js";
import { recordRecall, reviewLevels } from "./levels.js";
import { requireCycle, requireDefinition } from "./lookup.js";
import { requireOwnItems, runDigest } from "./open.js";
import { outcomesOf, recordOutcomes } from "./outcomes.js";
import { scoresInput } from "./shapes.js";

const NO_TALLY: Omit<ScoreTally, "name"> = { of: 0, scored: 0, failed: 0, mean: null, share: null, missing: 1 };

export async function recordEvalScores(
  { store, identity }: Session,
  id: string,
  input: EvalScoresInput,
): Promise<EvalCycle> {
  authorize(identity, "run evals");
  const given = parseInput(scoresInput, input);
  return store.write(async (tx) => {
    const cycle = await requireCycle(tx, identity, id);
    await requireOwnItems(tx, cycle, given.items_digest);
    if (evalCycleView(cycle).resumable) await record(tx, cycle, given, identity.name);
    return evalCycleView(await tx.rows.require(EVAL_CYCLES, id));
  });
}

async function record(tx: Transaction, cycle: EvalCycleRow, given: EvalScoresInput, by: string): Promise<void> {
  const definition = await requireDefinition(tx, cycle);
  // Recall comes first: a scorer that has just failed its known failures can neither pass this cycle nor demote.
  const lapsed = await recordRecall(tx, definition, cycle.id, given.known_failures);
  await reviewLevels(tx, definition);
  const book = await trustBookOf(tx.rows, cycle);
  const vouched = vouching(book, definition);
  const [[scoring, counting], sent] = [runDigest(definition, vouched), given.digest.split(".")];
  if (sent[0] !== scoring)
    throw new RungsError(
      "conflict",
      `The eval ${definition.name} changed while this cycle was being scored. Run it again.`,
    );

  const false_pass = sent[1] === counting ? vouched.false_pass : null;
  const outcomes = false_pass === null ? [] : await outcomesOf(tx, cycle, given.verdicts);
  const { items_digest, items, sampled, disputed, judges_degraded, cost } = given;
  const scores = scoresOf(cycle, definition, lapsed, given);
  const facts = {
    id: cycle.id,
    ...refOf(cycle),
    by,
    items_digest,
    items,
    sampled,
    disputed,
    scores,
    judges_degraded,
    cost,
  };
  await tx.record(EVAL_SCORED, { ...facts, outcomes: (cycle.scored?.outcomes ?? 0) + outcomes.length });
  await demoteIfDue(tx, cycle, demoting(scores, book));
  await keepItems(tx, cycle, definition, given.kept);
  if (false_pass !== null) await recordOutcomes(tx, cycle, outcomes, false_pass);
  if (await tx.rows.get(STANDINGS, standingKey(cycle))) await promoteOrAnnounce(tx, cycle);
}

function scoresOf(
  cycle: EvalCycleRow,
  definition: EvalDefinition,
  lapsed: readonly string[],
  given: EvalScoresInput,
): RecordedScore[] {
  const scorers = new Map(scorersOf(definition).map((scorer) => [scorer.name, scorer]));
  const frozen = [...cycle.scorers, ...cycle.thresholds].map(({ name }) => name);
  return [...new Set([...scorers.keys(), ...frozen])].map((name) => {
    const scorer = scorers.get(name);
    const tally = (scorer && given.items > 0 && given.scores.find((score) => score.name === name)) || NO_TALLY;
    const score = heldTo(cycle, {
      ...tally,
      name,
      set_aside: lapsed.includes(name) ? "known_failures" : null,
      scorer: scorer ? scorerDigest(definition, scorer) : null,
      range: scorer && scorer.kind !== "reported" ? rangeOf(scorer) : null,
    });
    const earlier = cycle.scored?.scores.find((each) => each.name === name);
    return earlier && stands(earlier, score) ? earlier : score;
  });
}

/** Scoring again fills in what went unmeasured. It cannot throw the dice again on a miss, or on a known failure. */
function stands({ result, set_aside }: RecordedScore, later: RecordedScore): boolean {
  if (result === "missed" || set_aside === "known_failures") return true;
  return result !== "unmeasured" && later.set_aside === "changed";
}

/** A cycle demotes once, and only for work that was done on the present rung. */
async function demoteIfDue(tx: Transaction, cycle: EvalCycleRow, missed: string[]): Promise<void> {
  const evidence = scoresEvidence(cycle, missed);
  const standing = await tx.rows.get(STANDINGS, standingKey(cycle));
  if (!evidence || !standing || cycle.receipt !== null || workTime(cycle) < standing.rung_since) return;
  const governed = await requireAction(tx, cycle);
  const to = rungBelow(governed.action, standing.step.rung);
  if (to) await recordDemotion(tx, governed, standing, { to, cause: "scores", evidence });
}
