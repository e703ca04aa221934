import { jsonValues } from "./json-stream.js";
import type { Sink } from "./reader.js";
import { unreadable } from "./refusals.js";
import { bytesOf, type Source } from "./source.js";
import { PlainSpan, spanOf, traceOf } from "./span.js";
import { shaped } from "./values.js";

const TracedSpan = PlainSpan.refine((span) => traceOf(span) !== null, "it has no trace id");

export async function readTraces(source: Source, sink: Sink, at: string[]): Promise<void> {
  let count = 0;
  for await (const found of jsonValues(source.file, bytesOf(source, sink.progress), at)) {
    const span = shaped(TracedSpan, found, "OpenTelemetry");
    sink.span(spanOf(span, traceOf(span) ?? ""));
    count++;
  }
  if (count === 0) throw unreadable({ file: source.file }, "The file holds no spans");
}
