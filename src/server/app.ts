import { type Context, Hono } from "hono";
import type { Logger } from "pino";
import { RungsError } from "../api/errors.js";
import { CALLBACKS, ROUTES } from "../app/routes.js";
import { Authenticator } from "../core/access/authenticate.js";
import { readGauges } from "../core/integrity/gauges.js";
import type { Backstage } from "../core/route.js";
import type { SpanExporter } from "../features/otel/exporter.js";
import type { ConsoleFiles } from "./browser/console-files.js";
import { Oidc, type Provider } from "./browser/oidc.js";
import { type SessionSettings, Sessions } from "./browser/sessions.js";
import { Capacity } from "./capacity.js";
import { Dispatcher, type Env, type Handler } from "./dispatcher.js";
import { HttpRefusal } from "./input.js";
import { Metrics } from "./metrics.js";
import { openApiDocument } from "./openapi.js";
import { problemResponse } from "./problems.js";
import { PROTOCOLS } from "./protocols/list.js";
import type { Protocol } from "./protocols/protocol.js";
import { json } from "./replies.js";

interface Browsers extends Omit<SessionSettings, "oidc"> {
  files: ConsoleFiles;
  provider: Provider | undefined;
  /** The console's. */
  address: URL;
}

/** Puts every route at its address, and logs and counts what each answers. */
export class Api {
  readonly app = new Hono<Env>();
  readonly #backstage: Backstage;
  readonly #log: Logger;
  readonly #logFailure: (error: unknown, during: string) => void;
  readonly #authenticator: Authenticator;
  readonly #capacity = new Capacity();
  readonly #metrics = new Metrics();
  readonly #methods = new Map<string, string[]>();
  readonly #dispatcher: Dispatcher;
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
    this.#authenticator = new Authenticator({ store, waiting, head });
    const shared = { authenticator: this.#authenticator, capacity: this.#capacity, metrics: this.#metrics };
    const dispatcher = new Dispatcher({ ...shared, backstage, exporter, logFailure });
    this.#dispatcher = dispatcher;

    for (const route of Object.values(ROUTES).flat())
      this.#mount(route.method, route.path, route.name, dispatcher.routed(route));
    for (const callback of CALLBACKS)
      this.#mount("POST", callback.path, callback.name, dispatcher.calledBack(callback));
    for (const protocol of PROTOCOLS)
      for (const route of protocol.routes)
        this.#mount(route.method, route.path, route.name, dispatcher.spoken(protocol, route), protocol);
    let document: object | undefined;
    this.#mount("GET", "/openapi.json", "openapi", async () => {
      document ??= openApiDocument();
      return json(document);
    });
    this.#mount("GET", "/healthz", "health", async () => json({ ok: true }));
    this.#mount("GET", "/readyz", "readiness", () => this.#ready());
    this.#mount("GET", "/metrics", "metrics", (context) =>
      dispatcher.admitted(context, async (session) =>
        this.#metrics.response(await readGauges(session), this.#capacity.requests),
      ),
    );
    this.app.notFound(this.#observed("none", async ({ req }) => Promise.reject(this.#noRoute(req.path))));
  }

  /** Adds what only browsers use: the console, and the cookie that every route then takes in place of a token. */
  welcomeBrowsers({ files, provider, address, ...settings }: Browsers): void {
    const sessions = new Sessions(this.#backstage, this.#authenticator, { ...settings, oidc: provider !== undefined });
    this.#dispatcher.acceptCookies(sessions, settings.public_url);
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
