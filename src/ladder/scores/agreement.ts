import type { Agreement, Rate } from "../../api/evals.js";
import { clopperPearson } from "../../stats/binomial.js";
import { cohenKappa } from "../../stats/kappa.js";

export const MIN_LABELS = 20;

/** True is a pass. */
export interface VerdictPair {
  person: boolean;
  judge: boolean;
}

export interface VerdictCounts {
  both_pass: number;
  both_fail: number;
  false_pass: number;
  false_fail: number;
}

export function countVerdicts(pairs: Iterable<VerdictPair>): VerdictCounts {
  const counts = { both_pass: 0, both_fail: 0, false_pass: 0, false_fail: 0 };
  for (const { person, judge } of pairs)
    counts[person ? (judge ? "both_pass" : "false_fail") : judge ? "false_pass" : "both_fail"]++;
  return counts;
}

function rateOf(count: number, of: number): Rate | null {
  return of === 0 ? null : { count, of, value: count / of, ...clopperPearson(count, of) };
}

export function agreementOf({ both_pass, both_fail, false_pass, false_fail }: VerdictCounts): Agreement {
  const pairs = both_pass + both_fail + false_pass + false_fail;
  if (pairs < MIN_LABELS) {
    const note = `${pairs} of the ${MIN_LABELS} labels that it takes to say anything`;
    return { pairs, kappa: null, interval: null, false_pass: null, false_fail: null, note };
  }
  const kappa = cohenKappa([
    [both_pass, false_fail],
    [false_pass, both_fail],
  ]);
  return {
    pairs,
    kappa: kappa?.value ?? null,
    interval: kappa && { low: kappa.low, high: kappa.high },
    false_pass: rateOf(false_pass, false_pass + both_fail),
    false_fail: rateOf(false_fail, false_fail + both_pass),
    note: kappa
      ? null
      : `both ${both_pass > 0 ? "passed" : "failed"} every item, which shows no agreement beyond chance`,
  };
}
