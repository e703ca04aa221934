import { parseDecimal } from "../../formats/decimal.js";
import { fault, refusal } from "../../formats/faults.js";
import { foldName } from "../../formats/names.js";
import { parseTrialOutcome } from "../../formats/outcome-words.js";
import { readTable } from "../../formats/table.js";
import { TimeColumn } from "../../formats/time-column.js";
import { number, quoted, someOf } from "../../policy/wording.js";
import type { JudgedSteps } from "./measure.js";

const MAX_STEPS = 2_000_000;
const COLUMNS = {
  required: ["run", "outcome"],
  optional: ["step", "time", "agent", "action"],
  aliases: { run: ["run_id"] },
  numbers: ["step"],
} as const;

type Order = "step" | "time" | "row";

interface Step {
  good: boolean;
  line: number;
  /** Its step number, its line, or its index in the column of times. */
  place: number;
}

/** Reads a table of steps. They are ordered by `step`, else by `time`, else as they stand. */
export async function tableSteps(
  file: string,
  only: { agent?: string; action?: string } = {},
  maxSteps = MAX_STEPS,
): Promise<JudgedSteps> {
  const runs = new Map<string, Step[]>();
  const times = new TimeColumn(file);
  const agents = new Set<string>();
  const fits = (wanted: string | undefined, cell: string): boolean =>
    wanted === undefined || foldName(wanted) === foldName(cell);
  let order: Order | undefined;
  let [judged, unjudged] = [0, 0];

  await readTable(file, COLUMNS, ({ run, outcome, step, time, agent, action }, line) => {
    if (!fits(only.agent, agent) || !fits(only.action, action)) return;
    if (outcome === "") return void unjudged++;
    const good = parseTrialOutcome(outcome) === "good";
    if (run === "") throw fault("The row has no run", "Fill it in, or remove the row.");
    if (judged === maxSteps) throw fault(`There are more than ${number(maxSteps)} steps`, "Use fewer runs.");
    const own: Order = step !== "" ? "step" : time !== "" ? "time" : "row";
    order ??= own;
    if (own !== order) {
      const column = [own, order].includes("step") ? "step" : "time";
      throw fault(`Some rows have a ${column} and some have none`, "Fill it in on every row, or remove the column.");
    }
    if (order === "time") times.add(time, line);
    const place = order === "step" ? stepNumber(step) : judged;
    if (agent !== "" && agents.size < 20) agents.add(foldName(agent));
    const steps = runs.get(run) ?? [];
    runs.set(run, steps);
    steps.push({ good, line, place });
    judged++;
  });

  if (judged === 0) {
    const whose = Object.entries(only).flatMap(([name, value]) =>
      value === undefined ? [] : [`the ${name} ${quoted(value)}`],
    );
    const message = `No row${whose.length > 0 ? ` with ${whose.join(" and ")}` : ""} has an outcome`;
    throw refusal([{ file, message, fix: "Judge some steps, or give --rate." }]);
  }
  if (agents.size > 1) {
    const message = `The table has several agents: ${someOf([...agents].map(quoted))}`;
    throw refusal([{ file, message, fix: "Choose one with --agent." }]);
  }
  const moments = times.finish();
  const placeOf = ({ place }: Step): number => moments[place] ?? place;
  for (const [run, steps] of runs) {
    steps.sort((a, b) => placeOf(a) - placeOf(b));
    const again = steps.find(({ place }, index) => place === steps[index - 1]?.place);
    if (!again) continue;
    const message = `The run ${quoted(run)} has step ${again.place} twice`;
    throw refusal([{ file, line: again.line, message, fix: "Give each step, and each retry, a number of its own." }]);
  }
  return {
    runs: [...runs.values()].map((steps) => steps.map(({ good }) => good)),
    left_out: { unjudged },
    notes: unjudged > 0 ? ["Only judged steps count. A run may have failed at a step that nobody judged."] : [],
  };
}

function stepNumber(cell: string): number {
  const step = parseDecimal("step", cell);
  if (step === null)
    throw fault(`step is ${quoted(cell)}, which is not a number`, "Number the steps, or rename the column.");
  return step;
}
