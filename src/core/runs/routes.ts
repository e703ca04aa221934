import * as z from "zod";
import { DECISION_STATES } from "../../api/decisions.js";
import { INITIATORS, type Run, TOUCH_KINDS, type Touch } from "../../api/runs.js";
import { agentField, agentOfRequest } from "../access/as-agent.js";
import { name, parseInput } from "../input.js";
import { pageOf, type Route, route, timestamp } from "../route.js";
import { endRun, endRunInput } from "./end.js";
import { recordRunOutcome, runOutcomeInput } from "./outcome.js";
import { getRun, listRuns, runQuery } from "./read.js";
import { recordTouch, touchInput } from "./touch.js";

const text = z.string();
const ofAgent = z.strictObject({ agent: name });

const handoff = z.strictObject({
  time: timestamp,
  cause: z.enum(["failed_checks", "denials_in_a_row", "denials", "unknown_outcome", "ratchet", "gave_up"]),
  reason: text,
  evidence: z.array(text),
  state: z.array(z.strictObject({ id: text, action: text.nullable(), tool: text, state: z.enum(DECISION_STATES) })),
});

const touch: z.ZodType<Touch> = z
  .strictObject({
    agent: text,
    run: text,
    kind: z.enum(TOUCH_KINDS),
    initiated_by: z.enum(INITIATORS),
    active_minutes: z.number().nullable(),
    waiting_minutes: z.number().nullable(),
    by: text,
    time: timestamp,
    reason: text.nullable(),
  })
  .meta({ id: "Touch" });

const reply: z.ZodType<Run> = z
  .strictObject({
    agent: text,
    run: text,
    started_at: timestamp,
    ended_at: timestamp.nullable(),
    calls: z.int(),
    denials: z.int(),
    cost: z.number().nullable(),
    handoff: handoff.nullable(),
    outcome: z
      .strictObject({ good: z.boolean(), by: text, time: timestamp, human_minutes: z.number().nullable() })
      .nullish()
      .describe("Never shown to an agent."),
    canary: z.strictObject({ why: text, passed: z.boolean() }).optional(),
    checkpointed: z.literal(true).optional(),
    touches: z.array(touch).optional(),
  })
  .meta({ id: "Run" });

export const RUN_ROUTES: Route[] = [
  route({
    name: "endRun",
    method: "POST",
    path: "/v1/runs/{run}/end",
    summary: "End a run",
    permission: "put calls to the gate",
    input: endRunInput.extend(agentField),
    reply,
    handle(session, { params, input }) {
      const [own, agent, rest] = agentOfRequest(session, input);
      return endRun(own, agent, params.run, rest);
    },
  }),
  route({
    name: "recordRunOutcome",
    method: "POST",
    path: "/v1/runs/{run}/outcome",
    summary: "Judge a run, or one action of it",
    permission: "record outcomes",
    input: runOutcomeInput,
    reply,
    handle: (session, { params, input }) => recordRunOutcome(session, params.run, input),
  }),
  route({
    name: "recordTouch",
    method: "POST",
    path: "/v1/runs/{run}/touches",
    summary: "Record a person's work on a run that the gate cannot see",
    permission: "record touches",
    input: touchInput,
    reply: touch,
    handle: (session, { params, input }) => recordTouch(session, params.run, input),
  }),
  route({
    name: "getRun",
    method: "GET",
    path: "/v1/runs/{run}",
    summary: "Read a run, with its handoff",
    permission: "read evidence",
    input: ofAgent,
    reply,
    handle: (session, { params, input }) => getRun(session, parseInput(ofAgent, input).agent, params.run),
  }),
  route({
    name: "listRuns",
    method: "GET",
    path: "/v1/runs",
    summary: "List runs",
    permission: "read evidence",
    input: runQuery,
    reply: pageOf(reply),
    handle: (session, { input }) => listRuns(session, input),
  }),
];
