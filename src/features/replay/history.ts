import type { Cells } from "../../formats/columns.js";
import { fault } from "../../formats/faults.js";
import type { ReadOptions } from "../../formats/lines.js";
import { parseOutcome } from "../../formats/outcome-words.js";
import { readTable } from "../../formats/table.js";
import { TimeColumn } from "../../formats/time-column.js";
import type { ActionPolicy, Policy } from "../../policy/policy.js";
import { number, quoted } from "../../policy/wording.js";
import { Roster } from "./roster.js";
import { NONE, OUTCOME, Rows } from "./rows.js";
import { RunNumbers } from "./run-numbers.js";

const MAX_ROWS = 10_000_000;
const MAX_VERSIONS = 10_000;
const DEFAULT_VERSION = "default";
const COLUMNS = { required: ["time", "agent", "action", "outcome"], optional: ["run", "cycle", "version"] } as const;
type Column = (typeof COLUMNS)[keyof typeof COLUMNS][number];

/** One version of one action. */
export interface Track {
  action: ActionPolicy;
  version: string;
}

export interface History {
  rows: Rows;
  times: number[];
  tracks: Track[];
  /** How many runs and cycle labels there are. A run belongs to one track, and a label to one agent. */
  runs: number;
  labels: number;
}

/** Reads a history, and checks every row against the policy. */
export async function readHistory(
  path: string,
  policy: Policy,
  options: ReadOptions,
  maxRows = MAX_ROWS,
): Promise<History> {
  const times = new TimeColumn(path);
  const numbering = new Numbering(policy);
  const onRow = (cells: Cells<Column>, line: number, row: number): void => {
    if (row > maxRows) throw fault(`The file has more than ${number(maxRows)} rows`, "Replay one agent at a time.");
    times.add(cells.time, line);
    numbering.add(cells);
  };
  await readTable(path, COLUMNS, onRow, options);
  const { rows, tracks, runs, labels } = numbering;
  return { rows, times: times.finish(), tracks, runs: runs.size, labels };
}

interface AgentNames {
  actions: Roster<ActionNames>;
  labels: Map<string, number>;
}

interface ActionNames {
  policy: ActionPolicy;
  /** By version. */
  tracks: Map<string, number>;
}

/** Gives each name a number, so that a row holds no text. */
class Numbering {
  readonly rows = new Rows();
  readonly tracks: Track[] = [];
  readonly runs = new RunNumbers();
  labels = 0;
  readonly #agents: Roster<AgentNames>;

  constructor({ agents }: Policy) {
    this.#agents = new Roster<AgentNames>(
      "agent",
      "The policy",
      agents.map(({ name, actions }) => {
        const entries = actions.map((policy): [string, ActionNames] => [policy.name, { policy, tracks: new Map() }]);
        return [name, { actions: new Roster("action", `The agent ${quoted(name)}`, entries), labels: new Map() }];
      }),
    );
  }

  add(cells: Cells<Column>): void {
    const agent = this.#agents.find(cells.agent);
    const action = agent.actions.find(cells.action);
    const outcome = OUTCOME[parseOutcome(cells.outcome) ?? "unpicked"];
    const { name, bar } = action.policy;
    if (bar.cycle === "labelled" && cells.cycle === "") {
      const message = `The row has no cycle, and the bar of ${quoted(name)} says "cycle: labelled"`;
      throw fault(message, "Name the row's round of the job in a column called cycle.");
    }
    const track = this.#track(action, cells.version || DEFAULT_VERSION);
    const run = bar.unit === "run" && cells.run !== "" ? this.runs.numberOf(track, cells.run) : NONE;
    this.rows.add(track, outcome, run, cells.cycle === "" ? NONE : this.#label(agent, cells.cycle));
  }

  #track({ policy, tracks }: ActionNames, version: string): number {
    const known = tracks.get(version);
    if (known !== undefined) return known;
    if (tracks.size === MAX_VERSIONS) {
      const message = `${quoted(policy.name)} has more than ${number(MAX_VERSIONS)} versions`;
      throw fault(message, "A version names the agent's model, prompt and tools, not a call or a run.");
    }
    tracks.set(version, this.tracks.length);
    return this.tracks.push({ action: policy, version }) - 1;
  }

  #label({ labels }: AgentNames, name: string): number {
    const known = labels.get(name);
    if (known !== undefined) return known;
    labels.set(name, this.labels);
    return this.labels++;
  }
}
