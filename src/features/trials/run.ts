import { RungsError } from "../../api/errors.js";
import { alternatives, didYouMean, quoted } from "../../policy/wording.js";
import { loadSuite } from "./load.js";
import { openResults } from "./results-file.js";
import { originOf, rowText } from "./row.js";
import { type Open, type Rules, readRules } from "./sandbox.js";
import type { Task } from "./suite.js";
import { Tally, type TaskTally } from "./tally.js";
import { runTrial } from "./trial.js";

export interface RunOptions {
  open: Open;
  out: string;
  policy?: string;
  k?: number;
  timeout_ms?: number;
  concurrency: number;
  /** Names of tasks. Empty for all. */
  only: string[];
  resume: boolean;
  /** Ends the run. Trials under way leave no row. */
  signal: AbortSignal;
  /** Called before the first trial. */
  onWarning(warning: string): void;
  onProgress(done: number, total: number): void;
}

/** Counts cover the chosen tasks' rows in the file, those of earlier runs included. */
export interface TrialsReport {
  file: string;
  k: number;
  /** Trials that this run added, and that are still to run. */
  ran: number;
  missing: number;
  good: number;
  bad: number;
  errored: number;
  tasks: TaskTally[];
}

export async function runSuite(file: string, options: RunOptions): Promise<TrialsReport> {
  const suite = await loadSuite(file, options.signal);
  const rules = await readRules(options.policy, suite.agent.name);
  const tasks = chosen(suite.tasks, options.only);
  const { open, out, k = suite.k, timeout_ms = suite.timeout_ms } = options;
  const origin = originOf(suite, rules);
  const tally = new Tally();
  const results = await openResults(out, origin, options.resume, (row) => tally.add(row));
  for (const warning of warningsOf(rules, tasks, k)) options.onWarning(warning);

  let total = 0;
  for (const _ of lacking(tasks, k, tally)) total++;
  options.onProgress(0, total);
  const queue = lacking(tasks, k, tally);
  const failed = new AbortController();
  const stop = AbortSignal.any([options.signal, failed.signal]);
  let ran = 0;
  const work = async (): Promise<void> => {
    for (const { task, trial } of queue) {
      const finished = stop.aborted ? null : await runTrial({ suite, rules, open, timeout_ms }, task, trial, stop);
      if (!finished) return;
      results.append(rowText(suite, rules, origin, finished));
      tally.add({ ...finished, task: task.name });
      options.onProgress(++ran, total);
    }
  };
  await Promise.all(Array.from({ length: options.concurrency }, () => work().catch((error) => failed.abort(error))));
  await results.close();
  failed.signal.throwIfAborted();

  const tallies = tasks.map(({ name }) => tally.of(name));
  const sum = (field: "good" | "bad" | "errored"): number => tallies.reduce((sofar, each) => sofar + each[field], 0);
  const counts = { good: sum("good"), bad: sum("bad"), errored: sum("errored") };
  return { file: out, k, ran, missing: total - ran, ...counts, tasks: tallies };
}

/** Round by round, so that a run which is stopped has tried every task about as often. */
function* lacking(tasks: Task[], k: number, tally: Tally): Generator<{ task: Task; trial: number }> {
  for (let trial = 1; trial <= k; trial++) {
    for (const task of tasks) if (!tally.has(task.name, trial)) yield { task, trial };
  }
}

/** A task's name takes its fault cases with it. */
function chosen(tasks: Task[], only: string[]): Task[] {
  const names = tasks.map(({ name }) => name);
  const unknown = only.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const fix = didYouMean(unknown, names) ?? `Name one such as ${alternatives(names.slice(0, 12))}.`;
    throw new RungsError("invalid_input", `The suite has no task ${quoted(unknown)}. ${fix}`);
  }
  return tasks.filter(
    ({ name, fault }) => only.length === 0 || only.some((each) => each === name || each === fault?.of),
  );
}

function warningsOf({ version, agent }: Rules, tasks: Task[], k: number): string[] {
  const warnings: string[] = [];
  if (version === null) {
    warnings.push("There is no --policy, so every call runs: none is held, and no scope or limit applies.");
  } else if (agent.mode === "observe") {
    warnings.push(`${agent.name} is in observe mode, unprotected: calls run even where the policy would stop them.`);
  }
  const remote = agent.actions.find(({ checks }) => checks.some((check) => "url" in check));
  if (remote) warnings.push(`A check of ${remote.name} has a url, which is really called with the trials' arguments.`);
  const unspent = tasks.find(({ inputs }) => inputs.length > k);
  if (unspent) warnings.push(`${unspent.name} has ${unspent.inputs.length} inputs, and only the first ${k} are tried.`);
  return warnings;
}
