import * as z from "zod";
import type { Call } from "../../api/decisions.js";
import { agentField, agentOfRequest, ifNamed } from "../access/as-agent.js";
import { name, parseInput } from "../input.js";
import { jsonObject, pageOf, type Route, route } from "../route.js";
import { compare, comparisonInput } from "./compare.js";
import { decide } from "./decide.js";
import { outcomeInput, outcomesInput, recordOutcome, recordOutcomes } from "./outcome.js";
import { answerInput, reportAnswer } from "./own-prompt.js";
import { decisionQuery, getDecision, listDecisions } from "./read.js";
import { decisionReply as reply } from "./replies.js";
import { callInput } from "./request.js";
import { reportResult, resultInput, settle, settleInput } from "./result.js";
import { review, reviewInput } from "./review.js";

const agentQuery = z.strictObject({ agent: agentField.agent.describe("Show it as this agent sees it.") });
const resumesField = name
  .nullish()
  .describe("The id of a hold on this same call, so that asking again without a key can reach no other decision.");
const outcomesBody = z.strictObject({ outcomes: outcomesInput });

export const DECISION_ROUTES: Route[] = [
  route({
    name: "decide",
    method: "POST",
    path: "/v1/decisions",
    summary: "Put a call to the gate. To resume a hold, ask again",
    permission: "put calls to the gate",
    input: callInput.extend({ args: jsonObject, context: jsonObject.nullish(), resumes: resumesField, ...agentField }),
    reply,
    handle(session, call) {
      const [own, agent, input] = agentOfRequest(session, call.input);
      const { resumes, ...asked }: Call & { resumes?: unknown } = input;
      const signal = asked.wait ? call.signal : undefined;
      const { requireCaller } = call;
      return decide(own, agent, asked, {
        signal,
        requireCaller,
        resumes: parseInput(resumesField, resumes, "resumes") ?? undefined,
      });
    },
  }),
  route({
    name: "reportResult",
    method: "POST",
    path: "/v1/decisions/{id}/result",
    summary: "Say what became of a call that was released",
    permission: "put calls to the gate",
    input: resultInput.extend(agentField),
    reply,
    handle(session, { params, input }) {
      const [own, result] = ifNamed(session, input);
      return reportResult(own, params.id, result);
    },
  }),
  route({
    name: "reportAnswer",
    method: "POST",
    path: "/v1/decisions/{id}/answer",
    summary: "Say what a person answered at the agent's own prompt. It gives no leave to run",
    permission: "put calls to the gate",
    input: answerInput.extend(agentField),
    reply,
    handle(session, { params, input }) {
      const [own, answer] = ifNamed(session, input);
      return reportAnswer(own, params.id, answer);
    },
  }),
  route({
    name: "getDecision",
    method: "GET",
    path: "/v1/decisions/{id}",
    summary: "Read a decision. An agent sees only its own, without judgments",
    permission: null,
    input: agentQuery,
    reply,
    handle: (session, { params, input }) => getDecision(ifNamed(session, parseInput(agentQuery, input))[0], params.id),
  }),
  route({
    name: "listDecisions",
    method: "GET",
    path: "/v1/decisions",
    summary: "List decisions, such as those held or awaiting an outcome",
    permission: "read evidence",
    input: decisionQuery,
    reply: pageOf(reply),
    handle: (session, { input }) => listDecisions(session, input),
  }),
  route({
    name: "review",
    method: "POST",
    path: "/v1/decisions/{id}/review",
    summary: "Approve, edit or reject a hold. 409 if it was answered already",
    permission: "answer or settle calls",
    input: reviewInput,
    reply,
    handle: (session, { params, input }) => review(session, params.id, input),
  }),
  route({
    name: "recordOutcome",
    method: "POST",
    path: "/v1/decisions/{id}/outcome",
    summary: "Judge a call",
    permission: "record outcomes",
    input: outcomeInput,
    reply,
    handle: (session, { params, input }) => recordOutcome(session, params.id, input),
  }),
  route({
    name: "recordOutcomes",
    method: "POST",
    path: "/v1/outcomes",
    summary: "Judge up to 10,000 calls, all or none",
    permission: "record outcomes",
    input: outcomesBody,
    reply: z.strictObject({ recorded: z.int() }),
    max_bytes: 16 * 1024 * 1024,
    handle: (session, { input }) => recordOutcomes(session, parseInput(outcomesBody, input).outcomes),
  }),
  route({
    name: "compare",
    method: "POST",
    path: "/v1/decisions/{id}/compare",
    summary: "Judge a call by what the person really did",
    permission: "record outcomes",
    input: comparisonInput,
    reply,
    handle: (session, { params, input }) => compare(session, params.id, input),
  }),
  route({
    name: "settle",
    method: "POST",
    path: "/v1/decisions/{id}/settle",
    summary: "Say what became of a call whose outcome is unknown",
    permission: "answer or settle calls",
    input: settleInput,
    reply,
    handle: (session, { params, input }) => settle(session, params.id, input),
  }),
];
