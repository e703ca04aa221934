export const RELIABILITIES = { p50: 0.5, p80: 0.8, p90: 0.9, p95: 0.95, p99: 0.99 } as const;
export type Reliability = keyof typeof RELIABILITIES;
export const RELIABILITY_NAMES = Object.keys(RELIABILITIES) as Reliability[];

/** The length of task, in a person's minutes, at which the curve falls to a given chance of success. */
export interface Horizon {
  minutes: number;
  /** The ends of a 95% interval. Null where the data set no bound. */
  low: number | null;
  high: number | null;
  /** Which of the three lie outside the lengths that were tried. A missing bound does. */
  beyond_data: { minutes: boolean; low: boolean; high: boolean };
}

export type Horizons = Record<Reliability, Horizon>;

export type Cause = "only_failures" | "only_successes" | "one_length" | "separated" | "rising" | "flat" | "diverged";

/** The weighted success of the runs whose lengths fall in one band. `minutes` is their weighted geometric mean. */
export interface Band {
  minutes: number;
  runs: number;
  success: number;
}

interface Counts {
  agent: string;
  runs: number;
  good: number;
  /** Runs with no result. They count as failures. */
  errored: number;
  tasks: number;
  families: number;
  shortest_minutes: number;
  longest_minutes: number;
  observed: Band[];
  notes: string[];
}

export interface FittedAgent extends Counts, Horizons {
  unfitted: null;
  /** The change in the log-odds of success as a task doubles in length. */
  slope: number;
  unfitted_draws: number;
  weibull: (Horizons & { shape: number; scale_minutes: number; unfitted_draws: number }) | null;
}

export interface UnfittedAgent extends Counts, Record<Reliability, null> {
  unfitted: { cause: Cause; message: string };
  slope: null;
  unfitted_draws: null;
  weibull: null;
}

export type AgentHorizon = FittedAgent | UnfittedAgent;

export interface LeftOut {
  canary: number;
  no_outcome: number;
  no_minutes: number;
  zero_minutes: number;
}

export interface HorizonReport {
  seed: number;
  draws: number;
  /** The ledger's runs that were not used. Null for files, whose rows are all used. */
  left_out: LeftOut | null;
  agents: AgentHorizon[];
}

export function eachReliability<Value>(value: (success: number) => Value): Record<Reliability, Value> {
  const entries = RELIABILITY_NAMES.map((name) => [name, value(RELIABILITIES[name])]);
  return Object.fromEntries(entries) as Record<Reliability, Value>;
}
