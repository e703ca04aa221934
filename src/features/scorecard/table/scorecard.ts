import type { Scorecard, ScorecardQuery } from "../../../api/scorecard.js";
import { parseInput } from "../../../core/input.js";
import { fault, refusal } from "../../../formats/faults.js";
import type { ReadOptions } from "../../../formats/lines.js";
import { readTable } from "../../../formats/table.js";
import { TimeColumn } from "../../../formats/time-column.js";
import { number, quoted, someOf } from "../../../policy/wording.js";
import { Accumulator } from "../accumulator.js";
import { PERIODS, scorecardQuery } from "../query.js";
import type { Allowance, RunRecord } from "../record.js";
import { COLUMNS, type Column, limitIn, type Row } from "./cells.js";
import { AMOUNT, recordOf } from "./row.js";
import { Spellings } from "./spellings.js";

const MAX_ACTIONS = 1000;
const MAX_NAME = 256;
const MAX_RUNS = { named: 2_000_000, undated: 100_000 };

/** Scores a file that has a row for each run. */
export async function tableScorecard(
  file: string,
  input: ScorecardQuery,
  options?: ReadOptions,
  maxRuns = MAX_RUNS,
): Promise<Scorecard> {
  const query = parseInput(scorecardQuery, input);
  const dated = Boolean(query.since ?? query.until) || PERIODS.some((each) => query.group_by?.includes(each));
  const columns = dated
    ? {
        ...COLUMNS,
        required: [...COLUMNS.required, "time" as const],
        optional: COLUMNS.optional.filter((name) => name !== "time"),
      }
    : COLUMNS;
  const accumulator = new Accumulator(query);
  const register = new Register(maxRuns.named);
  const spellings = new Spellings(query);
  const times = new TimeColumn(file);
  // Runs wait here until some row proves the order of day and month.
  const undated: RunRecord[] = [];
  const date = (settled: number[]): void => {
    for (const [index, record] of undated.splice(0, settled.length).entries()) {
      record.began_at = settled[index] as number;
      accumulator.add(record);
    }
  };
  let records_recovery = false;
  const onRow = (row: Row, line: number): void => {
    spellings.unify(row);
    const record = recordOf(row);
    if (dated && row.time === "") throw fault("The row has no time", "Fill in when the run began.");
    register.add(row);
    records_recovery ||= record.recoveries_ms.length > 0;
    if (dated) {
      times.add(row.time, line);
      date(undated.push(record) < maxRuns.undated ? times.takeSettled() : times.finish());
    } else accumulator.add(record);
  };
  const { rows } = await readTable<Column>(file, columns, onRow, options);
  date(times.finish());
  if (rows === 0) throw refusal([{ file, message: "The file has no runs", fix: "Add a row for each run." }]);
  const scorecard = accumulator.finish("table", (agent) => register.allowances(agent), records_recovery);
  if (query.agent === undefined || register.agents.has(query.agent)) return scorecard;
  const fix = `It has ${someOf([...register.agents.keys()])}.`;
  throw refusal([{ file, message: `No run is by the agent ${quoted(query.agent)}`, fix }]);
}

/** The names that a table has used, and the loosest limit that it gives for each action. */
class Register {
  readonly agents = new Map<string, Map<string, Allowance[]>>();
  readonly #runs = new Set<string>();
  #actions = 0;

  constructor(private readonly maxRuns: number) {}

  add(row: Row): void {
    const { agent, action, version, run } = row;
    const long = (["agent", "action", "version", "run"] as const).find((column) => row[column].length > MAX_NAME);
    if (long) throw fault(`${long} has more than ${MAX_NAME} characters`, "Give it a short name.");
    const allowances = this.#allowancesOf(agent, action);
    for (const [sum, column] of [
      [null, "max_calls"],
      [AMOUNT, "max_amount"],
    ] as const) {
      const allowed = limitIn(row, column);
      if (allowed === null) continue;
      const known = allowances.find((each) => each.sum === sum);
      if (!known) allowances.push({ action: action || null, sum, allowed, window: null });
      else if (typeof known.allowed === "number" && (allowed === "unbounded" || allowed > known.allowed))
        known.allowed = allowed;
    }
    if (run === "") return;
    const key = JSON.stringify([agent, version, run]);
    if (this.#runs.has(key))
      throw fault(`The run ${quoted(run)} has a row already`, "Give each run one row, and each attempt its own name.");
    if (this.#runs.add(key).size > this.maxRuns)
      throw fault(`The file names more than ${number(this.maxRuns)} runs`, "Split it, or drop the column run.");
  }

  allowances(agent: string): Allowance[] {
    return [...(this.agents.get(agent)?.values() ?? [])].flat();
  }

  #allowancesOf(agent: string, action: string): Allowance[] {
    const actions = this.agents.get(agent) ?? new Map<string, Allowance[]>();
    const known = actions.get(action);
    if (known) return known;
    if (++this.#actions > MAX_ACTIONS)
      throw fault(`The file has more than ${number(MAX_ACTIONS)} pairs of agent and action`, "Split it.");
    const allowances: Allowance[] = [];
    this.agents.set(agent, actions.set(action, allowances));
    return allowances;
  }
}
