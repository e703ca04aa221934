import * as z from "zod";
import { agentField, agentOfRequest } from "../access/as-agent.js";
import { name, parseInput } from "../input.js";
import { onePage, pageOf, type Route, route } from "../route.js";
import { closeCycle } from "./close-cycle.js";
import { demote, demoteInput } from "./demote.js";
import { listStandings, standingQuery } from "./list.js";
import { promote, promoteInput, signPromotion } from "./promote.js";
import { getReceipt, listReceipts, receiptQuery } from "./receipts.js";
import { receiptReply, signingReply, standingReply, versionReply } from "./replies.js";
import { definitionsInput, describeTools } from "./tool-definitions.js";
import { addVersion, listVersions, retireVersion, versionInput, versionQuery } from "./versions.js";

const cycle = z.strictObject({ agent: name, cycle: name });

export const STANDING_ROUTES: Route[] = [
  route({
    name: "listStandings",
    method: "GET",
    path: "/v1/standings",
    summary: "List each action's rung and evidence",
    permission: "read evidence",
    input: standingQuery,
    reply: pageOf(standingReply),
    handle: (session, { input }) => listStandings(session, input),
  }),
  route({
    name: "promote",
    method: "POST",
    path: "/v1/standings/promote",
    summary:
      "Promote on evidence, or grant a rung. A reviewer must be in `signers`. 409 if it takes further signatures",
    permission: "sign promotions",
    input: promoteInput,
    reply: receiptReply,
    handle: (session, { input }) => promote(session, input),
  }),
  route({
    name: "signPromotion",
    method: "POST",
    path: "/v1/standings/sign",
    summary: "Add a signature to a promotion, which takes place once it has enough",
    permission: "sign promotions",
    input: promoteInput,
    reply: signingReply,
    handle: (session, { input }) => signPromotion(session, input),
  }),
  route({
    name: "demote",
    method: "POST",
    path: "/v1/standings/demote",
    summary: "Demote an action, or all that depend on something",
    permission: "stop or demote",
    input: demoteInput,
    reply: pageOf(receiptReply),
    handle: (session, { input }) => onePage(demote(session, input)),
  }),
  route({
    name: "listReceipts",
    method: "GET",
    path: "/v1/receipts",
    summary: "List rung changes",
    permission: "read evidence",
    input: receiptQuery,
    reply: pageOf(receiptReply),
    handle: (session, { input }) => listReceipts(session, input),
  }),
  route({
    name: "getReceipt",
    method: "GET",
    path: "/v1/receipts/{id}",
    summary: "Read a receipt",
    permission: "read evidence",
    reply: receiptReply,
    handle: (session, { params }) => getReceipt(session, params.id),
  }),
  route({
    name: "listVersions",
    method: "GET",
    path: "/v1/versions",
    summary: "List the agents' versions",
    permission: "read evidence",
    input: versionQuery,
    reply: pageOf(versionReply),
    handle: (session, { input }) => listVersions(session, input),
  }),
  route({
    name: "addVersion",
    method: "POST",
    path: "/v1/versions",
    summary: "Register a version, or bring a retired one back",
    permission: "administer",
    input: versionInput,
    reply: versionReply,
    handle: (session, { input }) => addVersion(session, input),
  }),
  route({
    name: "retireVersion",
    method: "POST",
    path: "/v1/versions/retire",
    summary: "Deny every further call of a version",
    permission: "administer",
    input: versionInput,
    reply: versionReply,
    handle: (session, { input }) => retireVersion(session, input),
  }),
  route({
    name: "describeTools",
    method: "POST",
    path: "/v1/tools",
    summary: "Say how an agent's tools are defined. A change starts a new attempt",
    permission: "put calls to the gate",
    input: definitionsInput.extend(agentField),
    reply: z.strictObject({ changed: z.array(z.string()) }),
    handle: (session, { input }) => describeTools(...agentOfRequest(session, input)),
  }),
  route({
    name: "closeCycle",
    method: "POST",
    path: "/v1/cycles/close",
    summary: "End a labelled cycle",
    permission: "record outcomes",
    input: cycle,
    reply: cycle,
    async handle(session, { input }) {
      const closed = parseInput(cycle, input);
      await closeCycle(session, closed.agent, closed.cycle);
      return closed;
    },
  }),
];
