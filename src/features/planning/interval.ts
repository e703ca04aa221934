import { rootOf } from "../../stats/search.js";

/** The steps between checkpoints, and the extra work as a share of the useful work. */
export interface Spacing {
  steps: number;
  overhead: number;
}

const NEVER: Spacing = { steps: Number.POSITIVE_INFINITY, overhead: 0 };

/** The first-order rule: √(2 · cost / failure rate). */
export function youngDaly(rate: number, checkCost: number): Spacing {
  return { steps: Math.sqrt((2 * checkCost) / (1 - rate)), overhead: Math.sqrt(2 * checkCost * (1 - rate)) };
}

/** The exact optimum of Young and Daly's own model, in which a failure shows at the step that fails. */
export function bestSeenAtOnce(rate: number, checkCost: number): Spacing {
  if (rate === 1) return NEVER;
  const hazard = -Math.log(rate);
  const target = checkCost * (1 - rate);
  const best = rootOf((u) => (u * Math.exp(u) - Math.expm1(u)) / target - 1, 0, 2 + Math.log1p(target)) / hazard;
  return nearestWhole(best, (steps) => Math.expm1(hazard * steps) / (1 - rate) + checkCost);
}

/** The exact optimum when only the check finds a failure, so that the whole segment and its check are paid again. */
export function bestSeenAtCheck(rate: number, checkCost: number): Spacing {
  if (rate === 1) return NEVER;
  const hazard = -Math.log(rate);
  const best = 2 / (hazard * (1 + Math.sqrt(1 + 4 / (hazard * checkCost))));
  return nearestWhole(rate === 0 ? 1 : best, (steps) => (steps + checkCost) / rate ** steps);
}

/** The overhead has one minimum, so the best whole number is a neighbour of the best real one. */
function nearestWhole(best: number, segmentCost: (steps: number) => number): Spacing {
  const at = (steps: number): Spacing => ({ steps, overhead: segmentCost(steps) / steps - 1 });
  const [below, above] = [at(Math.max(1, Math.floor(best))), at(Math.floor(best) + 1)];
  return above.overhead < below.overhead ? above : below;
}
