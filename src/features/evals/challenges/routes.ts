import { parseInput, reasonInput } from "../../../core/input.js";
import { erasureReply } from "../../../core/integrity/routes.js";
import { pageOf, type Route, route } from "../../../core/route.js";
import { addChallengePairs, pairsInput } from "./add.js";
import { callQuery, listChallengeCalls, pairChallengeCalls } from "./calls.js";
import { judgeChallengePair, judgmentInput, pairScoresInput, scoreChallengePairs } from "./judge.js";
import { challengeInput, openChallenge, withdrawChallenge } from "./open.js";
import { eraseChallengePairs, listChallengePairs, pairQuery } from "./pairs.js";
import { challengeQuery, getChallenge, listChallenges } from "./read.js";
import { addedReply, callReply, challengeReply, pairReply } from "./replies.js";
import { signChallenge } from "./sign.js";

export const CHALLENGE_ROUTES: Route[] = [
  route({
    name: "openChallenge",
    method: "POST",
    path: "/v1/challenges",
    summary: "Open a challenge, and freeze its margin",
    permission: "administer",
    input: challengeInput,
    reply: challengeReply,
    handle: (session, { input }) => openChallenge(session, input),
  }),
  route({
    name: "listChallenges",
    method: "GET",
    path: "/v1/challenges",
    summary: "List the challenges, newest first",
    permission: "read evidence",
    input: challengeQuery,
    reply: pageOf(challengeReply),
    handle: (session, { input }) => listChallenges(session, input),
  }),
  route({
    name: "getChallenge",
    method: "GET",
    path: "/v1/challenges/{id}",
    summary: "Read where a challenge stands",
    permission: "read evidence",
    reply: challengeReply,
    handle: (session, { params }) => getChallenge(session, params.id),
  }),
  route({
    name: "listChallengeCalls",
    method: "GET",
    path: "/v1/challenges/{id}/calls",
    summary: "List the incumbent's calls whose input has no pair",
    permission: "run evals",
    input: callQuery,
    reply: pageOf(callReply),
    handle: (session, { params, input }) => listChallengeCalls(session, params.id, input),
  }),
  route({
    name: "addChallengePairs",
    method: "POST",
    path: "/v1/challenges/{id}/pairs",
    summary: "Add pairs of the two versions' outputs",
    permission: "run evals",
    input: pairsInput,
    reply: addedReply,
    max_bytes: 16 * 1024 * 1024,
    handle: (session, { params, input }) => addChallengePairs(session, params.id, parseInput(pairsInput, input).pairs),
  }),
  route({
    name: "pairChallengeCalls",
    method: "POST",
    path: "/v1/challenges/{id}/pair-calls",
    summary: "Pair the calls that the two versions made on the same context",
    permission: "run evals",
    reply: addedReply,
    handle: (session, { params }) => pairChallengeCalls(session, params.id),
  }),
  route({
    name: "listChallengePairs",
    method: "GET",
    path: "/v1/challenges/{id}/pairs",
    summary: "List a challenge's pairs, blind until a person has judged them",
    permission: "read evidence",
    input: pairQuery,
    reply: pageOf(pairReply),
    handle: (session, { params, input }) => listChallengePairs(session, params.id, input),
  }),
  route({
    name: "judgeChallengePair",
    method: "POST",
    path: "/v1/challenges/pairs/{id}/judgment",
    summary: "Mark each side of a pair good or bad",
    permission: "label items",
    input: judgmentInput,
    reply: pairReply,
    handle: (session, { params, input }) => judgeChallengePair(session, params.id, input),
  }),
  route({
    name: "scoreChallengePairs",
    method: "POST",
    path: "/v1/challenges/{id}/scores",
    summary: "Record the counting scorers' verdicts on pairs",
    permission: "run evals",
    input: pairScoresInput,
    reply: challengeReply,
    handle: (session, { params, input }) => scoreChallengePairs(session, params.id, input),
  }),
  route({
    name: "signChallenge",
    method: "POST",
    path: "/v1/challenges/{id}/sign",
    summary: "Sign the take-over of the incumbent's rung",
    permission: "sign promotions",
    input: reasonInput,
    reply: challengeReply,
    handle: (session, { params, input }) => signChallenge(session, params.id, input),
  }),
  route({
    name: "withdrawChallenge",
    method: "POST",
    path: "/v1/challenges/{id}/withdraw",
    summary: "Withdraw a challenge",
    permission: "stop or demote",
    input: reasonInput,
    reply: challengeReply,
    handle: (session, { params, input }) => withdrawChallenge(session, params.id, input),
  }),
  route({
    name: "eraseChallengePairs",
    method: "POST",
    path: "/v1/challenges/{id}/erase",
    summary: "Erase the inputs, outputs and reasons of a challenge's pairs",
    permission: "administer",
    reply: erasureReply,
    handle: (session, { params }) => eraseChallengePairs(session, params.id),
  }),
];
