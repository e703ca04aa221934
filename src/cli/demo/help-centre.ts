import type { EmbeddedRungs } from "../../api/embedded.js";
import type { LabelInput, ScoredItem } from "../../api/evals.js";
import { Tally } from "../../features/evals/run/tally.js";
import { articleFor, type Flaw, JUDGES, scoresOf } from "./articles.js";
import { ARTICLES } from "./policy.js";

const ITEMS = 20;
const TO_LABEL = 8;
/** The first comes while the judges only report, and the second once they block. */
const INVENTS_ON = [4, 22];
const PUSHY_ON = 12;
const RATE_LIMITED_ON = 24;
const COST_OF_A_JUDGMENT = 0.003;

const LABELS: Record<Flaw, LabelInput> = {
  invented: { good: false, failed: ["groundedness"], reason: "We make no such promise." },
  pushy: { good: false, failed: ["banned phrases", "tone"] },
  curt: { good: false, failed: ["tone"], reason: "It brushes the reader off." },
};

function flawOf(day: number, number: number): Flaw | null {
  if (number === 2 || number === 6 || (number === 13 && day % 6 === 0)) return "invented";
  if (INVENTS_ON.includes(day) && number > TO_LABEL && number % 2 === 0) return "invented";
  if (day === PUSHY_ON && number === 7) return "pushy";
  return number === 4 ? "curt" : null;
}

/** Records a day's batch with scripted scores, so that no model is asked. Unless it is the last, a person labels it. */
export async function scoreArticles(rungs: EmbeddedRungs, day: number, last: boolean): Promise<void> {
  const evaluator = rungs.as({ name: "ci", role: "evaluator" });
  const judges = day === RATE_LIMITED_ON ? JUDGES.slice(0, 1) : JUDGES;
  const batch = Array.from({ length: ITEMS }, (_, index) => {
    const article = articleFor(day, index + 1, flawOf(day, index + 1));
    return { ...article, scores: scoresOf(article, day, index + 1, judges) };
  });
  const tallies = new Map<string, Tally>();
  for (const score of batch.flatMap(({ scores }) => scores))
    tallies
      .set(score.name, tallies.get(score.name) ?? new Tally(score.name))
      .get(score.name)
      ?.add(score);
  const kept = batch.flatMap(({ item, scores }, index): ScoredItem[] => {
    const why = index < TO_LABEL ? "sample" : scores.some(({ passed }) => !passed) && "failed";
    return why ? [{ id: item.id, item, why, scores }] : [];
  });

  const name = `simulated day ${day}`;
  const { cycle, digest, definition } = await evaluator.openEvalCycle({ eval: ARTICLES, cycle: name, source: "file" });
  await evaluator.recordEvalScores(cycle.id, {
    ...{ digest, items_digest: name, items: ITEMS, sampled: ITEMS, kept, verdicts: [] },
    disputed: batch.filter(({ scores }) => scores.some(({ disputed }) => disputed)).length,
    scores: [...tallies.values()].map((tally) => tally.figures()),
    judges_degraded: JUDGES.slice(judges.length).map((judge) => ({
      judge,
      asked: ITEMS,
      failed: ITEMS,
      cause: "rate_limited",
    })),
    cost: ITEMS * judges.length * COST_OF_A_JUDGMENT,
    known_failures: definition.known_failures.flatMap(({ name, fails }) =>
      fails.map((scorer) => ({ name, scorer, caught: true })),
    ),
  });
  if (last) return;

  const editor = rungs.as({ name: "editor", role: "reviewer" });
  const { items } = await editor.listEvalItems({ eval_cycle: cycle.id, awaiting: "label" });
  await Promise.all(
    items.map(({ id, name }) => {
      const flaw = batch.find(({ item }) => item.id === name)?.flaw;
      return editor.labelEvalItem(id, flaw ? LABELS[flaw] : { good: true });
    }),
  );
}
