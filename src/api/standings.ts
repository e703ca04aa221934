import type { EvalsBar } from "./board.js";
import type { PairCounts } from "./challenges.js";
import type { Basis, Effect, Mode, PageQuery, Quorum, Rung } from "./common.js";
import type { Threshold } from "./evals.js";
import type { ReviewTime } from "./oversight.js";

/** The promotion and demotion criteria, as frozen in the ledger. */
export interface Bar {
  name: string;
  /** The true success rate needed to reach each rung. */
  success: { advisory: number; assisted: number; autonomous: number };
  confidence: number;
  cycles: number;
  cycle: "day" | "week" | "labelled";
  unit: "run" | "decision";
  settle_ms: number;
  min_review_ms: number;
  false_alarm: number;
  due_ms: number;
  coverage: number;
  incidents: number;
  stale_ms: number;
  /** Present when a promotion also needs a recorded board result. */
  evals?: EvalsBar;
  /** Present when a promotion also needs cycles that meet these. */
  scores?: Threshold[];
}

export interface Tally {
  total: number;
  good: number;
  bad: number;
}

/** New codes may be added. */
export type BlockerCode =
  "evidence" | "unjudged" | "settling" | "cycles" | "no_audit" | "evals" | "scores" | "known_failures" | "signoff";

export interface NextRung {
  rung: Rung;
  /** The bar's, or higher once judges' passes are among the evidence. */
  success: number;
  /** The bar is met, and only a signature is missing. */
  ready: boolean;
  /** From 0 to 1: the share of the needed evidence that is in. */
  progress: number;
  /** The fewest further clean reviews that would pass the test, taking the oldest unjudged first. */
  reviews_needed: number;
  /** At the pace of this attempt's good units, with `settle` and `cycles`. Null when there is no pace to go by. */
  days_needed: number | null;
  cycles: number;
  cycles_needed: number;
  /** Present when the bar has `evals`: the result that rules. A blocker says if it falls short. */
  board_result?: string | null;
  blockers: { code: BlockerCode; message: string }[];
}

export interface DemotionOutlook {
  to: Rung;
  /** How many bad units in a row, from now, would demote. */
  bad_in_a_row: number;
  /** On average, how soon a fall to `rate` is caught: in judged units, and in all units at this audit share. */
  detection: { rate: number; judged: number; total: number | null };
}

/** Most pressing first. New codes may be added. */
export const ATTENTION_CODES = ["stopped", "demoted", "contradicted", "degraded", "ready", "blocked", "stale"] as const;

/** Why a person should look at a standing. A demotion is listed for two weeks. */
export interface Attention {
  code: (typeof ATTENTION_CODES)[number];
  message: string;
}

/** The rung and evidence of one version of one action. */
export interface Standing {
  agent: string;
  action: string;
  version: string;
  rung: Rung;
  basis: Basis;
  receipt: string;
  since: string;
  effect: Effect;
  /** `observe` is unprotected: only a stop is enforced. */
  mode: Mode;
  owner: string | null;
  registered: boolean;
  retired: boolean;
  stopped: boolean;
  /** Parked at assisted for longer than the bar's `stale`. */
  stale: boolean;
  /** Null until someone has answered a hold on this rung. */
  review_time: ReviewTime | null;
  /** Receipts whose evidence a late outcome has undone. */
  contradicted: string[];
  attention: Attention[];
  bar: Bar;
  /** Who must sign a promotion. Null when any one admin may. */
  signers: Quorum | null;
  /** Those given so far, for promotions that need more. */
  signatures: { by: string; time: string; to: Rung; grant: boolean }[];
  /** The picked units of the current attempt. `settling` are good, and wait for their run's end or for `settle`. */
  attempt: { number: number; since: string; good: number; bad: number; settling: number; unjudged: number };
  /** Every call, denied ones too. A call without a run is a run of its own. */
  lifetime: { calls: Tally; runs: Tally; denied: number };
  /** Null at the ceiling. */
  next: NextRung | null;
  /** Null at or below the floor. */
  demotion: DemotionOutlook | null;
  /** What happens next, in a sentence. */
  summary: string;
}

export interface StandingQuery extends PageQuery {
  agent?: string;
  action?: string;
  rung?: Rung;
  /** Part of the name of the agent, the action or the version, in any letter case. */
  search?: string;
}

export type ChangeCause =
  | "start"
  | "new_version"
  | "evidence"
  | "grant"
  | "order"
  | "ceiling"
  | "cusum"
  | "incidents"
  | "coverage"
  | "scores"
  | "critical"
  | "other_version"
  /** With evidence, a take-over. Without, the challenger was put at shadow. */
  | "challenge";

/** The figures that a rung change rests on. Causes that rest on a person's word or the policy have none. */
export type ReceiptEvidence =
  | {
      kind: "test";
      success: number;
      attempt: number;
      alpha: number;
      /** Picked units in the attempt, and how the most favourable prefix of them was read. */
      units: number;
      good: number;
      bad: number;
      unjudged: number;
      /** Natural logarithm of the e-value, which had to reach ln(1 / alpha). */
      log_e: number;
      cycles: number;
      /** The recorded result that met the bar's `evals`. */
      board_result?: string;
      /** The latest of the cycles that met the bar's `scores`. */
      eval_cycle?: string;
      /** How often a judge's pass may have been false. `success` was raised to allow for it. */
      false_pass?: number;
    }
  | { kind: "cusum"; success: number; threshold: number; value: number; good: number; bad: number }
  | {
      kind: "incidents";
      success: number;
      cycle: string;
      incidents: number;
      units: number;
      /** Set when `cycle` is a UTC day, counted over all of its cycle labels or all of its unregistered versions. */
      pooled?: "labels" | "versions";
    }
  | { kind: "coverage"; due: number; judged: number }
  | { kind: "scores"; eval_cycle: string; cycle: string; missed: string[] }
  | { kind: "critical"; decision: string }
  | { kind: "other_version"; version: string; rung: Rung }
  | ({
      kind: "challenge";
      challenge: string;
      incumbent: string;
      attempt: number;
      alpha: number;
      /** As tested: narrower than the challenge's where scorers judged. */
      margin: number;
      /** All its pairs. The counts are those of the prefix that passed, with every loss. */
      pairs: number;
      by_scorers: number;
      log_e: number;
      /** The challenger's own share of good sides, and the least that it could be. */
      rate: number;
      floor: number;
    } & PairCounts);

/** The record of a rung change. */
export interface Receipt {
  id: string;
  time: string;
  /** Its place in the ledger, and the chain's hash there. */
  event: number;
  hash: string;
  agent: string;
  action: string;
  version: string;
  from: Rung | null;
  to: Rung;
  basis: Basis;
  cause: ChangeCause;
  /** Who signed or ordered it. Null when a rule acted alone. */
  by: string | null;
  /** Everyone who signed a promotion, ending with `by`. */
  signed_by: string[];
  reason: string | null;
  policy_version: number;
  /** The bar that the evidence was held against, and when it was frozen. */
  bar: Bar;
  bar_frozen_at: string;
  evidence: ReceiptEvidence | null;
  contradicted: { time: string; decision: string } | null;
  summary: string;
}

export interface ReceiptQuery extends PageQuery {
  agent?: string;
  action?: string;
  version?: string;
  /** Default `oldest`. */
  order?: "oldest" | "newest";
}

/** A receipt, worked out again from the ledger's events alone. */
export interface Recomputation {
  ok: boolean;
  events: number;
  evidence: ReceiptEvidence | null;
  problems: string[];
}

export interface PromoteInput {
  agent: string;
  action: string;
  /** Needed only when several versions could be meant. */
  version?: string;
  /** An override: no evidence is needed, and the rung is marked `granted`. Needs `to` and `reason`. */
  grant?: boolean;
  to?: Rung;
  reason?: string;
}

/** Where a promotion stands after a signature. */
export interface Signing {
  agent: string;
  action: string;
  version: string;
  to: Rung;
  signed_by: string[];
  /** How many more must sign. */
  needed: number;
  /** Null until enough have. */
  receipt: Receipt | null;
}

/** Names either `agent` and `action`, or `depends_on`. Without `version`, every version is demoted. */
export interface DemoteInput {
  agent?: string;
  action?: string;
  version?: string;
  /** Every action of every agent that lists this under `depends_on`. */
  depends_on?: string;
  /** Default: one rung down. */
  to?: Rung;
  reason?: string;
}

export interface AgentVersion {
  agent: string;
  version: string;
  registered: boolean;
  retired: boolean;
  last_used_at: string | null;
}

export interface VersionInput {
  agent: string;
  version: string;
  reason?: string;
}
