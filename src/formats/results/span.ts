import * as z from "zod";
import type { JsonObject } from "../../api/common.js";
import { isJsonObject } from "../../api/json.js";
import { toolCall } from "./transcript.js";
import type { ToolCall } from "./trial.js";
import { Anything, argsOf, listOf, momentOf, noteOf, Text, textOf } from "./values.js";

/** What the board takes from one span of a trace. */
export interface Span {
  trace: string;
  id: string | null;
  parent: string | null;
  /** Only for putting spans in order: exporters differ in the unit. */
  start: number;
  /** Whether it follows either convention. A trace without such a span would not show a tool call. */
  isOfAgent: boolean;
  call: ToolCall | null;
}

/** OTLP's own spelling, and those of exporters that write one plain object for each span. */
export const PlainSpan = z.object({
  traceId: Text,
  trace_id: Text,
  spanId: Text,
  span_id: Text,
  context: z.object({ trace_id: Text, span_id: Text }).nullish(),
  parentSpanId: Text,
  parent_span_id: Text,
  parent_id: Text,
  name: Text,
  span_kind: Anything,
  startTimeUnixNano: Anything,
  start_time_unix_nano: Anything,
  startTime: Anything,
  start_time: Anything,
  attributes: z
    .union([z.record(z.string(), z.unknown()), listOf(z.object({ key: z.string(), value: Anything }))])
    .optional(),
});
type PlainSpan = z.output<typeof PlainSpan>;
export type Attributes = Record<string, unknown>;

const KIND = "openinference.span.kind";
const ARGUMENTS = [
  "gen_ai.tool.call.arguments",
  "gcp.vertex.agent.tool_call_args",
  "tool_arguments",
  "tool.arguments",
  "input.value",
];
const RESULTS = [
  "gen_ai.tool.call.result",
  "gcp.vertex.agent.tool_response",
  "tool_response",
  "tool.output",
  "output.value",
];

export function traceOf(span: PlainSpan): string | null {
  return span.traceId || span.trace_id || span.context?.trace_id || null;
}

export function idOf(span: PlainSpan): string | null {
  return span.spanId || span.span_id || span.context?.span_id || null;
}

export function parentOf(span: PlainSpan): string | null {
  return span.parentSpanId || span.parent_span_id || span.parent_id || null;
}

export function attributesOf(attributes: unknown): Attributes {
  return isJsonObject(attributes) ? attributes : unpackedPairs(attributes);
}

export function spanOf(span: PlainSpan, trace: string): Span {
  const attributes = attributesOf(span.attributes);
  const start = span.startTimeUnixNano ?? span.start_time_unix_nano ?? span.startTime ?? span.start_time;
  const used = toolUseOf(span, attributes);
  const call = used && toolCall(used.tool, used.args, noteOf(textOf(used.result)));
  return {
    trace,
    id: idOf(span),
    parent: parentOf(span),
    start: Number(textOf(start)) || (momentOf(textOf(start)) ?? 0),
    isOfAgent: call !== null || KIND in attributes || Object.keys(attributes).some((key) => key.startsWith("gen_ai.")),
    call,
  };
}

export interface ToolUse {
  tool: string;
  /** Null when they were not recorded. */
  args: JsonObject | null;
  result: unknown;
}

export function toolUseOf({ name, span_kind }: PlainSpan, attributes: Attributes): ToolUse | null {
  const first = (keys: string[]): unknown => keys.map((key) => attributes[key]).find((value) => value !== undefined);
  const named = textOf(first(["gen_ai.tool.name", "tool.name"]));
  const operation = attributes["gen_ai.operation.name"];
  const kind = textOf(attributes[KIND] ?? span_kind)?.toUpperCase();
  const isTool = operation === "execute_tool" || kind === "TOOL" || (named && !operation && !(KIND in attributes));
  if (!isTool) return null;
  const tool = named || name?.replace(/^execute_tool /, "") || "(unnamed)";
  // Google's ADK sums up parallel calls in one more span.
  if (tool === "(merged tools)") return null;
  return { tool, args: byName(first(ARGUMENTS)), result: first(RESULTS) };
}

/** smolagents records a Python call. Arguments given by position have no names, so they count as not recorded. */
function byName(value: unknown): JsonObject | null {
  const args = argsOf(value);
  if (!Array.isArray(args?.args) || !isJsonObject(args.kwargs)) return args;
  return args.args.length === 0 ? args.kwargs : null;
}

function unpackedPairs(pairs: unknown): Attributes {
  const entries = Array.isArray(pairs) ? pairs.filter(isJsonObject) : [];
  return Object.fromEntries(entries.map(({ key, value }) => [key, unpacked(value)]));
}

/** OTLP wraps each value in an object whose one key is its type, and may write an integer as text. */
export function unpacked(wrapped: unknown): unknown {
  if (!isJsonObject(wrapped)) return wrapped;
  const [type = "", value = null] = Object.entries(wrapped)[0] ?? [];
  if (/^(int|double)/.test(type)) return Number(textOf(value));
  if (!isJsonObject(value)) return value;
  if (type.startsWith("kvlist")) return unpackedPairs(value.values);
  return Array.isArray(value.values) ? value.values.map(unpacked) : [];
}
