import * as z from "zod";
import { RUNGS } from "../../api/common.js";
import {
  type AgentVersion,
  ATTENTION_CODES,
  type Receipt,
  type Recomputation,
  type Signing,
  type Standing,
} from "../../api/standings.js";
import { timestamp } from "../route.js";

const [text, count, number, flag] = [z.string(), z.int(), z.number(), z.boolean()];
const rung = z.enum(RUNGS);
const basis = z.enum(["earned", "granted"]);
const tally = z.strictObject({ total: count, good: count, bad: count });
const names = { agent: text, action: text, version: text };
const signers = z.strictObject({ count, names: z.array(text).nullable() });

export const thresholdReply = z.strictObject({
  name: text,
  mean: number.nullable(),
  share: number.nullable(),
  count: count.nullable(),
});

const bar = z
  .strictObject({
    name: text,
    success: z.strictObject({ advisory: number, assisted: number, autonomous: number }),
    confidence: number,
    cycles: count,
    cycle: z.enum(["day", "week", "labelled"]),
    unit: z.enum(["run", "decision"]),
    settle_ms: count,
    min_review_ms: count,
    false_alarm: count,
    due_ms: count,
    coverage: number,
    incidents: count,
    scores: z.array(thresholdReply).optional(),
    evals: z
      .strictObject({
        k: z.int(),
        lower_bound: z.number().nullable(),
        ungated: z.int().nullable(),
        max_age_ms: z.number(),
      })
      .optional(),
    stale_ms: count,
  })
  .meta({ id: "Bar" });

const nextRung = z.strictObject({
  rung,
  success: number,
  ready: flag,
  progress: number,
  reviews_needed: count,
  days_needed: number.nullable(),
  cycles: count,
  cycles_needed: count,
  board_result: text.nullable().optional(),
  blockers: z.array(
    z.strictObject({
      code: z.enum([
        "evidence",
        "unjudged",
        "settling",
        "cycles",
        "no_audit",
        "evals",
        "scores",
        "known_failures",
        "signoff",
      ]),
      message: text,
    }),
  ),
});

export const standingReply: z.ZodType<Standing> = z
  .strictObject({
    ...names,
    rung,
    basis,
    receipt: text,
    since: timestamp,
    effect: z.enum(["read", "reversible", "irreversible"]),
    mode: z.enum(["enforce", "observe"]),
    owner: text.nullable(),
    registered: flag,
    retired: flag,
    stopped: flag,
    stale: flag,
    review_time: z.strictObject({ reviews: count, median_seconds: number }).nullable(),
    contradicted: z.array(text),
    attention: z.array(z.strictObject({ code: z.enum(ATTENTION_CODES), message: text })),
    bar,
    signers: signers.nullable(),
    signatures: z.array(z.strictObject({ by: text, time: timestamp, to: rung, grant: flag })),
    attempt: z.strictObject({
      number: count,
      since: timestamp,
      good: count,
      bad: count,
      settling: count,
      unjudged: count,
    }),
    lifetime: z.strictObject({ calls: tally, runs: tally, denied: count }),
    next: nextRung.nullable(),
    demotion: z
      .strictObject({
        to: rung,
        bad_in_a_row: count,
        detection: z.strictObject({ rate: number, judged: count, total: count.nullable() }),
      })
      .nullable(),
    summary: text,
  })
  .meta({ id: "Standing" });

export const pairCounts = { both_good: count, both_bad: count, wins: count, losses: count, unjudged: count };
const judged = { success: number, good: count, bad: count };
const evidence = z
  .discriminatedUnion("kind", [
    z.strictObject({
      kind: z.literal("test"),
      ...judged,
      ...{ attempt: count, alpha: number, units: count, unjudged: count, log_e: number, cycles: count },
      board_result: text.optional(),
      eval_cycle: text.optional(),
      false_pass: number.optional(),
    }),
    z.strictObject({ kind: z.literal("scores"), eval_cycle: text, cycle: text, missed: z.array(text) }),
    z.strictObject({ kind: z.literal("cusum"), ...judged, threshold: number, value: number }),
    z.strictObject({
      kind: z.literal("incidents"),
      success: number,
      cycle: text,
      incidents: count,
      units: count,
      pooled: z.enum(["labels", "versions"]).optional(),
    }),
    z.strictObject({ kind: z.literal("coverage"), due: count, judged: count }),
    z.strictObject({ kind: z.literal("critical"), decision: text }),
    z.strictObject({ kind: z.literal("other_version"), version: text, rung }),
    z.strictObject({
      kind: z.literal("challenge"),
      ...{ challenge: text, incumbent: text, attempt: count, alpha: number, margin: number },
      ...{ pairs: count, by_scorers: count, ...pairCounts, log_e: number, rate: number, floor: number },
    }),
  ])
  .meta({ id: "ReceiptEvidence" });

export const receiptReply: z.ZodType<Receipt> = z
  .strictObject({
    id: text,
    time: timestamp,
    event: count,
    hash: text,
    ...names,
    from: rung.nullable(),
    to: rung,
    basis,
    cause: z.enum([
      "start",
      "new_version",
      "evidence",
      "grant",
      "order",
      "ceiling",
      "cusum",
      "incidents",
      "coverage",
      "scores",
      "critical",
      "other_version",
      "challenge",
    ]),
    by: text.nullable(),
    signed_by: z.array(text),
    reason: text.nullable(),
    policy_version: count,
    bar,
    bar_frozen_at: timestamp,
    evidence: evidence.nullable(),
    contradicted: z.strictObject({ time: timestamp, decision: text }).nullable(),
    summary: text,
  })
  .meta({ id: "Receipt" });

export const signingReply: z.ZodType<Signing> = z.strictObject({
  ...names,
  to: rung,
  signed_by: z.array(text),
  needed: count,
  receipt: receiptReply.nullable(),
});

export const recomputationReply: z.ZodType<Recomputation> = z.strictObject({
  ok: flag,
  events: count,
  evidence: evidence.nullable(),
  problems: z.array(text),
});

export const versionReply: z.ZodType<AgentVersion> = z
  .strictObject({ agent: text, version: text, registered: flag, retired: flag, last_used_at: timestamp.nullable() })
  .meta({ id: "AgentVersion" });
