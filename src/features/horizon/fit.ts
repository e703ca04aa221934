import { type Curve, fitLine, type Line, type Points } from "../../stats/failure-curve.js";
import { type Cause, RELIABILITIES } from "./report.js";

/** Why no curve fits, and what the runs still say of where success crosses 50%. */
export interface NoFit {
  cause: Cause;
  low: number;
  high: number;
}

const ANYWHERE = { low: Number.NEGATIVE_INFINITY, high: Number.POSITIVE_INFINITY };
/** In doublings of length. A curve that needs more than this to fall is flat, and its horizons would overflow. */
const FURTHEST = 500;

/** The x at which the curve falls to this chance of success. */
export function crossing(curve: Curve, line: Line, success: number): number {
  return (curve.risk(success) - line.intercept) / line.slope;
}

/** Fits a curve on which success falls as x, which must be sorted, grows. */
export function fitFalling(curve: Curve, points: Points, start?: Line): Line | NoFit {
  const obstacle = obstacleIn(points);
  if (obstacle) return obstacle;
  const line = fitLine(curve, points, start) ?? (start ? fitLine(curve, points) : null);
  if (line === null) return { cause: "diverged", ...ANYWHERE };
  const ends = [RELIABILITIES.p50, RELIABILITIES.p99].map((success) => crossing(curve, line, success));
  if (!ends.every((x) => Math.abs(x) < FURTHEST)) return { cause: "flat", ...ANYWHERE };
  return line.slope > 0 ? line : { cause: "rising", ...ANYWHERE };
}

/** A likelihood has a greatest value only if the lengths of the successes and of the failures overlap both ways. */
function obstacleIn(points: Points): NoFit | null {
  const [bad, good] = [spanOf(points, 0), spanOf(points, 1)];
  if (!good) return { cause: "only_failures", ...ANYWHERE, high: bad?.shortest ?? ANYWHERE.high };
  if (!bad) return { cause: "only_successes", ...ANYWHERE, low: good.longest };
  const [falls, rises] = [good.longest <= bad.shortest, bad.longest <= good.shortest];
  if (falls && rises) return { cause: "one_length", ...ANYWHERE };
  if (falls) return { cause: "separated", low: good.longest, high: bad.shortest };
  return rises ? { cause: "rising", ...ANYWHERE } : null;
}

function spanOf({ x, weights }: Points, outcome: 0 | 1): { shortest: number; longest: number } | null {
  const has = (_: number, index: number): boolean => (weights[2 * index + outcome] as number) > 0;
  const [shortest, longest] = [x.find(has), x.findLast(has)];
  return shortest === undefined || longest === undefined ? null : { shortest, longest };
}
