import * as z from "zod";
import { type ArgumentBound, PLAN_STATES, type Plan } from "../../api/plans.js";
import { agentField, agentOfRequest, ifNamed } from "../access/as-agent.js";
import { parseInput, reasonInput, rung } from "../input.js";
import { jsonObject, pageOf, type Route, route, timestamp } from "../route.js";
import { reviewPlan, revokePlan } from "./answer.js";
import { boundInput, planInput, planQuery, planReviewInput } from "./input.js";
import { proposePlan } from "./propose.js";
import { getPlan, listPlans } from "./read.js";

const text = z.string();
const agentQuery = z.strictObject({ agent: agentField.agent.describe("Find it only among this agent's.") });

const action = z.strictObject({
  action: text,
  effect: z.enum(["read", "reversible", "irreversible"]),
  rung,
  basis: z.enum(["earned", "granted"]),
  proceeds: z.boolean(),
  approve_if: text.nullable(),
  rollback: text.nullable(),
});

const step = z.strictObject({
  tool: text,
  args: z.record(text, boundInput as z.ZodType<ArgumentBound>),
  max_calls: z.int(),
  purpose: text.nullable(),
  calls: z.int(),
  actions: z.array(action),
});

const reply: z.ZodType<Plan> = z
  .strictObject({
    id: text,
    time: timestamp,
    agent: text,
    version: text,
    run: text,
    summary: text.nullable(),
    context: jsonObject,
    steps: z.array(step),
    state: z.enum(PLAN_STATES),
    mode: z.enum(["enforce", "observe"]),
    expires_at: timestamp.nullable(),
    answers: z.array(
      z.strictObject({
        answer: z.enum(["approve", "reject", "revoke"]),
        by: text,
        time: timestamp,
        reason: text.nullable(),
      }),
    ),
  })
  .meta({ id: "Plan" });

export const PLAN_ROUTES: Route[] = [
  route({
    name: "proposePlan",
    method: "POST",
    path: "/v1/plans",
    summary: "Propose a run's steps. The same proposal again reaches the same plan",
    permission: "put calls to the gate",
    input: planInput.extend(agentField),
    reply,
    handle: (session, { input }) => proposePlan(...agentOfRequest(session, input)),
  }),
  route({
    name: "listPlans",
    method: "GET",
    path: "/v1/plans",
    summary: "List flight plans, oldest first",
    permission: "read evidence",
    input: planQuery,
    reply: pageOf(reply),
    handle: (session, { input }) => listPlans(session, input),
  }),
  route({
    name: "getPlan",
    method: "GET",
    path: "/v1/plans/{id}",
    summary: "Read a flight plan. An agent sees only its own",
    permission: null,
    input: agentQuery,
    reply,
    handle: (session, { params, input }) => getPlan(ifNamed(session, parseInput(agentQuery, input))[0], params.id),
  }),
  route({
    name: "reviewPlan",
    method: "POST",
    path: "/v1/plans/{id}/review",
    summary: "Approve or reject a flight plan. 409 if it was answered already",
    permission: "answer or settle calls",
    input: planReviewInput,
    reply,
    handle: (session, { params, input }) => reviewPlan(session, params.id, input),
  }),
  route({
    name: "revokePlan",
    method: "POST",
    path: "/v1/plans/{id}/revoke",
    summary: "Take back the approval of a flight plan",
    permission: "stop or demote",
    input: reasonInput,
    reply,
    handle: (session, { params, input }) => revokePlan(session, params.id, input),
  }),
];
