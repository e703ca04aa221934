import * as z from "zod";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import {
  type Agreement,
  type CheckRecall,
  CYCLE_STATUSES,
  type Eval,
  type EvalCall,
  type EvalCycle,
  type EvalItem,
  type OpenedEvalCycle,
  SCORER_LEVELS,
  SET_ASIDE,
} from "../../../api/evals.js";
import { jsonObject, timestamp } from "../../../core/route.js";
import { thresholdReply as threshold } from "../../../core/standings/replies.js";
import { degradedJudge, itemScore, tallyFields, why } from "./shapes.js";

const [text, count, number, flag] = [z.string(), z.int(), z.number(), z.boolean()];
const texts = z.array(text);
const level = z.enum(SCORER_LEVELS);
const interval = { low: number, high: number };
const rate = z.strictObject({ count, of: count, value: number, ...interval }).nullable();

const definition = z.record(text, z.unknown()).meta({
  description: "The policy's eval with every default filled in, and durations in milliseconds.",
}) as unknown as z.ZodType<EvalDefinition>;

const agreement: z.ZodType<Agreement> = z
  .strictObject({
    pairs: count,
    kappa: number.nullable(),
    interval: z.strictObject(interval).nullable(),
    false_pass: rate,
    false_fail: rate,
    note: text.nullable(),
  })
  .meta({ id: "Agreement" });

export const evalReply: z.ZodType<Eval> = z
  .strictObject({
    ...{ name: text, agent: text, action: text, definition, thresholds: z.array(threshold) },
    moves: z.array(
      z.strictObject({
        time: timestamp,
        by: text,
        policy_version: count,
        name: text,
        from: threshold.nullable(),
        to: threshold.nullable(),
      }),
    ),
    scorers: z.array(
      z.strictObject({
        ...{ name: text, kind: z.enum(["check", "dial"]), level, since: timestamp.nullable(), agreement },
        judges: z.array(z.strictObject({ judge: text, agreement })),
        recall: z.strictObject({ caught: count, of: count, missed: texts }).nullable(),
        needs: texts,
        history: z.array(z.strictObject({ time: timestamp, to: level, why: text })),
      }),
    ),
    evidence: z.strictObject({ counts: flag, agreement, note: text }),
    awaiting_labels: count,
    warnings: texts,
  })
  .meta({ id: "Eval" });

export const cycleReply: z.ZodType<EvalCycle> = z
  .strictObject({
    ...{ id: text, eval: text, agent: text, action: text, version: text, cycle: text },
    source: z.enum(["ledger", "file"]),
    ...{ status: z.enum(CYCLE_STATUSES), blocked: flag, summary: text, resumable: flag },
    ...{ opened_at: timestamp, scored_at: timestamp.nullable(), by: text },
    abandoned: z.strictObject({ by: text, time: timestamp }).nullable(),
    ...{ thresholds: z.array(threshold), policy_version: count, items: count, sampled: count, disputed: count },
    scores: z.array(
      z.strictObject({
        ...tallyFields,
        threshold: threshold.nullable(),
        result: z.enum(["met", "missed", "unmeasured"]).nullable(),
        set_aside: z.enum(SET_ASIDE).nullable(),
        level,
      }),
    ),
    judges_degraded: z.array(degradedJudge),
    ...{ cost: number.nullable(), outcomes: count, receipt: text.nullable() },
  })
  .meta({ id: "EvalCycle" });

export const openedReply: z.ZodType<OpenedEvalCycle> = z.strictObject({
  cycle: cycleReply,
  definition,
  digest: text,
  seed: text,
  counting: texts,
});

export const callReply: z.ZodType<EvalCall> = z.strictObject({
  decision: text,
  item: jsonObject.nullable(),
  awaiting: flag,
  scores: z.record(text, number),
});

export const itemReply: z.ZodType<EvalItem> = z
  .strictObject({
    ...{ id: text, eval: text, agent: text, eval_cycle: text, time: timestamp, name: text, decision: text.nullable() },
    item: jsonObject.nullable(),
    awaiting: flag,
    questions: z.array(z.strictObject({ name: text, asks: text })),
    why: why.nullable(),
    scores: z.array(itemScore).nullable(),
    label: z.strictObject({ good: flag, failed: texts, by: text, time: timestamp, reason: text.nullable() }).nullable(),
  })
  .meta({ id: "EvalItem" });

export const recallReply: z.ZodType<CheckRecall> = z.strictObject({
  agent: text,
  action: text,
  failures: z.array(z.strictObject({ name: text, caught_by: text.nullable() })),
});
