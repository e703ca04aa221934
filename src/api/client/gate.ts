import { MAX_WAIT_SECONDS } from "../common.js";
import type { Call, Decision } from "../decisions.js";
import { RungsError } from "../errors.js";
import type { Gate } from "../guard.js";
import { pause } from "../pause.js";
import type { Transport } from "./transport.js";
import { fieldsOf, step } from "./wire.js";

/** A long wait is made of short ones, which proxies leave open and which a restart of the server does not end. */
const WAIT_STEP_SECONDS = 25;

/** `closing` ends every wait with the hold that it has. */
export function remoteGate(transport: Transport, agent: string, closing: AbortSignal): Gate {
  const decision = (id: string): string => `/v1/decisions/${step(id, "id")}`;
  return {
    decide: (call, options) => decide(transport, agent, call, closing, options?.signal),
    reportResult: async (id, result) =>
      transport.json({
        method: "POST",
        path: `${decision(id)}/result`,
        body: { ...fieldsOf(result), agent },
        repeatable: true,
      }),
    reportAnswer: async (id, answer) =>
      transport.json({
        method: "POST",
        path: `${decision(id)}/answer`,
        body: { ...fieldsOf(answer), agent },
        repeatable: true,
      }),
    describeTools: async (definitions) =>
      transport.json({ method: "POST", path: "/v1/tools", body: { ...definitions, agent }, repeatable: true }),
    getDecision: async (id) => transport.json({ method: "GET", path: decision(id), query: { agent } }),
    proposePlan: async (plan) =>
      transport.json({ method: "POST", path: "/v1/plans", body: { ...fieldsOf(plan), agent }, repeatable: true }),
    getPlan: async (id) => transport.json({ method: "GET", path: `/v1/plans/${step(id, "id")}`, query: { agent } }),
    endRun: async (run, options) =>
      transport.json({
        method: "POST",
        path: `/v1/runs/${step(run, "run")}/end`,
        body: { ...fieldsOf(options), agent },
        repeatable: true,
      }),
  };
}

async function decide(
  transport: Transport,
  agent: string,
  { wait = 0, ...call }: Call,
  closing: AbortSignal,
  signal: AbortSignal | undefined,
): Promise<Decision> {
  if (!(typeof wait === "number" && wait >= 0 && wait <= MAX_WAIT_SECONDS)) {
    throw new RungsError("invalid_input", `wait must be from 0 to ${MAX_WAIT_SECONDS} seconds.`);
  }
  const body = { ...fieldsOf(call), agent };
  const request = { method: "POST", path: "/v1/decisions" } as const;
  const deadline = performance.now() + wait * 1000;
  signal?.throwIfAborted();
  // The first ask neither waits nor is aborted, so that whatever it decided is known. Without a key, a second one
  // would be a second decision.
  let reply = await transport.json<Decision>({ ...request, body, repeatable: call.key !== undefined });
  if (typeof reply?.verdict !== "string") throw new RungsError("unreachable", "The reply is not a Rungs decision.");
  if (reply.verdict !== "hold" || wait === 0) return reply;

  const leave = AbortSignal.any(signal ? [signal, closing] : [closing]);
  while (reply.verdict === "hold" && performance.now() < deadline && !leave.aborted) {
    const asked = performance.now();
    const seconds = Math.min(WAIT_STEP_SECONDS, Math.max(0, deadline - asked) / 1000);
    try {
      reply = await transport.json({
        ...request,
        body: { ...body, resumes: reply.id, wait: seconds },
        wait: seconds,
        repeatable: true,
        signal: leave,
      });
    } catch (error) {
      if (!leave.aborted) throw error;
    }
    // A server that is shutting down answers at once.
    if (reply.verdict === "hold") await pause(Math.max(0, Math.min(asked + 200, deadline) - performance.now()), leave);
  }
  return reply;
}
