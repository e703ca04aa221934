import type { Rung } from "../src/api/common.js";
import { Simulation } from "../src/ladder/simulation.js";
import { parsePolicy } from "../src/policy/load.js";
import type { ActionPolicy } from "../src/policy/policy.js";

/** Simulated agents on the real ladder rules, under a bar that is looked at after every outcome. */

export type Random = () => number;

/** A seeded stream of numbers in [0, 1): a linear congruential generator, with its 48 bits held in two halves. */
export function seeded(seed: number): Random {
  const half = 2 ** 24;
  let [high, low] = [seed % half, 0x330e];
  return () => {
    const product = low * 0xece66d + 11;
    high = (high * 0xece66d + low * 0x5de + Math.floor(product / half)) % half;
    low = product % half;
    return (high * half + low) / half ** 2;
  };
}

function actionAt(start: Rung, success: number): ActionPolicy {
  const action = `{ tools: [act], effect: reversible, start: ${start} }`;
  const bar = `{ cycles: 0, success: ${success} }`;
  const policy = parsePolicy(`{ bars: { default: ${bar} }, agents: { a: { actions: { act: ${action} } } } }`);
  return policy.agents[0]?.actions[0] as ActionPolicy;
}

/** The number of outcomes until the rung changes, or null if it has not after `most`. */
function outcomesToChange(
  action: ActionPolicy,
  rateAt: (outcome: number) => number,
  most: number,
  random: Random,
): number | null {
  const simulation = new Simulation(action);
  for (let time = 1; time <= most; time++) {
    const outcome = random() < rateAt(time) ? "good" : "bad";
    if (simulation.step({ version: "v", time, cycle: 0, latest_cycle: 0, outcome }).length > 0) return time;
  }
  return null;
}

export interface Estimate {
  mean: number;
  /** The standard error of the mean. */
  error: number;
}

function estimate(values: readonly number[]): Estimate {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1);
  return { mean, error: Math.sqrt(variance / values.length) };
}

/** An agent that is never promoted counts as having needed all 3,000 outcomes. */
export function promotionTrials(
  rate: number,
  trials: number,
  seed: number,
  bar = 0.95,
): { share: Estimate; outcomes: Estimate } {
  // With the floor there too, nothing but a promotion can change the rung.
  const action: ActionPolicy = { ...actionAt("assisted", bar), floor: "assisted" };
  const random = seeded(seed);
  const results = Array.from({ length: trials }, () => outcomesToChange(action, () => rate, 3000, random));
  return {
    share: estimate(results.map((result) => Number(result !== null))),
    outcomes: estimate(results.map((result) => result ?? 3000)),
  };
}

/** Outcomes from a fall to `rate` until the demotion. Before it the agent is at 99% for `before` outcomes. */
export function demotionTrials(rate: number, before: number, trials: number, seed: number, bar = 0.95): Estimate {
  const action = actionAt("autonomous", bar);
  const random = seeded(seed);
  const rateAt = (outcome: number): number => (outcome > before ? rate : 0.99);
  const results = Array.from({ length: trials }, () => outcomesToChange(action, rateAt, Infinity, random) ?? 0);
  return estimate(results.filter((result) => result > before).map((result) => result - before));
}
