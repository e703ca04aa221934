import * as z from "zod";
import type { Reviewer } from "../../api/oversight.js";
import { pageOf, type Route, route, timestamp } from "../route.js";
import { auditInput, auditReviewer } from "./audit.js";
import { listReviewers, reviewerQuery } from "./list.js";

const count = z.int();
const reviewer: z.ZodType<Reviewer> = z
  .strictObject({
    name: z.string(),
    ...{ reviews: count, approved: count, edited: count, rejected: count },
    median_seconds: z.number().nullable(),
    ...{ quick: count, overruled: count },
    load: z.strictObject({ last_day: count, last_week: count }),
    canaries: z.strictObject({ answered: count, passed: count }),
    last_review_at: timestamp.nullable(),
    flag: z
      .strictObject({ cause: z.enum(["canary", "reflex"]), time: timestamp, message: z.string(), uncounted: count })
      .nullable(),
  })
  .meta({ id: "Reviewer" });

export const REVIEWER_ROUTES: Route[] = [
  route({
    name: "listReviewers",
    method: "GET",
    path: "/v1/reviewers",
    summary: "List each reviewer's figures for the last 30 days. A reviewer sees only their own",
    permission: "read reviewers' figures",
    input: reviewerQuery,
    reply: pageOf(reviewer),
    handle: (session, { input }) => listReviewers(session, input),
  }),
  route({
    name: "auditReviewer",
    method: "POST",
    path: "/v1/reviewers/{name}/audit",
    summary: "Clear someone else's flag, so that their approvals count from now on",
    permission: "administer",
    input: auditInput,
    reply: reviewer,
    handle: (session, { params, input }) => auditReviewer(session, params.name, input),
  }),
];
