import { RungsError } from "../../../api/errors.js";
import type { ItemScore } from "../../../api/evals.js";
import { MAX_ITEMS } from "../../../formats/items.js";
import { number } from "../../../policy/wording.js";
import { mapBounded } from "../map-bounded.js";
import { exampleFilter, type Scored } from "./kept.js";
import type { Sampler } from "./sample.js";
import { type Scorers, scoreItem } from "./score-item.js";
import { ItemsDigest, type Source } from "./source.js";
import { Tally } from "./tally.js";

const MAX_VERDICTS = 10_000;
/** How many commands or requests are under way at once. */
const CHECK_WIDTH = 8;

export interface Survey {
  items: number;
  digest: string;
}

/** The first pass finds every fault of the input, before anything is run or paid for. */
export async function survey(source: Source, sampler: Sampler | null, pace: () => Promise<void>): Promise<Survey> {
  const digest = new ItemsDigest();
  for await (const batch of source()) {
    for (const entry of batch) {
      digest.add(entry);
      sampler?.add(entry);
      await pace();
    }
    if (digest.count > MAX_ITEMS)
      throw new RungsError("too_large", `The cycle has more than ${number(MAX_ITEMS)} calls. Use shorter cycles.`);
  }
  return { items: digest.count, digest: digest.value() };
}

export interface Checked {
  tallies: Tally[];
  /** By key. */
  sample: Map<string, Scored>;
  /** Some of the other items that fail. */
  failing: Scored[];
  /** The scores of calls that await an outcome, by decision. */
  awaiting: Map<string, ItemScore[]>;
}

interface Checking {
  source: Source;
  surveyed: Survey;
  drawn: ReadonlyMap<string, unknown>;
  pace: () => Promise<void>;
  onItem: () => void;
}

/** The second pass puts every item to the checks, and picks up the sample. */
export async function checkAll(
  scorers: Scorers,
  { source, surveyed, drawn, pace, onItem }: Checking,
): Promise<Checked> {
  const names = scorers.checks.map(({ name }) => name);
  const tallies = names.map((name) => new Tally(name));
  const checked: Checked = { tallies, sample: new Map(), failing: [], awaiting: new Map() };
  const isExample = exampleFilter();
  const digest = new ItemsDigest();
  for await (const batch of source()) {
    const results = await mapBounded(batch, CHECK_WIDTH, async (entry) => {
      await pace();
      digest.add(entry);
      const scores = await scoreItem(scorers, entry.item, names, { reported: entry.call?.scores });
      onItem();
      return { entry, scores };
    });
    for (const scored of results) {
      const { entry, scores } = scored;
      for (const [index, score] of scores.entries()) tallies[index]?.add(score);
      if (drawn.has(entry.key)) checked.sample.set(entry.key, scored);
      else if (isExample(scored)) checked.failing.push(scored);
      if (entry.call?.awaiting && checked.awaiting.size < MAX_VERDICTS) checked.awaiting.set(entry.key, scores);
    }
  }
  if (digest.value() !== surveyed.digest)
    throw new RungsError("conflict", "The items changed while they were being scored. Try again once they are whole.");
  return checked;
}
