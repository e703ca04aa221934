export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** In milliseconds. `cpu` is this process's, on all its threads. */
export interface Cost {
  wall: number;
  cpu: number;
}

export async function costOf(work: () => unknown): Promise<Cost> {
  const [started, used] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(used);
  return { wall: performance.now() - started, cpu: (user + system) / 1000 };
}

/** What each contender cost in each round. They take turns, so that noise falls on all alike. */
export async function inTurns<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { warmUps, rounds }: { warmUps: number; rounds: number },
): Promise<Record<Name, Cost[]>> {
  const names = Object.keys(contenders) as Name[];
  const costs = Object.fromEntries(names.map((name) => [name, [] as Cost[]])) as Record<Name, Cost[]>;
  for (let round = -warmUps; round < rounds; round++) {
    for (const name of names) {
      const cost = await costOf(contenders[name]);
      if (round >= 0) costs[name].push(cost);
    }
  }
  return costs;
}

export function meanCost(costs: Cost[]): Cost {
  const mean = (clock: keyof Cost): number => costs.reduce((sum, cost) => sum + cost[clock], 0) / costs.length;
  return { wall: mean("wall"), cpu: mean("cpu") };
}

export function medianCost(costs: Cost[]): Cost {
  return { wall: median(costs.map(({ wall }) => wall)), cpu: median(costs.map(({ cpu }) => cpu)) };
}
