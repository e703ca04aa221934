import type { ChallengeState } from "../src/ladder/challenges/state.js";
import { challengeEvidence } from "../src/ladder/challenges/test.js";
import { logPairedEValue } from "../src/stats/paired.js";
import { seeded } from "./ladder-trials.js";

/** Simulated challengers, on the ledger's own test: a margin of 0.05, confidence 0.95 and the first attempt. */

export interface Contest {
  /** True success rates. The two versions fail independently, which makes the most wins and losses. */
  incumbent: number;
  challenger: number;
  /** What the rung's bar asks for. With 0, the floor on the challenger's own rate is no help to the test. */
  success: number;
  /** Scorers that judge every pair, and the error rates that are allowed for. Without them, people do. */
  scorers?: { false_pass: number; false_fail: number; allowed: boolean };
  most_pairs: number;
}

export interface ChallengeTrials {
  took_over: number;
  /** Over all trials. Infinite where fewer than half took over. */
  median_pairs: number;
}

const TERMS = {
  ...{ agent: "", action: "", challenge: "", challenger: "", incumbent: "", by: "", rung: "autonomous" as const },
  ...{ margin: 0.05, confidence: 0.95, attempt: 1, time: 0, signatures: [], end: null },
};

export function challengeTrials(contest: Contest, trials: number, seed: number): ChallengeTrials {
  const { scorers, success, most_pairs } = contest;
  const random = seeded(seed);
  const errors = scorers?.allowed ? scorers : { false_pass: 0, false_fail: 0 };
  const seemsGood = (rate: number): boolean => {
    const good = random() < rate;
    if (!scorers) return good;
    return good ? random() >= scorers.false_fail : random() < scorers.false_pass;
  };
  const trial = (): number => {
    const state: ChallengeState = { ...TERMS, success, errors, marks: "" };
    const margin = TERMS.margin * (1 - errors.false_pass - errors.false_fail);
    const counts = { wins: 0, ties: 0, losses: 0 };
    for (let pairs = 1, nextLook = 1; pairs <= most_pairs; pairs++) {
      const mark = "BLWG".charAt(2 * Number(seemsGood(contest.challenger)) + Number(seemsGood(contest.incumbent)));
      state.marks += scorers ? mark.toLowerCase() : mark;
      counts[mark === "W" ? "wins" : mark === "L" ? "losses" : "ties"]++;
      // The test reads every mark, so it is asked only where it could pass. No pair multiplies the e-value by e or more.
      if (pairs < nextLook) continue;
      const lacking = -Math.log(1 - TERMS.confidence) - logPairedEValue(margin, counts);
      if (lacking <= 0 && challengeEvidence(state)) return pairs;
      nextLook = pairs + lacking;
    }
    return Number.POSITIVE_INFINITY;
  };
  const needed = Array.from({ length: trials }, trial).sort((one, other) => one - other);
  return {
    took_over: needed.filter(Number.isFinite).length / trials,
    median_pairs: needed[Math.floor(trials / 2)] ?? Number.POSITIVE_INFINITY,
  };
}
