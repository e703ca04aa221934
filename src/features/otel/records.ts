import { RungsError } from "../../api/errors.js";
import { isJsonObject } from "../../api/json.js";
import {
  type Attributes,
  attributesOf,
  idOf,
  PlainSpan,
  parentOf,
  type ToolUse,
  toolUseOf,
  traceOf,
  unpacked,
} from "../../formats/results/span.js";
import { momentOf } from "../../formats/results/values.js";

/** A span or a log record, whichever way it was written. */
export interface Item {
  trace: string | null;
  /** A span's own id, or that of the span in which a record was logged. */
  span: string | null;
  time: number | null;
  attributes: Attributes;
  resource: Attributes;
}

export interface TracedEvent extends Item {
  name: string | null;
  /** The span that it came in, if it is not a log record. */
  carrier: TracedSpan | null;
}

export interface TracedSpan extends Item {
  parent: string | null;
  use: ToolUse | null;
  /** What its status says, if it failed. */
  failure: string | null;
}

export interface Telemetry {
  spans: TracedSpan[];
  events: TracedEvent[];
  /** How many spans have fields of the wrong types. */
  malformed: number;
}

type Fields = Record<string, unknown>;

export function textIn(attributes: Attributes, ...names: string[]): string | null {
  const found = names.map((name) => attributes[name]).find((value) => value || value === 0);
  return typeof found === "string" || typeof found === "number" ? String(found) : null;
}

/** An item's own attribute, or else its resource's. */
export function stated({ attributes, resource }: Item, ...names: string[]): string | null {
  return textIn(attributes, ...names) ?? textIn(resource, ...names);
}

function objectsIn(parent: Fields, ...names: string[]): Fields[] {
  const name = names.find((each) => parent[each] !== undefined && parent[each] !== null);
  const list = name === undefined ? [] : parent[name];
  if (Array.isArray(list) && list.every(isJsonObject)) return list;
  throw new RungsError("invalid_input", `${name} must be a list of objects.`);
}

/** OTLP has hex, but a plain protobuf-to-JSON converter writes base64, and Python's console exporter puts 0x first. */
function hexId(id: unknown): string | null {
  if (typeof id !== "string") return null;
  const isBase64 = /^([\w+/-]{11}=|[\w+/-]{22}==)$/.test(id);
  const hex = isBase64 ? Buffer.from(id, "base64").toString("hex") : id.toLowerCase().replace(/^0x/, "");
  return /^[\da-f]{1,32}$/.test(hex) && /[^0]/.test(hex) ? hex : null;
}

/** The first that is set, in milliseconds. Each is in nanoseconds, or in ISO 8601. */
function timeOf(...given: unknown[]): number | null {
  const time = given.find((each) => (typeof each === "string" || typeof each === "number") && Number(each) !== 0);
  if (time === undefined) return null;
  if (!Number.isFinite(Number(time))) return momentOf(String(time));
  // A double holds such a time only to some hundred nanoseconds, which may put it in the millisecond before.
  return Number(time) > 0 ? Math.floor(Math.round(Number(time) / 1000) / 1000) : null;
}

function failureOf(given: unknown, attributes: Attributes): string | null {
  const status = isJsonObject(given) ? given : {};
  const type = textIn(attributes, "error.type");
  const failed = type !== null || /^2$|ERROR$/i.test(textIn(status, "code", "status_code") ?? "");
  return failed ? (textIn(status, "message", "description") ?? type ?? "Error") : null;
}

function addSpan(into: Telemetry, fields: Fields, resource: Attributes): void {
  const { data: plain } = PlainSpan.safeParse(fields);
  if (!plain) {
    into.malformed++;
    return;
  }
  const attributes = attributesOf(plain.attributes);
  const span: TracedSpan = {
    trace: hexId(traceOf(plain)),
    span: hexId(idOf(plain)),
    parent: hexId(parentOf(plain)),
    time: timeOf(plain.startTimeUnixNano, plain.start_time_unix_nano, plain.startTime, plain.start_time),
    attributes,
    resource,
    use: toolUseOf(plain, attributes),
    failure: failureOf(fields.status, attributes),
  };
  into.spans.push(span);
  for (const event of objectsIn(fields, "events", "span_events")) {
    into.events.push({
      trace: span.trace,
      span: span.span,
      time: timeOf(event.timeUnixNano, event.timestamp) ?? span.time,
      attributes: attributesOf(event.attributes),
      resource,
      name: textIn(event, "name", "event_name"),
      carrier: span,
    });
  }
}

function addLog(into: Telemetry, fields: Fields, resource: Attributes): void {
  const attributes = attributesOf(fields.attributes);
  const body = unpacked(fields.body);
  // Claude Code puts the full name in the body, and only its last part in `event.name`.
  const inBody = typeof body === "string" && body.startsWith("claude_code.") ? body : null;
  into.events.push({
    trace: hexId(fields.traceId),
    span: hexId(fields.spanId),
    time: timeOf(fields.timeUnixNano, fields.observedTimeUnixNano),
    attributes,
    resource,
    name: inBody ?? textIn(fields, "eventName") ?? textIn(attributes, "event.name"),
    carrier: null,
  });
}

function resourceOf({ resource }: Fields): Attributes {
  return attributesOf(isJsonObject(resource) ? resource.attributes : undefined);
}

/** Each document is an OTLP request, a Tempo export, or one plain span. Their nesting must already be bounded. */
export function telemetryOf(documents: readonly unknown[]): Telemetry {
  const found: Telemetry = { spans: [], events: [], malformed: 0 };
  for (const document of objectsIn({ "The export": documents }, "The export")) {
    if ("name" in document) addSpan(found, document, resourceOf(document));
    for (const source of objectsIn(document, "resourceSpans", "batches")) {
      const resource = resourceOf(source);
      for (const scope of objectsIn(source, "scopeSpans", "instrumentationLibrarySpans"))
        for (const span of objectsIn(scope, "spans")) addSpan(found, span, resource);
    }
    for (const source of objectsIn(document, "resourceLogs")) {
      const resource = resourceOf(source);
      for (const scope of objectsIn(source, "scopeLogs"))
        for (const log of objectsIn(scope, "logRecords")) addLog(found, log, resource);
    }
  }
  return found;
}
