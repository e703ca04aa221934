import * as z from "zod";
import { RUNGS } from "../../api/common.js";
import { RULES } from "../../api/decisions.js";
import { callInput } from "../../core/decisions/request.js";
import { name } from "../../core/input.js";
import { json, jsonObject, timestamp } from "../../core/route.js";

/** AuthZEN asks that unknown fields be ignored. Only `context.rungs`, which is ours, refuses them. */

const MAX_EVALUATIONS = 100;

const properties = jsonObject.nullish();
const entity = z.object({ type: z.string().min(1), id: z.string().min(1), properties });

const callOptions = callInput.omit({ tool: true, args: true, context: true }).extend({
  resumes: name.nullish().describe("The id of the hold that this request asks about again."),
  reports: z.boolean().optional().describe("True if a result will be posted. A missing one then turns `unknown`."),
});

export const evaluationInput = z.object({
  subject: entity.describe("`id` is the agent."),
  action: z.object({ name, properties }).describe("The tool and its arguments."),
  resource: entity.describe("Given to the policy as `args.resource`."),
  context: z.object({ rungs: callOptions.optional() }).catchall(json).nullish(),
});

const part = json.optional();
const parts = z.object({ subject: part, action: part, resource: part, context: part });

export const evaluationsInput = parts.extend({
  evaluations: z.array(parts).max(MAX_EVALUATIONS).nullish().describe("Each takes the parts that it lacks from above."),
  options: z
    .object({
      evaluations_semantic: z.enum(["execute_all", "deny_on_first_deny", "permit_on_first_permit"]).optional(),
    })
    .nullish(),
});

const verdict = z.strictObject({
  id: z.string(),
  verdict: z.enum(["execute", "shadow", "hold", "deny"]),
  rule: z.enum(RULES),
  reason: z.string(),
  action: z.string().nullable(),
  rung: z.enum(RUNGS).nullable(),
  mode: z.enum(["enforce", "observe"]),
  expires_at: timestamp.nullable(),
  approved: z
    .strictObject({ action: jsonObject, resource: json.optional() })
    .optional()
    .describe("What a reviewer approved in place of the request."),
});
const failure = z.strictObject({ error: z.strictObject({ status: z.int(), message: z.string() }) });

export const evaluationReply = z.strictObject({ decision: z.boolean(), context: z.union([verdict, failure]) });
export const evaluationsReply = z.union([z.strictObject({ evaluations: z.array(evaluationReply) }), evaluationReply]);

export type Evaluation = z.output<typeof evaluationReply>;

export const configurationReply = z.strictObject({
  policy_decision_point: z.string(),
  access_evaluation_endpoint: z.string(),
  access_evaluations_endpoint: z.string(),
});
