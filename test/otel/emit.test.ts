import { AsyncLocalStorage } from "node:async_hooks";
import { once } from "node:events";
import { createServer } from "node:http";
import { gunzipSync } from "node:zlib";
import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, it, onTestFinished } from "vitest";
import { ToolCalls } from "../../src/adapters/frameworks/tool-call.js";
import { traced } from "../../src/adapters/otel.js";
import { exportSettings } from "../../src/features/otel/export-settings.js";
import { SpanExporter } from "../../src/features/otel/exporter.js";
import { credit, refund, site, until } from "../server/helpers.js";
import { world } from "../support/world.js";
import { receiver, TRACE } from "./helpers.js";

const AUTONOMOUS = { refund: { start: "autonomous" } };

function tracing() {
  const storage = new AsyncLocalStorage();
  context.setGlobalContextManager({
    active: () => storage.getStore() ?? ROOT_CONTEXT,
    with: (active, work, self, ...args) => storage.run(active, () => work.apply(self, args)),
    disable: () => storage.disable(),
  });
  onTestFinished(() => context.disable());
  const exporter = new InMemorySpanExporter();
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const within = (attributes, work) =>
    tracerProvider.getTracer("app").startActiveSpan("app", { attributes }, (span) => work().finally(() => span.end()));
  return { tracerProvider, within, spans: () => exporter.getFinishedSpans() };
}

it.each(["open", "connect"])("emits a child span for each verdict of guard and decide, through %s", async (door) => {
  const { rungs } = await world(AUTONOMOUS, { door });
  const { tracerProvider, within, spans } = tracing();
  const agent = traced(rungs, { tracerProvider }).agent("support");
  const failing = agent.guard("issue_refund", () => Promise.reject(new Error("private")));
  await within({}, async () => {
    await expect(failing({ note: "private" }, { run: "private" })).rejects.toThrow("private");
    await agent.decide({ tool: "other", args: {} });
    await expect(agent.decide({ tool: "", args: {} })).rejects.toThrow();
  });
  expect(() => agent.guard("issue_refund")).toThrow(/must be a function/);

  const [ran, denied, refused, parent] = spans();
  expect(spans().map((span) => span.parentSpanContext?.spanId)).toEqual([
    ...Array(3).fill(parent.spanContext().spanId),
    undefined,
  ]);
  expect(ran.attributes).toEqual({
    "rungs.decision.id": (await rungs.listDecisions()).items[0].id,
    "rungs.agent": "support",
    "rungs.version": "default",
    "rungs.tool": "issue_refund",
    "rungs.action": "refund",
    "rungs.verdict": "execute",
    "rungs.rule": "rung",
    "rungs.rung": "autonomous",
    "rungs.basis": "granted",
    "rungs.mode": "enforce",
  });
  expect([ran.status.code, denied.status.code, refused.status.code]).toEqual([0, 0, 2]);
  expect(denied.attributes).toMatchObject({ "rungs.verdict": "deny", "rungs.rule": "unmatched" });
  expect(refused.attributes).toEqual({ "error.type": "invalid_input" });
});

it("lets a receiver know the tool spans around and inside a guard as that one call", async () => {
  const s = await receiver(AUTONOMOUS);
  const { tracerProvider, within, spans } = tracing();
  const tool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "issue_refund" };
  const agent = traced(s.rungs, { tracerProvider }).agent("support");
  await within(tool, () => agent.guard("issue_refund", () => within(tool, async () => "done"))({ amount: 1 }));
  expect(spans()).toHaveLength(3);
  for (const span of spans())
    expect((await s.agent("POST /v1/traces", JsonTraceSerializer.serializeRequest([span]))).body).toEqual({});
  expect(await s.decisions()).toMatchObject([{ mode: "enforce", state: "succeeded" }]);
});

it("lets a receiver know a framework's tool span, which comes beside its decision's", async () => {
  const s = await receiver(AUTONOMOUS);
  const { tracerProvider, within, spans } = tracing();
  const calls = new ToolCalls(traced(s.rungs, { tracerProvider }).agent("support"), { run: "t" });
  await within({}, async () => {
    const leave = await calls.ask({ tool: "issue_refund", input: {}, id: "call_1" });
    const tool = { "gen_ai.tool.name": "issue_refund", "gen_ai.tool.call.id": "call_1" };
    await within(tool, () => calls.run(leave, {}, () => "done"));
  });
  await s.agent("POST /v1/traces", JsonTraceSerializer.serializeRequest(spans()));
  expect(await s.decisions()).toMatchObject([{ mode: "enforce", state: "succeeded" }]);
});

/** Answers each export with the next of `statuses`, then with 200. It never answers for a status of 0. */
async function collector(...statuses) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const sent = Buffer.concat(await request.toArray());
    const [{ resource, scopeSpans }] = JSON.parse(
      request.headers["content-encoding"] ? gunzipSync(sent) : sent,
    ).resourceSpans;
    requests.push({ path: request.url, headers: request.headers, resource, spans: scopeSpans[0].spans });
    const status = statuses.shift() ?? 200;
    if (status > 0) response.writeHead(status, { "retry-after": "0" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

it("exports a server's verdicts under the caller's traceparent, retries, and flushes as it stops", async () => {
  const { url, requests } = await collector(503);
  const environment = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/otlp/`,
    OTEL_EXPORTER_OTLP_HEADERS: "authorization=Basic%20a==, x-team=ops",
    OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
    OTEL_SERVICE_NAME: "gate",
  };
  const s = await site({ environment });
  const ask = (call, traceparent) =>
    s.agent("POST /v1/decisions", call, { headers: { traceparent, tracestate: "a=1" } });
  const { body } = await ask(refund("private"), `00-${TRACE}-00f067aa0ba902b7-01`);
  await ask(credit("unsampled"), `00-${TRACE}-00f067aa0ba902b7-00`);
  await ask(credit("invalid"), `00-${"0".repeat(32)}-00f067aa0ba902b7-01`);
  await s.close();

  const [refusedOnce, ...accepted] = requests;
  expect(refusedOnce).toMatchObject({
    path: "/otlp/v1/traces",
    headers: { authorization: "Basic a==", "x-team": "ops" },
    resource: { attributes: [{ key: "service.name", value: { stringValue: "gate" } }] },
  });
  const spans = accepted.flatMap((request) => request.spans);
  expect(spans).toMatchObject([
    { name: "rungs.decide", traceId: TRACE, parentSpanId: "00f067aa0ba902b7", traceState: "a=1" },
    { traceId: expect.stringMatching(/^(?!0{32})[\da-f]{32}$/) },
  ]);
  expect(spans[0].attributes).toContainEqual({ key: "rungs.decision.id", value: { stringValue: body.id } });
  expect(spans[1]).not.toHaveProperty("parentSpanId");
  expect(JSON.stringify(requests)).not.toContain("private");
});

it("drops spans, and says so, when the collector stalls", async () => {
  const { url, requests } = await collector(0);
  const warnings = [];
  const settings = exportSettings({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url, OTEL_EXPORTER_OTLP_TIMEOUT: "300" });
  const exporter = new SpanExporter(settings, { warn: (fields) => warnings.push(fields) });
  for (let count = 0; count < 9000; count++) exporter.add({ id: "dec_1" }, { took_ms: 1 });
  await until(() => warnings.length > 0);
  await exporter.close();
  expect(warnings[0].spans).toBeGreaterThanOrEqual(9000 - 8192);
  expect(requests[0].path).toBe("/");
  expect(new Set(requests.flatMap(({ spans }) => spans.map(({ spanId }) => spanId))).size).toBeLessThanOrEqual(8192);
});

it("exports nothing unless it is asked to, and starts even if it is asked wrongly", async () => {
  const endpoint = { OTEL_EXPORTER_OTLP_ENDPOINT: (await collector()).url };
  for (const env of [{}, { ...endpoint, OTEL_SDK_DISABLED: "TRUE" }, { ...endpoint, OTEL_TRACES_EXPORTER: "none" }])
    expect(exportSettings(env)).toBeNull();
  expect(() => exportSettings({ ...endpoint, OTEL_EXPORTER_OTLP_HEADERS: "a b=private" })).toThrow(
    /HEADERS has a name/,
  );
  const s = await site({ environment: { ...endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" } });
  expect(s.logs).toContainEqual(expect.objectContaining({ level: "warn", cause: expect.stringMatching(/grpc/) }));
});
