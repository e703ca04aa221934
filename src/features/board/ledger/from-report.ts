import { basename } from "node:path";
import type { BoardResultInput, FileDigest, TraceInput, TraceStep } from "../../../api/board-records.js";
import { RungsError } from "../../../api/errors.js";
import { nameFault } from "../../../api/json.js";
import { sha256 } from "../../../ledger/chain.js";
import { findAgent } from "../../../policy/match.js";
import type { Policy } from "../../../policy/policy.js";
import { someOf } from "../../../policy/wording.js";
import { type ActionBoard, ALL_TASKS, type BoardReport, type SystemBoard } from "../report.js";
import type { Transcripts } from "../transcripts.js";
import { MAX_DEFECTS } from "./failure-folds.js";
import { MAX_WARNINGS, WARNING_LENGTH } from "./shapes.js";

/** With these, a result fits in one request. */
const BYTES_PER_TRACE = 500_000;
const BYTES_OF_TRACES = 10_000_000;
const MAX_STEPS = 9_000;

export interface Recording {
  version: string;
  policy: { text: string; policy: Policy };
  rubric: FileDigest[];
  transcripts: Transcripts;
  /** Besides the report's own. */
  warnings: string[];
}

/** The one system of a report, if it can be recorded. */
export function recordable({ systems, holdout }: BoardReport): SystemBoard & { agent: string } {
  const [system, another] = systems;
  const refuse = (why: string): RungsError => new RungsError("invalid_input", `Nothing was recorded: ${why}.`);
  if (!system || another) {
    throw refuse(`a version is one system. Choose with --system from ${systems.map(({ name }) => name).join(", ")}`);
  }
  if (holdout?.key_id === null) throw refuse("the policy has a holdout, and RUNGS_HOLDOUT_KEY is not set");
  if (system.agent === null || !system.actions.some(({ in_policy }) => in_policy)) {
    const named = system.actions.map(({ action }) => action);
    const hint = named[0] === ALL_TASKS ? "Say with --action what they test" : `The results have ${someOf(named)}`;
    throw refuse(`no task calls, expects or names an action of the policy. ${hint}`);
  }
  return { ...system, agent: system.agent };
}

export function resultFrom(report: BoardReport, recording: Recording): BoardResultInput {
  const { version, policy, rubric, transcripts } = recording;
  const system = recordable(report);
  const actions = system.actions.filter(({ in_policy }) => in_policy);
  const queue = system.queue.filter((trace) => actions.some(({ action }) => action === trace.action));
  // A file of traces holds no trial, and yet the calls come from it.
  const files = report.files.filter(({ file, trials }) => trials === 0 || system.files.includes(file));
  const digests = new Map(files.map(({ file, sha256 }) => [file, sha256]));
  const actionsOf = actionsByTask(system, policy.policy);
  const room = Math.min(BYTES_PER_TRACE, BYTES_OF_TRACES / queue.length);
  const { agent, version: named, model, provider, prompt } = system.system;

  const traces = queue.map(({ index, action, flag, outcome, task, trial, file, reason }): TraceInput => {
    return {
      ...{ action, flag, outcome, task: asName(task), trial: asName(trial), sha256: digests.get(file) ?? "" },
      also: actionsOf(task).filter((each) => each !== action),
      reason: storable(reason, 1000),
      steps: fitted((transcripts.get(index) ?? []).map(storableStep), room),
    };
  });
  return {
    agent: system.agent,
    version,
    model: model === null ? undefined : asName(model),
    system: sha256(JSON.stringify([agent, named, model, provider, prompt])),
    policy: policy.text,
    ran_at: system.ran_at ?? undefined,
    ran_until: system.ran_until ?? undefined,
    files: files.map(shortNamed),
    evaluator: { ...system.digests, rubric: rubric.map(shortNamed) },
    actions: actions.map(actionInput),
    traces,
    warnings: storableWarnings([...report.warnings, ...recording.warnings], report.files),
  };
}

/** The policy's actions that a task tests, whether or not `--action` left them out of the report. */
function actionsByTask(
  { agent, actions, tasks }: SystemBoard & { agent: string },
  policy: Policy,
): (task: string) => string[] {
  const all = findAgent(policy, agent)?.actions.map(({ name }) => name) ?? [];
  // Such results may have their action from `--action` alone, and another recording could name any other.
  const alike = new Set(tasks.map((task) => task.actions.join("\n"))).size === 1;
  if (alike && actions.every(({ calls }) => !calls)) return () => all;
  const tested = new Map(tasks.map((task) => [task.task, task.actions]));
  return (task) => all.filter((action) => tested.get(task)?.includes(action));
}

/** Of too many it keeps the last, since those on the whole system follow those on single files. */
function storableWarnings(warnings: string[], files: FileDigest[]): string[] {
  const left = warnings.length > MAX_WARNINGS ? warnings.length - MAX_WARNINGS + 1 : 0;
  const nested = files.map(({ file }) => file).filter((file) => file !== basename(file));
  const kept = warnings.slice(left).map((warning) => {
    const short = nested.reduce((text, file) => text.replaceAll(file, () => basename(file)), warning);
    return storable(short, WARNING_LENGTH);
  });
  return left > 0 ? [...kept, `${left} more warnings were not kept.`] : kept;
}

function actionInput({ action, figures, defects }: ActionBoard): BoardResultInput["actions"][number] {
  const commonest = defects
    .slice(0, MAX_DEFECTS)
    .map(({ defect, count, of }) => ({ defect: asName(defect), count, of }));
  return { action, figures, defects: commonest };
}

/** The folders of whoever ran the board are no part of the record. */
function shortNamed({ file, sha256 }: FileDigest): FileDigest {
  return { file: asName(basename(file)), sha256 };
}

/** Text that cannot be a name is cut to one, and ends in a digest that keeps it apart from others. */
function asName(text: string): string {
  if (nameFault(text) === null) return text;
  return `${text
    .slice(0, 150)
    .toWellFormed()
    .replaceAll(/\p{Cc}/gu, " ")}… ${sha256(text).slice(0, 8)}`;
}

function storable(text: string, length = 10_000): string {
  return text.slice(0, length).toWellFormed().replaceAll("\0", "\ufffd");
}

function storableStep(step: TraceStep): TraceStep {
  if (step.kind === "message") return { ...step, text: storable(step.text) };
  const { tool, text, output, approval } = step;
  const texts = { tool: storable(tool), text: storable(text) };
  return { ...step, ...texts, output: output && storable(output), approval: approval && storable(approval) };
}

/** Keeps both ends of a transcript that is too long: what was asked, and how it came out. */
function fitted(steps: TraceStep[], room: number): TraceStep[] {
  let [head, tail, used] = [0, steps.length, 0];
  for (let turn = 0; head < tail && turn < MAX_STEPS; turn++) {
    used += Buffer.byteLength(JSON.stringify(steps[turn % 2 === 0 ? head : tail - 1]));
    if (used > room) break;
    if (turn % 2 === 0) head++;
    else tail--;
  }
  if (head === tail) return steps;
  const gap: TraceStep = { kind: "message", role: "system", text: `[and ${tail - head} more steps, in the file]` };
  return [...steps.slice(0, head), gap, ...steps.slice(tail)];
}
