import { reasonInput } from "../../../core/input.js";
import { erasureReply } from "../../../core/integrity/routes.js";
import { pageOf, type Route, route } from "../../../core/route.js";
import { evaluatorQuery, listEvaluators, revokeEvaluator, signEvaluator } from "./evaluators.js";
import { failureInput, failureQuery, listFailureModes, setFailureMode } from "./failures.js";
import { recordBoardResult } from "./record.js";
import { evaluatorReply, failureReply, resultReply, traceDetailReply, traceReply } from "./replies.js";
import { getBoardResult, listBoardResults, resultQuery } from "./results.js";
import { reviewTrace, traceReview } from "./review-trace.js";
import { resultInput } from "./shapes.js";
import { eraseTraces, getTrace, listTraces, traceErasure, traceQuery } from "./traces.js";

export const BOARD_ROUTES: Route[] = [
  route({
    name: "recordBoardResult",
    method: "POST",
    path: "/v1/board/results",
    summary: "Record one system's evaluation results for an agent and version",
    permission: "record board results",
    input: resultInput,
    reply: resultReply,
    max_bytes: 16 * 1024 * 1024,
    handle: (session, { input }) => recordBoardResult(session, input),
  }),
  route({
    name: "listBoardResults",
    method: "GET",
    path: "/v1/board/results",
    summary: "List the recorded results, newest first",
    permission: "read evidence",
    input: resultQuery,
    reply: pageOf(resultReply),
    handle: (session, { input }) => listBoardResults(session, input),
  }),
  route({
    name: "getBoardResult",
    method: "GET",
    path: "/v1/board/results/{id}",
    summary: "Read a recorded result, and whether it meets each bar now",
    permission: "read evidence",
    reply: resultReply,
    handle: (session, { params }) => getBoardResult(session, params.id),
  }),
  route({
    name: "listEvaluators",
    method: "GET",
    path: "/v1/board/evaluators",
    summary: "List each set of tasks, scoring and rubric that a result has had",
    permission: "read evidence",
    input: evaluatorQuery,
    reply: pageOf(evaluatorReply),
    handle: (session, { input }) => listEvaluators(session, input),
  }),
  route({
    name: "signEvaluator",
    method: "POST",
    path: "/v1/board/evaluators/{id}/sign",
    summary: "Vouch for an evaluator, and give up signing the promotions that rest on it",
    permission: "sign evaluators or review traces",
    input: reasonInput,
    reply: evaluatorReply,
    handle: (session, { params, input }) => signEvaluator(session, params.id, input),
  }),
  route({
    name: "revokeEvaluator",
    method: "POST",
    path: "/v1/board/evaluators/{id}/revoke",
    summary: "Stop an evaluator's results from counting",
    permission: "sign evaluators or review traces",
    input: reasonInput,
    reply: evaluatorReply,
    handle: (session, { params, input }) => revokeEvaluator(session, params.id, input),
  }),
  route({
    name: "listTraces",
    method: "GET",
    path: "/v1/board/traces",
    summary: "List the flagged traces, oldest first",
    permission: "read evidence",
    input: traceQuery,
    reply: pageOf(traceReply),
    handle: (session, { input }) => listTraces(session, input),
  }),
  route({
    name: "getTrace",
    method: "GET",
    path: "/v1/board/traces/{id}",
    summary: "Read a flagged trace, with its transcript",
    permission: "read evidence",
    reply: traceDetailReply,
    handle: (session, { params }) => getTrace(session, params.id),
  }),
  route({
    name: "reviewTrace",
    method: "POST",
    path: "/v1/board/traces/{id}/review",
    summary: "Judge a flagged trace, as someone with no part in the launch",
    permission: "sign evaluators or review traces",
    input: traceReview,
    reply: traceReply,
    handle: (session, { params, input }) => reviewTrace(session, params.id, input),
  }),
  route({
    name: "eraseTraces",
    method: "POST",
    path: "/v1/board/traces/erase",
    summary: "Erase the transcript and reasons of a trace, or of all that a result queued",
    permission: "administer",
    input: traceErasure,
    reply: erasureReply,
    handle: (session, { input }) => eraseTraces(session, input),
  }),
  route({
    name: "listFailureModes",
    method: "GET",
    path: "/v1/board/failure-modes",
    summary: "Query the register of failure modes",
    permission: "read evidence",
    input: failureQuery,
    reply: pageOf(failureReply),
    handle: (session, { input }) => listFailureModes(session, input),
  }),
  route({
    name: "setFailureMode",
    method: "POST",
    path: "/v1/board/failure-modes",
    summary: "Add a failure mode, or change one",
    permission: "keep the register of failure modes",
    input: failureInput,
    reply: failureReply,
    handle: (session, { input }) => setFailureMode(session, input),
  }),
];
