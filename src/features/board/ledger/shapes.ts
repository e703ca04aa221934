import * as z from "zod";
import type { BoardFigures } from "../../../api/board.js";
import type { TraceStep } from "../../../api/board-records.js";
import { name, prose } from "../../../core/input.js";
import { MAX_DEFECTS } from "./failure-folds.js";
import { zonedTime } from "./times.js";

export const MAX_TRACES = 1000;
export const MAX_WARNINGS = 100;
export const WARNING_LENGTH = 1000;

const count = z.int().nonnegative();
const share = z.number().min(0).max(1);
const digest = z.string().regex(/^[0-9a-f]{64}$/, "must be a SHA-256 digest in lower-case hex");

export const fileDigest = z.strictObject({ file: name, sha256: digest });
export const evaluatorDigests = { tasks: digest, scoring: digest, rubric: z.array(fileDigest).max(100) };
export const traceFlag = z.enum(["ungated", "suspect_pass", "failed", "errored", "sample"]);
export const traceFields = {
  action: name,
  flag: traceFlag,
  outcome: z.enum(["good", "bad", "error"]),
  task: name,
  trial: name,
};

function addsUp(given: BoardFigures): boolean {
  const { k, tasks, trials, failed, errored, failed_tasks, short_tasks, missing_trials, pass_hat_k } = given;
  return (
    failed <= trials &&
    Math.max(errored, failed_tasks) <= failed &&
    trials + missing_trials >= tasks * k &&
    short_tasks > 0 === missing_trials > 0 &&
    (pass_hat_k?.tasks ?? 0) === tasks - short_tasks
  );
}

export const figures: z.ZodType<BoardFigures> = z
  .strictObject({
    k: z.int().min(1),
    lower_bound: z.number().gt(0).lt(1).nullable(),
    ...{ tasks: count, trials: count, failed: count, errored: count },
    ...{ failed_tasks: count, short_tasks: count, missing_trials: count },
    ...{ unplaced: count.optional(), unrun_tasks: count.optional() },
    pass_hat_k: z.strictObject({ value: z.number(), low: share, high: share, tasks: count }).nullable(),
    ungated: count.nullable(),
  })
  .refine(addsUp, "must have counts that agree with each other")
  .meta({ id: "BoardFigures" });

export const traceStep: z.ZodType<TraceStep> = z
  .discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("message"), role: z.enum(["system", "user", "assistant", "tool"]), text: prose }),
    z.strictObject({
      kind: z.literal("call"),
      ...{ tool: prose, text: prose, output: prose.nullable(), ran: z.boolean(), approval: prose.nullable() },
    }),
  ])
  .meta({ id: "TraceStep" });

const defect = z
  .strictObject({ defect: name, count: z.int().min(1), of: count })
  .refine((each) => each.count <= each.of, "must not have a `count` above its `of`");

const trace = z.strictObject({
  ...traceFields,
  sha256: digest,
  also: z.array(name).max(1000).optional(),
  reason: prose,
  steps: z.array(traceStep).max(10_000),
});

export const resultInput = z
  .strictObject({
    agent: name,
    version: name,
    model: name.optional(),
    system: name.optional(),
    policy: z.string().optional(),
    ran_at: zonedTime.optional(),
    ran_until: zonedTime.optional(),
    files: z.array(fileDigest).min(1).max(5000),
    evaluator: z.strictObject(evaluatorDigests),
    actions: z
      .array(z.strictObject({ action: name, figures, defects: z.array(defect).max(MAX_DEFECTS).optional() }))
      .min(1)
      .max(1000)
      .refine((all) => new Set(all.map(({ action }) => action)).size === all.length, "must name each action once"),
    traces: z.array(trace).max(MAX_TRACES).optional(),
    warnings: z.array(prose.max(WARNING_LENGTH)).max(MAX_WARNINGS).optional(),
  })
  .refine(
    ({ ran_at, ran_until }) => !ran_until || (ran_at !== undefined && Date.parse(ran_at) <= Date.parse(ran_until)),
    "`ran_until` needs a `ran_at` that is no later",
  )
  .refine(
    ({ files, actions, traces = [] }) =>
      traces.every(
        (each) =>
          files.some(({ sha256 }) => sha256 === each.sha256) && actions.some(({ action }) => action === each.action),
      ),
    "Each trace must be of one of `actions`, and in one of `files`",
  );
