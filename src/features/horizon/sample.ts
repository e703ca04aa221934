import type { Points } from "../../stats/failure-curve.js";
import type { Pick } from "../../stats/seeded.js";
import type { Band } from "./report.js";
import type { TimedRun } from "./runs.js";

const MAX_BANDS = 16;

/** One agent's runs as families of tasks of runs, laid flat so that a bootstrap draw allocates nothing. */
export class Sample {
  /** The distinct lengths, shortest first. */
  readonly minutes: number[];
  /** A point's x is its log2 minutes less this. */
  readonly centre: number;
  readonly points: Points;
  /** How many tasks have runs that disagree on their length. */
  readonly unevenTasks: number = 0;
  /** Where each family's tasks start, and each task's runs. Both end with the total. */
  private readonly firstTask = [0];
  private readonly firstRun = [0];
  /** Each run's place in `points.weights`. */
  private readonly slots: number[] = [];
  private readonly drawn: Points;

  constructor(runs: TimedRun[]) {
    this.minutes = [...new Set(runs.map((run) => run.minutes))].sort((a, b) => a - b);
    this.centre = this.minutes.reduce((sum, minutes) => sum + Math.log2(minutes), 0) / this.minutes.length;
    const x = Float64Array.from(this.minutes, (minutes) => Math.log2(minutes) - this.centre);
    this.points = { x, weights: new Float64Array(2 * x.length) };
    this.drawn = { x, weights: new Float64Array(2 * x.length) };
    const pointOf = new Map(this.minutes.map((minutes, index) => [minutes, index]));
    const slotOf = (run: TimedRun): number => 2 * (pointOf.get(run.minutes) as number) + Number(run.outcome === "good");

    for (const family of sortedGroups(runs, ({ family, task }) => (family === "" ? `task ${task}` : `of ${family}`))) {
      const tasks = sortedGroups(family, ({ task }) => task);
      for (const task of tasks) {
        if (task.some(({ minutes }) => minutes !== task[0]?.minutes)) this.unevenTasks++;
        for (const slot of task.map(slotOf).sort((a, b) => a - b)) {
          this.slots.push(slot);
          add(this.points.weights, slot, weightOf(task.length, tasks.length));
        }
        this.firstRun.push(this.slots.length);
      }
      this.firstTask.push(this.tasks);
    }
  }

  get families(): number {
    return this.firstTask.length - 1;
  }

  get tasks(): number {
    return this.firstRun.length - 1;
  }

  /** Draws families, each one's tasks, and each one's runs, all with replacement. The next draw overwrites it. */
  resample(pick: Pick): Points {
    const { firstTask, firstRun, slots, families } = this;
    const weights = this.drawn.weights.fill(0);
    for (let familiesLeft = families; familiesLeft > 0; familiesLeft--) {
      const family = pick(families);
      const tasks = (firstTask[family + 1] as number) - (firstTask[family] as number);
      for (let tasksLeft = tasks; tasksLeft > 0; tasksLeft--) {
        const task = (firstTask[family] as number) + (tasks === 1 ? 0 : pick(tasks));
        const first = firstRun[task] as number;
        const runs = (firstRun[task + 1] as number) - first;
        const weight = weightOf(runs, tasks);
        for (let runsLeft = runs; runsLeft > 0; runsLeft--)
          add(weights, slots[first + (runs === 1 ? 0 : pick(runs))] as number, weight);
      }
    }
    return this.drawn;
  }

  /** Each band is a doubling of length, or several where the lengths span very many. */
  bands(): Band[] {
    const { x, weights } = this.points;
    const width = Math.max(1, Math.ceil(((x.at(-1) as number) - (x[0] as number)) / MAX_BANDS));
    const runsAt = new Float64Array(x.length);
    for (const slot of this.slots) add(runsAt, slot >> 1, 1);
    const sums = new Map<number, { runs: number; all: number; good: number; log: number }>();
    for (const [index, minutes] of this.minutes.entries()) {
      const [bad = 0, good = 0] = weights.subarray(2 * index, 2 * index + 2);
      const band = Math.floor(Math.log2(minutes) / width);
      const sum = sums.get(band) ?? { runs: 0, all: 0, good: 0, log: 0 };
      sums.set(band, sum);
      sum.runs += runsAt[index] as number;
      sum.all += bad + good;
      sum.good += good;
      sum.log += (bad + good) * Math.log2(minutes);
    }
    return [...sums.values()].map(({ runs, all, good, log }) => ({
      minutes: 2 ** (log / all),
      runs,
      success: good / all,
    }));
  }
}

/** A task counts once however often it was run, and a family as the square root of its tasks. */
function weightOf(runsOfTask: number, tasksOfFamily: number): number {
  return 1 / (runsOfTask * Math.sqrt(tasksOfFamily));
}

function add(sums: Float64Array, index: number, amount: number): void {
  sums[index] = (sums[index] as number) + amount;
}

/** Sorted, so that the order of the rows cannot change a seeded draw. */
export function sortedGroups<Item>(items: Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.keys()].sort().map((key) => groups.get(key) as Item[]);
}
