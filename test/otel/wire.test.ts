import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import * as logsJson from "@opentelemetry/exporter-logs-otlp-http";
import * as logsProto from "@opentelemetry/exporter-logs-otlp-proto";
import * as tracesJson from "@opentelemetry/exporter-trace-otlp-http";
import * as tracesProto from "@opentelemetry/exporter-trace-otlp-proto";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { openLedger } from "../../src/app/ledger.js";
import { listDecisions } from "../../src/core/decisions/read.js";
import { importTelemetry } from "../../src/features/otel/file.js";
import { decodeRequest } from "../../src/features/otel/protobuf.js";
import { telemetryOf } from "../../src/features/otel/records.js";
import { sharedData, WITHOUT_DATA } from "../support/shared-data.js";
import { policyText, scratchFolder } from "../support/world.js";
import { evaluation, logs, OBSERVED, receiver, toolSpan, traces } from "./helpers.js";

const PROTOBUF = { "content-type": "application/x-protobuf" };

/** A failed tool call and an evaluation of it, as the OpenTelemetry SDK makes them. */
async function recorded() {
  const [spans, records] = [new InMemorySpanExporter(), new InMemoryLogRecordExporter()];
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).getTracer("test");
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "issue_refund",
    "gen_ai.tool.call.arguments": '{"note":"déjà vu"}',
    "session.id": 812,
    others: [1.5, 2],
    flag: true,
  };
  const span = tracer.startSpan("execute_tool issue_refund", { attributes, startTime: new Date() });
  span.addEvent("retrying").setStatus({ code: SpanStatusCode.ERROR, message: "declined" }).end();
  const provider = new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter: records })] });
  provider.getLogger("test").emit({
    context: trace.setSpan(ROOT_CONTEXT, span),
    eventName: "gen_ai.evaluation.result",
    body: { nested: { list: [1, "two"] } },
    attributes: {
      "gen_ai.evaluation.name": "accuracy",
      "gen_ai.evaluation.score.label": "fail",
      "gen_ai.evaluation.score.value": 0.25,
    },
  });
  await provider.forceFlush();
  return { spans: spans.getFinishedSpans(), records: records.getFinishedLogRecords() };
}

it.each([
  ["JSON", "none", tracesJson, logsJson],
  ["JSON", "gzip", tracesJson, logsJson],
  ["protobuf", "none", tracesProto, logsProto],
  ["protobuf", "gzip", tracesProto, logsProto],
])("takes what the real exporters send as %s, compression %s", async (_, compression, forTraces, forLogs) => {
  const s = await receiver();
  const send = async (Exporter, path, { token }, items) => {
    const exporter = new Exporter({ url: s.url + path, compression, headers: { authorization: `Bearer ${token}` } });
    const { error } = await new Promise((resolve) => exporter.export(items, resolve));
    await exporter.shutdown();
    return error?.code;
  };
  const { spans, records } = await recorded();
  expect(await send(forTraces.OTLPTraceExporter, "/v1/traces", { token: "wrong" }, spans)).toBe(401);
  expect(await send(forTraces.OTLPTraceExporter, "/v1/traces", s.agent, spans)).toBeUndefined();
  expect(await send(forLogs.OTLPLogExporter, "/v1/logs", s.evaluator, records)).toBeUndefined();
  expect(await s.decisions()).toMatchObject([
    {
      run: "812",
      args: { note: "déjà vu" },
      result: { status: "failed", output: "declined" },
      evidence: { picked: true, judgments: [{ good: false, scores: { accuracy: 0.25 } }] },
    },
  ]);
});

it("answers protobuf in kind, and bad input in OTLP's own form", async () => {
  const s = await receiver();
  const request = ProtobufTraceSerializer.serializeRequest((await recorded()).spans);
  const post = async (who, body, headers) => {
    const response = await who.open("POST /v1/traces", body, { headers });
    const bytes = Buffer.from(await response.arrayBuffer());
    return { status: response.status, type: response.headers.get("content-type"), bytes };
  };
  expect(ProtobufTraceSerializer.deserializeResponse((await post(s.evaluator, request, PROTOBUF)).bytes)).toEqual({
    partialSuccess: { rejectedSpans: 1, errorMessage: "The evaluator role may not put calls to the gate." },
  });
  expect(await post(s.agent, new Uint8Array(), PROTOBUF)).toMatchObject({ status: 200, bytes: { length: 0 } });

  const field = (number, bytes) => new BinaryWriter().tag(number, 2).bytes(bytes).finish();
  let value = new Uint8Array();
  for (let level = 0; level < 100; level++) value = field(5, field(1, value));
  const deep = [2, 1, 1, 1].reduce((inner, number) => field(number, inner), value);
  const gzip = { "content-encoding": "gzip" };
  for (const [body, headers, status, code, message] of [
    [request.subarray(0, -3), PROTOBUF, 400, 3, /not an OTLP export/],
    [deep, PROTOBUF, 413, 8, /nested/],
    [Buffer.alloc(900_000, Buffer.from([0x0a, 0])), PROTOBUF, 413, 8, /400,000/],
    [gzipSync(Buffer.alloc(9 << 20)), { ...PROTOBUF, ...gzip }, 413, 8, /Decompressed/],
    ["{}", gzip, 400, 3, /gzip/],
    [gzipSync("{}").subarray(0, -6), gzip, 400, 3, /gzip/],
    ["{}", { "content-encoding": "zstd" }, 415, 3, /gzip/],
    ["{}", { "content-type": "text/plain" }, 415, 3, /protobuf/],
    ["{", {}, 400, 3, /JSON/],
    ['{"resourceSpans":[7]}', {}, 400, 3, /list of objects/],
    [`{"a":${"[".repeat(500)}${"]".repeat(500)}}`, {}, 413, 8, /nested/],
  ]) {
    const reply = await post(s.agent, body, headers);
    const inKind = headers["content-type"] === PROTOBUF["content-type"];
    expect(reply, String(message)).toMatchObject({
      status,
      type: inKind ? headers["content-type"] : "application/json",
    });
    const said = inKind ? { code: reply.bytes[1], message: String(reply.bytes.subarray(4)) } : JSON.parse(reply.bytes);
    expect(said).toEqual({ code, message: expect.stringMatching(message) });
  }
  expect(await s.decisions()).toEqual([]);
});

it("reads damaged protobuf to an end, or refuses it", async () => {
  const request = ProtobufTraceSerializer.serializeRequest((await recorded()).spans);
  const edits = fc.array(fc.tuple(fc.nat(request.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const survives = (changes) => {
    const bytes = Uint8Array.from(request);
    for (const [at, byte] of changes) bytes[at] = byte;
    try {
      return telemetryOf([decodeRequest("traces", bytes)]).spans.length <= 1;
    } catch (error) {
      return error.code === "invalid_input";
    }
  };
  fc.assert(fc.property(edits, survives), { seed: 6, numRuns: 1000 });
});

async function embedded() {
  const folder = scratchFolder();
  const write = (content) => {
    writeFileSync(join(folder, "file"), content);
    return join(folder, "file");
  };
  const { services, identity, close } = await openLedger({ db: ":memory:", policy: write(policyText(OBSERVED)) });
  onTestFinished(close);
  const session = { ...services, identity };
  const take = (content, agent = "support") => importTelemetry(session, write(content), { agent });
  return { take, decisions: async () => (await listDecisions(session, {})).items };
}

it("takes in a file without a server, in each form", async () => {
  const { take } = await embedded();
  const tool = toolSpan();
  const lines = [logs(evaluation(tool, "pass")), traces(tool)].map((each) => JSON.stringify(each)).join("\r\n");
  expect(await take(`\uFEFF${lines}\n\n`)).toMatchObject({ observed: 1, outcomes: 1, rejected: 0 });
  expect(await take(gzipSync(lines))).toMatchObject({ observed: 0, outcomes: 0, known: 2 });
  expect(await take(ProtobufTraceSerializer.serializeRequest((await recorded()).spans))).toMatchObject({ observed: 1 });
  await expect(take(`${lines}\n{`)).rejects.toThrow(/at line 3/);
  await expect(take("{}")).rejects.toThrow(/no spans/);
  await expect(take(lines, "suport")).rejects.toThrow(/suport/);
});

it.for([
  ["agentevals-tempo_export_with_batches.json", [{ tool: "helm_list_releases", run: expect.stringMatching(/^ctx-/) }]],
  ["otlp-rag_earnings_agent.json", []],
  [
    "strands-pydantic_ai_live_spans.json",
    [{ tool: "get_weather", args: { city: "Seattle" }, result: { output: "62°F, cloudy with light rain" } }],
  ],
  ["strands-smolagents_live_spans.json", [{ args: { query: "population of Tokyo" } }, { tool: "final_answer" }]],
])("finds the tool calls in %s, once", async ([name, calls], { skip }) => {
  const path = sharedData(`traces/${name}`) ?? skip(WITHOUT_DATA);
  const { take, decisions } = await embedded();
  const content = readFileSync(path);
  expect(await take(content)).toMatchObject({ observed: calls.length, rejected: 0 });
  expect(await take(content)).toMatchObject({ observed: 0, known: calls.length });
  expect(await decisions()).toMatchObject(calls);

  const s = await receiver();
  const documents = [JSON.parse(content)].flat();
  for (const body of "name" in documents[0] ? [traces(...documents)] : documents)
    expect((await s.agent("POST /v1/traces", body)).body).toEqual({});
  expect(await s.decisions()).toMatchObject(calls);
});
