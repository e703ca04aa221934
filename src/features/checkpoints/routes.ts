import * as z from "zod";
import type { SegmentCall } from "../../api/checkpoints/protocol.js";
import { agentField, agentOfRequest } from "../../core/access/as-agent.js";
import { name, parseInput } from "../../core/input.js";
import { jsonObject, pageOf, type Route, route } from "../../core/route.js";
import { callInSegment } from "./call.js";
import { claimRun } from "./claim.js";
import { listEffectsToUndo } from "./effects.js";
import { checkpointedRunQuery, claimInput, effectsQuery, reportInput, segmentCallInput } from "./input.js";
import { getCheckpointedRun, listCheckpointedRuns } from "./read.js";
import { calledReply, claimedReply, effectReply, progressReply, runReply, summaryReply } from "./replies.js";
import { reportProgress } from "./report.js";

const ofAgent = z.strictObject({ agent: name });

export const CHECKPOINT_ROUTES: Route[] = [
  route({
    name: "listCheckpointedRuns",
    method: "GET",
    path: "/v1/checkpointed-runs",
    summary: "List checkpointed runs",
    permission: "read evidence",
    input: checkpointedRunQuery,
    reply: pageOf(summaryReply),
    handle: (session, { input }) => listCheckpointedRuns(session, input),
  }),
  route({
    name: "getCheckpointedRun",
    method: "GET",
    path: "/v1/checkpointed-runs/{run}",
    summary: "Read a checkpointed run, with its last good state. An agent sees only its own",
    permission: null,
    input: ofAgent,
    reply: runReply,
    handle: (session, { params, input }) => getCheckpointedRun(session, parseInput(ofAgent, input).agent, params.run),
  }),
  route({
    name: "claimRun",
    method: "POST",
    path: "/v1/checkpointed-runs/{run}/claim",
    summary: "Start a run by freezing its plan, or take up one that no worker has",
    permission: "put calls to the gate",
    input: claimInput.extend(agentField),
    reply: claimedReply,
    handle(session, { params, input }) {
      const [own, agent, claim] = agentOfRequest(session, input);
      return claimRun(own, agent, params.run, claim);
    },
  }),
  route({
    name: "callInSegment",
    method: "POST",
    path: "/v1/checkpointed-runs/{run}/calls",
    summary: "Put a call of the run to the gate. 409 once the lease is lost",
    permission: "put calls to the gate",
    input: segmentCallInput.extend({ args: jsonObject, context: jsonObject.nullish(), ...agentField }),
    reply: calledReply,
    handle(session, call) {
      const [own, agent, input] = agentOfRequest(session, call.input);
      const signal = (input as SegmentCall).wait ? call.signal : undefined;
      return callInSegment(own, agent, call.params.run, input, { signal, requireCaller: call.requireCaller });
    },
  }),
  route({
    name: "reportProgress",
    method: "POST",
    path: "/v1/checkpointed-runs/{run}/reports",
    summary: "Say how the run goes, and hear what is next. 409 once the lease is lost",
    permission: "put calls to the gate",
    input: reportInput.extend(agentField),
    reply: progressReply,
    handle(session, { params, input }) {
      const [own, agent, report] = agentOfRequest(session, input);
      return reportProgress(own, agent, params.run, report);
    },
  }),
  route({
    name: "listEffectsToUndo",
    method: "GET",
    path: "/v1/checkpointed-runs/{run}/effects",
    summary: "List the run's writes that ran and have not been undone, newest first",
    permission: "put calls to the gate",
    input: effectsQuery.extend(agentField),
    reply: pageOf(effectReply),
    handle(session, { params, input }) {
      const [own, agent, query] = agentOfRequest(session, input);
      return listEffectsToUndo(own, agent, params.run, query);
    },
  }),
];
