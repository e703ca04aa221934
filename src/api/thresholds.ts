import type { Threshold } from "./evals.js";

export function describeThreshold({ mean, share, count }: Threshold): string {
  const limits = [
    mean !== null && `mean ≥ ${mean}`,
    share !== null && `${share < 1 ? "≥ " : ""}${Number((share * 100).toFixed(4))}% pass`,
    count !== null && `${count > 0 ? "≤ " : ""}${count} fail`,
  ];
  return limits.filter((limit) => limit !== false).join(", ");
}
