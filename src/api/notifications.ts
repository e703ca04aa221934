import type { PageQuery } from "./common.js";

/** What a target can ask to be told. New events may be added. */
export const NOTIFY_EVENTS = [
  "decision.held",
  "decision.unknown",
  "promotion.ready",
  "rung.demoted",
  "receipt.contradicted",
  "run.handed_off",
  "reviewer.flagged",
  "plan.proposed",
  "eval.degraded",
] as const;
export type NotifyEvent = (typeof NOTIFY_EVENTS)[number];

/** A message that has yet to reach its target, or never will. One that has arrived is not kept. */
export interface Delivery {
  /** The `webhook-id` of every attempt. */
  id: string;
  target: string;
  type: NotifyEvent | "notify.test";
  /** Null for a test, as is `event`. */
  agent: string | null;
  /** The place in the ledger of the event that it tells of. */
  event: number | null;
  state: "pending" | "failed";
  queued_at: string;
  attempts: number;
  next_attempt_at: string | null;
  /** Why the last attempt failed. */
  error: string | null;
}

export interface DeliveryQuery extends PageQuery {
  target?: string;
  state?: Delivery["state"];
}
