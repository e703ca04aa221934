/** Weighted successes and failures at each value of x. */
export interface Points {
  x: Float64Array;
  /** Two for each x: the weight of its failures, then of its successes. */
  weights: Float64Array;
}

/** The risk at x is `intercept + slope · x`. A curve turns a risk into a chance of success. */
export interface Line {
  intercept: number;
  slope: number;
}

export interface Curve {
  success(risk: number): number;
  risk(success: number): number;
  /** Writes a point's log-likelihood, its derivative by the risk, and minus its second derivative. */
  terms(risk: number, bad: number, good: number, into: Float64Array): void;
}

/** The risk is the log-odds of failure. */
export const LOGISTIC: Curve = {
  success: (risk) => 1 / (1 + Math.exp(risk)),
  risk: (success) => Math.log((1 - success) / success),
  terms(risk, bad, good, into) {
    const odds = Math.exp(-Math.abs(risk));
    const likelier = 1 / (1 + odds);
    const all = bad + good;
    into[0] = (risk > 0 ? -good * risk : bad * risk) + all * Math.log(likelier);
    into[1] = bad - all * (risk > 0 ? likelier : odds * likelier);
    into[2] = all * odds * likelier * likelier;
  },
};

/** The risk is the logarithm of the cumulative hazard. Over x = log t, success is exp(−(t / scale) ^ shape). */
export const WEIBULL: Curve = {
  success: (risk) => Math.exp(-Math.exp(risk)),
  risk: (success) => Math.log(-Math.log(success)),
  terms(risk, bad, good, into) {
    const hazard = Math.exp(Math.min(risk, 600));
    into[0] = into[1] = -good * hazard;
    into[2] = good * hazard;
    if (bad === 0) return;
    const failure = -Math.expm1(-hazard);
    const pull = (hazard * (1 - failure)) / failure;
    into[0] = -good * hazard + bad * Math.log(failure);
    into[1] = -good * hazard + bad * pull;
    into[2] = good * hazard + bad * pull * (hazard + pull - 1);
  },
};

const MAX_STEPS = 200;
/** A step that would move the risk by less than about 1e-4 is the last. Newton's method leaves the square of that. */
const CLOSE = 1e-8;

/**
 * The line of greatest likelihood, with no penalty, by Newton's method. Both likelihoods are concave, so halving a step
 * that overshoots is enough. Null if it does not converge. The caller rules out separation, and centres x.
 */
export function fitLine(curve: Curve, points: Points, start: Line = { intercept: 0, slope: 0 }): Line | null {
  let best = start;
  let height = Number.NEGATIVE_INFINITY;
  let step: Line = { intercept: 0, slope: 0 };
  for (let count = 0; count < MAX_STEPS; count++) {
    const line = plus(best, step);
    const found = newtonStep(curve, points, line);
    if (!(found.height >= height && Number.isFinite(found.step.slope))) {
      if (count === 0) return null;
      step = { intercept: step.intercept / 2, slope: step.slope / 2 };
      continue;
    }
    [best, height, step] = [line, found.height, found.step];
    if (found.distance < CLOSE) return plus(best, step);
  }
  return null;
}

function plus(line: Line, step: Line): Line {
  return { intercept: line.intercept + step.intercept, slope: line.slope + step.slope };
}

const TERMS = new Float64Array(3);

/** `distance` is the mean square of the step's change in risk, over the points that still inform the fit. */
function newtonStep(
  curve: Curve,
  { x, weights }: Points,
  line: Line,
): { height: number; step: Line; distance: number } {
  let height = 0;
  let pull = 0;
  let pullX = 0;
  let bend = 0;
  let bendX = 0;
  let bendXX = 0;
  for (let index = 0; index < x.length; index++) {
    const bad = weights[2 * index] as number;
    const good = weights[2 * index + 1] as number;
    if (bad + good === 0) continue;
    const at = x[index] as number;
    curve.terms(line.intercept + line.slope * at, bad, good, TERMS);
    const first = TERMS[1] as number;
    const second = TERMS[2] as number;
    height += TERMS[0] as number;
    pull += first;
    pullX += first * at;
    bend += second;
    bendX += second * at;
    bendXX += second * at * at;
  }
  const slope = (bend * pullX - bendX * pull) / (bend * bendXX - bendX ** 2);
  const intercept = (pull - bendX * slope) / bend;
  return { height, step: { intercept, slope }, distance: Math.abs(pull * intercept + pullX * slope) / bend };
}
