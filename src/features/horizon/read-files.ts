import { resolve } from "node:path";
import type { Cells, Columns } from "../../formats/columns.js";
import { parseDecimal } from "../../formats/decimal.js";
import { fault, refusal } from "../../formats/faults.js";
import { foldName } from "../../formats/names.js";
import { parseTrialOutcome } from "../../formats/outcome-words.js";
import { readTable } from "../../formats/table.js";
import { quoted, someOf } from "../../policy/wording.js";
import { type AgentRuns, ByAgent, type TimedRun } from "./runs.js";

type Shared = "agent" | "task" | "outcome";
export type Trial = Pick<TimedRun, "task" | "outcome">;

/** The second spellings are METR's. */
export const ALIASES = { agent: ["alias"], task: ["task_id"], outcome: ["score_binarized"] } as const;

/** Reads tables of runs, with `agent`, `task`, `human_minutes`, `outcome` and optionally `family`, or METR's runs. */
export function readRuns(files: string[], agent?: string): Promise<AgentRuns[]> {
  const columns = {
    required: ["agent", "task", "human_minutes", "outcome"],
    optional: ["family"],
    aliases: { ...ALIASES, family: ["task_family"] },
    numbers: ["human_minutes"],
  } as const;
  return readByAgent(files, agent, columns, ({ task, outcome }, cells) => ({
    family: foldName(cells.family),
    task,
    minutes: minutesOf(cells.human_minutes),
    outcome,
  }));
}

function minutesOf(cell: string): number {
  const fix = "Give the minutes that the task takes a person, such as 12.5.";
  if (cell === "") throw fault("The row has no human_minutes", fix);
  const minutes = parseDecimal("human_minutes", cell.replace(/(?<=\d) ?min(ute)?s?$/i, ""));
  if (minutes === null) throw fault(`human_minutes is ${quoted(cell)}, which is not a number`, fix);
  if (minutes <= 0) throw fault(`human_minutes is ${quoted(cell)}, and must be above 0`, fix);
  return minutes;
}

/** What tables of runs and tables of assisted trials have in common. `only` keeps one agent's rows. */
export async function readByAgent<Name extends string, Run>(
  files: string[],
  only: string | undefined,
  columns: Columns<Name | Shared>,
  toRun: (trial: Trial, cells: Cells<Name | Shared>) => Run,
): Promise<AgentRuns<Run>[]> {
  const twice = files.find((file, index) => files.findIndex((other) => resolve(other) === resolve(file)) < index);
  if (twice !== undefined) throw refusal([{ file: twice, message: "The file is named twice", fix: "Name it once." }]);
  const found = new ByAgent<Run>();
  const others = new Set<string>();
  for (const file of files) {
    const { rows } = await readTable(file, columns, (cells) => {
      const trial = trialOf(cells);
      const key = foldName(cells.agent);
      if (only === undefined || key === foldName(only)) found.add(cells.agent, toRun(trial, cells), key);
      else if (others.size < 20) others.add(cells.agent);
    });
    if (rows === 0) throw refusal([{ file, message: "The file has a header and no rows", fix: "Export it again." }]);
  }
  const agents = found.list();
  if (agents.length > 0) return agents;
  const fix = `There are: ${someOf([...others].map(quoted))}.`;
  throw refusal([{ message: `No row has the agent ${quoted(only ?? "")}`, fix }]);
}

function trialOf(cells: Cells<Shared>): Trial {
  for (const name of ["agent", "task"] as const) {
    if (cells[name] === "") throw fault(`The row has no ${name}`, "Fill it in, or remove the row.");
  }
  const word = parseTrialOutcome(cells.outcome);
  return { task: foldName(cells.task), outcome: word === "critical" ? "bad" : word };
}
