import * as z from "zod";
import {
  type BoardResult,
  type Evaluator,
  type FailureMode,
  FREQUENCIES,
  MITIGATIONS,
  TRACE_STATES,
  type Trace,
  type TraceDetail,
} from "../../../api/board-records.js";
import { timestamp } from "../../../core/route.js";
import { evaluatorDigests, figures, fileDigest, traceFields, traceStep } from "./shapes.js";

const [text, count] = [z.string(), z.int()];
const cause = z.enum([
  "ungated",
  "failed",
  "more_trials",
  "more_tasks",
  "unplaced",
  "unfinished",
  "no_tasks",
  "no_key",
]);

export const resultReply: z.ZodType<BoardResult> = z
  .strictObject({
    ...{ id: text, time: timestamp, by: text, agent: text, version: text, model: text.nullable() },
    ...{ tested_at: timestamp, files: z.array(fileDigest), evaluator: text, traces: count },
    warnings: z.array(text).nullable(),
    actions: z.array(
      z.strictObject({
        action: text,
        figures,
        verdict: z.enum(["promote", "hold"]),
        causes: z.array(z.strictObject({ code: cause, message: text })),
        meets_bar: z.boolean().nullable(),
        why_not: text.nullable(),
      }),
    ),
  })
  .meta({ id: "BoardResult" });

export const evaluatorReply: z.ZodType<Evaluator> = z
  .strictObject({
    id: text,
    agent: text,
    state: z.enum(["unsigned", "signed", "revoked"]),
    ...evaluatorDigests,
    change: z.strictObject({
      time: timestamp,
      by: text,
      from: text.nullable(),
      parts: z.array(z.enum(["tasks", "scoring", "rubric"])),
    }),
    history: z.array(
      z.strictObject({ act: z.enum(["signed", "revoked"]), by: text, time: timestamp, reason: text.nullable() }),
    ),
  })
  .meta({ id: "Evaluator" });

const trace = {
  ...{ id: text, time: timestamp, agent: text, version: text, result: text, recorded_by: text, file: text },
  ...traceFields,
  state: z.enum(TRACE_STATES),
  reviews: z.array(z.strictObject({ by: text, time: timestamp, good: z.boolean(), reason: text.nullable() })),
};

export const traceReply: z.ZodType<Trace> = z.strictObject(trace).meta({ id: "Trace" });

export const traceDetailReply: z.ZodType<TraceDetail> = z.strictObject({
  ...trace,
  reason: text.nullable(),
  steps: z.array(traceStep).nullable(),
});

export const failureReply: z.ZodType<FailureMode> = z
  .strictObject({
    agent: text,
    action: text,
    defect: text,
    frequency: z.enum(FREQUENCIES).nullable(),
    mitigation: z.enum(MITIGATIONS),
    last_tested: timestamp.nullable(),
    measured: z.strictObject({ result: text, version: text, count, of: count }).nullable(),
    note: text.nullable(),
    set_by: text.nullable(),
  })
  .meta({ id: "FailureMode" });
