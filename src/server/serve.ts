import { setMaxListeners } from "node:events";
import { createServer, type Server } from "node:http";
import type { Socket } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type DestinationStream, pino } from "pino";
import type { OpenOptions } from "../api/embedded.js";
import { RungsError } from "../api/errors.js";
import { pause } from "../api/pause.js";
import type { NewToken } from "../api/tokens.js";
import { openLedger } from "../app/ledger.js";
import { CHORES } from "../app/routes.js";
import { createFirstToken } from "../core/access/tokens.js";
import { currentPolicyRow } from "../core/policies/current.js";
import type { Backstage, Log } from "../core/route.js";
import { requireUsableKey } from "../features/audit/sign.js";
import { type Environment, exportSettings } from "../features/otel/export-settings.js";
import { SpanExporter } from "../features/otel/exporter.js";
import { KeyedHash } from "../ledger/keyed.js";
import { Api } from "./app.js";
import { ConsoleFiles } from "./browser/console-files.js";
import type { BrowserSettings } from "./browser/settings.js";
import { listen } from "./listen.js";
import { failureLogger } from "./problems.js";

/** Under the 30 seconds that Kubernetes allows before it kills a process. */
const DRAIN_MS = 25_000;
const SESSION_MS = 12 * 60 * 60 * 1000;
/** This file and the bundled command's chunks are both two folders below the package. */
const BUILT_CONSOLE = new URL("../../dist/console/", import.meta.url);

export interface ServerOptions extends OpenOptions, BrowserSettings {
  host: string;
  port: number;
  log: { level: string; to: DestinationStream };
  console_folder?: string;
  /** Where to look for the OTEL_* variables. Without it, no span is exported. */
  environment?: Environment;
}

export interface RunningServer {
  url: string;
  /** Only on the first start of a ledger. */
  first_token: NewToken | null;
  /** Takes no new connection, ends waits and streams, finishes what is under way, and closes the ledger. */
  close(): Promise<void>;
}

export async function startServer(given: ServerOptions): Promise<RunningServer> {
  const {
    host,
    port,
    log: logging,
    public_url,
    session_ms = SESSION_MS,
    oidc,
    console_folder,
    environment = {},
    ...options
  } = given;
  const log = pino(
    { level: logging.level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    logging.to,
  );
  const logFailure = failureLogger(log);
  const ledger = await openLedger(options);
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const tasks = new Set<Promise<void>>();
  const later = (work: () => Promise<void>, name = "background work"): void => {
    const task = work()
      .catch((error: unknown) => logFailure(error, name))
      .finally(() => tasks.delete(task));
    tasks.add(task);
  };
  const backstage: Backstage = { ...ledger.services, log, stopping: stopping.signal, later };

  const exporter = exporterFor(environment, log);
  const api = new Api(backstage, log, logFailure, exporter);
  // Idle connections outlive a load balancer's usual minute, so that it is never the server that closes one in use.
  const limits = {
    keepAliveTimeout: 75_000,
    headersTimeout: 10_000,
    requestTimeout: 30_000,
    connectionsCheckingInterval: 2000,
  };
  const server = createServer(limits, getRequestListener(api.app.fetch));
  server.maxConnections = 10_000;
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))));

  let closing: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    stopping.abort();
    ledger.dismiss();
    await drain(server, sockets);
    while (tasks.size > 0) await Promise.all(tasks);
    await Promise.all([ledger.close(), exporter?.close()]);
    log.info("stopped");
  };
  try {
    await requireUsableKey(ledger.services);
    const keyed = await ledger.services.store.inspect(async ({ head }) => new KeyedHash(head.secret));
    const provider = oidc && new (await import("./browser/provider.js")).OpenIdProvider(oidc);
    const url = await listen(server, host, port);
    // In the same turn as listening, so before any request.
    const files = new ConsoleFiles(console_folder ?? BUILT_CONSOLE);
    const address = public_url ?? new URL(url);
    api.welcomeBrowsers({ files, provider, address, keyed, public_url, lifetime_ms: session_ms });
    // After listening, so that a port in use cannot swallow the only showing of the token.
    const first_token = await createFirstToken(ledger.services);
    for (const { name, every_ms, run } of CHORES) {
      later(async () => {
        while (!stopping.signal.aborted) {
          await run(backstage).catch((error: unknown) => logFailure(error, name));
          await pause(every_ms, stopping.signal);
        }
      });
    }
    log.info({ url }, "listening");
    if (!(await ledger.services.store.inspect(currentPolicyRow)))
      log.warn("no policy is in force, so every call is denied until `rungs apply` gives one");
    return { url, first_token, close: () => (closing ??= close()) };
  } catch (error) {
    server.close();
    await Promise.all([ledger.close(), exporter?.close()]);
    throw error;
  }
}

/** These variables are often set for a whole host, so one that does not suit Rungs must not keep the gate from starting. */
function exporterFor(environment: Environment, log: Log): SpanExporter | undefined {
  try {
    const settings = exportSettings(environment);
    if (!settings) return undefined;
    log.info({ to: settings.url.origin }, "exporting a span for each decision");
    return new SpanExporter(settings, log);
  } catch (error) {
    if (!(error instanceof RungsError)) throw error;
    log.warn({ cause: error.message }, "no span will be exported");
    return undefined;
  }
}

async function drain(server: Server, sockets: ReadonlySet<Socket>): Promise<void> {
  // A stream's connection falls idle only some time after `close` has swept those that already were.
  const sweep = setInterval(() => {
    server.closeIdleConnections();
    // Clients and proxies connect ahead of need, and Node does not count such a connection as idle.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }, 50);
  const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await new Promise((resolve) => server.close(resolve));
  clearInterval(sweep);
  clearTimeout(cutOff);
}
