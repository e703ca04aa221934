import type { RunEvalOptions } from "../../../api/eval-runs.js";
import type { EvalScoresInput, ItemScore, OpenedEvalCycle } from "../../../api/evals.js";
import { mapBounded } from "../map-bounded.js";
import { chooseKept, isDisputed, type Scored } from "./kept.js";
import { pacer } from "./pace.js";
import { checkAll, survey } from "./passes.js";
import { samplerFor } from "./sample.js";
import { type Scorers, scoreItem } from "./score-item.js";
import type { Entry, Source } from "./source.js";
import { Tally } from "./tally.js";
import { verdictsOn } from "./verdicts.js";

/** More than any judge takes at once: the panel keeps to each one's own limit. */
const PANEL_WIDTH = 1000;
const KNOWN_FAILURE_WIDTH = 8;

/** All the figures of one cycle. */
export async function scoreCycle(
  scorers: Scorers,
  { definition, digest, seed, counting }: OpenedEvalCycle,
  source: Source,
  { signal, onProgress, onWarning }: RunEvalOptions,
): Promise<EvalScoresInput> {
  const pace = pacer(signal);
  const dials = definition.dials.map(({ name }) => name);
  const counter =
    (total: number, stage: "checks" | "judges", done = 0) =>
    () =>
      onProgress?.(++done, total, stage);
  const judge = (entries: Entry[], names: string[], onItem?: () => void): Promise<ItemScore[][]> =>
    mapBounded(entries, PANEL_WIDTH, ({ item }) =>
      pace()
        .then(() => scoreItem(scorers, item, names))
        .finally(onItem),
    );

  const sampler = samplerFor(definition, seed);
  const surveyed = await survey(source, sampler, pace);
  if (sampler?.warning) onWarning?.(sampler.warning, "sample");
  const drawn = sampler?.draw() ?? new Map<string, number>();
  const checked = await checkAll(scorers, { source, surveyed, drawn, pace, onItem: counter(surveyed.items, "checks") });

  const sample = [...drawn.keys()].map((key) => checked.sample.get(key) as Scored);
  const entries = dials.length > 0 ? sample.map(({ entry }) => entry) : [];
  const judged = await judge(entries, dials, counter(sample.length, "judges"));
  const dialTallies = dials.map((name) => new Tally(name));
  for (const [index, scored] of sample.entries()) {
    const scores = judged[index] ?? [];
    for (const [dial, score] of scores.entries()) dialTallies[dial]?.add(score, drawn.get(scored.entry.key));
    scored.scores = [...scored.scores, ...scores];
  }

  const known_failures = await measureRecall(scorers);
  const countingDials = dials.filter((name) => counting.includes(name));
  const verdicts = await verdictsOn({ source, checked, counting, dials: countingDials, judge });
  // Whatever was cut short has no score, and must not be recorded as if it had been tried.
  signal?.throwIfAborted();

  const tallies = [...checked.tallies, ...dialTallies];
  const problems = scorers.panel?.problems() ?? [];
  // Where judges failed, a dial's warning would only repeat why.
  for (const warning of (problems.length > 0 ? checked.tallies : tallies).flatMap((tally) => tally.warning() ?? []))
    onWarning?.(warning, "scorer");
  for (const problem of problems) onWarning?.(problem, "judge");
  return {
    digest,
    items_digest: surveyed.digest,
    items: surveyed.items,
    sampled: sample.length,
    disputed: sample.filter(isDisputed).length,
    scores: tallies.map((tally) => tally.figures()),
    ...(scorers.panel?.report() ?? { cost: 0, judges_degraded: [] }),
    kept: chooseKept(definition, seed, sample, checked.failing),
    known_failures,
    verdicts,
  };
}

async function measureRecall(scorers: Scorers): Promise<EvalScoresInput["known_failures"]> {
  const results = await mapBounded(scorers.definition.known_failures, KNOWN_FAILURE_WIDTH, async (failure) => {
    const scores = await scoreItem(scorers, failure.item, failure.fails, { fresh: true });
    return scores.map(({ name, passed }) => ({
      name: failure.name,
      scorer: name,
      caught: passed === null ? null : !passed,
    }));
  });
  return results.flat();
}
