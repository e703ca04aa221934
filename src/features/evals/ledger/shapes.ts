import * as z from "zod";
import { JUDGE_FAULTS } from "../../../api/evals.js";
import { amount, name, prose } from "../../../core/input.js";
import { jsonObject } from "../../../core/route.js";

/** What a run of an eval sends. */

const count = z.int().min(0);
// Sums of weights may overshoot in their last digit.
const share = z
  .number()
  .min(0)
  .max(1 + 1e-9);
const few = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item).max(100);

export const tallyFields = {
  name,
  of: count,
  scored: count,
  failed: count,
  mean: z.number().nullable(),
  share: share.nullable(),
  missing: share,
};

export const degradedJudge = z.strictObject({ judge: name, asked: count, failed: count, cause: z.enum(JUDGE_FAULTS) });

export const itemScore = z.strictObject({
  name,
  value: z.number().nullable(),
  passed: z.boolean().nullable(),
  disputed: z.boolean(),
  reason: prose.nullable(),
  judges: few(z.strictObject({ judge: name, value: z.number(), reason: prose.nullable() })),
});

export const why = z.enum(["sample", "disputed", "failed"]);

export const scoresInput = z.strictObject({
  digest: name,
  items_digest: name,
  items: count,
  sampled: count,
  disputed: count,
  scores: few(
    z
      .strictObject(tallyFields)
      .refine(({ of, scored, failed }) => failed <= scored && scored <= of, "must have failed ≤ scored ≤ of")
      .refine(({ of, scored, missing }) => scored === of || missing > 0, "must give the share that is missing"),
  ),
  judges_degraded: few(degradedJudge),
  cost: amount.nullable(),
  kept: z.array(z.strictObject({ id: name, item: jsonObject.optional(), why, scores: few(itemScore) })).max(500),
  known_failures: z.array(z.strictObject({ name, scorer: name, caught: z.boolean().nullable() })).max(6000),
  verdicts: z.array(z.strictObject({ decision: name, failed: few(name) })).max(10_000),
});
