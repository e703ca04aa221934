import type { Rung } from "./common.js";

/** Without `agent`, every agent. Without `action`, every action. */
export interface StopInput {
  agent?: string;
  action?: string;
  reason?: string;
}

export interface Stop {
  agent: string | null;
  action: string | null;
  by: string;
  time: string;
  reason: string | null;
}

export interface PolicyInput {
  /** The YAML itself. */
  text: string;
  /** The name to use in error messages. */
  file?: string;
}

export interface AppliedPolicy {
  policy_version: number;
  /** False when the ledger already held this policy. */
  changed: boolean;
  /** What it did to each standing that it touched. */
  effects: {
    agent: string;
    action: string;
    version: string;
    effect: "started" | "new_attempt" | "demoted" | "removed";
    /** Where it started, was demoted to, or stood when it was removed. A new attempt has none. */
    rung?: Rung;
  }[];
  /** Where the policy may not do what its author expects. New codes may be added. */
  warnings: {
    agent: string;
    action: string;
    code: "rung_raised" | "limit_reset" | "start_ignored" | "judge_family";
    message: string;
  }[];
}

export interface RecordedPolicy {
  policy_version: number;
  time: string;
  by: string;
  /** Null once erased. */
  text: string | null;
}

export type PolicyVersion = Omit<RecordedPolicy, "text">;

export interface Verification {
  ok: boolean;
  /** Events found sound. */
  events: number;
  /** Receipts that recomputed. */
  receipts: number;
  /** Events whose content was erased on record. */
  erased: number;
  /** The hash of the last event. Null unless the ledger is sound. */
  head: string | null;
  first_bad: { event: number; problem: string } | null;
}

export interface ProgressOptions {
  onProgress?: (done: number, total: number) => void;
}
