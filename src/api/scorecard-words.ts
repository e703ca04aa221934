import type { Rate } from "./evals.js";
import type { Scorecard, ScorecardFigures, ScorecardGroup, ScorecardReach } from "./scorecard.js";

/** The scorecard in words, the same in the terminal, the exports and the console. */

export const NOT_MEASURED = "not measured";

/** `value` is null where it is not measured. No text here comes from a user or an agent. */
export interface ScorecardRow {
  title: string;
  value: string | null;
  unit: string;
  details: string[];
  /** What would measure the figures that are missing. */
  needs: string[];
}

/** Never rounds to none or all. */
export function share(value: number): string {
  if (value > 0 && value < 0.0005) return "under 0.1%";
  return value < 1 && value >= 0.9995 ? "over 99.9%" : `${Number((value * 100).toFixed(1))}%`;
}

function figure(value: number): string {
  const digits = value >= 1 ? { maximumFractionDigits: 2 } : { maximumSignificantDigits: 2 };
  return value.toLocaleString("en-US", digits);
}

function some(count: number, noun: string, plural = `${noun}s`): string {
  return `${figure(count)} ${count === 1 ? noun : plural}`;
}

function lasting(minutes: number): string {
  if (minutes < 1) return `${figure(minutes * 60)} s`;
  if (minutes < 120) return `${figure(minutes)} min`;
  return minutes < 2880 ? `${figure(minutes / 60)} h` : `${figure(minutes / 1440)} days`;
}

function outOf({ count, of, low, high }: Rate, noun: string): string {
  return `${figure(count)} of ${some(of, noun)}, 95% interval ${share(low)} to ${share(high)}`;
}

function listed(label: string, counts: object | null): string | null {
  const parts = Object.entries(counts ?? {}).filter(([, count]) => count > 0);
  const words = parts.map(([name, count]) => `${name.replace("_", " ")} ${figure(count)}`);
  return words.length === 0 ? null : `${label}: ${words.join(", ")}`;
}

function shown<Value>(value: Value | null, say: (value: Value) => string): string | null {
  return value === null ? null : say(value);
}

const PARTS: Record<string, string> = {
  "interventions.tcr": "TCR@k",
  "verification.waiting_minutes": "Waiting",
  "cost.judges": "Judges",
  "cost.people": "People",
  "cost.setup": "Set-up",
};

export function rowsOf(card: ScorecardFigures): ScorecardRow[] {
  const { runs, result, interventions, verification, recovery, blast_radius, cost, detectability } = card;
  const row = (
    name: string,
    title: string,
    value: string | null,
    unit: string,
    ...details: (string | null)[]
  ): ScorecardRow => ({
    title,
    value,
    unit,
    details: details.filter((each) => each !== null),
    needs: card.not_measured
      .filter((gap) => gap.figure === name || (value !== null && gap.figure.startsWith(`${name}.`)))
      .map((gap) => (gap.figure === name ? gap.needs : `${PARTS[gap.figure]}: ${NOT_MEASURED}. ${gap.needs}`)),
  });
  const { rate, accepted, no_criterion, ...others } = result;
  const over = some(accepted, "accepted run");
  const unbounded = blast_radius.reach.filter(({ allowed }) => allowed === "unbounded").length;
  const { active_minutes, waiting_minutes, waiting_minutes_per_accepted: waiting, untimed_answers } = verification;
  const costs = Object.entries({ runs: cost.runs, judges: cost.judges, people: cost.people, "set-up": cost.setup })
    .flatMap(([part, total]) => (total === null ? [] : `${part} ${figure(total)}`))
    .join(", ");
  const floor = ({ at_least }: { at_least: boolean }): string => (at_least ? "at least " : "");
  return [
    row(
      "result",
      "Result",
      shown(rate, ({ value }) => share(value)),
      "of runs accepted",
      shown(rate, (each) => outOf(each, "run")),
      listed("Not accepted", { ...others, "good with no criterion": no_criterion }),
    ),
    row(
      "interventions",
      "Interventions",
      shown(interventions.per_run, figure),
      "touches per run",
      shown(
        interventions.per_run,
        () => `${some(interventions.touches, "touch", "touches")} in ${some(interventions.runs, "run")}`,
      ),
      listed("Kind", interventions.by_kind),
      listed("Initiated by", interventions.by_initiator),
      // Once every accepted run is within k, a larger k says nothing more.
      ...(interventions.tcr ?? [])
        .filter((_, at, all) => at === 0 || all[at - 1]?.count !== accepted)
        .map((each) => `TCR@${each.k} ${share(each.value)}: ${outOf(each, "run")}`),
    ),
    row(
      "verification",
      "Verification cost",
      shown(verification.active_minutes_per_accepted, (each) => floor(verification) + lasting(each)),
      "of people's active time per accepted run",
      shown(
        active_minutes,
        (total) => `${lasting(total)} over ${over}, from ${figure(verification.timed_runs)} of ${some(runs, "run")}`,
      ),
      shown(
        waiting_minutes,
        (total) =>
          `Waiting, apart: ${lasting(total)}${shown(waiting, (each) => `, or ${lasting(each)} per accepted run`) ?? ""}`,
      ),
      untimed_answers > 0
        ? `${some(untimed_answers, "answer")} could not be timed, so the whole hold counts as waiting`
        : null,
    ),
    row(
      "recovery",
      "Recovery time",
      shown(recovery.median_minutes, lasting),
      "median, from failure to a working state",
      shown(
        recovery.p90_minutes,
        (p90) => `90th percentile ${lasting(p90)}, longest ${lasting(recovery.longest_minutes ?? p90)}`,
      ),
      shown(recovery.recovered, (each) => `${share(each.value)} recovered: ${outOf(each, "failure")}`),
      listed("Failures in checkpointed runs", recovery.failure_kinds),
    ),
    row(
      "blast_radius",
      "Blast radius",
      shown(blast_radius.irreversible, ({ value }) => share(value)),
      "of calls that ran were irreversible",
      shown(blast_radius.irreversible, (each) => outOf(each, "call")),
      shown(blast_radius.most_irreversible, ({ calls }) => `Most in one run: ${some(calls, "irreversible call")}`),
      unbounded > 0
        ? `The policy leaves a run unbounded on ${figure(unbounded)} of ${some(blast_radius.reach.length, "measure")}`
        : null,
    ),
    row(
      "cost",
      "Cost",
      shown(cost.per_accepted, (each) => floor(cost) + figure(each)),
      "per accepted run, failed attempts included",
      costs === "" ? null : `Over ${over}: ${costs}`,
      cost.runs === null ? null : `A cost is on record for ${figure(cost.costed_runs)} of ${some(runs, "run")}`,
    ),
    row(
      "detectability",
      "Detectability",
      shown(detectability.mean_reviews_passed, figure),
      `${detectability.mean_reviews_passed === 1 ? "review" : "reviews"} passed per error before it was found`,
      shown(detectability.passed_review, (each) => `${share(each.value)} passed a review: ${outOf(each, "error")}`),
      shown(
        detectability.by_reviews_passed,
        (counts) => `Errors that passed 0, 1, 2, and 3 or more: ${counts.map(figure).join(", ")}`,
      ),
    ),
  ];
}

export const REACH_COLUMNS = ["Agent", "Action", "Measure", "Most in one run", "Run", "The policy allows a run"];

/** The first three cells and the fifth hold users' text. */
export function reachCells({ agent, action, sum, most, run, allowed, window }: ScorecardReach): string[] {
  const limit = typeof allowed === "number" ? figure(allowed) : (allowed ?? "not known");
  const pace = window ? ` (${figure(window.max)} per ${lasting(window.ms / 60_000)})` : "";
  return [
    agent,
    action ?? "(no action)",
    sum ?? "calls",
    shown(most, figure) ?? NOT_MEASURED,
    run ?? "-",
    limit + pace,
  ];
}

export function groupName({ agent, action, version, period }: ScorecardGroup): string {
  const parts = [agent, action === null ? "(no action)" : action, version === null ? "(no version)" : version, period];
  return parts.filter((part) => part !== undefined).join(" · ");
}

/** Which runs it covers. It holds users' text. */
export function scopeOf({ query, overall, source }: Scorecard): string {
  const filters = (["agent", "action", "version", "since", "until"] as const).flatMap((field) =>
    query[field] === undefined ? [] : `${field} ${query[field]}`,
  );
  return [`${some(overall.runs, "run")} from ${source === "ledger" ? "the ledger" : "a table"}`, ...filters].join(", ");
}

/** What a reader must know of how the runs were counted. */
export function notesOf({ source, overall, setup_rule, query }: Scorecard): string[] {
  const { single_calls, reused_names } = overall;
  const unmatched = source === "ledger" && overall.blast_radius.reach.some(({ action }) => action === null);
  return [
    overall.interventions.tcr &&
      "TCR@k is the share of all runs that were accepted with at most k touches by people after the first instruction.",
    source === "ledger" && "Touches are those that the gate saw or that someone recorded.",
    unmatched && "(no action) stands for calls that match no action of the policy, and that it may still let run.",
    single_calls > 0 && `Writes that named no run, each counted as a run: ${figure(single_calls)}.`,
    reused_names > 0 && `Runs that went on after an outcome, each counted once: ${figure(reused_names)}.`,
    query.hourly_rate !== undefined && `People's active time is priced at ${figure(query.hourly_rate)} an hour.`,
    setup_rule,
    source === "ledger" && query.group_by?.includes("action") && "A run counts whole under each action that it called.",
  ].filter((note) => typeof note === "string");
}
