import type { EvalScoresInput, ItemScore } from "../../../api/evals.js";
import type { Checked } from "./passes.js";
import type { Entry, Source } from "./source.js";

type Verdicts = EvalScoresInput["verdicts"];

interface Judging {
  source: Source;
  /** With the dials' scores added to its sample. */
  checked: Checked;
  counting: string[];
  /** Those of `counting` that are dials. */
  dials: string[];
  judge(entries: Entry[], dials: string[]): Promise<ItemScore[][]>;
}

/** What the counting scorers make of the calls that await an outcome. A call that any cannot decide is left to people. */
export async function verdictsOn({ source, checked, counting, dials, judge }: Judging): Promise<Verdicts> {
  if (counting.length === 0) return [];
  const decides = (scores: ItemScore[]): boolean =>
    scores.every(({ name, passed, disputed }) => !counting.includes(name) || (passed !== null && !disputed));
  const open = new Map(
    [...checked.awaiting]
      .map(([key, scores]) => [key, checked.sample.get(key)?.scores ?? scores] as const)
      .filter(([, scores]) => decides(scores)),
  );
  const unjudged = new Set(dials.length === 0 ? [] : [...open.keys()].filter((key) => !checked.sample.has(key)));
  for await (const batch of unjudged.size === 0 ? [] : source()) {
    const entries = batch.filter(({ key }) => unjudged.has(key));
    const judged = await judge(entries, dials);
    for (const [index, { key }] of entries.entries()) {
      open.set(key, [...(open.get(key) ?? []), ...(judged[index] ?? [])]);
      unjudged.delete(key);
    }
    if (unjudged.size === 0) break;
  }
  return [...open]
    .filter(([key, scores]) => !unjudged.has(key) && decides(scores))
    .map(([decision, scores]) => ({
      decision,
      failed: scores.filter(({ name, passed }) => passed === false && counting.includes(name)).map(({ name }) => name),
    }));
}
