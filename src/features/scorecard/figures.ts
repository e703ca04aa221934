import type { Rate } from "../../api/evals.js";
import type { Scorecard, ScorecardCost, ScorecardFigures, ScorecardReach } from "../../api/scorecard.js";
import { wilson } from "../../stats/binomial.js";
import { gapsOf } from "./gaps.js";
import { type Allowance, plus } from "./record.js";
import { reachKey, type Tally, TCR_KS } from "./tally.js";
import { warningsOf } from "./warnings.js";

/** What a card needs besides its counts. */
export interface Terms {
  source: Scorecard["source"];
  hourly_rate: number | undefined;
  setup_per_run: number | null;
  /** False for a table with no recovery in any row, which says nothing of whether its failures were mended. */
  records_recovery: boolean;
  allowances(agent: string): readonly Allowance[];
}

function rateOf(count: number, of: number): Rate | null {
  return of === 0 ? null : { count, of, value: count / of, ...wilson(count, of) };
}

function per(total: number | null, count: number): number | null {
  return total === null || count === 0 ? null : total / count;
}

export function figuresOf(tally: Tally, terms: Terms): ScorecardFigures {
  const { runs, single_calls, reused_names, verdicts, recoveries, active_minutes, waiting_minutes } = tally;
  const rate = tally.judged_by_criterion === 0 ? null : rateOf(verdicts.accepted, runs);
  const errors = tally.errors.reduce((sum, count) => sum + count, 0);
  const within = TCR_KS.flatMap((k, at) => {
    const share = rateOf(tally.accepted_within[at] ?? 0, runs);
    return share ? { k, ...share } : [];
  });
  const rows = {
    result: { rate, ...verdicts },
    interventions: {
      per_run: per(tally.touches, tally.touches_known),
      touches: tally.touches,
      runs: tally.touches_known,
      by_kind: tally.by_kind,
      by_initiator: tally.by_initiator,
      tcr: rate && tally.touches_known > 0 ? within : null,
    },
    verification: {
      active_minutes_per_accepted: per(active_minutes, verdicts.accepted),
      waiting_minutes_per_accepted: per(waiting_minutes, verdicts.accepted),
      active_minutes,
      waiting_minutes,
      timed_runs: tally.timed_runs,
      untimed_answers: tally.untimed_answers,
      at_least: lacksMinutes(tally, terms),
    },
    recovery: {
      median_minutes: recoveries.median,
      p90_minutes: recoveries.quantile(0.9),
      longest_minutes: recoveries.longest,
      recovered: terms.records_recovery ? rateOf(recoveries.count, recoveries.count + tally.unrecovered) : null,
      failure_kinds: tally.failure_kinds,
    },
    blast_radius: {
      irreversible: rateOf(tally.irreversible, tally.calls),
      most_irreversible: tally.most_irreversible,
      reach: reachOf(tally, terms),
    },
    cost: costOf(tally, terms),
    detectability: {
      mean_reviews_passed: per(tally.reviews_passed, errors),
      passed_review: rateOf(errors - (tally.errors[0] ?? 0), errors),
      by_reviews_passed: errors === 0 ? null : tally.errors,
    },
  };
  const warnings = warningsOf(tally, terms.source, terms.hourly_rate !== undefined);
  return { runs, single_calls, reused_names, ...rows, warnings, not_measured: gapsOf(rows, tally, terms.source) };
}

/** In the ledger, a run with no minutes may have had no person near it. In a table, an empty cell is not known. */
function lacksMinutes({ signs, timed_runs, runs }: Tally, { source }: Terms): boolean {
  return signs.untimed > 0 || (source === "table" && timed_runs > 0 && timed_runs < runs);
}

function costOf(tally: Tally, terms: Terms): ScorecardCost {
  const { hourly_rate, setup_per_run } = terms;
  const { cost, judge_cost, active_minutes, costed_runs } = tally;
  const people = hourly_rate === undefined || active_minutes === null ? null : (active_minutes / 60) * hourly_rate;
  const setup = setup_per_run === null ? null : setup_per_run * tally.runs;
  // Without the runs' own cost, the rest would pass for the whole.
  const total = cost === null ? null : [judge_cost, people, setup].reduce(plus, cost);
  const per_accepted = per(total, tally.verdicts.accepted);
  const unpriced = tally.unpriced_judging || (people === null && Boolean(active_minutes));
  const at_least = costed_runs < tally.runs || unpriced || lacksMinutes(tally, terms);
  return { per_accepted, runs: cost, judges: judge_cost, people, setup, costed_runs, at_least };
}

/** What the policy allows is listed even where no run has tried it. */
function reachOf({ agents, peaks }: Tally, { allowances, source }: Terms): ScorecardReach[] {
  const reach = new Map<string, ScorecardReach>();
  for (const agent of agents) {
    for (const allowance of allowances(agent)) {
      // The ledger has every call, but an amount only from when a limit began to sum it.
      const most = source === "ledger" && allowance.sum === null ? 0 : null;
      reach.set(reachKey({ agent, ...allowance }), { agent, ...allowance, most, run: null });
    }
  }
  for (const [key, peak] of peaks) {
    const { allowed = null, window = null } = reach.get(key) ?? {};
    reach.set(key, { ...peak, run: peak.most > 0 ? peak.run : null, allowed, window });
  }
  return [...reach].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, each]) => each);
}
