import { setMaxListeners } from "node:events";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import type { Logger } from "pino";
import type { ProgressOptions } from "../api/administration.js";
import type { Decision } from "../api/decisions.js";
import { RungsError } from "../api/errors.js";
import type { ProblemDetails } from "../api/problem.js";
import { CALLBACKS, ROUTES } from "../app/routes.js";
import { Authenticator } from "../core/access/authenticate.js";
import { authorize } from "../core/access/roles.js";
import { readGauges } from "../core/integrity/gauges.js";
import type { Backstage, Callback, Route, Subscription } from "../core/route.js";
import type { Session } from "../core/session.js";
import type { SpanExporter } from "../features/otel/exporter.js";
import type { ConsoleFiles } from "./browser/console-files.js";
import { Oidc, type Provider } from "./browser/oidc.js";
import { type SessionSettings, Sessions } from "./browser/sessions.js";
import { Capacity, type Ticket } from "./capacity.js";
import { HttpRefusal, MAX_BODY_BYTES, parseBody, queryReader, readText, requireDecodable } from "./input.js";
import { Metrics } from "./metrics.js";
import { openApiDocument } from "./openapi.js";
import { problemResponse, publicProblem } from "./problems.js";
import { PROTOCOLS } from "./protocols/list.js";
import type { Protocol, ProtocolRoute } from "./protocols/protocol.js";
import { countedJson, json } from "./replies.js";
import { eventStream, progressStream } from "./streams.js";

type Env = { Bindings: HttpBindings; Variables: { by?: string } };
type Handler = (context: Context<Env>) => Promise<Response>;

interface Browsers extends Omit<SessionSettings, "oidc"> {
  files: ConsoleFiles;
  provider: Provider | undefined;
  /** The console's. */
  address: URL;
}

const MAX_CALLBACK_BYTES = 1024 * 1024;

/** Puts the routes on HTTP: who is asking, what they sent, and the answer or the problem. */
export class Api {
  readonly app = new Hono<Env>();
  readonly #backstage: Backstage;
  readonly #log: Logger;
  readonly #logFailure: (error: unknown, during: string) => void;
  readonly #authenticator: Authenticator;
  readonly #capacity = new Capacity();
  readonly #metrics = new Metrics();
  readonly #methods = new Map<string, string[]>();
  readonly #exporter: SpanExporter | undefined;
  #sessions: Sessions | undefined;
  #publicUrl: URL | undefined;
  #readiness: Promise<void> | null = null;

  constructor(
    backstage: Backstage,
    log: Logger,
    logFailure: (error: unknown, during: string) => void,
    exporter?: SpanExporter,
  ) {
    const { store, waiting, head } = backstage;
    this.#backstage = backstage;
    this.#log = log;
    this.#logFailure = logFailure;
    this.#exporter = exporter;
    this.#authenticator = new Authenticator({ store, waiting, head });

    for (const route of Object.values(ROUTES).flat())
      this.#mount(route.method, route.path, route.name, this.#routed(route));
    for (const callback of CALLBACKS) this.#mount("POST", callback.path, callback.name, this.#calledBack(callback));
    for (const protocol of PROTOCOLS)
      for (const route of protocol.routes)
        this.#mount(route.method, route.path, route.name, this.#spoken(protocol, route), protocol);
    let document: object | undefined;
    this.#mount("GET", "/openapi.json", "openapi", async () => {
      document ??= openApiDocument();
      return json(document);
    });
    this.#mount("GET", "/healthz", "health", async () => json({ ok: true }));
    this.#mount("GET", "/readyz", "readiness", () => this.#ready());
    this.#mount("GET", "/metrics", "metrics", (context) =>
      this.#admitted(context, async (session) =>
        this.#metrics.response(await readGauges(session), this.#capacity.requests),
      ),
    );
    this.app.notFound(this.#observed("none", async ({ req }) => Promise.reject(this.#noRoute(req.path))));
  }

  /** Adds what only browsers use: the console, and the cookie that every route then takes in place of a token. */
  welcomeBrowsers({ files, provider, address, ...settings }: Browsers): void {
    const sessions = new Sessions(this.#backstage, this.#authenticator, { ...settings, oidc: provider !== undefined });
    this.#sessions = sessions;
    this.#publicUrl = settings.public_url;
    this.#mount("GET", "/v1/session", "getSession", ({ env }) => sessions.describe(env.incoming));
    this.#mount("POST", "/v1/session", "signIn", ({ env }) => sessions.begin(env.incoming));
    this.#mount("POST", "/v1/session/end", "signOut", ({ env }) => sessions.end(env.incoming));

    const oidc = provider && new Oidc(this.#backstage, sessions, provider, address);
    const viaProvider =
      (step: (oidc: Oidc, context: Context<Env>) => Promise<Response>): Handler =>
      async (context) => {
        if (!oidc) throw new RungsError("not_configured", "This server has no OpenID provider. Sign in with a token.");
        const ticket = this.#capacity.admit("callbacks", oidc);
        return step(oidc, context).finally(() => ticket.release());
      };
    const begin = viaProvider((oidc, { env, req }) => oidc.begin(env.incoming, req.query("next")));
    const finish = viaProvider((oidc, { env, req }) => oidc.finish(env.incoming, new URL(req.url).search));
    this.#mount("GET", "/v1/session/oidc", "beginOidc", begin);
    this.#mount("GET", "/v1/session/oidc/callback", "finishOidc", finish);

    for (const path of ["/", "/favicon.svg", "/assets/{name}"])
      this.#mount("GET", path, "console", ({ req }) => files.response(req.path, req.header("accept-encoding")));
  }

  #mount(method: string, path: string, name: string, handler: Handler, protocol?: Protocol): void {
    const pattern = path.replaceAll(/{(\w+)}/g, ":$1");
    this.#methods.set(path, [...(this.#methods.get(path) ?? []), method]);
    this.app.on(method, pattern, this.#observed(name, handler, protocol));
  }

  #noRoute(path: string): RungsError {
    const methods = [...this.#methods.values()]
      .flat()
      .filter((method) => this.app.router.match(method, path)[0].length > 0);
    const allow = [...new Set(methods)].join(", ");
    if (allow) return new HttpRefusal(405, `This path takes ${allow}.`, { allow });
    return new RungsError("not_found", "There is no such route. /openapi.json lists them.");
  }

  /** Paths and queries are not logged: a run's name or a filter may hold a customer's data. */
  #observed(operation: string, handler: Handler, protocol?: Protocol): Handler {
    return async (context) => {
      const start = performance.now();
      const response = await handler(context).catch((error: unknown) => {
        this.#logFailure(error, operation);
        return problemResponse(error, protocol && ((problem) => protocol.refusal(problem, context.env.incoming)));
      });
      const { status } = response;
      const ms = performance.now() - start;
      if (this.#backstage.stopping.aborted) context.env.outgoing.shouldKeepAlive = false;
      this.#metrics.request(operation, status, ms / 1000);
      const level = status === 401 || status === 403 ? "info" : "debug";
      if (this.#log.isLevelEnabled(level))
        this.#log[level]({ operation, status, ms: Math.round(ms), by: context.var.by }, "request");
      return response;
    };
  }

  async #admitted(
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

  #routed(route: Route): Handler {
    const readQuery = queryReader(route.method === "GET" ? route.input : undefined);
    const expected = { media_type: "application/json", max_bytes: route.max_bytes ?? MAX_BODY_BYTES };
    const explain = this.#explainer(route.name);
    return (context) =>
      this.#admitted(context, async (session, ticket) => {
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

  #spoken({ echoes }: Protocol, route: ProtocolRoute): Handler {
    return async (context) => {
      const start = performance.now();
      const { incoming, outgoing } = context.env;
      const echo = echoes && incoming.headers[echoes];
      if (echo) outgoing.setHeader(echoes, echo);
      // A client checks that this is the address at which it asked.
      if (!route.roles)
        return json(route.describe((this.#publicUrl ?? new URL("/", context.req.url)).href.replace(/\/$/, "")));
      return this.#admitted(context, async (session, ticket) => {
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

  #calledBack(callback: Callback): Handler {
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

  /** Anyone may ask, so all who ask at once share one look at the database. */
  async #ready(): Promise<Response> {
    if (this.#backstage.stopping.aborted) throw new RungsError("closed", "The server is shutting down.");
    this.#readiness ??= this.#backstage.store
      .inspect(async () => undefined)
      .finally(() => {
        this.#readiness = null;
      });
    await this.#readiness;
    return json({ ok: true });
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
