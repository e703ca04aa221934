import * as z from "zod";
import { type Delivery, NOTIFY_EVENTS } from "../../api/notifications.js";
import { pageOf, type Route, route, timestamp } from "../../core/route.js";
import { deliveryQuery, deliveryState, listDeliveries, testDelivery, testInput } from "./deliveries.js";

const delivery: z.ZodType<Delivery> = z
  .strictObject({
    id: z.string(),
    target: z.string(),
    type: z.enum([...NOTIFY_EVENTS, "notify.test"]),
    agent: z.string().nullable(),
    event: z.int().nullable(),
    state: deliveryState,
    queued_at: timestamp,
    attempts: z.int(),
    next_attempt_at: timestamp.nullable(),
    error: z.string().nullable(),
  })
  .meta({ id: "Delivery" });

export const NOTIFY_ROUTES: Route[] = [
  route({
    name: "listDeliveries",
    method: "GET",
    path: "/v1/deliveries",
    summary: "List the notifications that have yet to arrive or have failed, oldest first",
    permission: "read evidence",
    input: deliveryQuery,
    reply: pageOf(delivery),
    handle: (session, { input }) => listDeliveries(session, input),
  }),
  route({
    name: "testDelivery",
    method: "POST",
    path: "/v1/deliveries/test",
    summary: "Queue a test message for a target",
    permission: "administer",
    input: testInput,
    reply: delivery,
    handle: (session, { input }) => testDelivery(session, input),
  }),
];
