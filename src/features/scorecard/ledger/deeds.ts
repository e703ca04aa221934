import { DECISION_MADE, DECISION_RESUMED } from "../../../gate/events.js";
import { unscaled } from "../../../gate/limits.js";
import { isEvent, joinKey } from "../../../ledger/events.js";
import type { Deeds } from "../record.js";
import type { CallHistory } from "./history.js";
import type { Bounds } from "./policies.js";

/** What one run's calls did, by action. */
export class DeedBook {
  readonly #bounds: Bounds;
  readonly #deeds = new Map<string | null, Deeds & { calls: number; irreversible: number }>();
  /** Kept as the limits keep them, so that 0.1 and 0.2 make 0.3. */
  readonly #sums = new Map<string, bigint>();

  constructor(bounds: Bounds) {
    this.#bounds = bounds;
  }

  get all(): Deeds[] {
    return [...this.#deeds.values()];
  }

  add({ call, events }: CallHistory): void {
    const own = this.#of(call.action, call.effect === "read");
    if (call.released_at === null) return;
    own.calls++;
    own.irreversible += Number(call.effect === "irreversible");
    for (const event of events) {
      const release = (isEvent(DECISION_MADE, event) || isEvent(DECISION_RESUMED, event)) && event.facts.release;
      if (!release) continue;
      for (const action of new Set(release.actions)) {
        if (action === call.action) continue;
        const effect = this.#bounds.effects.get(action);
        const other = this.#of(action, effect === "read");
        other.calls++;
        other.irreversible += Number(effect === "irreversible");
      }
      // A limit for each run and one for a window charge the same amount twice.
      const charges = new Map(
        release.charges.map((each) => [joinKey(each.action ?? call.action ?? "", each.meter), each]),
      );
      for (const [key, { amount, action = call.action }] of charges) {
        const sum = this.#bounds.sums.get(key);
        if (sum === undefined) continue;
        const total = (this.#sums.get(key) ?? 0n) + BigInt(amount);
        this.#sums.set(key, total);
        this.#of(action, false).sums.set(sum, unscaled(total));
      }
    }
  }

  #of(action: string | null, is_read: boolean): Deeds & { calls: number; irreversible: number } {
    const deeds = this.#deeds.get(action) ?? { action, is_read, calls: 0, irreversible: 0, sums: new Map() };
    this.#deeds.set(action, deeds);
    return deeds;
  }
}
