import type { AssistedAgent, AssistedReport } from "../../features/horizon/assisted.js";
import {
  type AgentHorizon,
  type FittedAgent,
  type HorizonReport,
  RELIABILITIES,
  RELIABILITY_NAMES,
} from "../../features/horizon/report.js";
import { BEYOND_DATA, duration, horizonText, leftOutText } from "../../features/horizon/wording.js";
import { paragraphs, table } from "../terminal/layout.js";
import { type Text, toned } from "../terminal/text.js";
import { count, number, percent } from "../terminal/words.js";
import { wrap } from "../terminal/wrap.js";

export function horizonView({ agents, draws, seed, left_out }: HorizonReport): Text[] {
  const footnotes = [
    left_out && leftOutText(left_out),
    left_out && "Runs in the ledger include those that people approved or corrected, and every version of the agent.",
    left_out && "A run that was handed to a person counts as failed.",
    `Lengths are the time that a task takes a person. Intervals are 95%, from ${count(draws, "draw")} with seed ${seed}.`,
    "Where the two curves disagree, the horizon comes from the choice of curve and not from the runs.",
    BEYOND_DATA,
  ];
  return paragraphs(
    ...agents.map(agentView),
    footnotes.flatMap((line) => (line ? wrap(toned("dim", line)) : [])),
  );
}

function agentView(found: AgentHorizon): Text[] {
  const { agent, runs, good, tasks, families, shortest_minutes, longest_minutes, notes } = found;
  const kinds = families < tasks ? ` in ${number(families)} ${families === 1 ? "family" : "families"}` : "";
  const lengths = [...new Set([shortest_minutes, longest_minutes])].map(duration).join(" to ");
  const counts = `${number(good)} good of ${count(runs, "run")}, on ${count(tasks, "task")}${kinds}, of ${lengths}`;
  return [
    ...wrap([toned("bold", agent), `: ${counts}`]),
    ...(found.unfitted ? wrap(toned("yellow", found.unfitted.message)) : curvesTable(found)),
    ...notes.flatMap((note) => wrap(toned("yellow", note))),
  ];
}

function curvesTable(agent: FittedAgent): Text[] {
  const rows = RELIABILITY_NAMES.map((name) => {
    const other = agent.weibull?.[name];
    const ratio = other && `${Number((other.minutes / agent[name].minutes).toPrecision(2))}×`;
    return {
      cells: [percent(RELIABILITIES[name]), horizonText(agent[name]), other ? horizonText(other) : "-", ratio ?? "-"],
    };
  });
  return table(["SUCCESS", "LOGISTIC", "WEIBULL", "RATIO"], rows);
}

export function assistedView({ agents, threshold }: AssistedReport): Text[] {
  const footnote =
    "Success is the mean over tasks, with a 95% interval. FIRST MET counts the tasks that first reach the threshold at that level.";
  return paragraphs(...agents.map((agent) => helpView(agent, threshold)), wrap(toned("dim", footnote)));
}

function helpView(
  { agent, least_help, levels, tasks, tasks_never_met, notes }: AssistedAgent,
  threshold: number,
): Text[] {
  const { observed, shown } = least_help;
  const proof =
    shown === observed
      ? "and its interval shows it"
      : `but ${shown === null ? "no level's interval shows it" : `the least whose interval shows it is ${shown}`}`;
  const answer =
    observed === null
      ? `no level of help reaches ${percent(threshold)}`
      : `the least help that reaches ${percent(threshold)} is ${observed}, ${proof}`;
  const share = (value: number): string => `${(value * 100).toFixed(1)}%`;
  const rows = levels.map(({ help, tasks, trials, good, success, meets, tasks_first_met }) => ({
    cells: [
      help,
      number(tasks),
      `${number(good)}/${number(trials)}`,
      `${share(success.value)} (${share(success.low)} to ${share(success.high)})`,
      meets,
      number(tasks_first_met),
    ],
  }));
  return [
    ...wrap([toned("bold", agent), `: ${answer}.`]),
    ...table(["HELP", "TASKS", "GOOD", "SUCCESS", "MEETS", "FIRST MET"], rows),
    ...(tasks_never_met > 0 ? [`${number(tasks_never_met)} of ${count(tasks, "task")} met it at no level.`] : []),
    ...notes.flatMap((note) => wrap(toned("yellow", note))),
  ];
}
