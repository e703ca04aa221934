import { refusal } from "../../formats/faults.js";
import { count, number, quoted } from "../../policy/wording.js";
import { LOGISTIC, WEIBULL } from "../../stats/failure-curve.js";
import { seededPick } from "../../stats/seeded.js";
import { Bootstrap } from "./bootstrap.js";
import { fitFalling } from "./fit.js";
import { type AgentHorizon, eachReliability, type HorizonReport, type LeftOut } from "./report.js";
import type { AgentRuns } from "./runs.js";
import { Sample } from "./sample.js";
import { CAUSES, leftOutText } from "./wording.js";

/** With fewer, a bootstrap has too little to draw from. */
const FEW_FAMILIES = 10;

export interface HorizonOptions {
  seed?: number;
  draws?: number;
  onProgress?: (done: number, total: number) => void;
}

/** Each agent's horizons. It is refused only if no agent has any. */
export function measureHorizons(
  { agents, left_out = null }: { agents: AgentRuns[]; left_out?: LeftOut | null },
  { seed = 1, draws = 1000, onProgress }: HorizonOptions = {},
): HorizonReport {
  let done = 0;
  const onDraw = (): void => onProgress?.(++done, draws * agents.length);
  const measured = agents.map((each) => measureAgent(each, seed, draws, onDraw));
  if (measured.some(({ unfitted }) => unfitted === null)) return { seed, draws, left_out, agents: measured };

  const unused = left_out && leftOutText(left_out);
  const problems = measured.map(({ agent, runs, unfitted, notes }) => ({
    message: `${quoted(agent)}, ${count(runs, "run")}: ${[...notes, unfitted?.message].join(" ").replace(/\.$/, "")}`,
  }));
  const fix = `${unused ? `${unused} ` : ""}Record outcomes with \`rungs outcome --run\` and --human-minutes, or name a file of runs.`;
  if (problems.length === 0) throw refusal([{ message: "No run in the ledger says how long it takes a person", fix }]);
  throw refusal(problems.map((problem, index) => (index === 0 && unused ? { ...problem, fix } : problem)));
}

function measureAgent({ agent, runs }: AgentRuns, seed: number, draws: number, onDraw: () => void): AgentHorizon {
  const sample = new Sample(runs);
  const errored = runs.filter(({ outcome }) => outcome === "error").length;
  const counts = {
    agent,
    runs: runs.length,
    good: runs.filter(({ outcome }) => outcome === "good").length,
    errored,
    tasks: sample.tasks,
    families: sample.families,
    shortest_minutes: sample.minutes[0] as number,
    longest_minutes: sample.minutes.at(-1) as number,
  };
  const observed = sample.bands();
  const notes = errored > 0 ? [`${count(errored, "run")} had no result, and counted as failed.`] : [];
  if (sample.unevenTasks > 0)
    notes.push(`The runs of ${count(sample.unevenTasks, "task")} differ in human_minutes. Each is fitted at its own.`);

  const line = fitFalling(LOGISTIC, sample.points);
  if ("cause" in line) {
    const unfitted = { cause: line.cause, message: CAUSES[line.cause] };
    const nothing = { ...eachReliability(() => null), slope: null, unfitted_draws: null, weibull: null };
    return { ...counts, unfitted, ...nothing, observed, notes };
  }
  const other = fitFalling(WEIBULL, sample.points);
  const logistic = new Bootstrap(LOGISTIC, line, sample);
  const weibull = "cause" in other ? null : new Bootstrap(WEIBULL, other, sample);
  // Each agent starts from the seed, so that its interval does not depend on who else is in the file.
  const pick = seededPick(seed);
  for (let left = draws; left > 0; left--) {
    const draw = sample.resample(pick);
    logistic.add(draw);
    weibull?.add(draw);
    onDraw();
  }

  if ("cause" in other) notes.push(`No Weibull curve fits. ${CAUSES[other.cause]}`);
  return {
    ...counts,
    unfitted: null,
    ...logistic.horizons(),
    slope: -line.slope,
    unfitted_draws: logistic.unfitted,
    weibull: weibull && {
      shape: weibull.line.slope / Math.LN2,
      scale_minutes: 2 ** (sample.centre - weibull.line.intercept / weibull.line.slope),
      ...weibull.horizons(),
      unfitted_draws: weibull.unfitted,
    },
    observed,
    notes: [...notes, ...intervalNotes(sample, Math.max(logistic.unfitted, weibull?.unfitted ?? 0), draws)],
  };
}

function intervalNotes({ families, tasks }: Sample, unfitted: number, draws: number): string[] {
  const few =
    families === 1
      ? "All tasks are of one family, so the intervals say nothing of other families."
      : `With only ${families} ${families < tasks ? "families of tasks" : "tasks"}, the intervals may be too narrow.`;
  const kept = `No curve fits ${number(unfitted)} of ${number(draws)} draws. They count against both ends of each interval.`;
  return [...(families < FEW_FAMILIES ? [few] : []), ...(unfitted > 0 ? [kept] : [])];
}
