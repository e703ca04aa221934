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
  if (rises) return { cause: "rising", ...ANYWHERE };
  if (!falls) return null;
  // A length that has both outcomes may lie on either side of the crossing, so it bounds nothing.
  const low = points.x.findLast((x, index) => x < bad.shortest && has(points, index, 1)) ?? ANYWHERE.low;
  const high = points.x.find((x, index) => x > good.longest && has(points, index, 0)) ?? ANYWHERE.high;
  return { cause: "separated", low, high };
}

function has({ weights }: Points, index: number, outcome: 0 | 1): boolean {
  return (weights[2 * index + outcome] as number) > 0;
}

function spanOf(points: Points, outcome: 0 | 1): { shortest: number; longest: number } | null {
  const present = (_: number, index: number): boolean => has(points, index, outcome);
  const [shortest, longest] = [points.x.find(present), points.x.findLast(present)];
  return shortest === undefined || longest === undefined ? null : { shortest, longest };
}
