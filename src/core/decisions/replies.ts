import * as z from "zod";
import { RUNGS } from "../../api/common.js";
import { DECISION_STATES, type Decision, RULES } from "../../api/decisions.js";
import { json, jsonObject, timestamp } from "../route.js";

const text = z.string();
const verdict = z.enum(["execute", "shadow", "hold", "deny"]);
const rule = z.enum(RULES);

const judgment = z.strictObject({
  source: z.enum(["rule", "review", "person", "judge", "run_person", "run_judge"]),
  good: z.boolean(),
  critical: z.boolean(),
  by: text.nullable(),
  time: timestamp,
  reason: text.nullable(),
  scores: z.record(text, z.number()).nullable(),
  actual: json,
});

export const decisionReply: z.ZodType<Decision> = z
  .strictObject({
    id: text,
    time: timestamp,
    agent: text,
    version: text,
    action: text.nullable(),
    effect: z.enum(["read", "reversible", "irreversible"]).nullable(),
    tool: text,
    run: text.nullable(),
    args: jsonObject.describe("The arguments to run the tool with, after any edit."),
    original_args: jsonObject.nullable(),
    context: jsonObject,
    erased: z.boolean(),
    verdict: verdict.describe("Run the tool only on `execute`, and only in a reply to POST /v1/decisions."),
    rule,
    reason: text,
    state: z.enum(DECISION_STATES),
    mode: z.enum(["enforce", "observe"]),
    would: z.strictObject({ verdict, rule }).nullable(),
    rung: z.enum(RUNGS).nullable(),
    basis: z.enum(["earned", "granted"]).nullable(),
    receipt: text.nullable(),
    policy_version: z.int().nullable(),
    requested_by: text,
    rollback: text.nullable(),
    checks: z.array(z.strictObject({ name: text, status: z.enum(["passed", "failed", "unavailable"]) })),
    earlier: text.nullable(),
    plan: text.nullable(),
    expires_at: timestamp.nullable(),
    proceeds_at: timestamp.nullable(),
    released_at: timestamp.nullable(),
    approvers: z.strictObject({ count: z.int(), names: z.array(text).nullable() }).nullable(),
    approvals: z.array(
      z.strictObject({
        by: text,
        time: timestamp,
        args: jsonObject.nullable(),
        changes_hidden: z.literal(true).optional(),
        reason: text.nullable(),
      }),
    ),
    review: z
      .strictObject({
        answer: z.enum(["approve", "reject"]),
        by: text,
        time: timestamp,
        edited: z.boolean(),
        inferred: z.literal(true).optional(),
        reason: text.nullable(),
        seconds: z.number(),
        counted: z.boolean().optional().describe("Whether it is evidence. Never shown to an agent."),
      })
      .nullable(),
    result: z
      .strictObject({
        status: z.enum(["succeeded", "failed", "unknown"]),
        time: timestamp,
        output: json,
        settled_by: text.nullable(),
        reason: text.nullable(),
        failed_if_error: text.nullable(),
      })
      .nullable(),
    evidence: z
      .strictObject({ picked: z.boolean(), good: z.boolean().nullable(), judgments: z.array(judgment) })
      .optional()
      .describe("Never shown to an agent."),
    canary: z
      .strictObject({ why: text, passed: z.boolean() })
      .optional()
      .describe("Present only once a canary has been answered or has expired."),
  })
  .meta({ id: "Decision" });
