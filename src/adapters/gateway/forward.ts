import { NEVER_SENT, rootCause } from "../../api/client/transport.js";
import type { Json } from "../../api/common.js";
import type { ResultInput } from "../../api/decisions.js";

import { MASK } from "../../gate/redaction.js";
import type { Upstream } from "./config.js";

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
/** A larger reply is passed on, and not recorded. */
const MAX_RECORDED_BYTES = 128 * 1024;
const SHOWN_HEADERS =
  /^(content-(type|disposition|language)|etag|last-modified|location|link|retry-after|(x-)?(request-id|ratelimit.*))$/;

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

export type Forwarded = { result: ResultInput } & ({ reply: Reply } | { fault: string });

/** Sends one request, once. A redirect is handed back and never followed, so the secret goes to no other address. */
export async function forward(upstream: Upstream, { url, init }: { url: URL; init: RequestInit }): Promise<Forwarded> {
  const reads = init.method === "GET";
  try {
    const response = await fetch(url, {
      ...init,
      redirect: "manual",
      signal: AbortSignal.timeout(upstream.timeout * 1000),
    });
    const body = Buffer.from(masked((await readAll(response)).toString("latin1"), upstream), "latin1");
    const shown = [...response.headers].filter(([name]) => SHOWN_HEADERS.test(name));
    const headers = Object.fromEntries(
      shown.map(([name, value]) => [name, rebased(masked(value, upstream), upstream)]),
    );
    const { status } = response;
    const result = { status: statusOf(status, reads), output: { status, body: recordable(body) } };
    return { result, reply: { status, headers, body } };
  } catch (error) {
    const { code, message } = rootCause(error);
    const unsent = NEVER_SENT.test(code);
    const why = masked(message, upstream);
    const fault =
      unsent || reads
        ? `The upstream gave no reply (${why}).`
        : `The upstream gave no whole reply (${why}), so the call may or may not have taken effect. Do not repeat it.`;
    return { result: { status: unsent || reads ? "failed" : "unknown", output: { status: null, body: fault } }, fault };
  }
}

/** A server that fails, or a proxy in front of it, may do so after the write. Only 303 says that a redirected one was done. */
function statusOf(status: number, reads: boolean): ResultInput["status"] {
  if (status < 300 || status === 303 || (reads && status < 400)) return "succeeded";
  return !reads && (status >= 500 || status === 302) ? "unknown" : "failed";
}

async function readAll({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new Error("it is over the limit of 16 MiB");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

/** Some APIs quote the credential in an error, or echo the request. */
function masked(text: string, { secret }: Upstream): string {
  const spellings = [
    secret,
    encodeURIComponent(secret),
    secret.replaceAll("/", "\\/"),
    JSON.stringify(secret).slice(1, -1),
  ];
  return [...new Set(spellings)].reduce((rest, spelling) => rest.replaceAll(spelling, MASK), text);
}

/** So that a caller who follows a link to the upstream comes back through the gateway. */
function rebased(value: string, { url, name }: Upstream): string {
  return value.replaceAll(`${new URL(url).href.replace(/\/+$/, "")}/`, `/${name}/`);
}

/** Only JSON is recorded, since `redact` goes by field and could not be applied to anything else. */
function recordable(body: Buffer): Json {
  try {
    return body.length > MAX_RECORDED_BYTES ? null : JSON.parse(body.toString());
  } catch {
    return null;
  }
}
