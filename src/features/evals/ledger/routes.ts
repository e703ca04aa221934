import { erasureReply } from "../../../core/integrity/routes.js";
import { pageOf, type Route, route } from "../../../core/route.js";
import { abandonEvalCycle, abandonInput } from "./abandon.js";
import { callQuery, listEvalCalls } from "./calls.js";
import { cycleQuery, getEvalCycle, listEvalCycles } from "./cycles.js";
import { eraseEvalItems, itemQuery, listEvalItems } from "./items.js";
import { labelEvalItem, labelInput } from "./label.js";
import { evalQuery, listEvals } from "./list.js";
import { cycleInput, openEvalCycle } from "./open.js";
import { recordEvalScores } from "./record.js";
import { callReply, cycleReply, evalReply, itemReply, openedReply, recallReply } from "./replies.js";
import { scoresInput } from "./shapes.js";
import { actionInput, testChecks } from "./test-checks.js";

export const EVAL_ROUTES: Route[] = [
  route({
    name: "listEvals",
    method: "GET",
    path: "/v1/evals",
    summary: "List the evals, with their thresholds and the standing of each check and dial",
    permission: "read evidence",
    input: evalQuery,
    reply: pageOf(evalReply),
    handle: (session, { input }) => listEvals(session, input),
  }),
  route({
    name: "openEvalCycle",
    method: "POST",
    path: "/v1/evals/cycles",
    summary: "Open a cycle to be scored, and freeze its thresholds",
    permission: "run evals",
    input: cycleInput,
    reply: openedReply,
    handle: (session, { input }) => openEvalCycle(session, input),
  }),
  route({
    name: "listEvalCycles",
    method: "GET",
    path: "/v1/evals/cycles",
    summary: "List the cycles, newest first",
    permission: "read evidence",
    input: cycleQuery,
    reply: pageOf(cycleReply),
    handle: (session, { input }) => listEvalCycles(session, input),
  }),
  route({
    name: "getEvalCycle",
    method: "GET",
    path: "/v1/evals/cycles/{id}",
    summary: "Read a cycle's scores and verdict",
    permission: "read evidence",
    reply: cycleReply,
    handle: (session, { params }) => getEvalCycle(session, params.id),
  }),
  route({
    name: "listEvalCalls",
    method: "GET",
    path: "/v1/evals/cycles/{id}/calls",
    summary: "List a cycle's calls as items",
    permission: "run evals",
    input: callQuery,
    reply: pageOf(callReply),
    handle: (session, { params, input }) => listEvalCalls(session, params.id, input),
  }),
  route({
    name: "recordEvalScores",
    method: "POST",
    path: "/v1/evals/cycles/{id}/scores",
    summary: "Record a cycle's scores, from which its verdict follows",
    permission: "run evals",
    input: scoresInput,
    reply: cycleReply,
    max_bytes: 16 * 1024 * 1024,
    handle: (session, { params, input }) => recordEvalScores(session, params.id, input),
  }),
  route({
    name: "abandonEvalCycle",
    method: "POST",
    path: "/v1/evals/cycles/{id}/abandon",
    summary: "Give up a cycle that is open or unmeasured, which then never passes",
    permission: "administer",
    input: abandonInput,
    reply: cycleReply,
    handle: (session, { params, input }) => abandonEvalCycle(session, params.id, input),
  }),
  route({
    name: "eraseEvalItems",
    method: "POST",
    path: "/v1/evals/cycles/{id}/erase",
    summary: "Erase the items and reasons that a cycle kept",
    permission: "administer",
    reply: erasureReply,
    handle: (session, { params }) => eraseEvalItems(session, params.id),
  }),
  route({
    name: "listEvalItems",
    method: "GET",
    path: "/v1/evals/items",
    summary: "List the items that cycles kept, oldest first",
    permission: "read evidence",
    input: itemQuery,
    reply: pageOf(itemReply),
    handle: (session, { input }) => listEvalItems(session, input),
  }),
  route({
    name: "labelEvalItem",
    method: "POST",
    path: "/v1/evals/items/{id}/label",
    summary: "Label an item, without seeing its scores",
    permission: "label items",
    input: labelInput,
    reply: itemReply,
    handle: (session, { params, input }) => labelEvalItem(session, params.id, input),
  }),
  route({
    name: "testChecks",
    method: "POST",
    path: "/v1/evals/test-checks",
    summary: "Put an action's known failures to its checks",
    permission: "run evals",
    input: actionInput,
    reply: recallReply,
    handle: (session, { input }) => testChecks(session, input),
  }),
];
