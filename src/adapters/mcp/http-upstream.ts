import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { messageOf } from "../../api/errors.js";
import { storableText } from "../../api/guard.js";
import { pause } from "../../api/pause.js";
import { mediaTypeOf } from "../../server/input.js";
import {
  answers,
  type Frame,
  type Id,
  MAX_UPSTREAM_BYTES,
  parseFrame,
  requestId,
  statelessVersion,
  textField,
} from "./frames.js";
import { pickHeaders, routingHeaders, SESSION_HEADER, VERSION_HEADER } from "./headers.js";
import { EVENTS, readBody, readEvents, type StreamPlace } from "./http-body.js";
import { cancelled, type Exchange, type HeaderMap, type Upstream, UpstreamFailure, within } from "./upstream.js";

/** Neither side's credentials or cookies cross the proxy. */
const FROM_CLIENT = /^(accept|last-event-id|mcp-protocol-version|traceparent|tracestate|baggage)$/;
const TO_CLIENT = /^(content-type|retry-after|allow)$/;

const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ERR_INVALID_CHAR)$|CERT|SIGNATURE/;
const BRIEF_MS = 100;
const RETRY_MS = 1000;
const MAX_RETRY_MS = 30_000;
const GOODBYE_MS = 1000;

/** An MCP server on streamable HTTP, and at most one session with it. It follows no redirect. */
export class HttpUpstream implements Upstream {
  readonly ended: Promise<string>;
  readonly #url: URL;
  readonly #credentials: HeaderMap;
  readonly #session: HeaderMap = {};
  #end: (reason: string) => void = () => {};
  #handshake: Promise<unknown> = Promise.resolve();
  #greeted: () => void = () => {};
  readonly #greeting = new Promise<void>((resolve) => {
    this.#greeted = resolve;
  });

  constructor(url: string, credentials: HeaderMap = {}) {
    this.#url = new URL(url);
    this.#credentials = credentials;
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
  }

  async send(frame: Frame, exchange: Exchange): Promise<void> {
    const { method } = frame.message;
    const inSession = VERSION_HEADER in this.#session;
    // With no session, closing the request's stream has cancelled it, and its id means nothing to the server.
    if (method === "notifications/cancelled" && !inSession && !exchange.headers) return;
    // A client on stdio may write on without waiting, and separate requests could overtake the handshake.
    const sent = (method === undefined ? Promise.resolve() : this.#handshake).then(() => this.#post(frame, exchange));
    if (method === "initialize" || method === "notifications/initialized") this.#handshake = sent.catch(() => {});
    await sent;
    if (method === "notifications/initialized") this.#greeted();
  }

  async listen(exchange: Exchange): Promise<void> {
    const place: StreamPlace = { retryMs: RETRY_MS };
    // An HTTP client decides for itself when to listen, and when to come back.
    if (exchange.headers) return this.#read(await this.#request("GET", {}, exchange), place, exchange);
    await this.#greeting;
    while (!exchange.signal.aborted) {
      try {
        await this.#read(await this.#resume(place, exchange), place, exchange);
      } catch (error) {
        if (error instanceof Declined) return;
      }
      await pause(Math.min(Math.max(place.retryMs, RETRY_MS), MAX_RETRY_MS), exchange.signal);
    }
  }

  async close(): Promise<void> {
    if (SESSION_HEADER in this.#session) {
      const late = new AbortController();
      const goodbye = this.#request("DELETE", {}, { signal: late.signal }).then((response) => response.resume());
      await within(
        GOODBYE_MS,
        goodbye.catch(() => {}),
      );
      late.abort();
    }
    this.#end("The session was closed.");
  }

  async #post(frame: Frame, exchange: Exchange): Promise<void> {
    const id = requestId(frame);
    const stateless = statelessVersion(frame) !== undefined;
    const opening = !stateless && id !== null && frame.message.method === "initialize";
    const headers = {
      "content-type": "application/json",
      ...(stateless && routingHeaders(frame)),
      ...exchange.mirrored,
    };
    let response = await this.#request("POST", headers, exchange, frame.text);
    if (opening) Object.assign(this.#session, pickHeaders(response.headers, /^mcp-session-id$/));

    const place: StreamPlace = { retryMs: RETRY_MS };
    let answered = id === null;
    const watched: Exchange = {
      ...exchange,
      onFrame: (reply) => {
        if (answers(reply, id)) {
          answered = true;
          const version = opening ? textField(reply.message, "result", "protocolVersion") : undefined;
          if (version !== undefined) this.#session[VERSION_HEADER] = version;
          // The server should now end the stream, and must not be able to hold the answer back by not doing so.
          const stream = response;
          setTimeout(() => stream.complete || stream.destroy(), BRIEF_MS).unref();
        }
        exchange.onFrame(reply);
      },
    };
    await this.#read(response, place, watched, id);
    while (!answered) {
      const from = place.lastEventId;
      if (stateless || from === undefined) break;
      await pause(Math.min(Math.max(place.retryMs, BRIEF_MS), MAX_RETRY_MS), exchange.signal);
      try {
        response = await this.#resume(place, exchange);
        await this.#read(response, place, { ...watched, onHead: undefined });
      } catch {
        break;
      }
    }
    if (answered) return;
    throw exchange.signal.aborted
      ? cancelled(true)
      : new UpstreamFailure("The MCP server closed the stream before it answered.", true);
  }

  #resume({ lastEventId }: StreamPlace, exchange: Exchange): Promise<IncomingMessage> {
    const headers = { accept: EVENTS, ...(lastEventId !== undefined && { "last-event-id": lastEventId }) };
    return this.#request("GET", headers, exchange);
  }

  async #read(response: IncomingMessage, place: StreamPlace, exchange: Exchange, id: Id | null = null) {
    const status = response.statusCode ?? 0;
    const broken = (error: unknown): never => {
      response.destroy();
      throw new UpstreamFailure(`The MCP server's reply could not be read: ${messageOf(error)}.`, true);
    };
    const redirected = status >= 300 && status < 400;
    exchange.onHead?.({ status: redirected ? 502 : status, headers: pickHeaders(response.headers, TO_CLIENT) });
    if (status < 300 && mediaTypeOf(response) === EVENTS) {
      return readEvents(response, place, exchange.onFrame).catch(broken);
    }
    const body = (await readBody(response, MAX_UPSTREAM_BYTES).catch(broken)) ?? broken("it is too large");
    const frame = parseFrame(body.toString());
    const message = frame?.message.jsonrpc === "2.0" ? frame : null;
    if (status === 404 && SESSION_HEADER in this.#session) {
      // After this reply has gone to the client.
      setImmediate(this.#end, "The MCP server has ended the session.");
    }
    // A gateway that gave up may word its error as the answer, while the tool behind it runs on.
    const uncertain = status >= 500 || status === 408;
    if (message && (status < 300 || (!uncertain && answers(message, id)))) return exchange.onFrame(message);
    if (status < 300) return;
    const refusal = message?.message.error === undefined ? null : message;
    const detail = redirected
      ? "Redirects are not followed: name the final URL."
      : (textField(refusal?.message, "error", "message") ?? "").slice(0, 500);
    throw new Declined(
      `The MCP server answered with HTTP ${status}. ${storableText(detail)}`.trim(),
      uncertain,
      refusal,
    );
  }

  #request(
    method: string,
    own: HeaderMap,
    { headers: given = {}, signal }: Pick<Exchange, "headers" | "signal">,
    body?: string,
  ): Promise<IncomingMessage> {
    const headers = {
      accept: `application/json, ${EVENTS}`,
      ...this.#session,
      ...pickHeaders(given, FROM_CLIENT),
      ...own,
      ...this.#credentials,
    };
    if (signal.aborted) return Promise.reject(cancelled(false));
    return new Promise<IncomingMessage>((resolve, reject) => {
      const send = this.#url.protocol === "https:" ? httpsRequest : httpRequest;
      send(this.#url, { method, headers, signal }, resolve).on("error", reject).end(body);
    }).catch((error: NodeJS.ErrnoException) => {
      if (signal.aborted) throw cancelled(true);
      const code = error.code ?? error.message;
      throw new UpstreamFailure(`The connection to the MCP server failed (${code}).`, !NEVER_SENT.test(code));
    });
  }
}

/** The server answered, with a status that is no success. */
class Declined extends UpstreamFailure {}
