import { allPass, anyPasses } from "../src/stats/pass-k.js";
import { taskInterval } from "../src/stats/task-interval.js";
import { type Random, seeded } from "./ladder-trials.js";

const TRIALS = 8;

/** Simulated suites. Each lists the pass rates that its tasks may have, all equally likely. */
const SUITES: Record<string, number[]> = {
  "alike at 50%": [0.5],
  "alike at 98%": [0.98],
  "spread evenly": [0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.95],
  "always or never": [0, 0, 1, 1, 1],
  "one hopeless in twenty": [0, ...Array<number>(19).fill(1)],
  "mostly easy": [0.3, 0.7, 0.9, 0.99, 0.99, 0.99, 1, 1],
  "mostly hard": [0, 0, 0.02, 0.05, 0.1, 0.8],
};

const FIGURES = [
  ...[1, 4, 8].map((k) => ({ name: `pass^${k}`, k, estimate: allPass, truth: (rate: number) => rate ** k })),
  { name: "pass@4", k: 4, estimate: anyPasses, truth: (rate: number) => 1 - (1 - rate) ** 4 },
];

export interface Coverage {
  suite: string;
  tasks: number;
  figure: string;
  /** The share of simulated evaluations whose interval held the true value. */
  share: number;
}

export function coverages(sizes: number[], evaluations: number): Coverage[] {
  const random = seeded(21);
  return Object.entries(SUITES).flatMap(([suite, rates]) =>
    sizes.flatMap((tasks) => {
      const drawn = Array.from({ length: evaluations }, () => evaluate(rates, tasks, random));
      return FIGURES.map(({ name, k, estimate, truth }) => {
        const target = rates.reduce((sum, rate) => sum + truth(rate), 0) / rates.length;
        const covered = drawn.filter((byPasses) => {
          const scores = new Map<number, number>();
          for (const [good, count] of byPasses) {
            const score = estimate(good, TRIALS)[k - 1] ?? 0;
            scores.set(score, (scores.get(score) ?? 0) + count);
          }
          const { low, high } = taskInterval(scores);
          return low <= target && target <= high;
        });
        return { suite, tasks, figure: name, share: covered.length / evaluations };
      });
    }),
  );
}

/** How many tasks passed each number of trials. */
function evaluate(rates: number[], tasks: number, random: Random): Map<number, number> {
  const byPasses = new Map<number, number>();
  for (let task = 0; task < tasks; task++) {
    const rate = rates[Math.floor(random() * rates.length)] ?? 0;
    const good = Array.from({ length: TRIALS }, random).filter((draw) => draw < rate).length;
    byPasses.set(good, (byPasses.get(good) ?? 0) + 1);
  }
  return byPasses;
}
