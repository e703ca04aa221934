import { RungsError } from "../../api/errors.js";
import type { ResultsFile } from "../../formats/results/trial.js";
import { sha256 } from "../../ledger/chain.js";
import type { Policy } from "../../policy/policy.js";
import { someOf } from "../../policy/wording.js";
import { actionBoard, ruleFor, type Setting } from "./action-board.js";
import { compareSystems } from "./compare.js";
import { gapsIn, unrunTasks } from "./gaps.js";
import type { Pool } from "./gather.js";
import { carriedBy, correlatedRisks } from "./governance.js";
import type { Draw } from "./holdout.js";
import { groupBy, sumOf } from "./lists.js";
import { type NamedTask, namedTasks } from "./named-tasks.js";
import { drawQueue } from "./queue.js";
import { reliabilityOf, talliesOf } from "./reliability.js";
import type { SystemBoard, TaskRow } from "./report.js";
import { largestK } from "./wording.js";

export interface SystemOptions {
  policy: Policy | null;
  k: number | undefined;
  draw: Draw | null;
  files: ResultsFile[];
  /** The only actions to report, whether or not a task has them. */
  actions: string[] | undefined;
  queue: { size: number; seed: string };
  baseline: { name: string; pool: Pool } | null;
}

export function systemBoard(name: string, pool: Pool, options: SystemOptions): SystemBoard {
  const { policy, k, draw, baseline } = options;
  const { names } = pool;
  const asked = options.actions && [...new Set(options.actions.flatMap((typed) => names.ofName(typed)))];
  const tasks = namedTasks(pool, draw, asked);
  const trials = tasks.flatMap((task) => task.trials);
  const tested = groupBy(tasks, (task) => task.actions);
  const inPolicy = names.agent?.actions.map((action) => action.name) ?? [];
  const shown = asked ?? [...inPolicy.filter((action) => tested.has(action)), ...[...tested.keys()].sort()];
  const unknown = asked?.find((action) => !names.policyOf(action) && !tested.has(action));
  if (unknown !== undefined && names.agent) throw noSuchAction(unknown, inPolicy);
  const byAction = new Map(shown.map((action) => [action, tested.get(action) ?? []]));

  const correlated = policy && names.agent ? correlatedRisks(policy, names.agent.name) : [];
  const references = trials.some((trial) => trial.has_reference);
  const setting: Setting = {
    names,
    k,
    draw,
    references,
    shared: new Set(correlated.map((risk) => risk.depends_on)),
    gaps: gapsIn(tasks),
    unrun_tasks: unrunTasks(pool, options.files),
  };
  const actions = [...byAction].map(([action, some]) => actionBoard(action, some, setting));
  const overallK = largestK({ actions });
  const kFor = (action: string | null): number => (action === null ? overallK : ruleFor(names.policyOf(action), k).k);
  const oldest = trials.reduce((first, { time }) => Math.min(first, time ?? Infinity), Infinity);
  const newest = trials.reduce((last, { time }) => Math.max(last, time ?? Infinity), -Infinity);

  return {
    name,
    system: pool.system,
    files: [...pool.files],
    agent: names.agent?.name ?? null,
    verdict: actions.every(({ verdict }) => verdict === "promote") ? "promote" : "hold",
    overall: { ...reliabilityOf(talliesOf(tasks, null), overallK), carries: carriedBy(trials) },
    actions,
    untested: options.actions ? [] : inPolicy.filter((action) => !tested.has(action)),
    correlated,
    tasks: tasks.map(rowOf),
    queue: drawQueue(byAction, { ...options.queue, references }),
    ran_at: oldest === Infinity ? null : new Date(oldest).toISOString(),
    ran_until: Number.isFinite(newest) ? new Date(newest).toISOString() : null,
    digests: digestsOf(tasks, draw),
    comparison:
      baseline &&
      compareSystems(tasks, { name: baseline.name, tasks: namedTasks(baseline.pool, null, asked) }, kFor, asked),
  };
}

function noSuchAction(typed: string, known: string[]): RungsError {
  return new RungsError(
    "not_found",
    `Neither the policy nor the results have an action ${typed}. The policy has ${someOf(known)}.`,
  );
}

function rowOf({ name, severity, actions, holdout, trials }: NamedTask): TaskRow {
  return {
    task: name,
    severity,
    actions,
    holdout,
    trials: trials.map(({ index, trial, file, outcome, note, parts }) => {
      return { index, trial, file, outcome, ungated: sumOf(parts, ({ ungated }) => ungated.length), note };
    }),
  };
}

/** Neither depends on the order of the files, or on how many trials they hold. */
function digestsOf(tasks: NamedTask[], draw: Draw | null): SystemBoard["digests"] {
  const over = (digests: (task: NamedTask) => Set<string>): string[] =>
    tasks.map((task) => JSON.stringify([task.suite, task.id, [...digests(task)].sort()])).sort();
  const scored = tasks.some(({ scoring_digests }) => scoring_digests.size > 0);
  return {
    tasks: sha256(over((task) => task.task_digests).join("\n")),
    scoring: sha256([draw?.holdout.key_id ?? "", ...(scored ? over((task) => task.scoring_digests) : [])].join("\n")),
  };
}
