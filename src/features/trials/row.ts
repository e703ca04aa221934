import { randomUUID } from "node:crypto";
import type { Json } from "../../api/common.js";
import { MAX_LINE_LENGTH } from "../../formats/lines.js";
import { sha256 } from "../../ledger/chain.js";
import { canonical } from "../../ledger/json.js";
import type { LoadedSuite } from "./load.js";
import { maskStep } from "./masking.js";
import type { Rules } from "./sandbox.js";
import type { FinishedTrial } from "./trial.js";
import type { Step } from "./world.js";

const MAX_TEXT = 32_000;

/** What every row of one file must share. */
export interface Origin {
  suite_digest: string;
  policy_version: string | null;
}

/** `k` and the time-out are left out, as the options that override them are: a file may be given more trials. */
export function originOf({ name, agent, rung, tasks, tools_digest }: LoadedSuite, rules: Rules): Origin {
  return { suite_digest: digest([name, agent, rung, tasks.map(digest), tools_digest]), policy_version: rules.version };
}

/** One line of the results. Texts are cut until it fits the limit of the board's reader. */
export function rowText(suite: LoadedSuite, rules: Rules, origin: Origin, finished: FinishedTrial): string {
  const { task, trial, outcome, note, defect, trace_id, latency_ms, time } = finished;
  const { inputs, state, context, reviewer, fault, checks, expects, severity } = task;
  const row = {
    task: task.name,
    trial,
    outcome,
    id: randomUUID(),
    agent: rules.version === null ? suite.agent.name : rules.agent.name,
    version: suite.agent.version,
    model: suite.agent.model,
    provider: suite.agent.provider,
    prompt: suite.agent.prompt,
    suite: suite.name,
    severity,
    note: note && cut(note, MAX_TEXT),
    defect,
    trace_id,
    latency_ms,
    time,
    ...origin,
    task_digest: digest({ inputs, state, context, reviewer, fault, expects, severity, rung: suite.rung }),
    scoring_digest: digest([checks, suite.tools_digest]),
    expected: expects.map((tool) => ({ tool, args: null })),
    records_approvals: true,
  };
  const steps = finished.steps.map((step) => maskStep(rules.agent, step));
  for (let length = MAX_TEXT; ; length >>= 1) {
    const text = JSON.stringify({ ...row, steps: steps.map((step) => written(step, length)) });
    if (text.length <= MAX_LINE_LENGTH || length === 0) return text;
  }
}

function written(step: Step, length: number): Step {
  if ("role" in step) return { ...step, text: cut(step.text, length) };
  return { ...step, output: step.output === null ? null : cut(step.output, length) };
}

function cut(value: Json, length: number): string {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return (text.length > length ? `${text.slice(0, length)} [cut short]` : text).toWellFormed();
}

function digest(value: unknown): string {
  return sha256(canonical(value));
}
