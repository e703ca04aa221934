import type { Effect } from "../../../api/common.js";
import { meterOf } from "../../../gate/limits.js";
import { POLICY_APPLIED, POLICY_STREAM } from "../../../ladder/events.js";
import { joinKey } from "../../../ledger/events.js";
import type { AgentPolicy, Limit, Policy } from "../../../policy/policy.js";
import { unseal } from "../../../store/log.js";
import type { View } from "../../../store/transaction.js";
import type { Allowance } from "../record.js";

const VERSIONS_KEPT = 64;

/** What the policy in force says of one agent's reach. */
export interface Bounds {
  allowances: Allowance[];
  effects: Map<string, Effect>;
  /** What each meter sums, by `joinKey(action, meter)`. */
  sums: Map<string, string>;
  /** The actions whose releases say more than their decisions' rows. */
  detailed: Set<string | null>;
}

export const NO_BOUNDS: Bounds = { allowances: [], effects: new Map(), sums: new Map(), detailed: new Set() };

export function boundsOf({ actions, mode, unmatched }: AgentPolicy): Bounds {
  const bounds: Bounds = { allowances: [], effects: new Map(), sums: new Map(), detailed: new Set() };
  for (const { name, effect, limits, commands } of actions) {
    bounds.effects.set(name, effect);
    for (const limit of limits) if (limit.sum !== null) bounds.sums.set(joinKey(name, meterOf(limit)), limit.sum);
    if (commands || limits.some(({ sum }) => sum !== null)) bounds.detailed.add(name);
    for (const sum of new Set([null, ...limits.map((limit) => limit.sum)])) {
      const enforced = mode === "observe" ? [] : limits.filter((limit) => limit.sum === sum);
      if (sum !== null || effect !== "read") bounds.allowances.push({ action: name, sum, ...allowedBy(enforced) });
    }
  }
  if (mode === "observe" || unmatched === "hold") bounds.allowances.push({ action: null, sum: null, ...allowedBy([]) });
  return bounds;
}

/** A run can outlast any window, so only a limit for each run bounds it. */
function allowedBy(limits: readonly Limit[]): Pick<Allowance, "allowed" | "window"> {
  const most = Math.min(...limits.filter(({ per }) => per === "run").map(({ max }) => max));
  const windows = limits.flatMap(({ max, per }) => (per === "run" ? [] : { max, ms: per }));
  const [window = null] = windows.sort((one, other) => one.max / one.ms - other.max / other.ms);
  return { allowed: most === Infinity ? "unbounded" : most, window };
}

/** Each agent's `acceptance`, as it stood at any event. */
export class Criteria {
  readonly #applied: number[];
  readonly #versions = new Map<number, Map<string, string | undefined>>();

  static async read({ connection }: View): Promise<Criteria> {
    const sql = "SELECT seq FROM events WHERE stream = ? AND type = ? ORDER BY seq";
    const found = await connection.query<{ seq: number }>(sql, [POLICY_STREAM, POLICY_APPLIED.name]);
    return new Criteria(found.map(({ seq }) => seq));
  }

  private constructor(applied: number[]) {
    this.#applied = applied;
  }

  async at(view: View, agent: string, seq: number): Promise<string | null> {
    const applied = this.#applied.findLast((each) => each < seq);
    if (applied === undefined) return null;
    if (!this.#versions.has(applied)) {
      const { agents } = unseal<{ policy: Policy }>(await view.event(applied)).facts.policy;
      if (this.#versions.size >= VERSIONS_KEPT) this.#versions.clear();
      this.#versions.set(applied, new Map(agents.map(({ name, acceptance }) => [name, acceptance])));
    }
    return this.#versions.get(applied)?.get(agent) ?? null;
  }
}
