import type { EvalDefinition } from "../src/api/eval-definitions.js";
import { MARK } from "../src/ladder/marks.js";
import { mayPass } from "../src/ladder/promotion.js";
import { scorerDigest } from "../src/ladder/scores/digests.js";
import { trustIn, vouching } from "../src/ladder/scores/trust.js";
import { emptyTrust, withLabel, withLevel } from "../src/ladder/scores/trust-book.js";
import { openLadder, withDiscount, withMark, withNumber, withPick } from "../src/ladder/standing.js";
import { RULES } from "../src/ladder/terms.js";
import { scorersOf } from "../src/policy/evals.js";
import { parsePolicy } from "../src/policy/load.js";
import type { ActionPolicy } from "../src/policy/policy.js";
import { type Random, seeded } from "./ladder-trials.js";

/** A simulated judge that passes a share of bad items, on the real rules of trust and promotion, under a bar of 0.95. */

const POLICY = parsePolicy(`
agents: { a: { actions: { act: { tools: [act], effect: reversible } } } }
evals: { e: { agent: a, action: act, checks: { judge: { expr: item.good } } } }`);
const ACTION = POLICY.agents[0]?.actions[0] as ActionPolicy;
const EVAL = POLICY.evals?.[0] as EvalDefinition;

const CALIBRATION = { cycles: 10, bad: 0.3 };
const MOST_UNITS = 3000;

/**
 * The worst case: people label an earlier, weaker agent, stop at the first cycle in which the judge may vouch, and never
 * label again. Returns the false-pass rate that is then allowed for, or null if it never may.
 */
function calibrate(falsePass: number, random: Random): number | null {
  const [check] = scorersOf(EVAL);
  if (!check) return null;
  const scorer = scorerDigest(EVAL, check);
  let [book, seq] = [emptyTrust(EVAL), 0];
  for (let round = 0; round < CALIBRATION.cycles; round++) {
    for (let label = 0; label < EVAL.label; label++) {
      const good = random() >= CALIBRATION.bad;
      const verdicts = [{ scorer, person: good, judge: good || random() < falsePass, judges: [] }];
      book = withLabel(book, { ...EVAL, item: "", cycle: `cycle ${round}`, by: "", good, failed: [], verdicts }, ++seq);
    }
    const { due } = trustIn(book, EVAL, check);
    if (due) book = withLevel(book, { ...EVAL, scorer, ...due }, { seq, time: 0 });
    const allowed = vouching(book, EVAL).false_pass;
    if (allowed !== null) return allowed;
  }
  return null;
}

/** After how many of the judge's verdicts the agent is promoted, if it is. */
function verdictsToPromote(rate: number, falsePass: number, allowed: number, random: Random): number | null {
  const terms = { rules: RULES, bar: ACTION.bar, covers: "", target: "autonomous" as const };
  const opened = openLadder({ to: "assisted", basis: "granted", receipt: "", terms }, { seq: 1, time: 0 });
  let state = withDiscount(withNumber(opened, 1), allowed);
  for (let unit = 0; unit < MOST_UNITS; unit++) {
    const passed = random() < rate + (1 - rate) * falsePass;
    state = withMark(withPick(state), unit, MARK.unjudged, passed ? MARK.good : MARK.bad);
    if (passed && mayPass(state)) return unit + 1;
  }
  return null;
}

export interface JudgeTrials {
  /** The shares of trials in which the judge came to vouch, and in which the agent was promoted. */
  vouched: number;
  promoted: number;
  /** Had every verdict simply been believed. */
  promoted_naively: number;
  /** The mean, among those promoted. */
  verdicts: number;
}

export function judgeTrials(rate: number, falsePass: number, trials: number, seed: number): JudgeTrials {
  const random = seeded(seed);
  let [vouched, promoted, naively, verdicts] = [0, 0, 0, 0];
  for (let trial = 0; trial < trials; trial++) {
    naively += Number(verdictsToPromote(rate, falsePass, 0, random) !== null);
    const allowed = calibrate(falsePass, random);
    const needed = allowed === null ? null : verdictsToPromote(rate, falsePass, allowed, random);
    vouched += Number(allowed !== null);
    promoted += Number(needed !== null);
    verdicts += needed ?? 0;
  }
  return {
    vouched: vouched / trials,
    promoted: promoted / trials,
    promoted_naively: naively / trials,
    verdicts: verdicts / promoted,
  };
}
