import type { Initiator, TouchKind } from "../../api/runs.js";
import type { ScorecardReach, ScorecardRecovery } from "../../api/scorecard.js";

export const MINUTE_MS = 60_000;
export const REWORK_DAYS = 14;

export interface Touches {
  kind: Exclude<TouchKind, "assessment"> | "unstated";
  initiated_by: Initiator | "unstated";
  count: number;
}

/** What one run did with one action. Only calls that ran are counted. */
export interface Deeds {
  action: string | null;
  is_read: boolean;
  calls: number | null;
  irreversible: number | null;
  /** By what is summed. */
  sums: Map<string, number>;
}

/** All that the scorecard knows of one run, from either source. Null is not known, and never zero. */
export interface RunRecord {
  agent: string;
  run: string | null;
  version: string | null;
  began_at: number | null;
  /** As recorded before it began. */
  criterion: string | null;
  /** By someone other than the agent. */
  verdict: "good" | "bad" | "unjudged" | "open";
  touches: Touches[] | null;
  active_minutes: number | null;
  waiting_minutes: number | null;
  /** Some of people's work on it has no minutes. */
  untimed: boolean;
  untimed_answers: number;
  recoveries_ms: number[];
  unrecovered: number;
  failure_kinds: ScorecardRecovery["failure_kinds"];
  deeds: Deeds[];
  cost: number | null;
  judge_cost: number | null;
  /** A judge judged it, at a cost that is not known. */
  unpriced_judging: boolean;
  /** For each error found, the reviews that it had passed. */
  errors: number[];
  /** Something in it went ahead, or was called good, because nobody objected. */
  on_silence: boolean;
  /** The agent says that it succeeded. */
  claimed: boolean;
  reworked: boolean;
  single_call: boolean;
  reused_name: boolean;
}

export type Allowance = Pick<ScorecardReach, "action" | "sum" | "allowed" | "window">;

export function blankRecord(agent: string, run: string | null): RunRecord {
  return {
    agent,
    run,
    version: null,
    began_at: null,
    criterion: null,
    verdict: "unjudged",
    touches: null,
    active_minutes: null,
    waiting_minutes: null,
    untimed: false,
    untimed_answers: 0,
    recoveries_ms: [],
    unrecovered: 0,
    failure_kinds: null,
    deeds: [],
    cost: null,
    judge_cost: null,
    unpriced_judging: false,
    errors: [],
    on_silence: false,
    claimed: false,
    reworked: false,
    single_call: false,
    reused_name: false,
  };
}

/** A sum that stays unknown until a part of it is known. */
export function plus(total: number | null, part: number | null): number | null {
  return part === null ? total : (total ?? 0) + part;
}
