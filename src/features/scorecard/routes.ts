import * as z from "zod";
import { INITIATORS, TOUCH_KINDS } from "../../api/runs.js";
import { SCORECARD_GROUPS, SCORECARD_WARNINGS, type Scorecard } from "../../api/scorecard.js";
import { type Route, route } from "../../core/route.js";
import { getScorecard } from "./ledger/scorecard.js";
import { scorecardQuery } from "./query.js";

const [text, count, number] = [z.string(), z.int(), z.number()];
const measured = number.nullable();
const rate = z.strictObject({ count, of: count, value: number, low: number, high: number });

const reach = z.strictObject({
  ...{ agent: text, action: text.nullable(), sum: text.nullable(), most: measured, run: text.nullable() },
  allowed: z.union([number, z.literal("unbounded")]).nullable(),
  window: z.strictObject({ max: number, ms: number }).nullable(),
});

const figures = z.strictObject({
  ...{ runs: count, single_calls: count, reused_names: count },
  result: z.strictObject({
    rate: rate.nullable(),
    ...{ accepted: count, rejected: count, no_criterion: count, unjudged: count, open: count },
  }),
  interventions: z.strictObject({
    ...{ per_run: measured, touches: count, runs: count },
    by_kind: z.partialRecord(z.enum([...TOUCH_KINDS, "unstated"]).exclude(["assessment"]), count),
    by_initiator: z.partialRecord(z.enum([...INITIATORS, "unstated"]), count),
    tcr: z.array(rate.extend({ k: count })).nullable(),
  }),
  verification: z.strictObject({
    ...{ active_minutes_per_accepted: measured, waiting_minutes_per_accepted: measured },
    ...{ active_minutes: measured, waiting_minutes: measured, timed_runs: count, untimed_answers: count },
    at_least: z.boolean(),
  }),
  recovery: z.strictObject({
    ...{ median_minutes: measured, p90_minutes: measured, longest_minutes: measured, recovered: rate.nullable() },
    failure_kinds: z.strictObject({ slip: count, repeated: count, drift: count, silent_success: count }).nullable(),
  }),
  blast_radius: z.strictObject({
    irreversible: rate.nullable(),
    most_irreversible: z.strictObject({ calls: count, agent: text, run: text.nullable() }).nullable(),
    reach: z.array(reach),
  }),
  cost: z.strictObject({
    ...{ per_accepted: measured, costed_runs: count, at_least: z.boolean() },
    ...{ runs: measured, judges: measured, people: measured, setup: measured },
  }),
  detectability: z.strictObject({
    mean_reviews_passed: measured,
    passed_review: rate.nullable(),
    by_reviews_passed: z.array(count).nullable(),
  }),
  warnings: z.array(z.strictObject({ code: z.enum(SCORECARD_WARNINGS), runs: count, message: text })),
  not_measured: z.array(z.strictObject({ figure: text, needs: text })),
});

const label = z.strictObject({ agent: text, action: text.nullable(), version: text.nullable(), period: text });

const reply: z.ZodType<Scorecard> = z.strictObject({
  source: z.enum(["ledger", "table"]),
  query: z.strictObject({ ...scorecardQuery.shape, group_by: z.array(z.enum(SCORECARD_GROUPS)).optional() }),
  criteria: z.array(z.strictObject({ agent: text, text, runs: count })),
  setup_rule: text.nullable(),
  overall: figures,
  groups: z.array(figures.extend(label.partial().shape)),
});

export const SCORECARD_ROUTES: Route[] = [
  route({
    name: "getScorecard",
    method: "GET",
    path: "/v1/scorecard",
    summary: "Read what agents complete, and the human work, risk and cost behind it",
    permission: "read evidence",
    input: scorecardQuery,
    reply,
    streams: "progress",
    handle: (session, { input, onProgress, requireCaller }) =>
      getScorecard(session, input, {
        onProgress(done, total) {
          requireCaller();
          onProgress?.(done, total);
        },
      }),
  }),
];
