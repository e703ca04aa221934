import { RUNGS, type Rung } from "../api/common.js";
import type { Bar } from "../api/standings.js";
import type { ActionPolicy } from "../policy/policy.js";

export function isAbove(rung: Rung, other: Rung): boolean {
  return RUNGS.indexOf(rung) > RUNGS.indexOf(other);
}

export function lowerOf(rung: Rung, other: Rung): Rung {
  return isAbove(rung, other) ? other : rung;
}

/** The rung that a promotion would reach, or null at the ceiling. */
export function rungAbove(action: ActionPolicy, rung: Rung): Rung | null {
  return (
    RUNGS.find((next) => isAbove(next, rung) && !isAbove(next, action.ceiling) && !action.skip.includes(next)) ?? null
  );
}

/** One rung down, passing over skipped rungs but stopping at `floor`. Null when there is nowhere to go. */
export function rungBelow(action: ActionPolicy, rung: Rung, floor: Rung = action.floor): Rung | null {
  if (!isAbove(rung, floor)) return null;
  return RUNGS.findLast((next) => isAbove(rung, next) && isAbove(next, floor) && !action.skip.includes(next)) ?? floor;
}

/** A rung's bar is the success needed to reach it. Shadow needs none. */
export function successFor(bar: Bar, rung: Rung): number {
  return rung === "shadow" ? 0 : bar.success[rung];
}

export function personMustAnswer(action: ActionPolicy, rung: Rung): boolean {
  return rung === "advisory" || (rung === "assisted" && action.veto_ms === null);
}

/** A run with a plan is sampled whole, whichever of its calls are held, or those that went wrong would weigh more. */
export function isAnsweredInFull(action: ActionPolicy, rung: Rung, planned = false): boolean {
  return personMustAnswer(action, rung) && !(planned && rung === "assisted");
}

/** The share of units that are picked to be judged. */
export function auditShare(action: ActionPolicy, rung: Rung, planned = false): number {
  if (isAnsweredInFull(action, rung, planned)) return 1;
  if (action.audit !== null) return action.audit;
  if (rung === "shadow") return 1;
  return action.effect === "read" ? 0 : 0.1;
}
