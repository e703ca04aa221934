import type { Rate } from "./evals.js";
import type { Initiator, TouchKind } from "./runs.js";

export const SCORECARD_GROUPS = ["agent", "action", "version", "day", "week", "month"] as const;
export type ScorecardGrouping = (typeof SCORECARD_GROUPS)[number];

export interface ScorecardQuery {
  agent?: string;
  /** Runs that called it. */
  action?: string;
  version?: string;
  /** Runs that began at or after this ISO 8601 time. */
  since?: string;
  /** Runs that began before it. */
  until?: string;
  /** At most one of `day`, `week` and `month`, which are UTC. */
  group_by?: ScorecardGrouping[];
  /** The price of a person's hour, in the currency of runs' costs. */
  hourly_rate?: number;
  /** One-off work, of which each run bears an equal share. */
  setup_cost?: number;
  /** How many runs share `setup_cost`. Default, and at least: those in this scorecard. */
  setup_runs?: number;
}

/** The five counts add up to the runs. */
export interface ScorecardResult {
  rate: Rate | null;
  accepted: number;
  rejected: number;
  /** Judged good, but no criterion had been recorded when they began. */
  no_criterion: number;
  unjudged: number;
  open: number;
}

export interface ScorecardInterventions {
  per_run: number | null;
  touches: number;
  /** The runs whose touches are known. */
  runs: number;
  by_kind: Partial<Record<Exclude<TouchKind, "assessment"> | "unstated", number>>;
  by_initiator: Partial<Record<Initiator | "unstated", number>>;
  /** The share of all runs that were accepted with at most `k` touches. */
  tcr: (Rate & { k: number })[] | null;
}

/** The minutes are those of every run, accepted or not. */
export interface ScorecardVerification {
  active_minutes_per_accepted: number | null;
  waiting_minutes_per_accepted: number | null;
  active_minutes: number | null;
  waiting_minutes: number | null;
  /** Runs with any active minutes on record. */
  timed_runs: number;
  /** Answers that gave no time in view, or over 15 minutes, so that their whole hold counts as waiting. */
  untimed_answers: number;
  /** Some of people's work has no minutes, so the active time is a lower bound. */
  at_least: boolean;
}

export interface ScorecardRecovery {
  /** Over the failures that were recovered from. The first two are of times rounded to three significant digits. */
  median_minutes: number | null;
  p90_minutes: number | null;
  longest_minutes: number | null;
  /** Of all failures. */
  recovered: Rate | null;
  /** In checkpointed runs. Null if there were none. */
  failure_kinds: { slip: number; repeated: number; drift: number; silent_success: number } | null;
}

/** One measure of one action: the most that a run did, beside the most that it may. */
export interface ScorecardReach {
  agent: string;
  action: string | null;
  /** What is summed. Null counts calls. */
  sum: string | null;
  most: number | null;
  /** The run that did it. */
  run: string | null;
  /** By the policy in force. Null if that is not known. */
  allowed: number | "unbounded" | null;
  /** The tightest limit over time, which slows a run and does not bound it. */
  window: { max: number; ms: number } | null;
}

export interface ScorecardBlastRadius {
  /** Of the calls that ran. */
  irreversible: Rate | null;
  most_irreversible: { calls: number; agent: string; run: string | null } | null;
  reach: ScorecardReach[];
}

/** The four parts are totals over every run, accepted or not. */
export interface ScorecardCost {
  per_accepted: number | null;
  runs: number | null;
  judges: number | null;
  people: number | null;
  setup: number | null;
  /** Runs with a cost on record. */
  costed_runs: number;
  /** Some runs, judging or people's work have no cost, so `per_accepted` is a lower bound. */
  at_least: boolean;
}

export interface ScorecardDetectability {
  mean_reviews_passed: number | null;
  /** Of the errors found, those that had passed a review. */
  passed_review: Rate | null;
  /** How many errors passed 0, 1, 2, and 3 or more reviews. */
  by_reviews_passed: number[] | null;
}

export const SCORECARD_WARNINGS = ["people_left_out", "silence", "rework", "own_claim"] as const;

/** A sign that the agent looks more autonomous than it is. */
export interface ScorecardWarning {
  code: (typeof SCORECARD_WARNINGS)[number];
  runs: number;
  message: string;
}

/** Null is always "not measured", and `not_measured` says why. */
export interface ScorecardFigures {
  runs: number;
  /** Of those, the calls that named no run, and the runs that went on after their outcome. */
  single_calls: number;
  reused_names: number;
  result: ScorecardResult;
  interventions: ScorecardInterventions;
  verification: ScorecardVerification;
  recovery: ScorecardRecovery;
  blast_radius: ScorecardBlastRadius;
  cost: ScorecardCost;
  detectability: ScorecardDetectability;
  warnings: ScorecardWarning[];
  /** `figure` is a row, or a path into one such as `cost.people`. */
  not_measured: { figure: string; needs: string }[];
}

/** It has the fields that it was grouped by. `period` is a first day, or a month such as `2026-03`. */
export interface ScorecardGroup extends ScorecardFigures {
  agent?: string;
  action?: string | null;
  version?: string | null;
  period?: string;
}

export interface Scorecard {
  source: "ledger" | "table";
  query: ScorecardQuery;
  /** The 20 that most runs began under. */
  criteria: { agent: string; text: string; runs: number }[];
  /** How `setup_cost` was allocated, as a sentence. */
  setup_rule: string | null;
  overall: ScorecardFigures;
  groups: ScorecardGroup[];
}
