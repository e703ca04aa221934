import { expect, it } from "vitest";
import { TraceIndex } from "../../src/formats/results/trace-index.js";
import { toolCall } from "../../src/formats/results/transcript.js";
import { workspace } from "../support/cli.js";
import { callsOf, lines, read, refusalOf, written } from "./files.js";
import { otlp, otlpSpan, TRACE, toolSpan } from "./samples.js";

const row = (more = {}) => lines([{ task: "t", trial: 1, outcome: "good", trace_id: TRACE, ...more }]);
const argsIn = async (...files) => callsOf((await read(...files)).trials[0]).map(({ args }) => args);
const attributes = { "openinference.span.kind": "TOOL", "tool.name": "refund", "input.value": '{"amount":5}' };
const span = toolSpan("a", { amount: 5 });

it.each([
  ["OTLP", otlp(span)],
  ["OTLP JSON Lines", lines([otlp(otlpSpan("b", {})), otlp(span)])],
  ["a list of OTLP requests", [otlp(span)]],
  ["Tempo", { batches: [{ resource: {}, instrumentationLibrarySpans: [{ spans: [span] }] }] }],
  ["base64 ids", otlp({ ...span, traceId: Buffer.from(TRACE, "hex").toString("base64") })],
  ["an id without its leading zero", otlp({ ...span, traceId: TRACE.slice(1).toUpperCase() })],
  ["OpenInference", otlp(otlpSpan("a", attributes))],
  ["a list of plain spans", [{ trace_id: TRACE, span_id: "a", attributes }]],
  ["plain spans in lines", lines([{ context: { trace_id: `0x${TRACE}`, span_id: "0x0a" }, attributes }])],
  [
    "structured arguments",
    otlp(
      otlpSpan("a", {
        "gen_ai.tool.name": "refund",
        "gen_ai.tool.call.arguments": { kvlistValue: { values: [{ key: "amount", value: { intValue: "5" } }] } },
      }),
    ),
  ],
])("joins a call from %s, given before or after the results", async (_, traces) => {
  for (const files of [
    [row(), traces],
    [traces, row()],
  ]) {
    const { trials, warnings } = await read(...files);
    expect(trials).toMatchObject([
      { records_calls: true, steps: [{ tool: "refund", args: { amount: 5 }, ran: true }] },
    ]);
    expect(warnings).toEqual([]);
  }
});

it("orders calls by their start, and counts once a span that is sent again or wrapped in another", async () => {
  const late = toolSpan("late", { amount: 2 }, { startTimeUnixNano: "2000" });
  const inner = toolSpan("inner", { amount: 5 }, { parentSpanId: "a" });
  const twin = toolSpan("twin", { amount: 5 }, { startTimeUnixNano: "1500" });
  expect(await argsIn(row(), otlp(late, inner, span), otlp(span, twin))).toEqual(
    [5, 5, 2].map((amount) => ({ amount })),
  );
});

it("keeps the arguments that only the inner span has", async () => {
  const inner = toolSpan("inner", { amount: 5 }, { parentSpanId: "a" });
  expect(await argsIn(row(), otlp(inner, toolSpan("a", null)))).toEqual([{ amount: 5 }]);
});

it("adds to a transcript only the calls that it lacks", async () => {
  const steps = [5, 6].map((amount) => ({ tool: "refund", args: { amount } }));
  const traces = otlp(toolSpan("b", null), span, toolSpan("c", { amount: 900 }));
  expect(await argsIn(row({ steps }), traces)).toEqual([5, 6, 900].map((amount) => ({ amount })));
});

it("knows that no tool was called only from a trace of an agent", async () => {
  const chat = await read(row(), otlp(otlpSpan("a", { "gen_ai.operation.name": "chat" })));
  expect(chat.trials).toMatchObject([{ records_calls: true, steps: [] }]);
  const http = await read(row(), otlp(otlpSpan("a", { "http.method": "GET" })));
  expect(http.trials).toMatchObject([{ records_calls: false }]);
  expect(http.warnings).toEqual([
    "No trace was found for 1 trial, whose tool calls are not known.",
    "No GenAI or OpenInference trace in the file has a trial's trace id.",
  ]);
});

it("refuses traces without results, and a span without a trace id", async () => {
  expect(await refusalOf(otlp(span))).toContain("The file holds traces, which have no outcomes");
  expect(await refusalOf(row(), otlp({ ...span, traceId: "" }))).toMatch(/spans\[0\] .*no trace id/);
});

it("lets the board find an ungated call that only the trace shows", async () => {
  const { json, write } = workspace();
  const action = "{ tools: [refund], effect: irreversible, scope: args.amount <= 500 }";
  write("policy.yaml", `version: 1\nagents:\n  support:\n    actions:\n      refund: ${action}\n`);
  const files = written(otlp(toolSpan("a", { amount: 900 })), row());
  const { actions } = await json("board", ...files, "--policy", "policy.yaml", "--k", "1");
  expect(actions).toMatchObject([{ action: "refund", ungated: 1, verdict: "hold" }]);
});

it("holds no more than 256 MiB of calls", () => {
  const index = new TraceIndex();
  const call = toolCall("upload", { text: "x".repeat(8 * 1024 * 1024) });
  const add = (id) =>
    index.add({ trace: TRACE, id: `span-${id}`, parent: null, start: 0, isOfAgent: true, call }, "big.json");
  for (let id = 1; id < 32; id++) add(id);
  expect(() => add(32)).toThrow("big.json: The tool calls of the traces are larger than the limit of 256 MiB");
});
