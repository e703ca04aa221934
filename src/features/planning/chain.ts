/** Every cost here is in steps: one try at one step costs 1. */

export function chainSuccess(rate: number, steps: number): number {
  return rate ** steps;
}

/** The length at which a chain's success has fallen to `threshold`. Infinite for steps that never fail. */
export function stepsToThreshold(rate: number, threshold: number): number {
  return rate === 1 ? Number.POSITIVE_INFINITY : Math.log(threshold) / Math.log(rate);
}

export interface Checker {
  /** The share of wrong results that it flags. */
  catch: number;
  /** The share of right results that it flags. */
  false_alarm: number;
  check_cost: number;
}

/** How a task ends. The three shares sum to 1. */
export interface Prospect {
  success: number;
  /** It finishes with an error that nothing flagged. */
  wrong: number;
  gave_up: number;
  cost: number;
  cost_per_success: number;
}

function prospect(success: number, finished: number, cost: number): Prospect {
  const cost_per_success = success === 0 ? Number.POSITIVE_INFINITY : cost / success;
  return { success, wrong: Math.max(0, finished - success), gave_up: 1 - finished, cost, cost_per_success };
}

export function unchecked(rate: number, steps: number): Prospect {
  return prospect(chainSuccess(rate, steps), 1, steps);
}

/** Every step is checked, and whatever is flagged is put right for certain. */
export function repaired(rate: number, steps: number, checker: Checker & { repair_cost: number }): Prospect {
  const flagged = rate * checker.false_alarm + (1 - rate) * checker.catch;
  const cost = steps * (1 + checker.check_cost + flagged * checker.repair_cost);
  return prospect(chainSuccess(1 - (1 - rate) * (1 - checker.catch), steps), 1, cost);
}

/** A check follows every `every` steps, and the last. A flagged segment is run again, `tries` times in all. */
export function retried(rate: number, steps: number, plan: Checker & { every: number; tries: number }): Prospect {
  const segment = (length: number): { right: number; passed: number; cost: number } => {
    const right = chainSuccess(rate, length);
    const passesRight = right * (1 - plan.false_alarm);
    const passes = Math.min(1, passesRight + (1 - right) * (1 - plan.catch));
    const tries = meanTurns(passes, plan.tries);
    const passed = -Math.expm1(plan.tries * Math.log1p(-passes));
    return {
      right: passes === 0 ? 0 : passed * (passesRight / passes),
      passed,
      cost: tries * (length + plan.check_cost),
    };
  };
  const [whole, rest] = [Math.floor(steps / plan.every), steps % plan.every];
  const each = segment(plan.every);
  const last = rest > 0 ? segment(rest) : { right: 1, passed: 1, cost: 0 };
  const reached = each.passed ** whole;
  const cost = each.cost * meanTurns(1 - each.passed, whole) + reached * last.cost;
  return prospect(each.right ** whole * last.right, reached * last.passed, cost);
}

/** How many turns are taken on average, if each is the last with the chance `stop` and there are at most `most`. */
function meanTurns(stop: number, most: number): number {
  if (most === 0 || stop === 0) return most;
  return -Math.expm1(most * Math.log1p(-stop)) / stop;
}
