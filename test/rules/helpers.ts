import { openLadder, withMark, withNumber, withPick } from "../../src/ladder/standing.js";

export const DAY = 86_400_000;

/** Its first attempt has α = 0.04, and its flawless units reach advisory at 19. */
export const BAR = {
  name: "default",
  success: { advisory: 0.8, assisted: 0.9, autonomous: 0.95 },
  confidence: 0.95,
  cycles: 0,
  cycle: "day",
  unit: "run",
  settle_ms: 0,
  false_alarm: 50,
  coverage: 0.5,
  incidents: 3,
};

export const actionWith = (keys = {}) => ({
  ...{ name: "refund", tools: ["pay"], when: null, effect: "irreversible", bar: BAR, promotion: "signoff" },
  ...{ start: "shadow", floor: "shadow", ceiling: "autonomous", skip: [], new_version: "assisted" },
  ...{ audit: null, scope: null, approve_if: null, limits: [], checks: [], veto_ms: null },
  ...keys,
});

export const agentWith = (keys = {}) => ({
  ...{ name: "support", unmatched: "deny", depends_on: [], ratchet: [], actions: [actionWith()] },
  ...keys,
});

const NEXT = { shadow: "advisory", advisory: "assisted", assisted: "autonomous", autonomous: null };

export const termsAt = (rung, bar = {}) => ({ rules: 1, bar: { ...BAR, ...bar }, covers: "calls", target: NEXT[rung] });

export const changeTo = (to, basis = "granted", bar = {}) => ({ to, basis, receipt: to, terms: termsAt(to, bar) });

export const marksOf = (record) => (position) => record[position] ?? ".";

/** A standing opened by event 1 at time 0, on its first attempt, with one picked unit for each mark. */
export function standingAt(rung, record = "", bar = {}) {
  const opened = withNumber(openLadder(changeTo(rung, "granted", bar), { seq: 1, time: 0 }), 1);
  return [...record].reduce((state, mark, position) => withMark(withPick(state), position, ".", mark), opened);
}

export const event = (type, facts, time = 0, seq = 1) => ({ type, facts, time, seq, version: 1 });

/** The mixture of likelihood ratios, worked out with no logarithms. */
export function eValue(success, good, bad) {
  const ratio = (share) => share ** bad * ((1 - share * (1 - success)) / success) ** good;
  return (ratio(0) + ratio(1 / 8) + ratio(1 / 4) + ratio(1 / 2) + ratio(3 / 4)) / 5;
}

/** A board result that promotes. */
export const FLAWLESS = {
  ...{ k: 8, lower_bound: null, tasks: 10, trials: 80, failed: 0, errored: 0, failed_tasks: 0 },
  ...{ short_tasks: 0, missing_trials: 0, pass_hat_k: { low: 0.69 }, ungated: 0 },
};
