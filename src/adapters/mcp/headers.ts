import type { Json } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";
import { type Frame, field, requestId, statelessVersion, textField } from "./frames.js";
import type { HeaderMap } from "./upstream.js";

export const SESSION_HEADER = "mcp-session-id";
export const VERSION_HEADER = "mcp-protocol-version";
export const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

const WRAPPED = /^=\?base64\?(.*)\?=$/s;
const MAX_SCHEMA_DEPTH = 64;

function encode(value: string): string {
  const plain = /^[\t -~]+$/.test(value) && value === value.trim() && !WRAPPED.test(value);
  return plain ? value : `=?base64?${Buffer.from(value).toString("base64")}?=`;
}

/** Null for what is not strictly Base64 of UTF-8, which Node would read by guessing. */
function decode(value: string): string | null {
  const wrapped = WRAPPED.exec(value)?.[1];
  if (wrapped === undefined) return value;
  const text = Buffer.from(wrapped, "base64").toString();
  return Buffer.from(text).toString("base64") === wrapped ? text : null;
}

function nameOf({ message: { method, params } }: Frame): string | undefined {
  if (method === "resources/read") return textField(params, "uri");
  if (/^tasks\/(get|update|cancel)$/.test(String(method))) return textField(params, "taskId");
  return /^(tools\/call|prompts\/get|events\/\w+)$/.test(String(method)) ? textField(params, "name") : undefined;
}

/** The headers that repeat a message's body, which the stateless era requires. */
export function routingHeaders(frame: Frame): HeaderMap {
  const [version, method, name] = [statelessVersion(frame), textField(frame.message, "method"), nameOf(frame)];
  return {
    ...(version !== undefined && { [VERSION_HEADER]: encode(version) }),
    ...(method !== undefined && { "mcp-method": encode(method) }),
    ...(name !== undefined && { "mcp-name": encode(name) }),
  };
}

/** Whatever routes by headers would act on another message than the one that the gate saw. */
export function routingFault(frame: Frame, given: HeaderMap): string | null {
  const required = statelessVersion(frame) !== undefined && requestId(frame) !== null;
  return headerFault(routingHeaders(frame), given, required);
}

export function headerFault(expected: HeaderMap, given: HeaderMap, required: boolean): string | null {
  for (const [name, value] of Object.entries(expected)) {
    const sent = given[name];
    if (sent === undefined && required) return `The ${name} header is missing.`;
    if (sent !== undefined && decode(sent) !== decode(value)) return `The ${name} header disagrees with the body.`;
  }
  return null;
}

/** The arguments that a tool's schema marks with `x-mcp-header`, as headers. */
export function mirroredHeaders(schema: Json | undefined, value: Json | undefined, depth = 0): HeaderMap {
  if (value === undefined || value === null || depth > MAX_SCHEMA_DEPTH) return {};
  if (typeof value !== "object") {
    const name = textField(schema, "x-mcp-header") ?? "";
    return HEADER_NAME.test(name) ? { [`mcp-param-${name.toLowerCase()}`]: encode(String(value)) } : {};
  }
  const properties = field(schema, "properties");
  return Object.fromEntries(
    Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([key, inner]) =>
      Object.entries(mirroredHeaders(inner, field(value, key), depth + 1)),
    ),
  );
}

export function pickHeaders(headers: NodeJS.Dict<string | string[]>, names: RegExp): HeaderMap {
  return Object.fromEntries(
    Object.entries(headers).flatMap(([name, value]) =>
      names.test(name) && value !== undefined ? [[name, String(value)]] : [],
    ),
  );
}
