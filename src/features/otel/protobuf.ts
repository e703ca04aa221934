import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { RungsError } from "../../api/errors.js";

export type Signal = "traces" | "logs";

/** The same bounds as a JSON body has. */
const MAX_DEPTH = 70;
const MAX_PARTS = 400_000;

const hex = (reader: BinaryReader): string => Buffer.from(reader.bytes()).toString("hex");
const SCALARS = {
  text: [WireType.LengthDelimited, (reader) => reader.string()],
  hex: [WireType.LengthDelimited, hex],
  base64: [WireType.LengthDelimited, (reader) => Buffer.from(reader.bytes()).toString("base64")],
  bool: [WireType.Varint, (reader) => reader.bool()],
  enum: [WireType.Varint, (reader) => reader.int32()],
  int: [WireType.Varint, (reader) => String(reader.int64())],
  double: [WireType.Bit64, (reader) => reader.double()],
  time: [WireType.Bit64, (reader) => String(reader.fixed64())],
} satisfies Record<string, [WireType, (reader: BinaryReader) => unknown]>;

type Message =
  | Signal
  | `${"Resource" | "Scope"}${"Spans" | "Logs"}`
  | "Resource"
  | "Span"
  | "Event"
  | "Status"
  | "Log"
  | "Pair"
  | "Value"
  | "Values"
  | "Pairs";
type Field = [name: string, type: Message | keyof typeof SCALARS, repeated?: "repeated"];

const attributes: Field = ["attributes", "Pair", "repeated"];

/** The fields that Rungs reads, by their numbers in opentelemetry-proto, with the names that they have in OTLP's JSON. */
const MESSAGES: Record<Message, Record<number, Field>> = {
  traces: { 1: ["resourceSpans", "ResourceSpans", "repeated"] },
  logs: { 1: ["resourceLogs", "ResourceLogs", "repeated"] },
  ResourceSpans: { 1: ["resource", "Resource"], 2: ["scopeSpans", "ScopeSpans", "repeated"] },
  ResourceLogs: { 1: ["resource", "Resource"], 2: ["scopeLogs", "ScopeLogs", "repeated"] },
  Resource: { 1: attributes },
  ScopeSpans: { 2: ["spans", "Span", "repeated"] },
  ScopeLogs: { 2: ["logRecords", "Log", "repeated"] },
  Span: {
    1: ["traceId", "hex"],
    2: ["spanId", "hex"],
    4: ["parentSpanId", "hex"],
    5: ["name", "text"],
    7: ["startTimeUnixNano", "time"],
    9: attributes,
    11: ["events", "Event", "repeated"],
    15: ["status", "Status"],
  },
  Event: { 1: ["timeUnixNano", "time"], 2: ["name", "text"], 3: attributes },
  Status: { 2: ["message", "text"], 3: ["code", "enum"] },
  Log: {
    1: ["timeUnixNano", "time"],
    5: ["body", "Value"],
    6: attributes,
    9: ["traceId", "hex"],
    10: ["spanId", "hex"],
    11: ["observedTimeUnixNano", "time"],
    12: ["eventName", "text"],
  },
  Pair: { 1: ["key", "text"], 2: ["value", "Value"] },
  Value: {
    1: ["stringValue", "text"],
    2: ["boolValue", "bool"],
    3: ["intValue", "int"],
    4: ["doubleValue", "double"],
    5: ["arrayValue", "Values"],
    6: ["kvlistValue", "Pairs"],
    7: ["bytesValue", "base64"],
  },
  Values: { 1: ["values", "Value", "repeated"] },
  Pairs: { 1: ["values", "Pair", "repeated"] },
};

/** An export request, as it would be in OTLP's JSON. */
export function decodeRequest(signal: Signal, bytes: Uint8Array): object {
  const reader = new BinaryReader(bytes);
  let parts = 0;

  function fieldValue(type: Field[1], wire: WireType, depth: number): unknown {
    const scalar = type in SCALARS ? SCALARS[type as keyof typeof SCALARS] : null;
    if (wire !== (scalar?.[0] ?? WireType.LengthDelimited)) throw new RangeError("a field has the wrong wire type");
    if (scalar) return scalar[1](reader);
    const length = reader.uint32();
    return message(type as Message, reader.pos + length, depth + 1);
  }

  function message(type: Message, end: number, depth: number): object {
    if (depth > MAX_DEPTH) throw new RungsError("too_large", `The body is nested deeper than ${MAX_DEPTH} levels.`);
    if (++parts > MAX_PARTS) throw new RungsError("too_large", "The body has over 400,000 messages.");
    const fields: Record<string, unknown> = {};
    while (reader.pos < end) {
      const [number, wire] = reader.tag();
      const field = MESSAGES[type][number];
      if (!field) {
        reader.skip(wire, number);
        continue;
      }
      const [name, inner, repeated] = field;
      const value = fieldValue(inner, wire, depth);
      const list = fields[name];
      if (Array.isArray(list)) list.push(value);
      else fields[name] = repeated ? [value] : value;
    }
    if (reader.pos > end) throw new RangeError("a field runs past the end of its message");
    return fields;
  }

  try {
    return message(signal, bytes.length, 0);
  } catch (error) {
    if (error instanceof RungsError) throw error;
    throw new RungsError("invalid_input", `This is not an OTLP export of ${signal} in protobuf.`, { cause: error });
  }
}

/** Both a partial success and a `google.rpc.Status` are a number and then a text. */
export function encodeNumberAndText(number: number, text: string): Uint8Array<ArrayBuffer> {
  return new BinaryWriter()
    .tag(1, WireType.Varint)
    .int32(number)
    .tag(2, WireType.LengthDelimited)
    .string(text)
    .finish();
}

export function encodePartialSuccess(rejected: number, message: string): Uint8Array<ArrayBuffer> {
  return new BinaryWriter().tag(1, WireType.LengthDelimited).bytes(encodeNumberAndText(rejected, message)).finish();
}
