import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import type { Json } from "../../api/common.js";
import type { Call } from "../../api/decisions.js";
import { RungsError } from "../../api/errors.js";
import { MAX_JSON_BYTES } from "../../api/json.js";
import { mediaTypeOf, parseBody, readText, requireDecodable } from "../../server/input.js";
import { isLoopback, isSameSecret } from "../shared/callers.js";
import type { GatewayConfig } from "./config.js";
import { checkedArgs, fieldsIn, findTarget, type RestArgs, type Target } from "./mapping.js";

const FORM = "application/x-www-form-urlencoded";

export function admit({ headers }: IncomingMessage, { caller_key }: GatewayConfig): void {
  if (caller_key === null) {
    // With no key, a web page could otherwise call it through its reader's browser.
    const local = isLoopback(URL.parse(`http://${headers.host}`)?.hostname ?? "");
    if (local && !headers.origin && !headers["sec-fetch-site"]) return;
    throw new RungsError("forbidden", "A gateway with no caller's key answers only programs on this machine.");
  }
  const given = headers.authorization?.replace(/^Bearer +/i, "") ?? String(headers["x-api-key"] ?? "");
  if (!isSameSecret(given, caller_key))
    throw new RungsError("unauthenticated", "Send the gateway's key, as Authorization: Bearer KEY or as X-API-Key.");
}

/** There is no header for `context`: the caller is the agent, and context must not come from it. */
export async function readCall(
  request: IncomingMessage,
  config: GatewayConfig,
): Promise<{ target: Target; call: Call }> {
  const { url: asked = "", method = "" } = request;
  if (!asked.startsWith("/")) throw new RungsError("invalid_input", "The request must name a path, and no host.");
  requireDecodable(asked);
  const url = new URL(`http://gateway${asked}`);
  const target = findTarget(config, method, url);
  const header = (name: string): string | undefined => textOf(request.headers[name]?.toString());
  const passed = target.upstream.pass_headers.flatMap((name) =>
    header(name) === undefined ? [] : [[name, header(name)]],
  );
  const args = checkedArgs({
    path: target.path,
    query: fieldsIn(url.searchParams),
    ...(passed.length > 0 && { headers: Object.fromEntries(passed) }),
    ...(await readPayload(request)),
  });
  const wait = Number(header("rungs-wait") ?? 0);
  const call = {
    tool: target.route.tool,
    args,
    wait,
    run: header("rungs-run"),
    key: header("idempotency-key"),
    subject: header("rungs-subject"),
  };
  return { target, call };
}

/** Node reads a header as Latin-1. A subject sent as UTF-8 could then not be found, or erased, by its name. */
function textOf(header: string | undefined): string | undefined {
  const bytes = Buffer.from(header ?? "", "latin1");
  return header && isUtf8(bytes) ? bytes.toString() : header;
}

async function readPayload(request: IncomingMessage): Promise<Pick<RestArgs, "body" | "form">> {
  const type = mediaTypeOf(request);
  const media_type = type === FORM || /^application\/[\w.-]+\+json$/.test(type) ? type : "application/json";
  const text = await readText(request, { media_type, max_bytes: MAX_JSON_BYTES }, () => undefined);
  if (text === "") return {};
  if (request.method === "GET") throw new RungsError("invalid_input", "A GET takes no body.");
  if (type === FORM) return { form: fieldsIn(new URLSearchParams(text)) };
  // A body may be a list, which the server's own reader refuses.
  const { body } = (/^\s*\[/.test(text) ? parseBody(`{"body":${text}}`) : { body: parseBody(text) }) as { body: Json };
  return { body };
}
