import * as z from "zod";
import { quoted } from "../../policy/wording.js";
import { type Cells, isMissing } from "../columns.js";
import { parseDecimal } from "../decimal.js";
import { fault } from "../faults.js";
import { foldName } from "../names.js";
import { parseFlag, parseTrialOutcome } from "../outcome-words.js";
import { pathText } from "./json-stream.js";
import { MAX_DEPTH } from "./limits.js";
import type { Draft } from "./reader.js";
import { toolCall } from "./transcript.js";
import type { Step } from "./trial.js";
import { Anything, argsOf, embedded, noteOf, Text } from "./values.js";

export const COLUMNS = {
  required: ["task", "trial", "outcome"],
  optional: [
    ...["action", "severity", "agent", "version", "model", "provider", "prompt", "suite", "id", "note", "defect"],
    ...["trace_id", "policy_version", "latency_ms", "time", "task_digest", "scoring_digest"],
    ...["expected", "records_approvals", "steps"],
  ],
  aliases: { task: ["task_id"] },
  numbers: ["latency_ms"],
} as const;

export type Row = Cells<(typeof COLUMNS)["required" | "optional"][number]>;

const Expected = z.array(z.object({ tool: z.string().min(1), args: Anything }));

const Said = z.object({ role: z.enum(["system", "user", "assistant", "tool"]), text: z.string() });
const Called = z.object({
  tool: z.string().min(1),
  args: Anything,
  arguments: Anything,
  input: Anything,
  context: Anything,
  ran: z.boolean().nullish(),
  approval: z.object({ approved: z.boolean(), by: Text }).nullish(),
  output: Anything,
});
// A call comes first, and a faulty one is never taken for a message: that would hide it.
const Steps = z.array(z.union([Called, Said.extend({ tool: z.null().optional() })]));

const STEPS_FIX =
  'Write a JSON list of {"role", "text"} and {"tool", "args", "context", "ran", "approval": {"approved", "by"}, "output"}.';

/** The rows of one trial agree in this. */
export function trialKey({ agent, version, model, provider, prompt, suite, task, trial }: Row): string {
  return JSON.stringify([agent, version, model, provider, prompt, suite, whole(task), whole(trial)]);
}

/** A data frame writes 12 as 12.0 once its column has a gap. */
function whole(cell: string): string {
  return cell.replace(/^(\d+)\.0$/, "$1");
}

export function draftOf(row: Row, time: number | null): Draft {
  for (const name of ["task", "trial"] as const) {
    if (row[name] === "") throw fault(`The row has no ${name}`, "Fill it in, or remove the row.");
  }
  const word = parseTrialOutcome(row.outcome);
  const outcome = word === "critical" ? "bad" : word;
  const steps = listIn(row, "steps", Steps, STEPS_FIX).map(stepOf);
  const expected = listIn(row, "expected", Expected, 'Write a JSON list of {"tool", "args"}.');
  const hasApproval = steps.some((step) => step.kind === "call" && step.approval !== null);
  return {
    system: row,
    suite: row.suite,
    task: whole(row.task),
    trial: whole(row.trial),
    id: row.id,
    outcome,
    note: noteOf(row.note),
    defect: row.defect || (word === "critical" ? word : null),
    severity: row.severity,
    actions: row.action === "" ? [] : [{ action: row.action, outcome }],
    expected: expected.map(({ tool, args }) => ({ tool, args: argsOf(args) })),
    steps,
    records_calls: row.steps !== "",
    records_approvals: parseFlag("records_approvals", row.records_approvals) ?? hasApproval,
    trace_id: row.trace_id,
    policy_version: row.policy_version,
    latency_ms: latencyOf(row.latency_ms),
    time,
    task_digest: row.task_digest,
    scoring_digest: row.scoring_digest,
  };
}

function latencyOf(cell: string): number | null {
  if (isMissing(cell) || foldName(cell) === "none") return null;
  const latency = parseDecimal("latency_ms", cell.replace(/\s?ms$/i, ""));
  if (latency !== null && latency >= 0) return latency;
  throw fault(`latency_ms is ${quoted(cell)}`, "Write milliseconds as 1234 or 1234.5.");
}

function listIn<Item>(row: Row, name: "steps" | "expected", schema: z.ZodType<Item[]>, fix: string): Item[] {
  if (row[name] === "") return [];
  const list = embedded(row[name]);
  if (!Array.isArray(list)) throw fault(`${name} is not a JSON list of at most ${MAX_DEPTH} levels`, fix);
  const result = schema.safeParse(list);
  if (result.success) return result.data;
  throw fault(`${pathText([name, ...(result.error.issues[0]?.path ?? [])])} has the wrong shape`, fix);
}

function stepOf(step: z.output<typeof Steps>[number]): Step {
  if ("role" in step) return { kind: "message", role: step.role, text: step.text };
  return {
    ...toolCall(step.tool, step.args ?? step.arguments ?? step.input, step.output),
    context: argsOf(step.context),
    ran: step.ran ?? true,
    approval: step.approval ? { approved: step.approval.approved, by: step.approval.by ?? null } : null,
  };
}
