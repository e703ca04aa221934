import type { Json, JsonObject } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";
import {
  asId,
  type Frame,
  INVALID_REQUEST,
  MAX_CLIENT_BYTES,
  onOneLine,
  PARSE_ERROR,
  ProtocolFault,
} from "./frames.js";
import { structureFault } from "./json-text.js";

const ENVELOPE = ["jsonrpc", "id", "method", "params", "result", "error"];
const CALL_PARAMS = ["name", "arguments", "_meta", "task", "requestState", "inputResponses"];
const UTF8 = new TextDecoder("utf-8", { fatal: true });

export function tooLarge(): ProtocolFault {
  return new ProtocolFault(INVALID_REQUEST, `The message is over the limit of ${MAX_CLIENT_BYTES / 2 ** 20} MiB.`);
}

/** Reads what a client sent. Refuses whatever the upstream's parser could take for another message than this one does. */
export function readFrame(bytes: Uint8Array): Frame {
  let text: string;
  let message: Json;
  try {
    text = UTF8.decode(bytes);
    message = JSON.parse(text);
  } catch {
    throw new ProtocolFault(PARSE_ERROR, "The message is not JSON in UTF-8.");
  }
  if (Array.isArray(message)) throw new ProtocolFault(INVALID_REQUEST, "Batches are refused. Send each message alone.");
  if (!isJsonObject(message)) throw new ProtocolFault(INVALID_REQUEST, "The message is not a JSON object.");
  const fault = structureFault(text) ?? envelopeFault(message);
  // The id of a response belongs to the server's requests, and could name an unrelated one of the client's.
  const id = "result" in message || "error" in message ? null : asId(message.id);
  if (fault !== null) throw new ProtocolFault(INVALID_REQUEST, `The message ${fault}.`, id);
  return { text: onOneLine(text), message };
}

function envelopeFault(message: JsonObject): string | null {
  const { jsonrpc, id, method, params } = message;
  if (jsonrpc !== "2.0") return 'must have "jsonrpc": "2.0"';
  const lookalike = lookalikeFault(Object.keys(message), ENVELOPE);
  if (lookalike !== null) return lookalike;
  if (["method", "result", "error"].filter((key) => key in message).length !== 1) {
    return "must have exactly one of method, result and error";
  }
  if (method === undefined) return null;
  if (typeof method !== "string") return "must have a string for its method";
  if (id !== undefined && asId(id) === null) return "must have a string or a whole number below 2^53 for its id";
  if (method !== "tools/call") return lookalikeFault([method], ["tools/call"]);
  if (id === undefined) return "calls a tool, and so must have an id";
  return isJsonObject(params) ? lookalikeFault(Object.keys(params), CALL_PARAMS) : null;
}

/** Go and .NET match names in any letter case, some parsers ignore `_` and `-`, and C ends a string at NUL. */
function loosely(name: string): string {
  return (name.split("\0", 1)[0] ?? "")
    .toUpperCase()
    .toLowerCase()
    .replace(/[\s_\p{C}\p{M}-]/gu, "");
}

/** Names the first of `names` that is not one of `known`, but that a lenient parser would take for one. */
export function lookalikeFault(names: string[], known: string[]): string | null {
  const exact = new Set(known);
  const strangers = names.filter((name) => !exact.has(name));
  if (strangers.length === 0) return null;
  const meanings = new Map(known.map((name) => [loosely(name), name]));
  for (const name of strangers) {
    const meant = meanings.get(loosely(name));
    if (meant !== undefined) return `has ${JSON.stringify(name.slice(0, 40))}, which could be read as "${meant}"`;
  }
  return null;
}
