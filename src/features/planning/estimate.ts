/** A given number has no ends. A measured one has those of its 95% interval. JSON prints an infinite one as null. */
export interface Estimate {
  value: number;
  low?: number;
  high?: number;
}

const PARTS = 32;

/**
 * Carries a rate's interval through a formula. Some costs peak inside the interval, since a worse agent gives up
 * sooner, so the formula is tried all along it. `parts` is 1 for a formula that only rises or only falls.
 */
export function across<Name extends string>(
  { value, low, high }: Estimate,
  formula: (rate: number) => Record<Name, number>,
  parts = PARTS,
): Record<Name, Estimate> {
  const centre = formula(value);
  const rates =
    low === undefined || high === undefined
      ? []
      : [...Array.from({ length: parts }, (_, part) => low + ((high - low) * part) / parts), high];
  const tried = [centre, ...rates.map(formula)];
  const entries = (Object.keys(centre) as Name[]).map((name) => {
    const values = tried.map((each) => each[name]);
    return [
      name,
      { value: centre[name], ...(rates.length > 0 && { low: Math.min(...values), high: Math.max(...values) }) },
    ];
  });
  return Object.fromEntries(entries) as Record<Name, Estimate>;
}
