import { counted } from "../../ladder/wording.js";
import { refusal } from "../faults.js";
import { MAX_TRACED_BYTES, mebibytes } from "./limits.js";
import type { Span } from "./span.js";
import type { ToolCall, Trial } from "./trial.js";
import { digestOf } from "./values.js";

/** About what a trace or a call takes in memory beside its text. */
const OVERHEAD = 300;

interface Trace {
  files: Set<string>;
  /** By span id, since an exporter that retries writes a span again. As JSON, which is smaller than the objects. */
  calls: Map<string | symbol, { parent: string | null; start: number; json: string }>;
}

/** Holds the tool calls of traces until their trials come. */
export class TraceIndex {
  private readonly traces = new Map<string, Trace>();
  /** For each file with spans, whether any of them found its trial. */
  private readonly joined = new Map<string, boolean>();
  /** For each file of trials, how many have neither calls of their own nor a trace here. */
  private readonly untraced = new Map<string, number>();
  private bytes = 0;

  add({ trace: traceId, id, parent, start, isOfAgent, call }: Span, file: string): void {
    if (!this.joined.has(file)) this.joined.set(file, false);
    if (!isOfAgent) return;
    const key = keyOf(traceId);
    if (!this.traces.has(key)) this.bytes += OVERHEAD;
    const trace = this.traces.get(key) ?? { files: new Set(), calls: new Map() };
    this.traces.set(key, trace);
    trace.files.add(file);
    if (call) {
      const json = JSON.stringify(call);
      trace.calls.set(id ? keyOf(id) : Symbol(), { parent: parent && keyOf(parent), start, json });
      this.bytes += OVERHEAD + json.length;
    }
    if (this.bytes <= MAX_TRACED_BYTES) return;
    const message = `The tool calls of the traces are larger than the limit of ${mebibytes(MAX_TRACED_BYTES)}`;
    throw refusal([{ file, message, fix: "Export only the traces of these trials." }]);
  }

  join(trial: Trial, file: string): Trial {
    if (this.joined.size === 0) return trial;
    const trace = trial.trace_id === null ? undefined : this.traces.get(keyOf(trial.trace_id));
    if (!trace) {
      if (!trial.records_calls) this.untraced.set(file, (this.untraced.get(file) ?? 0) + 1);
      return trial;
    }
    for (const traceFile of trace.files) this.joined.set(traceFile, true);
    const own = trial.steps.filter((step) => step.kind === "call");
    return { ...trial, steps: [...trial.steps, ...beyond(own, callsOf(trace))], records_calls: true };
  }

  warningsOn(file: string): string[] {
    const untraced = this.untraced.get(file);
    return [
      ...(this.joined.get(file) === false
        ? ["No GenAI or OpenInference trace in the file has a trial's trace id."]
        : []),
      ...(untraced ? [`No trace was found for ${counted(untraced, "trial")}, whose tool calls are not known.`] : []),
    ];
  }
}

/** Ids come as hexadecimal in any case, with or without leading zeros, as base64, or within a `traceparent`. */
function keyOf(id: string): string {
  if (/^([\w+/-]{22}==|[\w+/-]{11}=)$/.test(id)) return keyOf(Buffer.from(id, "base64").toString("hex"));
  const hex = /^00-([\da-f]{32})-[\da-f]{16}-[\da-f]{2}$/i.exec(id)?.[1] ?? id.replace(/^0x|-/gi, "");
  return /^[\da-f]{12,32}$/i.test(hex) ? hex.toLowerCase().padStart(32, "0") : id;
}

/** Where two layers record one call, the inner span is a child of the outer. Either may lack the arguments. */
function callsOf({ calls }: Trace): ToolCall[] {
  const spans = new Map([...calls].map(([id, span]) => [id, { ...span, call: JSON.parse(span.json) as ToolCall }]));
  const kept = [...spans.values()].filter(({ parent, call }) => {
    const outer = spans.get(parent ?? "")?.call;
    if (!outer || outer === call || outer.tool !== call.tool) return true;
    outer.args ??= call.args;
    return call.args !== null && signatureOf(call) !== signatureOf(outer);
  });
  return kept.sort((a, b) => a.start - b.start).map(({ call }) => call);
}

/** The traced calls that the trial's own transcript lacks. Each of its own accounts for one. */
function beyond(own: ToolCall[], traced: ToolCall[]): ToolCall[] {
  const left = new Map<string, number>();
  const change = (key: string, by: number): unknown => left.set(key, (left.get(key) ?? 0) + by);
  const take = (key: string): boolean => (left.get(key) ?? 0) > 0 && Boolean(change(key, -1));
  for (const call of own.filter(({ ran }) => ran)) {
    change(signatureOf(call), 1);
    change(call.tool, 1);
  }
  return traced
    .filter((call) => call.args === null || !(take(signatureOf(call)) && take(call.tool)))
    .filter((call) => call.args !== null || !take(call.tool));
}

function signatureOf({ tool, args }: ToolCall): string {
  return digestOf([tool, args]);
}
