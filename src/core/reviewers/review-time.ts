import type { ReviewTime } from "../../api/oversight.js";
import type { View } from "../../store/transaction.js";
import { REVIEW_TIMES } from "./tables.js";

/** Which of `count` sorted values the median is the mean of. */
export function middleOf(count: number): { skip: number; take: number } {
  return { skip: Math.floor((count - 1) / 2), take: 2 - (count % 2) };
}

export function meanSeconds(ms: readonly number[]): number {
  return ms.reduce((sum, each) => sum + each, 0) / ms.length / 1000;
}

export async function reviewTimeOn(view: View, receipt: string): Promise<ReviewTime | null> {
  const ms = (await view.rows.get(REVIEW_TIMES, receipt))?.ms.toSorted((a, b) => a - b);
  if (!ms) return null;
  const { skip, take } = middleOf(ms.length);
  return { reviews: ms.length, median_seconds: meanSeconds(ms.slice(skip, skip + take)) };
}
