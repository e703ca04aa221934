import type { PageQuery } from "./common.js";

/** While it stands, the person's approvals release calls and leave them unjudged. */
export interface ReviewerFlag {
  /** `canary`: they let one through. `reflex`: most of their latest answers were quick approvals. */
  cause: "canary" | "reflex";
  time: string;
  /** A sentence, with the figures as they were then. */
  message: string;
  /** Their approvals since, which do not count. */
  uncounted: number;
}

/** One person's answers over the last 30 days. Canaries are left out of all but `canaries`. */
export interface Reviewer {
  name: string;
  reviews: number;
  /** Without an edit. */
  approved: number;
  edited: number;
  rejected: number;
  median_seconds: number | null;
  /** Approvals quicker than `min_review`. */
  quick: number;
  /** Approvals that a later bad outcome overruled. */
  overruled: number;
  load: { last_day: number; last_week: number };
  /** `passed` were let through. */
  canaries: { answered: number; passed: number };
  /** However long ago. */
  last_review_at: string | null;
  flag: ReviewerFlag | null;
}

export interface ReviewerQuery extends PageQuery {
  /** Only those who have answered for this agent, with figures over its calls. */
  agent?: string;
  name?: string;
}

export interface ReviewerAuditInput {
  /** What was checked, and what was found. */
  reason: string;
}

/** A known-bad call that the policy planted to test reviewers, or a look-up shown as part of its run. It never ran. */
export interface Canary {
  why: string;
  /** Whether a reviewer let it through. */
  passed: boolean;
}

/** How long people take over an action's holds, from the latest 50 answers on its current rung. */
export interface ReviewTime {
  reviews: number;
  median_seconds: number;
}
