import type { Json, JsonObject } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";
import { withMember } from "./json-text.js";

export const MAX_CLIENT_BYTES = 10 * 1024 * 1024;
export const MAX_UPSTREAM_BYTES = 64 * 1024 * 1024;

export const PARSE_ERROR = -32700;
export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const UNSUPPORTED_VERSION = -32022;

export const STATELESS_VERSION = "2026-07-28";
export const CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities";
export const VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

export type Id = string | number;

/** One JSON-RPC message. `text` is what travels: it is on one line, and is empty for an event that has no data. */
export interface Frame {
  text: string;
  message: JsonObject;
  /** The `id:` and `retry:` lines of the server-sent event that carried it. */
  event?: string;
}

/** A message that is refused, with the JSON-RPC error that says why. */
export class ProtocolFault extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly id: Id | null = null,
  ) {
    super(message);
  }
}

export function field(value: Json | undefined, ...path: string[]): Json | undefined {
  return path.reduce(
    (inner, key) => (isJsonObject(inner) && Object.hasOwn(inner, key) ? inner[key] : undefined),
    value,
  );
}

export function textField(value: Json | undefined, ...path: string[]): string | undefined {
  const found = field(value, ...path);
  return typeof found === "string" ? found : undefined;
}

export function asId(value: Json | undefined): Id | null {
  return typeof value === "string" || (typeof value === "number" && Number.isSafeInteger(value)) ? value : null;
}

/** Null for a notification or a response. */
export function requestId({ message }: Frame): Id | null {
  return message.method === undefined ? null : asId(message.id);
}

export function answers({ message }: Frame, id: Id | null): boolean {
  return id !== null && message.id === id && message.method === undefined;
}

/** The revision that a message of the stateless era names. Undefined in the era of sessions. */
export function statelessVersion({ message }: Frame): string | undefined {
  return textField(message, "params", "_meta", VERSION_KEY);
}

export function frameOf(body: JsonObject): Frame {
  const message = { jsonrpc: "2.0", ...body };
  return { text: JSON.stringify(message), message };
}

export function errorFrame({ id, code, message }: { id: Id | null; code: number; message: string }): Frame {
  return frameOf({ id, error: { code, message } });
}

/** A reader of lines would take the part after a line break for a message of its own. */
export function onOneLine(json: string): string {
  return json.replace(/[\r\n]/g, " ");
}

/** Null unless the text is a JSON object. */
export function parseFrame(text: string): Frame | null {
  try {
    const message: unknown = JSON.parse(text);
    return isJsonObject(message) ? { text: onOneLine(text), message } : null;
  } catch {
    return null;
  }
}

/** Sets one member, or removes it, and leaves the text of the others alone. */
export function edited(frame: Frame, path: string[], value: Json | undefined): Frame {
  const text = withMember(frame.text, path, JSON.stringify(value));
  return { ...frame, text, message: JSON.parse(text) };
}
