import { fault } from "../../formats/faults.js";
import { number } from "../../policy/wording.js";

const MAX_RUNS = 1_000_000;
const MAX_AGENTS = 1000;

export interface TimedRun {
  /** Empty for a task that belongs to none. It is then a family of its own. */
  family: string;
  task: string;
  minutes: number;
  outcome: "good" | "bad" | "error";
}

/** Runs or trials by agent, in the order in which the agents first appear. */
export class ByAgent<Run> {
  private readonly groups = new Map<string, { agent: string; runs: Run[] }>();
  private size = 0;

  /** Spellings with the same `key` are one agent, shown under the first. */
  add(agent: string, run: Run, key = agent): void {
    if (this.size === MAX_RUNS)
      throw fault(`There are more than ${number(MAX_RUNS)} runs`, "Choose one agent with --agent, or use fewer runs.");
    const group = this.groups.get(key) ?? { agent, runs: [] };
    if (group.runs.length === 0 && this.groups.size === MAX_AGENTS)
      throw fault(`There are more than ${number(MAX_AGENTS)} agents`, "Choose one with --agent.");
    this.groups.set(key, group);
    group.runs.push(run);
    this.size++;
  }

  list(): AgentRuns<Run>[] {
    return [...this.groups.values()];
  }
}

export interface AgentRuns<Run = TimedRun> {
  agent: string;
  runs: Run[];
}
