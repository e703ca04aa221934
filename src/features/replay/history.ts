import type { Cells } from "../../formats/columns.js";
import { fault } from "../../formats/faults.js";
import type { ReadOptions } from "../../formats/lines.js";
import { parseOutcome } from "../../formats/outcome-words.js";
import { readTable } from "../../formats/table.js";
import { TimeColumn } from "../../formats/time-column.js";
import type { ActionPolicy, Policy } from "../../policy/policy.js";
import { quoted } from "../../policy/wording.js";
import { Roster } from "./roster.js";
import { NONE, OUTCOME, Rows } from "./rows.js";

const MAX_ROWS = 10_000_000;
const MAX_VERSIONS = 10_000;
const DEFAULT_VERSION = "default";
const COLUMNS = { required: ["time", "agent", "action", "outcome"], optional: ["run", "cycle", "version"] } as const;
type Column = (typeof COLUMNS)[keyof typeof COLUMNS][number];

/** One version of one action. */
export interface Track {
  agent: string;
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
export async function readHistory(path: string, policy: Policy, options: ReadOptions): Promise<History> {
  const times = new TimeColumn(path);
  const numbering = new Numbering(policy);
  const onRow = (cells: Cells<Column>, line: number, row: number): void => {
    if (row > MAX_ROWS) throw fault(`The file has more than ${count(MAX_ROWS)} rows`, "Replay one agent at a time.");
    times.add(cells.time, line);
    numbering.add(cells);
  };
  await readTable(path, COLUMNS, onRow, options);
  const { rows, tracks, runs, labels } = numbering;
  return { rows, times: times.finish(), tracks, runs, labels };
}

interface AgentNames {
  name: string;
  actions: Roster<ActionNames>;
  labels: Map<string, number>;
}

interface ActionNames {
  policy: ActionPolicy;
  versions: Map<string, VersionNames>;
}

interface VersionNames {
  track: number;
  runs: Map<string, number>;
}

/** Gives each name a number, so that a row holds no text. */
class Numbering {
  readonly rows = new Rows();
  readonly tracks: Track[] = [];
  runs = 0;
  labels = 0;
  readonly #agents: Roster<AgentNames>;

  constructor({ agents }: Policy) {
    this.#agents = new Roster<AgentNames>(
      "agent",
      "The policy",
      agents.map(({ name, actions }) => {
        const entries = actions.map((policy): [string, ActionNames] => [policy.name, { policy, versions: new Map() }]);
        return [name, { name, actions: new Roster("action", `The agent ${quoted(name)}`, entries), labels: new Map() }];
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
    const version = this.#version(agent, action, cells.version || DEFAULT_VERSION);
    const run = bar.unit === "run" && cells.run !== "" ? this.#run(version, cells.run) : NONE;
    this.rows.add(version.track, outcome, run, cells.cycle === "" ? NONE : this.#label(agent, cells.cycle));
  }

  #version(agent: AgentNames, { policy, versions }: ActionNames, name: string): VersionNames {
    const known = versions.get(name);
    if (known !== undefined) return known;
    if (versions.size === MAX_VERSIONS) {
      const message = `${quoted(policy.name)} has more than ${count(MAX_VERSIONS)} versions`;
      throw fault(message, "A version names the agent's model, prompt and tools, not a call or a run.");
    }
    const version: VersionNames = { track: this.tracks.length, runs: new Map() };
    this.tracks.push({ agent: agent.name, action: policy, version: name });
    versions.set(name, version);
    return version;
  }

  #run({ runs }: VersionNames, name: string): number {
    const known = runs.get(name);
    if (known !== undefined) return known;
    runs.set(name, this.runs);
    return this.runs++;
  }

  #label({ labels }: AgentNames, name: string): number {
    const known = labels.get(name);
    if (known !== undefined) return known;
    labels.set(name, this.labels);
    return this.labels++;
  }
}

function count(limit: number): string {
  return limit.toLocaleString("en-US");
}
