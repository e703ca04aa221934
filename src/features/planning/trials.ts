import { atMost } from "../../stats/binomial.js";
import { attemptAlpha, goodUnitsNeeded } from "../../stats/mixture.js";
import { leastInteger } from "../../stats/search.js";

export const MAX_FAILURES = 10_000;

/** The fewest trials, fixed beforehand, that show "success is above `claim`" if at most `failures` fail. */
export function trialsForClaim(claim: number, confidence: number, failures: number): number {
  return leastInteger(failures + 1, (trials) => atMost(failures, trials, 1 - claim) <= 1 - confidence);
}

/** The same for the ladder's test on a first attempt, which may be read after every trial. */
export function trialsLookingOften(claim: number, confidence: number, failures: number): number {
  return failures + goodUnitsNeeded(claim, attemptAlpha(confidence, 1), failures);
}

/**
 * A fixed test that an agent whose true rate is `rate` passes with the chance `power`. Infinite if the rate is not above
 * the claim, or so near it that the test would have to allow over `MAX_FAILURES`.
 */
export function trialsForPower(
  rate: number,
  { claim, confidence, power }: { claim: number; confidence: number; power: number },
): { trials: number; failures: number } {
  const trialsAt = (failures: number): number => trialsForClaim(claim, confidence, failures);
  const enough = (failures: number): boolean => atMost(failures, trialsAt(failures), 1 - rate) >= power;
  const failures =
    rate > claim ? leastInteger(0, (allowed) => allowed > MAX_FAILURES || enough(allowed)) : Number.POSITIVE_INFINITY;
  if (failures > MAX_FAILURES) return { trials: Number.POSITIVE_INFINITY, failures: Number.POSITIVE_INFINITY };
  return { trials: trialsAt(failures), failures };
}
