import { count, quoted, someOf } from "../../policy/wording.js";
import { taskInterval } from "../../stats/task-interval.js";
import type { HelpedTrial } from "./help-levels.js";
import type { AgentRuns } from "./runs.js";
import { sortedGroups } from "./sample.js";

/** A mean of fractions can fall a rounding error short of the threshold that it equals. */
const SLACK = 1e-9;

export interface HelpLevel {
  help: string;
  tasks: number;
  trials: number;
  good: number;
  errored: number;
  /** The mean over tasks, with a 95% interval over tasks. */
  success: { value: number; low: number; high: number };
  /** `shown`: the whole interval meets the threshold. `observed`: only the rate does. */
  meets: "shown" | "observed" | "no";
  /** The tasks whose own trials first meet the threshold at this level. */
  tasks_first_met: number;
}

export interface AssistedAgent {
  agent: string;
  tasks: number;
  tasks_never_met: number;
  least_help: { observed: string | null; shown: string | null };
  /** Whether no level did worse than one with less help. */
  monotone: boolean;
  levels: HelpLevel[];
  notes: string[];
}

export interface AssistedReport {
  threshold: number;
  agents: AssistedAgent[];
}

/** The least help with which each agent succeeds as often as `threshold`. `levels` go from least help to most. */
export function leastHelp(
  { agents, levels }: { agents: AgentRuns<HelpedTrial>[]; levels: string[] },
  threshold = 0.8,
): AssistedReport {
  return { threshold, agents: agents.map((each) => assess(each, levels, threshold)) };
}

function assess({ agent, runs }: AgentRuns<HelpedTrial>, order: string[], threshold: number): AssistedAgent {
  const met = new Set<string>();
  const byLevel = new Map(sortedGroups(runs, ({ help }) => help).map((trials) => [trials[0]?.help, trials]));
  const levels = order.flatMap((help) => {
    const trials = byLevel.get(help);
    return trials ? [levelOf(help, trials, threshold, met)] : [];
  });
  const tasks = new Set(runs.map(({ task }) => task)).size;
  const least_help = {
    observed: levels.find(({ meets }) => meets !== "no")?.help ?? null,
    shown: levels.find(({ meets }) => meets === "shown")?.help ?? null,
  };
  const dips = dipsIn(levels);
  const untried = order.filter((help) => !byLevel.has(help));
  const partial = levels.filter((level) => level.tasks < tasks).map(({ help }) => help);
  const errored = levels.reduce((sum, level) => sum + level.errored, 0);
  const notes = [
    ...dips,
    untried.length > 0 && `No trials at ${someOf(untried.map(quoted))}.`,
    partial.length > 0 &&
      `Only some of the ${count(tasks, "task")} were tried at ${someOf(partial.map(quoted))}, so the levels' rates are not comparable.`,
    errored > 0 && `${count(errored, "trial")} had no result, and counted as failed.`,
  ].filter((note) => note !== false);
  return { agent, tasks, tasks_never_met: tasks - met.size, least_help, monotone: dips.length === 0, levels, notes };
}

/** Adds the tasks that meet the threshold to `met`. */
function levelOf(help: string, trials: HelpedTrial[], threshold: number, met: Set<string>): HelpLevel {
  const tally = (some: HelpedTrial[], wanted: string): number =>
    some.filter(({ outcome }) => outcome === wanted).length;
  const tasks = sortedGroups(trials, ({ task }) => task);
  const scores = new Map<number, number>();
  const before = met.size;
  let sum = 0;
  for (const task of tasks) {
    const score = tally(task, "good") / task.length;
    scores.set(score, (scores.get(score) ?? 0) + 1);
    sum += score;
    if (score >= threshold - SLACK) met.add(task[0]?.task ?? "");
  }
  const success = { value: sum / tasks.length, ...taskInterval(scores) };
  return {
    help,
    tasks: tasks.length,
    trials: trials.length,
    good: tally(trials, "good"),
    errored: tally(trials, "error"),
    success,
    meets: success.low >= threshold ? "shown" : success.value >= threshold - SLACK ? "observed" : "no",
    tasks_first_met: met.size - before,
  };
}

function dipsIn(levels: HelpLevel[]): string[] {
  const dips: string[] = [];
  let best: HelpLevel | undefined;
  for (const level of levels) {
    if (!best || level.success.value >= best.success.value - SLACK) {
      best = level;
      continue;
    }
    const doubt = level.success.high < best.success.low ? "their intervals do not overlap" : "it may be chance";
    const lost = best.meets !== "no" && level.meets === "no" ? " It misses the threshold that less help met." : "";
    dips.push(`More help did worse: ${quoted(level.help)} is below ${quoted(best.help)}, and ${doubt}.${lost}`);
  }
  return dips;
}
