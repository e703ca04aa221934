import * as z from "zod";
import type { Stop } from "../../api/administration.js";
import { onePage, pageOf, type Route, route, timestamp } from "../route.js";
import { listStops, resume, stop, stopInput } from "./stop.js";

const optional = z.string().nullable();
const stopReply: z.ZodType<Stop> = z
  .strictObject({ agent: optional, action: optional, by: z.string(), time: timestamp, reason: optional })
  .meta({ id: "Stop" });

export const STOP_ROUTES: Route[] = [
  route({
    name: "listStops",
    method: "GET",
    path: "/v1/stops",
    summary: "List the stops in force",
    permission: "read evidence",
    reply: pageOf(stopReply),
    handle: (session) => listStops(session),
  }),
  route({
    name: "stop",
    method: "POST",
    path: "/v1/stops",
    summary: "Deny the calls of an agent or an action. With neither, of every agent",
    permission: "stop or demote",
    input: stopInput,
    reply: pageOf(stopReply),
    handle: (session, { input }) => onePage(stop(session, input)),
  }),
  route({
    name: "resume",
    method: "POST",
    path: "/v1/stops/resume",
    summary: "Lift the stop that names the same things",
    permission: "administer",
    input: stopInput,
    reply: pageOf(stopReply),
    handle: (session, { input }) => onePage(resume(session, input)),
  }),
];
