import { messageOf, RungsError } from "../errors.js";
import { pause } from "../pause.js";
import { errorOf } from "../problem.js";
import type { ConnectOptions } from "./options.js";

export interface Request {
  method: "GET" | "POST" | "PUT";
  path: string;
  query?: object;
  body?: unknown;
  accept?: string;
  /** Whether it does no harm to send it again when the server may already have acted on it. True of every GET. */
  repeatable?: boolean;
  /** Seconds for which the server may hold it on purpose. */
  wait?: number;
  signal?: AbortSignal;
}

export type Sender = Pick<Transport, "json" | "lines">;

type Answer = Pick<Response, "ok" | "status" | "json" | "body"> & { headers: Pick<Headers, "get"> };

/** As much of `fetch` as a transport needs. */
export type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string; redirect: "manual"; signal: AbortSignal },
) => Promise<Answer>;

/** Failures that come before a byte of the request has left. */
export const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;

/** Sends requests, and sends them again only where nothing can happen twice. */
export class Transport {
  readonly #base: string;
  readonly #token: string;
  readonly #timeout: number;
  readonly #retries: number;
  readonly #fetch: Fetch;

  constructor({ url, token, timeout = 30, retries = 5 }: ConnectOptions, send: Fetch = (to, init) => fetch(to, init)) {
    const refuse = (message: string): never => {
      throw new RungsError("invalid_input", message);
    };
    const base = URL.parse(url);
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password || base.search) {
      refuse("url must be the server's http:// or https:// address, with no credentials or query.");
    }
    if (/\/v1\/*$/.test(base?.pathname ?? "")) refuse("url must not end in /v1, which every request adds.");
    if (typeof token !== "string" || !/^[!-~]+$/.test(token.trim())) refuse("token is missing, or is not a token.");
    if (!(timeout > 0 && timeout <= 3600)) refuse("timeout must be a number of seconds, above 0 and at most 3,600.");
    if (!(Number.isInteger(retries) && retries >= 0)) refuse("retries must be a whole number, 0 or more.");
    this.#base = `${base?.origin}${base?.pathname.replace(/\/+$/, "")}`;
    this.#token = token.trim();
    this.#timeout = timeout;
    this.#retries = retries;
    this.#fetch = send;
  }

  json<Reply>(request: Request): Promise<Reply> {
    return this.#send(request, (response) => response.json() as Promise<Reply>);
  }

  /** The lines of a streamed reply. The time-out covers only its beginning. */
  async lines(request: Request): Promise<AsyncGenerator<string, void>> {
    const body = await this.#send(request, async (response) => response.body);
    return linesOf(body, (error) => (request.signal?.aborted ? error : this.#unreachable(error)));
  }

  async #send<Reply>(request: Request, read: (response: Answer) => Promise<Reply>): Promise<Reply> {
    const repeatable = request.repeatable ?? request.method === "GET";
    for (let retry = 0; ; retry++) {
      try {
        return await this.#attempt(request, read);
      } catch (thrown) {
        request.signal?.throwIfAborted();
        const error = thrown instanceof RungsError ? thrown : this.#unreachable(thrown);
        const untouched =
          error.code === "overloaded" || error.code === "closed" || NEVER_SENT.test(rootCause(thrown).code);
        const uncertain = !untouched && (error.code === "unreachable" || error.code === "store_unavailable");
        if (retry >= this.#retries || !(untouched || (uncertain && repeatable))) throw error;
        await pause(Math.min(100 * 2 ** retry, 5000) * (0.5 + Math.random()), request.signal);
      }
    }
  }

  async #attempt<Reply>(request: Request, read: (response: Answer) => Promise<Reply>): Promise<Reply> {
    const { method, body, accept = "application/json", wait = 0, signal } = request;
    const seconds = this.#timeout + wait;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(new Error(`no reply in ${seconds} seconds`)), seconds * 1000);
    try {
      const response = await this.#fetch(`${this.#base}${request.path}${queryText(request.query)}`, {
        method,
        headers: { authorization: `Bearer ${this.#token}`, accept, "content-type": "application/json" },
        body: method === "GET" ? undefined : JSON.stringify(body ?? {}),
        // A redirect would take the token, or a changed method, somewhere that nobody named.
        redirect: "manual",
        signal: signal ? AbortSignal.any([signal, late.signal]) : late.signal,
      });
      if (response.ok && response.headers.get("content-type")?.startsWith(accept)) return await read(response);
      const problem = errorOf(await response.json().catch(() => null));
      throw problem ?? new Error(`it answered ${response.status}, and not as Rungs does`);
    } finally {
      clearTimeout(timer);
    }
  }

  #unreachable(error: unknown): RungsError {
    const message = `The server at ${this.#base} cannot be reached (${rootCause(error).message}).`;
    return new RungsError("unreachable", message, { cause: error });
  }
}

export function rootCause(error: unknown): { code: string; message: string } {
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  return { code, message: messageOf(cause) || code };
}

export function queryText(query: object = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return given.length === 0
    ? ""
    : `?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]))}`;
}

export async function* linesOf(
  body: Response["body"],
  explain: (error: unknown) => unknown,
): AsyncGenerator<string, void> {
  let rest = "";
  try {
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      yield* lines;
    }
  } catch (error) {
    throw explain(error);
  }
}
