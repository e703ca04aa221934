import * as z from "zod";
import type { RungsEvent } from "../../api/events.js";
import { pageOf, type Route, route, timestamp } from "../route.js";
import { eventQuery, listEvents, subscribe, watchQuery } from "./read.js";

const subject = z.string().nullable();
const event: z.ZodType<RungsEvent> = z
  .strictObject({
    seq: z.int(),
    time: timestamp,
    type: z.string(),
    ...{
      agent: subject,
      action: subject,
      version: subject,
      run: subject,
      decision: subject,
      plan: z.string().optional(),
      receipt: subject,
    },
  })
  .meta({ id: "RungsEvent" });

export const EVENT_ROUTES: Route[] = [
  route({
    name: "listEvents",
    method: "GET",
    path: "/v1/events",
    summary: "List what has happened, oldest first",
    permission: "read evidence",
    input: eventQuery,
    reply: pageOf(event),
    handle: (session, { input }) => listEvents(session, input),
  }),
  route({
    name: "watchEvents",
    method: "GET",
    path: "/v1/events/stream",
    summary: "Follow what happens, as server-sent events. Last-Event-ID stands for `after`",
    permission: "read evidence",
    input: watchQuery,
    reply: event,
    streams: "events",
    handle: (session, { input, signal }) => subscribe(session, { ...(input as object), signal }),
  }),
];
