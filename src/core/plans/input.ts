import * as z from "zod";
import { PLAN_STATES } from "../../api/plans.js";
import { amount, name, paging, prose, runName } from "../input.js";
import { json, jsonObject } from "../route.js";

const KINDS = ["equals", "one_of", "max", "any"];

export const boundInput = z
  .strictObject({
    equals: json,
    one_of: z.array(json).min(1).max(100),
    min: z.number(),
    max: z.number(),
    sum: z.number().nonnegative(),
    any: z.literal(true),
    optional: z.boolean(),
  })
  .partial()
  .refine((bound) => KINDS.filter((kind) => kind in bound).length === 1, {
    error: "must have exactly one of `equals`, `one_of`, `max` and `any`",
    abort: true,
  })
  .refine(({ min, max, sum }) => max !== undefined || (min ?? sum) === undefined, "needs `max` with `min` or `sum`")
  .refine(({ min = 0, max = min }) => min <= max, "has `max` below `min`, which defaults to 0")
  .refine(({ min = 0, sum }) => sum === undefined || min >= 0, "cannot have `sum` with a negative `min`");

const stepInput = z.strictObject({
  tool: name,
  args: z.record(name, boundInput),
  max_calls: z.int().min(1).max(10_000).default(1),
  purpose: prose.optional(),
});

export const planInput = z.strictObject({
  run: runName,
  summary: prose.min(1),
  steps: z.array(stepInput).min(1).max(50),
  context: jsonObject.optional(),
  subject: name.optional(),
  version: name.optional(),
});

export const planQuery = z
  .strictObject({ agent: name.optional(), run: name.optional(), state: z.enum(PLAN_STATES).optional(), ...paging })
  .refine(({ agent, run }) => run === undefined || agent !== undefined, "A `run` needs its `agent`");

export const planReviewInput = z.strictObject({
  answer: z.enum(["approve", "reject"]),
  reason: prose.optional(),
  review_seconds: amount.optional(),
});
