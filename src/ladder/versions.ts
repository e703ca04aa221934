import type { Rung } from "../api/common.js";
import type { ActionPolicy } from "../policy/policy.js";
import { DAY_MS } from "./cycles.js";
import { lowerOf } from "./rungs.js";

/** The highest rung that any version keeps after a critical outcome. */
export const CRITICAL_CAP: Rung = "advisory";

export interface UsedVersion {
  rung: Rung;
  used_at: number;
}

/** The lowest rung among the versions used in the last week, or else the latest one's, up to `new_version`. */
export function inheritedRung(action: ActionPolicy, versions: readonly UsedVersion[], now: number): Rung {
  const latest = versions.reduce((time, version) => Math.max(time, version.used_at), -Infinity);
  const cutoff = Math.min(latest, now - 7 * DAY_MS);
  return versions
    .filter((version) => version.used_at >= cutoff)
    .reduce((lowest, version) => lowerOf(lowest, version.rung), lowerOf(action.new_version, action.ceiling));
}
