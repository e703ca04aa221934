import type { Verification } from "../../api/administration.js";
import type { Rung } from "../../api/common.js";
import type { Decision } from "../../api/decisions.js";
import type { Receipt, Recomputation, Standing } from "../../api/standings.js";

/** The first time that each kind of thing happened. Days count from 1. */
export type Moment = { day: number; time: string } & (
  | { kind: "shadowed" | "edited" | "scope" | "limit" | "alone" | "approve_if"; decision: Decision }
  | { kind: "regressed" | "mended" }
);

export interface Story {
  /** Always true: the model is scripted, and the people and the time are simulated. */
  simulated: true;
  started_at: string;
  /** The rung of the refund action on the morning of each day. */
  days: { day: number; rung: Rung }[];
  moments: Moment[];
  /** The refund action's rung changes, after its start. */
  receipts: (Receipt & { day: number; recomputation: Recomputation })[];
  standings: Standing[];
  /** `underpaid` counts the wrong refunds that ran before the demotion. */
  shop: { tickets: number; refunds_by_agent: number; refunds_by_people: number; underpaid: number };
  /** What is left for the user to answer. */
  waiting: { held: number; unknown: number };
  verification: Verification;
}

/** What is worth telling about a decision, if anything. */
export function kindOf({ state, rule, review }: Decision): Extract<Moment, { decision: Decision }>["kind"] | null {
  if (state === "shadowed") return "shadowed";
  if (review?.edited) return "edited";
  if (rule === "scope" || rule === "limit" || rule === "approve_if") return rule;
  return state === "succeeded" && rule === "rung" ? "alone" : null;
}
