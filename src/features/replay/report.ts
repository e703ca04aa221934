import type { Basis, Rung } from "../../api/common.js";
import type { ChangeCause } from "../../api/standings.js";

export interface ReplayReport {
  rows: number;
  /** Rows without an outcome, and their share of all rows. */
  unpicked: number;
  unpicked_share: number;
  /** Those of `actions` whose bar has `evals`, which a replay ignores, as "agent/action". */
  evals_ignored: string[];
  /** Each action that the file names, in the policy's order. */
  actions: ReplayedAction[];
}

export interface ReplayedAction {
  agent: string;
  action: string;
  /** The version used last. `rung`, `basis` and `reviews_needed` are its. */
  version: string;
  rung: Rung;
  basis: Basis;
  /** Units of every version: a run counts once, unless the bar says `unit: decision`. */
  good: number;
  bad: number;
  unpicked: number;
  /** Further clean reviews that would pass the next rung's test. Null at the ceiling. */
  reviews_needed: number | null;
  changes: ReplayedChange[];
}

export interface ReplayedChange {
  /** Counts the file's data rows from 1, as they stand in the file. */
  row: number;
  time: string;
  version: string;
  from: Rung;
  to: Rung;
  cause: ChangeCause;
}
