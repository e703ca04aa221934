/** The design's rules, written as plainly as they can be and sharing no code with the product. */

export const RUNGS = ["shadow", "advisory", "assisted", "autonomous"];
export const MINUTES = { expires: 120, approval_ttl: 60, result_timeout: 15, window: 180 };
export const BUDGET = 150;
export const APPROVE_ABOVE = 60;

/** One action's gate, for keyed calls outside any run. Time is in minutes. */
export class ReferenceGate {
  now = 0;
  stopped = false;
  scope = 100;
  calls = new Map();
  releases = [];

  constructor(public rung) {}

  ask(key, amount) {
    const call = this.calls.get(key);
    if (call && call.state !== "held" && call.state !== "approved")
      return call.state === "shadowed" ? "shadow" : "deny";
    const verdict = this.#verdict(call, call?.amount ?? amount);
    if (call && verdict === "hold") return verdict;
    const state = { deny: "denied", shadow: "shadowed", hold: "held", execute: "released" }[verdict];
    const next = { asked: amount, amount, ...call, state, since: this.now };
    this.calls.set(key, next);
    if (verdict === "execute") this.releases.push({ key, amount: next.amount, time: this.now });
    return verdict;
  }

  #verdict(call, amount) {
    if (this.stopped || !this.#permits(amount, call?.state === "held")) return "deny";
    if (this.rung === "shadow") return "shadow";
    if (call) return call.state === "approved" ? "execute" : "hold";
    return this.rung === "autonomous" && amount <= APPROVE_ABOVE ? "execute" : "hold";
  }

  #permits(amount, onlyWaiting) {
    const recent = this.releases.filter(({ time }) => time > this.now - MINUTES.window);
    const spent = recent.reduce((sum, release) => sum + release.amount, 0);
    const unsettled = [...this.calls.values()].filter(({ state }) => state === "unknown");
    const blocked = unsettled.some((call) => call.asked === amount || call.amount === amount);
    return amount <= this.scope && !blocked && (onlyWaiting || spent + amount <= BUDGET);
  }

  /** Each of these returns whether the gate accepts it. */
  review(key, answer, edit) {
    const call = this.calls.get(key);
    if (call?.state !== "held") return false;
    if (edit && !this.stopped && !this.#permits(edit, false)) return false;
    Object.assign(call, { state: answer === "approve" ? "approved" : "rejected", since: this.now });
    call.amount = edit ?? call.amount;
    return true;
  }

  finish(key, from, to) {
    const call = this.calls.get(key);
    if (call?.state === from) call.state = to;
  }

  pass(minutes) {
    this.now += minutes;
    const deadlines = {
      held: [MINUTES.expires, "expired"],
      approved: [MINUTES.approval_ttl, "lapsed"],
      released: [MINUTES.result_timeout, "unknown"],
    };
    for (const call of this.calls.values()) {
      const [after, state] = deadlines[call.state] ?? [Infinity];
      if (this.now >= call.since + after) call.state = state;
    }
  }
}

export function eValue(success, good, bad) {
  const q0 = 1 - success;
  const ratios = [0, 1 / 8, 1 / 4, 1 / 2, 3 / 4].map((share) => share ** bad * ((1 - share * q0) / success) ** good);
  return ratios.reduce((sum, ratio) => sum + ratio) / ratios.length;
}

/** `units` are true, false or null, in decision order. Tries every prefix. */
export function passes(units, success, alpha) {
  const bad = units.filter((unit) => unit === false).length;
  return units.some((_, last) => {
    const count = (value) => units.slice(0, last + 1).filter((unit) => unit === value).length;
    return eValue(success, count(true), bad + count(null)) >= 1 / alpha;
  });
}

export function alarms(units, success) {
  const threshold = { 0.8: 5.03549, 0.9: 4.26524, 0.95: 3.60223 }[success];
  const q1 = Math.min(3 * (1 - success), (2 - success) / 2);
  let level = 0;
  return units.some((unit) => {
    if (unit !== null) level = Math.max(0, level + Math.log(unit ? (1 - q1) / success : q1 / (1 - success)));
    return level >= threshold;
  });
}
