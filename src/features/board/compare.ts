import { RungsError } from "../../api/errors.js";
import { mcnemar } from "../../stats/binomial.js";
import { groupBy, sumOf } from "./lists.js";
import type { NamedTask } from "./named-tasks.js";
import { chanceAt, estimateOver, type Tally, talliesOf } from "./reliability.js";
import type { Comparison, Difference, Paired } from "./report.js";

type Pair = [here: NamedTask, baseline: NamedTask];

/** `kFor` gives an action's rule, and with null the whole system's. */
export function compareSystems(
  tasks: NamedTask[],
  baseline: { name: string; tasks: NamedTask[] },
  kFor: (action: string | null) => number,
  only?: string[],
): Comparison {
  const byId = groupBy(baseline.tasks, ({ id }) => [id]);
  const unpaired = new Set(baseline.tasks);
  const pairs: Pair[] = [];
  const only_here: string[] = [];
  for (const task of tasks) {
    const others = byId.get(task.id)?.filter((other) => unpaired.has(other)) ?? [];
    // A format that names no suite can still be set against one that does.
    const other =
      others.find(({ suite }) => suite === task.suite) ??
      others.find(({ suite }) => suite === null || task.suite === null);
    if (other && unpaired.delete(other)) pairs.push([task, other]);
    else only_here.push(task.name);
  }
  if (pairs.length === 0) {
    throw new RungsError(
      "invalid_input",
      `The baseline ${baseline.name} ran none of the same tasks, so nothing can be compared.`,
    );
  }
  // Which tools get called is up to each system, so a task counts for the actions of either.
  const byAction = groupBy(pairs, ([here, there]) => [...new Set([...here.actions, ...there.actions])]);
  return {
    baseline: baseline.name,
    overall: paired(pairs, null, kFor(null)),
    actions: [...byAction]
      .filter(([action]) => only?.includes(action) ?? true)
      .map(([action, some]) => ({ action, ...paired(some, action, kFor(action)) })),
    only_here,
    only_baseline: [...unpaired].map(({ name }) => name),
  };
}

function paired(pairs: Pair[], action: string | null, wanted: number): Paired {
  const sides = pairs.map((pair) => talliesOf(pair, action) as [Tally, Tally]);
  const k = sides.flat().reduce((least, { trials }) => Math.min(least, trials), wanted);
  const moved = (direction: number): string[] =>
    sides
      .filter(([here, there]) => Math.sign(here.good * there.trials - there.good * here.trials) === direction)
      .map(([here]) => here.task.name);
  const [better, worse] = [moved(1), moved(-1)];
  return {
    tasks: pairs.length,
    k,
    pass_hat_1: differenceAt(sides, 1),
    pass_hat_k: differenceAt(sides, k),
    better,
    worse,
    p: mcnemar(better.length, worse.length),
  };
}

function differenceAt(sides: [Tally, Tally][], k: number): Difference {
  const chances = sides.map(([here, there]) => [chanceAt(here, k), chanceAt(there, k)] as const);
  const value = sumOf(chances, ([here]) => here) / sides.length;
  const baseline = sumOf(chances, ([, there]) => there) / sides.length;
  // A difference lies between -1 and 1, and the interval is for scores between 0 and 1.
  const { low, high, tasks } = estimateOver(chances.map(([here, there]) => (here - there + 1) / 2));
  return { value, baseline, difference: { value: value - baseline, low: 2 * low - 1, high: 2 * high - 1, tasks } };
}
