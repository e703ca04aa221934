import * as z from "zod";
import {
  type Claimed,
  type EffectToUndo,
  PAUSE_CAUSES,
  type Progress,
  STAGES,
} from "../../api/checkpoints/protocol.js";
import {
  CHECKPOINTED_STATUSES,
  type CheckpointedRun,
  type CheckpointedRunSummary,
  FAILURE_KINDS,
  GIVE_UP_CAUSES,
} from "../../api/checkpoints.js";
import { DECISION_STATES } from "../../api/decisions.js";
import { decisionReply } from "../../core/decisions/replies.js";
import { json, jsonObject, timestamp } from "../../core/route.js";

const text = z.string();
const stage = z.enum(STAGES);
const state = z.enum(DECISION_STATES);
const kind = z.enum(FAILURE_KINDS);

const summary = z.strictObject({
  agent: text,
  run: text,
  version: text,
  status: z.enum(CHECKPOINTED_STATUSES),
  summary: text,
  started_at: timestamp,
  ended_at: timestamp.nullable(),
  segment: z.int().nullable(),
  saved: z.int(),
  of: z.int(),
  decision: text.nullable(),
  cause: z.enum(GIVE_UP_CAUSES).nullable(),
  tries: z.int(),
  budget: z.strictObject({ steps: z.int(), seconds: z.number().nullable(), cost: z.number().nullable() }),
  used: z.strictObject({ steps: z.int(), seconds: z.number(), cost: z.number() }),
  failure_kinds: z.record(kind, z.int()),
  restarts: z.int(),
});

export const summaryReply: z.ZodType<CheckpointedRunSummary> = summary.meta({ id: "CheckpointedRunSummary" });

export const runReply: z.ZodType<CheckpointedRun> = summary
  .extend({
    plan: z.strictObject({ done: text, segments: z.array(z.strictObject({ name: text, done: text })) }).nullable(),
    state: json,
    erased: z.boolean(),
    failures: z.array(
      z.strictObject({ segment: z.int(), attempt: z.int(), time: timestamp, kind, reason: text.nullable() }),
    ),
    effects: z.array(
      z.strictObject({
        decision: text,
        segment: z.int(),
        tool: text,
        args: jsonObject.nullable(),
        effect: z.enum(["read", "reversible", "irreversible"]).nullable(),
        state,
        undo: z.strictObject({ decision: text, state }).nullable(),
      }),
    ),
  })
  .meta({ id: "CheckpointedRun" });

export const progressReply: z.ZodType<Progress> = z
  .strictObject({
    stage,
    segment: z.int(),
    attempt: z.int(),
    reground: z.boolean().describe("The latest failure was a repeat."),
    called: z.boolean().describe("The segment has made a call, so it may have effects."),
    seconds_left: z.number().nullable(),
  })
  .meta({ id: "RunProgress" });

export const claimedReply: z.ZodType<Claimed> = z.strictObject({
  lease: z.int().nullable().describe("Null when the run is over, another worker has it, or it stays paused."),
  pause: z.enum(PAUSE_CAUSES).nullable(),
  progress: progressReply,
  state: json,
  deferred: z.array(z.strictObject({ tool: text, args: jsonObject, context: jsonObject.optional() })),
  last_failure: text.nullable(),
});

export const calledReply = z.strictObject({
  decision: decisionReply.nullable().describe("Null for a new call with `known_only`, and once the stage is `undo`."),
  stage,
});

export const effectReply: z.ZodType<EffectToUndo> = z.strictObject({
  decision: text,
  tool: text,
  args: jsonObject,
  output: json,
});
