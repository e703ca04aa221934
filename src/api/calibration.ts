import type { Agreement } from "./evals.js";

export interface CalibrateOptions {
  /** CSV or JSON Lines with the columns `human` and `judge`. */
  file: string;
  /** A column whose values each get figures of their own. */
  group_by?: string;
  /** The least score that passes. It turns scores into verdicts. */
  pass?: number;
}

export interface CalibrationFigures extends Agreement {
  /** For scores at even steps: kappa with quadratic weights, which forgives a near miss. */
  quadratic: { kappa: number; interval: { low: number; high: number } } | null;
  /** Rows that lack a label, by the side that lacks it. They enter no figure. */
  missing: { human: number; judge: number; both: number };
}

export interface Calibration extends CalibrationFigures {
  /** The labels that were compared. Null for verdicts. */
  categories: string[] | null;
  /** In the order in which they first appear. */
  groups: (CalibrationFigures & { group: string })[];
}
