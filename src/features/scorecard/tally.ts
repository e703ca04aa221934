import type {
  ScorecardBlastRadius,
  ScorecardInterventions,
  ScorecardReach,
  ScorecardRecovery,
} from "../../api/scorecard.js";
import { joinKey } from "../../ledger/events.js";
import { Durations } from "./durations.js";
import { type Deeds, MINUTE_MS, plus, type RunRecord } from "./record.js";

export const TCR_KS = [0, 1, 2, 3, 5, 10];
const MOST_REVIEWS_SHOWN = 3;

export type Peak = Pick<ScorecardReach, "agent" | "action" | "sum" | "run"> & { most: number };

export function reachKey({ agent, action, sum }: Pick<Peak, "agent" | "action" | "sum">): string {
  return joinKey(agent, action ?? "", sum ?? "");
}

/** The counts behind one card. Its size depends on the agents and actions, and not on the runs. */
export class Tally {
  runs = 0;
  single_calls = 0;
  reused_names = 0;
  readonly agents = new Set<string>();
  readonly verdicts = { accepted: 0, rejected: 0, no_criterion: 0, unjudged: 0, open: 0 };
  with_criterion = 0;
  judged_by_criterion = 0;

  touches = 0;
  touches_known = 0;
  readonly by_kind: ScorecardInterventions["by_kind"] = {};
  readonly by_initiator: ScorecardInterventions["by_initiator"] = {};
  readonly accepted_within = TCR_KS.map(() => 0);

  active_minutes: number | null = null;
  waiting_minutes: number | null = null;
  timed_runs = 0;
  untimed_answers = 0;

  readonly recoveries = new Durations();
  unrecovered = 0;
  failure_kinds: ScorecardRecovery["failure_kinds"] = null;

  calls = 0;
  irreversible = 0;
  most_irreversible: ScorecardBlastRadius["most_irreversible"] = null;
  readonly peaks = new Map<string, Peak>();

  cost: number | null = null;
  judge_cost: number | null = null;
  unpriced_judging = false;
  costed_runs = 0;

  readonly errors = Array.from({ length: MOST_REVIEWS_SHOWN + 1 }, () => 0);
  reviews_passed = 0;

  /** Runs that show each sign of pseudo-autonomy. */
  readonly signs = { untimed: 0, taken_over: 0, taken_over_accepted: 0, on_silence: 0, claimed: 0, reworked: 0 };

  /** `deeds` are those of the run that this card is about. */
  add(run: RunRecord, deeds: readonly Deeds[]): void {
    const accepted = run.verdict === "good" && run.criterion !== null;
    this.runs++;
    this.agents.add(run.agent);
    this.single_calls += Number(run.single_call);
    this.reused_names += Number(run.reused_name);
    this.#addVerdict(run, accepted);
    this.#addPeople(run, accepted);
    this.#addFailures(run);
    this.#addDeeds(run, deeds);
    this.cost = plus(this.cost, run.cost);
    this.judge_cost = plus(this.judge_cost, run.judge_cost);
    this.unpriced_judging ||= run.unpriced_judging;
    this.costed_runs += Number(run.cost !== null);
  }

  #addVerdict({ verdict, criterion, on_silence, claimed, reworked }: RunRecord, accepted: boolean): void {
    if (verdict === "good") this.verdicts[accepted ? "accepted" : "no_criterion"]++;
    else this.verdicts[verdict === "bad" ? "rejected" : verdict]++;
    this.with_criterion += Number(criterion !== null);
    this.judged_by_criterion += Number(criterion !== null && (verdict === "good" || verdict === "bad"));
    this.signs.on_silence += Number(on_silence && verdict === "unjudged");
    this.signs.claimed += Number(claimed && verdict === "unjudged");
    this.signs.reworked += Number(reworked);
  }

  #addPeople(run: RunRecord, accepted: boolean): void {
    this.active_minutes = plus(this.active_minutes, run.active_minutes);
    this.waiting_minutes = plus(this.waiting_minutes, run.waiting_minutes);
    this.timed_runs += Number(run.active_minutes !== null);
    this.untimed_answers += run.untimed_answers;
    this.signs.untimed += Number(run.untimed);
    if (run.touches === null) return;
    let total = 0;
    for (const { kind, initiated_by, count } of run.touches) {
      this.by_kind[kind] = (this.by_kind[kind] ?? 0) + count;
      this.by_initiator[initiated_by] = (this.by_initiator[initiated_by] ?? 0) + count;
      total += count;
    }
    this.touches += total;
    this.touches_known++;
    if (accepted) for (const [at, k] of TCR_KS.entries()) if (total <= k) countIn(this.accepted_within, at);
    if (run.touches.some(({ kind }) => kind === "takeover")) {
      this.signs.taken_over++;
      this.signs.taken_over_accepted += Number(accepted);
    }
  }

  #addFailures({ recoveries_ms, unrecovered, failure_kinds, errors }: RunRecord): void {
    for (const ms of recoveries_ms) this.recoveries.add(ms / MINUTE_MS);
    this.unrecovered += unrecovered;
    for (const passed of errors) {
      countIn(this.errors, Math.min(passed, MOST_REVIEWS_SHOWN));
      this.reviews_passed += passed;
    }
    if (failure_kinds === null) return;
    this.failure_kinds ??= { slip: 0, repeated: 0, drift: 0, silent_success: 0 };
    for (const kind of ["slip", "repeated", "drift", "silent_success"] as const)
      this.failure_kinds[kind] += failure_kinds[kind];
  }

  #addDeeds({ agent, run }: RunRecord, deeds: readonly Deeds[]): void {
    let inRun: number | null = null;
    for (const { action, is_read, calls, irreversible, sums } of deeds) {
      inRun = plus(inRun, irreversible);
      if (calls !== null && irreversible !== null) {
        this.calls += calls;
        this.irreversible += irreversible;
      }
      if (calls !== null && !is_read) this.#peak({ agent, action, sum: null, most: calls, run });
      for (const [sum, most] of sums) this.#peak({ agent, action, sum, most, run });
    }
    if (inRun !== null && inRun > (this.most_irreversible?.calls ?? -1))
      this.most_irreversible = { calls: inRun, agent, run: inRun > 0 ? run : null };
  }

  #peak(peak: Peak): void {
    const key = reachKey(peak);
    if (peak.most > (this.peaks.get(key)?.most ?? -1)) this.peaks.set(key, peak);
  }
}

function countIn(counts: number[], at: number): void {
  counts[at] = (counts[at] ?? 0) + 1;
}
