import { RUNGS, type Rung } from "../api/common.js";
import type { ActionPolicy } from "../policy/policy.js";
import { DAY_MS } from "./cycles.js";
import type { CallFacts } from "./events.js";
import { isAbove, lowerOf } from "./rungs.js";
import { type Climb, heldSince, type LadderState } from "./standing.js";

/** The highest rung that any version keeps after a critical outcome. */
export const CRITICAL_CAP: Rung = "advisory";

export interface UsedVersion {
  state: LadderState;
  used_at: number;
  retired: boolean;
}

/** Neither a retired version's denied call nor the stand-in for a missed one shows that a version is in use. */
export function countsAsUse({ rule }: CallFacts): boolean {
  return rule !== "version_retired" && rule !== "missed";
}

/** Those used in the last week, or else the latest. */
function inUse(versions: readonly UsedVersion[], now: number): UsedVersion[] {
  const latest = versions.reduce((time, version) => Math.max(time, version.used_at), -Infinity);
  const cutoff = Math.min(latest, now - 7 * DAY_MS);
  return versions.filter((version) => version.used_at >= cutoff);
}

/**
 * What a new version starts on: the lowest rung among the versions in use, up to `new_version`. A retired version can
 * lower that, but never hides a live one. With their `climb`, a run under way gains no promotion by a change of name.
 */
export function inheritance(
  action: ActionPolicy,
  versions: readonly UsedVersion[],
  now: number,
): { to: Rung; climb: Climb } {
  const live = versions.filter(({ retired }) => !retired);
  const sources = [...inUse(versions, now), ...inUse(live, now)].map(({ state }) => state);
  const to = sources.reduce((low, { step }) => lowerOf(low, step.rung), lowerOf(action.new_version, action.ceiling));
  const steps = RUNGS.filter((rung) => !isAbove(rung, to)).map((rung) => ({
    rung,
    since: sources.reduce((since, state) => Math.max(since, heldSince(state, rung) ?? 0), 0),
  }));
  return { to, climb: steps.filter(({ since }, index) => since !== steps[index + 1]?.since) };
}
