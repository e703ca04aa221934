import { leastInteger } from "./search.js";

/** Failure rates to weigh against the bar's, as shares of it. Stored receipts rest on these: never change them. */
const ALTERNATIVES = [0, 1 / 8, 1 / 4, 1 / 2, 3 / 4];

/**
 * The logarithm of an e-value against "the true rate is at most `success`": an average of likelihood ratios. Under
 * that hypothesis it is a supermartingale, so by Ville's inequality it ever reaches 1/α with probability at most α.
 */
export function logEValue(success: number, good: number, bad: number): number {
  const failure = 1 - success;
  const terms = ALTERNATIVES.map(
    (share) => (bad === 0 ? 0 : bad * Math.log(share)) + good * Math.log((1 - share * failure) / success),
  );
  const largest = Math.max(...terms);
  const scaled = terms.reduce((sum, term) => sum + Math.exp(term - largest), 0);
  return largest + Math.log(scaled / terms.length);
}

export function passesAt(alpha: number, logE: number): boolean {
  return logE >= -Math.log(alpha);
}

/** How many good units in all it takes to pass with this many bad ones. */
export function goodUnitsNeeded(success: number, alpha: number, bad: number): number {
  return leastInteger(1, (good) => passesAt(alpha, logEValue(success, good, bad)));
}

/** An attempt's share of the error allowance. Over attempts 1, 2, 3, … the shares sum to 1 − `confidence`. */
export function attemptAlpha(confidence: number, attempt: number): number {
  const allowance = 1 - confidence;
  return attempt === 1 ? 0.8 * allowance : (0.2 * allowance) / (attempt * (attempt - 1));
}
