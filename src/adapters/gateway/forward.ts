import { NEVER_SENT, rootCause } from "../../api/client/transport.js";
import type { Json } from "../../api/common.js";
import type { ResultInput } from "../../api/decisions.js";
import { MASK } from "../../api/mask.js";
import type { Upstream } from "./config.js";

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
/** A larger reply is passed on, and not recorded. */
const MAX_RECORDED_BYTES = 128 * 1024;
const MAX_PIECE = 256;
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
    const headers = shownHeaders(response, upstream, url, reads);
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

/** Some APIs quote the credential in an error, or echo the request. Encoders differ in which characters they escape. */
function masked(text: string, { secret }: Upstream): string {
  // In even pieces, since the pattern for a long token would be too large to compile.
  const length = Math.ceil(secret.length / Math.ceil(secret.length / MAX_PIECE));
  const pieces = secret.match(new RegExp(`.{1,${length}}`, "g")) ?? [];
  return pieces.reduce(
    (rest, piece) => rest.replaceAll(new RegExp([...piece].map(spellingsOf).join(""), "g"), MASK),
    text,
  );
}

/** A pattern for one ASCII character, as itself and as JSON, a URL or HTML may escape it. */
function spellingsOf(character: string): string {
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  const anyCase = hex.replace(/[a-f]/, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const backslash = /["/\\]/.test(character) ? "\\\\?" : "";
  return `(?:(?:\\\\u00|%)${anyCase}|&#(?:x${anyCase}|${code});|${backslash}\\x${hex})`;
}

function shownHeaders({ status, headers }: Response, upstream: Upstream, url: URL, reads: boolean): Reply["headers"] {
  const shown = [...headers].filter(([name]) => SHOWN_HEADERS.test(name));
  const { location, ...others } = Object.fromEntries(shown.map(([name, value]) => [name, masked(value, upstream)]));
  // A client would follow a write's redirect unasked, and take the reply to that for the write's own.
  const place = !reads && status >= 300 && status < 400 ? "rungs-location" : "location";
  if (location !== undefined) others[place] = URL.parse(location, url.href)?.href ?? location;
  return Object.fromEntries(Object.entries(others).map(([name, value]) => [name, rebased(value, upstream)]));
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
