import { RungsError } from "../../api/errors.js";
import { refusal } from "../../formats/faults.js";
import { foldName } from "../../formats/names.js";
import { readResults } from "../../formats/results/read.js";
import type { ResultsFile, System, Trial } from "../../formats/results/trial.js";
import { joinKey } from "../../ledger/events.js";
import type { AgentPolicy, Policy } from "../../policy/policy.js";
import { quoted, someOf } from "../../policy/wording.js";
import { ActionNames } from "./action-names.js";
import { type Graded, grade } from "./grade.js";
import type { TranscriptShelf } from "./transcripts.js";

/** Each action counts all the trials of its tasks, so the work grows with this. */
const MAX_ACTIONS_OF_TASK = 200;

export interface Task {
  suite: string | null;
  id: string;
  trials: Graded[];
  /** The actions that its trials called, expected or named. */
  called: Set<string>;
  /** More than one of either means that the task changed between runs. */
  task_digests: Set<string>;
  scoring_digests: Set<string>;
  /** The first trial that passed, which a report shows beside those that did not. */
  example: Graded | null;
}

/** The trials of one system. */
export interface Pool {
  system: System;
  names: ActionNames;
  files: Set<string>;
  tasks: Map<string, Task>;
}

export interface GatherOptions {
  policy: Policy | null;
  /** Needed when the policy has several agents and the results name none of them. */
  agent?: string;
  /** Each file is a system of its own. */
  apart?: boolean;
  shelf?: TranscriptShelf;
  onProgress?: (done: number, total: number) => void;
}

export async function gather(
  paths: string[],
  options: GatherOptions,
): Promise<{ pools: Pool[]; files: ResultsFile[] }> {
  const pools = new Map<string, Pool>();
  let index = 0;
  const onTrial = (trial: Trial, file: string): void => {
    const { agent, version, model, provider, prompt } = trial.system;
    const key = JSON.stringify([agent, version, model, provider, prompt, options.apart && file]);
    const pool = pools.get(key) ?? openPool(trial.system, options);
    pools.set(key, pool);
    pool.files.add(file);

    const graded = grade(trial, pool.names, { index: index++, file });
    const task = taskOf(pool, trial);
    task.trials.push(graded);
    for (const { action } of graded.parts) task.called.add(action);
    if (task.called.size > MAX_ACTIONS_OF_TASK) throw tooManyActions(task, file);
    if (trial.task_digest !== null) task.task_digests.add(trial.task_digest);
    if (trial.scoring_digest !== null) task.scoring_digests.add(trial.scoring_digest);
    if (graded.outcome === "good") task.example ??= graded;
    const kind = worthKeeping(graded, task);
    if (kind) options.shelf?.add(graded.index, trial.steps, kind, pool.names.agent);
  };
  const files = await readResults(paths, onTrial, { onProgress: options.onProgress });
  return { pools: [...pools.values()], files };
}

function tooManyActions({ id }: Task, file: string): RungsError {
  const message = `Task ${quoted(id)} has more than ${MAX_ACTIONS_OF_TASK} actions`;
  return refusal([{ file, message, fix: "Group its tools into actions with --policy." }]);
}

function worthKeeping(trial: Graded, task: Task): "ungated" | "failed" | "passed" | null {
  if (trial.parts.some(({ ungated }) => ungated.length > 0)) return "ungated";
  if (trial.outcome !== "good") return "failed";
  return task.example === trial || trial.parts.some(({ mismatch }) => mismatch !== null) ? "passed" : null;
}

function taskOf({ tasks }: Pool, { suite, task: id }: Trial): Task {
  const key = joinKey(suite ?? "", id);
  const known = tasks.get(key);
  if (known) return known;
  const task: Task = {
    suite,
    id,
    trials: [],
    called: new Set(),
    task_digests: new Set(),
    scoring_digests: new Set(),
    example: null,
  };
  tasks.set(key, task);
  return task;
}

function openPool(system: System, { policy, agent }: GatherOptions): Pool {
  const names = new ActionNames(policy && agentFor(policy, agent, system.agent));
  return { system, names, files: new Set(), tasks: new Map() };
}

function agentFor({ agents }: Policy, asked: string | undefined, named: string | null): AgentPolicy {
  const wanted = asked ?? named;
  const found =
    agents.find(({ name }) => name === wanted) ?? agents.find(({ name }) => foldName(name) === foldName(wanted ?? ""));
  const agent = found ?? (asked === undefined && agents.length === 1 ? agents[0] : undefined);
  if (agent) return agent;
  const known = `It has ${someOf(agents.map(({ name }) => name)) || "none"}.`;
  if (asked !== undefined) throw new RungsError("not_found", `The policy has no agent ${asked}. ${known}`);
  throw new RungsError("invalid_input", `Say with --agent which agent of the policy these results are of. ${known}`);
}
