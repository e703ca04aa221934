/** The shares of its wealth that each bet stakes on every pair. Stored receipts rest on these: never change them. */
const STAKES = [1 / 8, 1 / 4, 1 / 2, 3 / 4, 15 / 16];

/** Paired differences of 1, 0 and −1. */
export interface Differences {
  wins: number;
  ties: number;
  losses: number;
}

/**
 * The logarithm of an e-value against "the mean difference is at most −`margin`". A stake is multiplied by
 * (1 + difference) / (1 − margin), which under that hypothesis averages at most 1. So the mean of the bets is a
 * supermartingale, and by Ville's inequality it ever reaches 1/α with probability at most α.
 */
export function logPairedEValue(margin: number, { wins, ties, losses }: Differences): number {
  const terms = STAKES.map((stake) => {
    const factor = (difference: number): number => Math.log(1 - stake + (stake * (1 + difference)) / (1 - margin));
    return wins * factor(1) + ties * factor(0) + losses * factor(-1);
  });
  const largest = Math.max(...terms);
  return largest + Math.log(terms.reduce((sum, term) => sum + Math.exp(term - largest), 0) / terms.length);
}
