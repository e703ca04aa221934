import * as z from "zod";
import { SCORECARD_GROUPS, type ScorecardGrouping, type ScorecardQuery } from "../../api/scorecard.js";
import { amount, moment, name, parseUtc } from "../../core/input.js";

export const PERIODS: readonly ScorecardGrouping[] = ["day", "week", "month"];

const price = amount.max(1e15);
const groupings = z
  .array(z.enum(SCORECARD_GROUPS))
  .max(SCORECARD_GROUPS.length)
  .refine(
    (list) => new Set(list.filter((each) => PERIODS.includes(each))).size <= 1,
    "takes one of day, week and month",
  );

export const scorecardQuery = z
  .strictObject({
    agent: name.optional(),
    action: name.optional(),
    version: name.optional(),
    since: moment.optional(),
    until: moment.optional(),
    group_by: z
      .preprocess((given) => (typeof given === "string" ? given.split(",").filter(Boolean) : given), groupings)
      .optional()
      .describe("Joined by commas."),
    hourly_rate: price.optional(),
    setup_cost: price.optional(),
    setup_runs: z.int().positive().optional(),
  })
  .refine(
    (query) => query.setup_runs === undefined || query.setup_cost !== undefined,
    "Give `setup_cost` with `setup_runs`",
  )
  .refine((query) => !(spanOf(query).since >= spanOf(query).until), "Give a `since` that is before `until`");

export interface Span {
  since: number;
  until: number;
}

export function spanOf({ since, until }: Pick<ScorecardQuery, "since" | "until">): Span {
  return { since: since ? parseUtc(since) : -Infinity, until: until ? parseUtc(until) : Infinity };
}
