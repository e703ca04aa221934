import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { messageOf, RungsError } from "../../api/errors.js";
import { listen } from "../../server/listen.js";
import { isLoopback } from "../shared/callers.js";
import { type Admission, ENDPOINT, turnAway } from "./admission.js";
import {
  errorFrame,
  type Frame,
  HEADER_MISMATCH,
  type Id,
  INVALID_REQUEST,
  MAX_CLIENT_BYTES,
  ProtocolFault,
  requestId,
  statelessVersion,
} from "./frames.js";
import type { ProxySettings } from "./gated-call.js";
import { pickHeaders, routingFault, SESSION_HEADER } from "./headers.js";
import { readBody } from "./http-body.js";
import { HttpReply } from "./http-reply.js";
import { HttpUpstream } from "./http-upstream.js";
import { readFrame, tooLarge } from "./read-frame.js";
import { Relay } from "./relay.js";
import { Sessions } from "./sessions.js";
import { envelopeRefusal, SharedChild } from "./shared-child.js";
import { type Target, within } from "./upstream.js";

const MAX_CONNECTIONS = 1024;
const MAX_BYTES_UNDER_WAY = 128 * 1024 * 1024;
const UPLOAD_MS = 30_000;
/** How long running tools have to finish at shutdown. Docker kills after ten seconds. */
const GRACE_MS = 5000;
const NO_SESSION = "There is no such session. Send initialize again.";

export interface ListenOptions extends Admission {
  host: string;
  port: number;
  maxSessions: number;
}

interface Endpoint {
  target: Target;
  sessions: Sessions;
  /** Serves the requests that belong to no session. */
  stateless: Relay;
}

/** Offers the proxy on streamable HTTP. */
export async function proxyHttp(
  settings: ProxySettings,
  target: Target,
  { host, port, maxSessions, hosts, token }: ListenOptions,
): Promise<{ url: string; close(): Promise<void> }> {
  if (token === undefined && !isLoopback(host)) {
    throw new RungsError(
      "invalid_input",
      `Others can reach ${host}. Set RUNGS_MCP_TOKEN to a secret that clients must send.`,
    );
  }
  const sessions = new Sessions(settings, target, maxSessions);
  const upstream =
    "url" in target ? new HttpUpstream(target.url, target.headers) : new SharedChild(target.command, settings.log);
  const stateless = new Relay(settings, upstream, null);
  const admission = { hosts: [host, ...hosts], token };
  const endpoint = { target, sessions, stateless };
  let stopping = false;
  let bytesUnderWay = 0;
  const server = createServer({ requestTimeout: UPLOAD_MS }, (request, response) => {
    if (stopping) return refuse(response, 503, "The proxy is shutting down.");
    const refusal = turnAway(request, admission);
    if (refusal) return refuse(response, ...refusal);
    if (bytesUnderWay > MAX_BYTES_UNDER_WAY) return refuse(response, 503, "The requests under way hold 128 MiB.");
    let bytes = 0;
    request.on("data", ({ length }: Buffer) => {
      if (bytes > MAX_CLIENT_BYTES || response.closed) return;
      bytes += length;
      bytesUnderWay += length;
      // Uploads that began together have all been let in, and nothing else would stop them.
      if (bytesUnderWay > 2 * MAX_BYTES_UNDER_WAY) request.destroy();
    });
    response.on("close", () => {
      bytesUnderWay -= bytes;
    });
    serve(endpoint, request, response).catch((error: unknown) => {
      if (error instanceof ProtocolFault) return refuse(response, 400, error.message, error.id, error.code);
      if (request.complete) settings.log(`A request failed. ${messageOf(error)}`);
      response.destroy();
    });
  });
  server.maxConnections = MAX_CONNECTIONS;
  return {
    url: `${await listen(server, host, port)}${ENDPOINT}`,
    async close() {
      stopping = true;
      server.close();
      await within(GRACE_MS, Promise.all([sessions.drain(), stateless.drain()]));
      await Promise.all([sessions.close(), stateless.close()]);
      server.closeAllConnections();
    },
  };
}

async function serve(endpoint: Endpoint, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { target, sessions, stateless } = endpoint;
  const headers = pickHeaders(request.headers, /./);
  const named = headers[SESSION_HEADER];
  if (request.method === "DELETE") {
    if (named === undefined) return refuse(response, 405, "There is no session to end.");
    return (await sessions.end(named)) ? void response.end() : refuse(response, 404, NO_SESSION);
  }

  let frame: Frame | null = null;
  if (request.method === "POST") {
    const body = await readBody(request, MAX_CLIENT_BYTES);
    if (body === null) return refuse(response, 413, tooLarge().message);
    frame = readFrame(body);
    const mismatch = routingFault(frame, headers);
    if (mismatch !== null) throw new ProtocolFault(HEADER_MISMATCH, mismatch, requestId(frame));
  }
  const id = frame && requestId(frame);
  const reply = new HttpReply(response, frame);
  let succeeded = false;
  const pass = async (relay: Relay): Promise<void> => {
    const onFrame = (each: Frame): void => {
      succeeded ||= each.message.result !== undefined;
      reply.onFrame(each);
    };
    const caller = { headers, gone: reply.gone, onHead: reply.onHead, onFrame };
    await (frame ? relay.handle(frame, caller) : relay.listen(caller));
    reply.end();
  };

  if (named !== undefined) {
    return (await sessions.use(named, reply.gone, pass)) ? undefined : refuse(response, 404, NO_SESSION, id);
  }
  if (frame?.message.method === "initialize" && id !== null && statelessVersion(frame) === undefined) {
    // Also where the upstream keeps none, since a cancellation needs a session to say whose request it means.
    const opened = sessions.open();
    if (opened === null) return refuse(response, 503, "The proxy has as many sessions as it may.", id);
    response.setHeader(SESSION_HEADER, opened);
    await sessions.use(opened, reply.gone, pass);
    if (!succeeded) await sessions.end(opened);
    return;
  }
  const unfit = frame && "command" in target ? envelopeRefusal(frame) : null;
  if (unfit) response.writeHead(400, { "content-type": "application/json" }).end(unfit.text);
  else await pass(stateless);
}

function refuse(
  response: ServerResponse,
  status: number,
  message: string,
  id: Id | null = null,
  code = INVALID_REQUEST,
): void {
  if (status === 401) response.setHeader("www-authenticate", "Bearer");
  if (status === 405) response.setHeader("allow", "POST, GET, DELETE");
  response.writeHead(status, { "content-type": "application/json" }).end(errorFrame({ id, code, message }).text);
}
