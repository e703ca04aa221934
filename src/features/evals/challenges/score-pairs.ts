import type { Challenge, ChallengePair, PairScores } from "../../../api/challenges.js";
import type { Json } from "../../../api/common.js";
import type { RunChallengeOptions } from "../../../api/eval-runs.js";
import { isJsonObject } from "../../../api/json.js";
import type { Rungs } from "../../../api/rungs.js";
import { count } from "../../../policy/wording.js";
import { mapBounded } from "../map-bounded.js";
import { openScorers } from "../run/open-scorers.js";
import { type Scorers, scoreItem } from "../run/score-item.js";

/** How many pairs are being scored at once. The panel keeps to each judge's own limit. */
const WIDTH = 8;

type Scoring = Pick<RunChallengeOptions, "cache" | "signal" | "onWarning">;

export interface PairsScored {
  /** Pairs that the scorers judged in this run. */
  scored: number;
  challenge: Challenge;
}

/** Has the scorers that have earned it judge the waiting pairs, oldest first. What they cannot decide is left to people. */
export async function scorePairs(rungs: Rungs, from: Challenge, options: Scoring): Promise<PairsScored> {
  const { id, agent, action, scorers: names } = from;
  const { signal, cache, onWarning } = options;
  const found = names.length === 0 ? [] : (await rungs.listEvals({ agent })).items;
  const definition = found.find((each) => each.action === action)?.definition;
  if (!definition) return { scored: 0, challenge: from };

  const only = <Scorer extends { name: string }>(all: Scorer[]): Scorer[] =>
    all.filter(({ name }) => names.includes(name));
  const scorers = await openScorers(
    { ...definition, checks: only(definition.checks), dials: only(definition.dials) },
    { cycle: id, seed: id, cache, commands: true, signal },
  );
  let [challenge, scored] = [from, 0];
  const undecided: string[] = [];
  try {
    for (let after: string | null | undefined; after !== null && challenge.status !== "won"; ) {
      const page = await rungs.listChallengePairs(id, { awaiting: "scorers", after });
      const results = await mapBounded(page.items, WIDTH, (pair) => verdictOn(scorers, names, pair));
      // A check that was cut short has no verdict, which must not be taken for the scorers' answer.
      signal?.throwIfAborted();
      const verdicts = results.filter((result) => typeof result !== "string");
      undecided.push(...results.filter((result) => typeof result === "string"));
      if (verdicts.length > 0) challenge = await rungs.scoreChallengePairs(id, { scorers: names, verdicts });
      scored += verdicts.length;
      after = page.next;
    }
    if (undecided.length > 0)
      onWarning?.(`The scorers left ${count(undecided.length, "pair")} to people. The first: ${undecided[0]}.`);
    for (const problem of scorers.panel?.problems() ?? []) onWarning?.(problem);
    return { scored, challenge };
  } finally {
    await scorers.panel?.close();
  }
}

/** Each side is scored alone. Text is why there is no verdict. */
async function verdictOn(
  scorers: Scorers,
  names: string[],
  pair: ChallengePair,
): Promise<PairScores["verdicts"][number] | string> {
  const passes = async (side: Json): Promise<boolean | string> => {
    if (!isJsonObject(side)) return "an output is not a JSON object";
    const scores = await scoreItem(scorers, side, names);
    const open = scores.find(({ passed, disputed }) => passed === null || disputed);
    if (!open) return scores.every(({ passed }) => passed);
    return `${open.name}: ${open.disputed ? "the judges disagree" : (open.reason ?? "no verdict")}`;
  };
  const a = await passes(pair.a);
  if (typeof a === "string") return a;
  const b = await passes(pair.b);
  return typeof b === "string" ? b : { pair: pair.id, a, b };
}
