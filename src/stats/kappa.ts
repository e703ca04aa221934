import { type Interval, Z } from "./binomial.js";

/** Counts of pairs: a row for each of the first rater's categories, and a column for each of the second's. */
export type Confusion = readonly (readonly number[])[];

export type Weighting = "none" | "quadratic";

/** Kappa with the large-sample standard error of Fleiss, Cohen and Everitt (1969). */
function estimate(table: Confusion, weighting: Weighting): { value: number; error: number } {
  const sum = (term: (index: number) => number): number => table.reduce((total, _, index) => total + term(index), 0);
  const n = sum((i) => sum((j) => table[i]?.[j] ?? 0));
  const cell = (i: number, j: number): number => (table[i]?.[j] ?? 0) / n;
  const weight = (i: number, j: number): number =>
    weighting === "none" ? Number(i === j) : 1 - ((i - j) / (table.length - 1)) ** 2;
  const rows = table.map((_, i) => sum((j) => cell(i, j)));
  const columns = table.map((_, j) => sum((i) => cell(i, j)));
  const byRow = table.map((_, i) => sum((j) => weight(i, j) * (columns[j] ?? 0)));
  const byColumn = table.map((_, j) => sum((i) => weight(i, j) * (rows[i] ?? 0)));
  const chance = sum((i) => (rows[i] ?? 0) * (byRow[i] ?? 0));
  const value = (sum((i) => sum((j) => weight(i, j) * cell(i, j))) - chance) / (1 - chance);
  const spread = sum((i) =>
    sum((j) => cell(i, j) * (weight(i, j) - ((byRow[i] ?? 0) + (byColumn[j] ?? 0)) * (1 - value)) ** 2),
  );
  return { value, error: Math.sqrt(Math.max(0, spread - (value - chance * (1 - value)) ** 2) / n) / (1 - chance) };
}

/**
 * Null where both raters used one and the same category. The interval is taken with four pairs spread over the cells,
 * since otherwise a few pairs in perfect agreement would have no uncertainty at all.
 */
export function cohenKappa(table: Confusion, weighting: Weighting = "none"): (Interval & { value: number }) | null {
  const { value } = estimate(table, weighting);
  if (!Number.isFinite(value)) return null;
  const padded = estimate(
    table.map((row) => row.map((count) => count + 4 / table.length ** 2)),
    weighting,
  );
  return {
    value,
    low: Math.max(-1, Math.min(value, padded.value - Z * padded.error)),
    high: Math.min(1, Math.max(value, padded.value + Z * padded.error)),
  };
}
