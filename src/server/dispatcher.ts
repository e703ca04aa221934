import { setMaxListeners } from "node:events";
import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { ProgressOptions } from "../api/administration.js";
import type { Decision } from "../api/decisions.js";
import { RungsError } from "../api/errors.js";
import type { ProblemDetails } from "../api/problem.js";
import type { Authenticator } from "../core/access/authenticate.js";
import { authorize } from "../core/access/roles.js";
import type { Backstage, Callback, Route, Subscription } from "../core/route.js";
import type { Session } from "../core/session.js";
import type { SpanExporter } from "../features/otel/exporter.js";
import type { Sessions } from "./browser/sessions.js";
import type { Capacity, Ticket } from "./capacity.js";
import { MAX_BODY_BYTES, parseBody, queryReader, readText, requireDecodable } from "./input.js";
import type { Metrics } from "./metrics.js";
import { publicProblem } from "./problems.js";
import type { Protocol, ProtocolRoute } from "./protocols/protocol.js";
import { countedJson, json } from "./replies.js";
import { eventStream, progressStream } from "./streams.js";

export type Env = { Bindings: HttpBindings; Variables: { by?: string } };
export type Handler = (context: Context<Env>) => Promise<Response>;

interface Parts {
  backstage: Backstage;
  authenticator: Authenticator;
  capacity: Capacity;
  metrics: Metrics;
  exporter: SpanExporter | undefined;
  logFailure(error: unknown, during: string): void;
}

const MAX_CALLBACK_BYTES = 1024 * 1024;

/** Serves one request: finds who is asking, makes room for them, reads what they sent and calls the use case. */
export class Dispatcher {
  readonly #backstage: Backstage;
  readonly #authenticator: Authenticator;
  readonly #capacity: Capacity;
  readonly #metrics: Metrics;
  readonly #exporter: SpanExporter | undefined;
  readonly #logFailure: Parts["logFailure"];
  #sessions: Sessions | undefined;
  #publicUrl: URL | undefined;

  constructor({ backstage, authenticator, capacity, metrics, exporter, logFailure }: Parts) {
    this.#backstage = backstage;
    this.#authenticator = authenticator;
    this.#capacity = capacity;
    this.#metrics = metrics;
    this.#exporter = exporter;
    this.#logFailure = logFailure;
  }

  /** From now on every route takes a browser's cookie in place of a token. */
  acceptCookies(sessions: Sessions, publicUrl: URL | undefined): void {
    this.#sessions = sessions;
    this.#publicUrl = publicUrl;
  }

  async admitted(
    context: Context<Env>,
    use: (session: Session, ticket: Ticket) => Promise<Response>,
  ): Promise<Response> {
    const { incoming } = context.env;
    const token = incoming.headers.authorization?.match(/^Bearer +(\S+)$/i)?.[1];
    const session = await (token ? this.#authenticator.sessionFor(token) : this.#sessions?.admit(incoming));
    if (!session) throw new RungsError("unauthenticated", "Send a token, as Authorization: Bearer TOKEN.");
    context.set("by", session.identity.name);
    const ticket = this.#capacity.admit(session.identity.role === "agent" ? "agents" : "people", session);
    try {
      return await use(session, ticket);
    } catch (error) {
      // These can be thrown before the store is reached, and a token that no longer holds must hear only that.
      if (error instanceof RungsError && /^(forbidden|too_large|invalid_\w+)$/.test(error.code)) {
        await session.store.inspect(async () => undefined);
      }
      throw error;
    } finally {
      ticket.release();
    }
  }

  routed(route: Route): Handler {
    const readQuery = queryReader(route.method === "GET" ? route.input : undefined);
    const expected = { media_type: "application/json", max_bytes: route.max_bytes ?? MAX_BODY_BYTES };
    const explain = this.#explainer(route.name);
    return (context) =>
      this.admitted(context, async (session, ticket) => {
        const { req, env } = context;
        const start = performance.now();
        if (route.permission) authorize(session.identity, route.permission);
        if (route.streams === "progress") ticket.take("long operations", 1);
        // Its reply may be as large as its body, and it cannot be refused once it has been acted on.
        if (session.identity.role === "agent") ticket.take("unread replies", 0);
        requireDecodable(env.incoming.url ?? "");
        // A browser that reconnects to a stream sends its first query again, with the id that it has reached.
        const reached = route.streams === "events" && req.header("last-event-id");
        const query = readQuery(reached ? { ...req.queries(), after: [reached] } : req.queries());
        const input =
          route.method === "GET"
            ? query
            : parseBody(await readText(env.incoming, expected, (bytes) => ticket.take("bytes", bytes)));
        if (!route.input && Object.keys(input).length > 0)
          throw new RungsError("invalid_input", "This route takes no body.");
        const handle = (options?: ProgressOptions): Promise<unknown> =>
          route.handle(session, {
            params: req.param(),
            input: input as never,
            onProgress: options?.onProgress,
            requireCaller() {
              if (env.incoming.socket.destroyed) throw callerGone();
            },
            get signal() {
              return closeSignal(context);
            },
          });

        if (route.streams === "progress" && req.header("accept") === "application/x-ndjson") {
          await session.store.inspect(async () => undefined);
          const { response, ended } = progressStream(handle, explain);
          ticket.extend(ended);
          this.#backstage.later(() => ended);
          return response;
        }
        const reply = await handle();
        if (route.streams === "events") return eventStream(reply as Subscription<{ seq: number }>, explain);
        if (route.name === "decide") this.#noteVerdict(reply as Decision, context, start);
        return countedJson(reply, ticket, env.outgoing);
      });
  }

  spoken({ echoes }: Protocol, route: ProtocolRoute): Handler {
    return async (context) => {
      const start = performance.now();
      const { incoming, outgoing } = context.env;
      const echo = echoes && incoming.headers[echoes];
      if (echo) outgoing.setHeader(echoes, echo);
      // A client checks that this is the address at which it asked.
      if (!route.roles)
        return json(route.describe((this.#publicUrl ?? new URL("/", context.req.url)).href.replace(/\/$/, "")));
      return this.admitted(context, async (session, ticket) => {
        const { role } = session.identity;
        if (!route.roles.includes(role)) throw new RungsError("forbidden", `The ${role} role may not use this route.`);
        if (role === "agent") ticket.take("unread replies", 0);
        let gone: AbortSignal | undefined;
        return route.answer(session, {
          incoming,
          reserve: (bytes) => ticket.take("bytes", bytes),
          json: (value) => countedJson(value, ticket, outgoing),
          signal: () => (gone ??= closeSignal(context)),
          onVerdict: (decision) => this.#noteVerdict(decision, context, start),
          explain: this.#explainer(route.name),
        });
      });
    };
  }

  calledBack(callback: Callback): Handler {
    const expected = { media_type: callback.media_type, max_bytes: MAX_CALLBACK_BYTES };
    return async ({ req, env }) => {
      const ticket = this.#capacity.admit("callbacks", callback);
      try {
        const body = await readText(env.incoming, expected, (bytes) => ticket.take("bytes", bytes));
        return json(await callback.handle(this.#backstage, { body, header: (name) => req.header(name) }));
      } finally {
        ticket.release();
      }
    };
  }

  #explainer(operation: string): (error: unknown) => ProblemDetails {
    return (error) => {
      this.#logFailure(error, operation);
      return publicProblem(error);
    };
  }

  #noteVerdict(decision: Decision, { env }: Context<Env>, start: number): void {
    this.#metrics.verdict(decision);
    const { traceparent, tracestate } = env.incoming.headers;
    this.#exporter?.add(decision, { took_ms: performance.now() - start, traceparent, tracestate });
  }
}

function callerGone(): RungsError {
  return new RungsError("closed", "The caller has gone.");
}

function closeSignal({ env }: Context<Env>): AbortSignal {
  const gone = new AbortController();
  // Each call of a batch may be listening.
  setMaxListeners(0, gone.signal);
  if (env.incoming.socket.destroyed) gone.abort(callerGone());
  else env.outgoing.once("close", () => gone.abort(callerGone()));
  return gone.signal;
}
