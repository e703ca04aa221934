import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Decision, ResultInput } from "../../api/decisions.js";
import { messageOf, RungsError } from "../../api/errors.js";
import { messageFor, reportRun } from "../../api/guard.js";
import type { Agent } from "../../api/rungs.js";
import { listen } from "../../server/listen.js";
import { publicProblem } from "../../server/problems.js";
import { isLoopback } from "../shared/callers.js";
import type { GatewayConfig } from "./config.js";
import { forward, type Reply } from "./forward.js";
import { admit, readCall } from "./incoming.js";
import { checkedArgs, requestFor, type Target } from "./mapping.js";

const MAX_UNDER_WAY = 256;

/** None is a 2xx, which a client would take for the upstream's success. */
const NOT_SENT = { hold: [423, "Held"], shadow: [403, "Shadowed"], deny: [403, "Denied"] } as const;

interface GatewayOptions {
  agent: Agent;
  config: GatewayConfig;
  host: string;
  port: number;
  /** Told of a result that could not be recorded, and of the gateway's own failures. */
  warn(message: string): void;
}

/** A reverse proxy that alone holds the upstreams' secrets, and adds one only to a call that the gate has released. */
export async function startGateway(options: GatewayOptions): Promise<{ url: string; close(): Promise<void> }> {
  const { config, host, port, warn } = options;
  if (config.caller_key === null && !isLoopback(host))
    throw new RungsError("invalid_input", `Anyone who reaches ${host} could call the upstreams. Set caller_key_env.`);
  const underWay = new Map<AbortController, Promise<void>>();

  const server = createServer({ requestTimeout: 30_000, headersTimeout: 10_000 }, (request, response) => {
    const leaving = new AbortController();
    response.once("close", () => leaving.abort());
    const busy = underWay.size >= MAX_UNDER_WAY;
    const replying = (
      busy
        ? Promise.reject(new RungsError("overloaded", "Too many calls are under way."))
        : answer(request, options, leaving.signal)
    )
      .catch((error: unknown) => {
        if (!(error instanceof RungsError || leaving.signal.aborted)) warn(`The gateway failed: ${messageOf(error)}`);
        const { detail, ...details } = publicProblem(error);
        return problem({ ...details, detail: `The call did NOT run. ${detail}` });
      })
      .then((reply) => send(response, reply))
      .finally(() => underWay.delete(leaving));
    underWay.set(leaving, replying);
  });
  const url = await listen(server, host, port);
  return {
    url,
    async close() {
      const closed = once(server.close(), "close");
      // That ends the waits. A call that was released goes on, until its result is recorded.
      for (const leaving of underWay.keys()) leaving.abort();
      await Promise.all(underWay.values());
      server.closeIdleConnections();
      const cutOff = setTimeout(() => server.closeAllConnections(), 1000);
      await closed;
      clearTimeout(cutOff);
    },
  };
}

async function answer(request: IncomingMessage, options: GatewayOptions, signal: AbortSignal): Promise<Reply> {
  admit(request, options.config);
  const { target, call } = await readCall(request, options.config);
  const decision = await options.agent.decide(call, { signal });
  const { id, verdict, rule, state } = decision;
  const reply =
    verdict === "execute"
      ? await perform(target, decision, options)
      : problem({
          type: `urn:rungs:verdict:${verdict}`,
          title: NOT_SENT[verdict][1],
          status: rule === "already_released" ? 409 : NOT_SENT[verdict][0],
          ...{ detail: messageFor(decision), decision: id, verdict, rule, state },
        });
  return { ...reply, headers: { ...reply.headers, ...headersFor(decision) } };
}

async function perform(target: Target, { id, args }: Decision, { agent, warn }: GatewayOptions): Promise<Reply> {
  const record = (result: ResultInput): Promise<unknown> =>
    reportRun(agent, id, result.status, () => result.output).catch((error: unknown) =>
      warn(`The result of ${id} was not recorded, so it will turn unknown. ${messageOf(error)}`),
    );
  let request: ReturnType<typeof requestFor>;
  try {
    request = requestFor(target, checkedArgs(args), id);
  } catch (error) {
    const detail = `The call did NOT run, since a reviewer's edit makes no request. ${messageOf(error)}`;
    await record({ status: "failed", output: { status: null, body: detail } });
    return problem({ type: "urn:rungs:gateway:bad_edit", title: "Not sent", status: 422, detail });
  }
  const forwarded = await forward(target.upstream, request);
  await record(forwarded.result);
  if ("reply" in forwarded) return forwarded.reply;
  return problem({
    type: `urn:rungs:gateway:${forwarded.result.status}`,
    title: "No reply",
    status: 502,
    detail: forwarded.fault,
  });
}

function headersFor({ id, verdict, review, args }: Decision): Reply["headers"] {
  const headers = { "rungs-decision": id, "rungs-verdict": verdict };
  if (verdict !== "execute" || !review?.edited) return headers;
  const ascii = JSON.stringify(args).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return { ...headers, "rungs-edited": ascii.length <= 4096 ? ascii : "true" };
}

function problem<Details extends { status: number }>(details: Details): Reply {
  return {
    status: details.status,
    headers: { "content-type": "application/problem+json" },
    body: Buffer.from(JSON.stringify(details)),
  };
}

function send(response: ServerResponse, { status, headers, body }: Reply): void {
  response.writeHead(status, { ...headers, "cache-control": "no-store" }).end(body);
}
