import type { JsonObject } from "../../../api/common.js";
import { RungsError } from "../../../api/errors.js";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import type { ScoredItem } from "../../../api/evals.js";
import { snapshotObject } from "../../../api/json.js";
import { DECISIONS } from "../../../core/decisions/tables.js";
import type { EvalCycleRow } from "../../../core/scores/tables.js";
import { scorerDigest } from "../../../ladder/scores/digests.js";
import { joinKey } from "../../../ledger/events.js";
import { isDial, type ScorerDefinition, scorersOf, withoutFields } from "../../../policy/evals.js";
import { someOf } from "../../../policy/wording.js";
import type { Transaction } from "../../../store/transaction.js";
import { isOutputOf, itemOfCall } from "./calls.js";
import { ITEM_KEPT, ITEMS, type ItemKept } from "./tables.js";

/** Stores the items that people will label or look at. One that has a label, or was erased, stays as it is. */
export async function keepItems(
  tx: Transaction,
  cycle: EvalCycleRow,
  definition: EvalDefinition,
  kept: readonly ScoredItem[],
): Promise<void> {
  const scorers = scorersOf(definition)
    .filter(({ kind }) => kind !== "reported")
    .map((scorer) => ({ scorer, digest: scorerDigest(definition, scorer) }));
  const questions = scorers.map(({ scorer }) => ({ name: scorer.name, asks: questionOf(scorer) }));
  const { agent, action } = cycle;
  for (const scored of kept) {
    // The hash mixes the sample with the disputed, so that an item's place in the queue tells nothing.
    const hash = Buffer.from(tx.keyed.fingerprint("item", joinKey(cycle.id, scored.id)), "base64url").toString(
      "hex",
      0,
      6,
    );
    const id = `itm_${cycle.id.slice(4, 18)}${hash}`;
    const before = await tx.rows.get(ITEMS, id);
    const item = before?.label || before?.erased ? null : await contentOf(tx, cycle, definition, scored);
    if (!item) continue;
    const verdicts = scorers.flatMap(({ scorer, digest }) => verdictOn(scored, scorer, digest));
    // A label is wasted on an item that the panel never scored.
    const judged = verdicts.some(({ judges }) => judges.length > 0 || definition.dials.length === 0);
    const facts = { item: id, eval: cycle.eval, agent, action, cycle: cycle.id, why: scored.why, verdicts };
    await tx.record(
      ITEM_KEPT,
      { ...facts, decision: cycle.calls && scored.id, wanted: scored.why !== "failed" && judged },
      { name: scored.id, item: withoutFields(item, definition.hide), scores: scored.scores, questions },
    );
  }
}

async function contentOf(
  tx: Transaction,
  cycle: EvalCycleRow,
  definition: EvalDefinition,
  scored: ScoredItem,
): Promise<JsonObject | null> {
  if (!cycle.calls) return snapshotObject(scored.item, `The item ${scored.id}`);
  const call = await tx.rows.get(DECISIONS, scored.id);
  if (call && isOutputOf(cycle, call)) return itemOfCall(tx, call, definition.item);
  throw new RungsError("invalid_input", `kept: ${scored.id} is no call of cycle ${cycle.cycle}.`);
}

function verdictOn({ scores }: ScoredItem, scorer: ScorerDefinition, digest: string): ItemKept["verdicts"] {
  const score = scores.find(({ name }) => name === scorer.name);
  if (!score || score.passed === null) return [];
  const judges = isDial(scorer)
    ? score.judges.map(({ judge, value }): [string, boolean] => [judge, value >= scorer.pass])
    : [];
  return [{ name: scorer.name, scorer: digest, judge: score.passed, judges }];
}

function questionOf(scorer: ScorerDefinition): string {
  switch (scorer.kind) {
    case "rubric":
      return `It would score ${scorer.pass} or more, from 1 to ${scorer.scale}. ${scorer.rubric}`;
    case "groundedness": {
      const claims =
        scorer.pass === 1 ? "Every claim is" : `At least ${Math.round(scorer.pass * 100)}% of its claims are`;
      return `${claims} supported by its field ${scorer.sources}. ${scorer.rubric ?? ""}`.trim();
    }
    case "phrases":
      return `It is free of the banned phrases: ${someOf(scorer.phrases)}.`;
    case "schema":
      return "It has the right structure.";
    default:
      return `It deserves to pass the check ${scorer.name}${scorer.kind === "expr" ? `: ${scorer.expr}` : "."}`;
  }
}
