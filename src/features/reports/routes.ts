import * as z from "zod";
import { RUNGS } from "../../api/common.js";
import { rung } from "../../core/input.js";
import { json, type Route, route } from "../../core/route.js";
import { standingReply } from "../../core/standings/replies.js";
import { actionRef, getActionReport } from "./action-report.js";
import { agentQuery, getOverview } from "./overview.js";
import { getQueueSizes } from "./queues.js";

const [text, count, optionalNumber] = [z.string(), z.int(), z.number().nullable()];

const period = z.strictObject({
  start: z.iso.date(),
  rung,
  to_stay: optionalNumber,
  to_climb: optionalNumber,
  ...{ units: count, good: count, bad: count, unjudged: count, incidents: count },
});

const overrides = z.strictObject({
  ...{ calls: count, edited: count, rejected: count, judged_bad: count },
  fields: z.array(z.strictObject({ field: text, count, decision: text, from: json.optional(), to: json.optional() })),
  reasons: z.array(z.strictObject({ reason: text, count, decision: text })),
});

export const REPORT_ROUTES: Route[] = [
  route({
    name: "getOverview",
    method: "GET",
    path: "/v1/reports/overview",
    summary: "Count the actions on each rung, and list those that need attention",
    permission: "read evidence",
    input: agentQuery,
    reply: z.strictObject({
      agents: z.array(text),
      rungs: z.record(z.enum(RUNGS), count),
      attention: z.strictObject({ total: count, items: z.array(standingReply) }),
    }),
    handle: (session, { input }) => getOverview(session, input),
  }),
  route({
    name: "getQueueSizes",
    method: "GET",
    path: "/v1/reports/queues",
    summary: "Count what waits for a person",
    permission: "read evidence",
    reply: z.strictObject({ held: count, plans: count, awaiting_outcome: count, unknown: count, handoffs: count }),
    handle: getQueueSizes,
  }),
  route({
    name: "getActionReport",
    method: "GET",
    path: "/v1/reports/action",
    summary: "Read an action's outcomes over time, the limits it has used, and why people override it",
    permission: "read evidence",
    input: actionRef,
    reply: z.strictObject({
      ...actionRef.shape,
      periods: z.array(period),
      limits: z.array(
        z.strictObject({ sum: text.nullable(), max: z.number(), window_ms: optionalNumber, used: optionalNumber }),
      ),
      overrides,
    }),
    handle: (session, { input }) => getActionReport(session, input),
  }),
];
