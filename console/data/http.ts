import { remoteOperations } from "../../src/api/client/operations.js";
import { linesOf, queryText, type Request } from "../../src/api/client/transport.js";
import { RungsError } from "../../src/api/errors.js";
import { errorOf } from "../../src/api/problem.js";
import type { Operations } from "../../src/api/rungs.js";
import type { SignIn } from "../../src/api/sign-in.js";

const TIMEOUT_MS = 60_000;

let csrf: string | null = null;
let clockOffset = 0;

/** Countdowns go by the server's clock, since that is the one that ends a veto window. */
export function serverNow(): number {
  return Date.now() + clockOffset;
}

async function json<Reply>({ method, path, query, body }: Request): Promise<Reply> {
  const unreachable = (): never => {
    const doubt = method === "GET" ? "" : " It may or may not have acted.";
    throw new RungsError("unreachable", `The server did not answer.${doubt}`);
  };
  // Relative, so that the console works under whatever path a proxy gives the server.
  const response = await fetch(`.${path}${queryText(query)}`, {
    method,
    headers: method === "GET" ? {} : { "content-type": "application/json", "x-csrf-token": csrf ?? "" },
    body: method === "GET" ? undefined : JSON.stringify(body ?? {}),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(unreachable);
  // The header is in whole seconds, so a small difference says nothing.
  const offset = Date.parse(response.headers.get("date") ?? "") - Date.now();
  clockOffset = Math.abs(offset) > 3000 ? offset : 0;
  const reply: unknown = await response.json().catch(unreachable);
  if (!response.ok) throw errorOf(reply) ?? unreachable();
  return reply as Reply;
}

/** The library's own operations, sent with the session's cookie. Streams are left to `EventSource`. */
export const api = remoteOperations(
  { json, lines: () => Promise.reject(new RungsError("internal", "The console reads no stream of lines.")) },
  new AbortController().signal,
);

/** For a read that may outlast any time-out. The server drops the work when `signal` is aborted. */
export function patientApi(signal: AbortSignal): Pick<Operations, "getScorecard"> {
  const unreachable = (): RungsError => new RungsError("unreachable", "The server did not answer.");
  async function lines({ path, query, accept = "" }: Request): Promise<AsyncGenerator<string, void>> {
    const response = await fetch(`.${path}${queryText(query)}`, { headers: { accept }, signal }).catch(() => null);
    if (response?.ok) return linesOf(response.body, unreachable);
    throw errorOf(await response?.json().catch(() => null)) ?? unreachable();
  }
  return remoteOperations({ json, lines }, signal);
}

async function sessionRequest(request: Request): Promise<SignIn> {
  const reply = await json<SignIn>(request);
  csrf = reply.csrf;
  return reply;
}

export const session = {
  read: () => sessionRequest({ method: "GET", path: "/v1/session" }),
  begin: (token: string) => sessionRequest({ method: "POST", path: "/v1/session", body: { token } }),
  end: () => sessionRequest({ method: "POST", path: "/v1/session/end" }),
};
