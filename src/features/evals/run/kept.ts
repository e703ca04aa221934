import type { EvalDefinition } from "../../../api/eval-definitions.js";
import type { ItemScore, ScoredItem } from "../../../api/evals.js";
import { withoutFields } from "../../../policy/evals.js";
import { byRank, rankOf } from "./sample.js";
import type { Entry } from "./source.js";

const MAX_KEPT = 500;
const MAX_KEPT_BYTES = 8_000_000;
const EXAMPLES_A_SCORER = 10;

export interface Scored {
  entry: Entry;
  scores: ItemScore[];
}

export function isDisputed({ scores }: Scored): boolean {
  return scores.some(({ disputed }) => disputed);
}

/** Admits failing items until each scorer that fails them has enough examples. */
export function exampleFilter(): (scored: Scored) => boolean {
  const taken = new Map<string, number>();
  return ({ scores }) => {
    const wanting = scores.filter(({ name, passed }) => passed === false && (taken.get(name) ?? 0) < EXAMPLES_A_SCORER);
    for (const { name } of wanting) taken.set(name, (taken.get(name) ?? 0) + 1);
    return wanting.length > 0;
  };
}

/** What the ledger keeps for people. The draw for labels looks at no score, or agreement on it would be biased. */
export function chooseKept(
  { label, hide }: EvalDefinition,
  seed: string,
  sample: Scored[],
  failing: Scored[],
): ScoredItem[] {
  const shuffled = sample
    .filter(({ entry }) => entry.item !== null)
    .map((scored) => ({ ...scored, rank: rankOf(seed, "label", scored.entry.key) }))
    .sort(byRank);
  const rest = shuffled.slice(label);
  const groups = [
    ["sample", shuffled.slice(0, label)],
    ["disputed", rest.filter(isDisputed)],
    ["failed", [...rest.filter((scored) => !isDisputed(scored)), ...failing].filter(exampleFilter())],
  ] as const;
  const kept: ScoredItem[] = [];
  let bytes = 0;
  for (const [why, group] of groups) {
    for (const { entry, scores } of group) {
      const item = entry.call || entry.item === null ? {} : { item: withoutFields(entry.item, hide) };
      const next = { id: entry.name, ...item, why, scores };
      bytes += Buffer.byteLength(JSON.stringify(next));
      if (bytes > MAX_KEPT_BYTES || kept.length === MAX_KEPT) return kept;
      kept.push(next);
    }
  }
  return kept;
}
