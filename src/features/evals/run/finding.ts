import type { ItemScore } from "../../../api/evals.js";

const MAX_REASON = 300;

/** What a check made of an item. `passed` is null when it could not say, and then `reason` quotes nothing of the item. */
export interface Finding {
  passed: boolean | null;
  reason: string | null;
}

export function scoreOf(name: string, { passed, reason }: Finding): ItemScore {
  return {
    name,
    value: passed === null ? null : Number(passed),
    passed,
    disputed: false,
    reason: reason?.slice(0, MAX_REASON).replaceAll("\0", "").toWellFormed() ?? null,
    judges: [],
  };
}

export function noScore(name: string, reason: string): ItemScore {
  return scoreOf(name, { passed: null, reason });
}
