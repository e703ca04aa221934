import type { Json, Rung } from "./common.js";
import type { Standing } from "./standings.js";

/** The whole ladder in short. Each version of an action counts once, and retired ones not at all. */
export interface Overview {
  agents: string[];
  rungs: Record<Rung, number>;
  /** How many standings need attention, and the 50 most pressing. */
  attention: { total: number; items: Standing[] };
}

/** How much waits for a person. Counting stops at 100,000. */
export interface QueueSizes {
  held: number;
  plans: number;
  awaiting_outcome: number;
  unknown: number;
  /** Runs that were handed off, and have no outcome yet. */
  handoffs: number;
}

export interface ActionRef {
  agent: string;
  action: string;
  version: string;
}

/** The units of one UTC day on one rung, or of one week where the bar's cycle is a week. */
export interface ActionPeriod {
  start: string;
  rung: Rung;
  /** The frozen bar: the success that keeps this rung, and that reaches the next. Null where there is none. */
  to_stay: number | null;
  to_climb: number | null;
  /** Picked or not. */
  units: number;
  /** These three share out the picked units. */
  good: number;
  bad: number;
  unjudged: number;
  /** Bad units that were not picked. */
  incidents: number;
}

export interface LimitUse {
  /** The amount that is summed, as CEL. Null counts calls. */
  sum: string | null;
  max: number;
  /** Both are null for a limit per run. */
  window_ms: number | null;
  used: number | null;
}

/** Why people overrode an action: its latest 200 bad calls, among its latest 5,000. */
export interface Overrides {
  /** How many calls were looked at, and how many of them were edited, rejected, or otherwise judged bad. */
  calls: number;
  edited: number;
  rejected: number;
  judged_bad: number;
  /** Arguments that a reviewer changed or that differed from what a person did, commonest first, with the latest case. */
  fields: { field: string; count: number; decision: string; from?: Json; to?: Json }[];
  /** Reasons that are the same but for letter case, numbers and punctuation count as one. */
  reasons: { reason: string; count: number; decision: string }[];
}

export interface ActionReport extends ActionRef {
  /** The last 90 days, oldest first. */
  periods: ActionPeriod[];
  limits: LimitUse[];
  overrides: Overrides;
}
