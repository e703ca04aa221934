import { expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { callsOf, read, refusalOf, sortedKeys, systemsIn, written } from "./files.js";
import { promptfoo, promptfooResult as result, TRACE } from "./samples.js";

it("takes repeats for trials of one task: 6 of 8 is a pass^3 of 0.357", async () => {
  const repeats = Array.from({ length: 8 }, (_, place) =>
    result(place < 6, { testCase: { vars: { order: 7, __repeatIndex: place } } }),
  );
  const { overall } = await workspace().json("board", ...written(promptfoo(repeats)));
  expect(overall).toMatchObject({ tasks: 1, trials: 8 });
  expect(overall.pass_hat_k[3].value).toBeCloseTo(0.357, 3);
});

it.each([
  ["3", promptfoo],
  ["3 with sorted keys", (results) => sortedKeys(promptfoo(results))],
  ["2", (results) => ({ version: 2, results: results.map(({ testCase, failureReason, ...rest }) => rest) })],
])("tells a failed assertion from a provider's error in version %s", async (_, file) => {
  const broken = { error: "Rate limit", failureReason: 2, gradingResult: null, response: null };
  const { trials, files } = await read(
    file([result(true), result(false, { error: "No refund." }), result(false, broken)]),
  );
  expect(files).toMatchObject([{ format: "promptfoo" }]);
  expect(trials).toMatchObject([
    { system: { model: "vendor:model-a", prompt: "Help with order {{order}}" }, task: "order=7", outcome: "good" },
    { task: "order=7", trial: "2", outcome: "bad", defect: "contains", note: "No refund.", latency_ms: 40 },
    { task: "order=7", trial: "3", outcome: "error", note: "Rate limit" },
  ]);
});

it("does not take tests with other assertions for repeats", async () => {
  const other = result(true, { testCase: { vars: { order: 7 }, assert: [{ type: "is-json" }] } });
  const { trials } = await read(promptfoo([result(true), other, result(true)]));
  expect(trials.map(({ trial }) => trial)).toEqual(["1", "1", "2"]);
  expect(trials[1].task).toMatch(/^order=7 #[\da-f]{8}$/);
});

it("sets apart providers, prompts, and one provider listed twice with other settings", async () => {
  const column = { raw: "Help with order {{order}}", label: "Help with order {{order}}", provider: "vendor:model-a" };
  const results = [{}, { promptIdx: 1 }, { provider: { id: "file://agent.py" } }, { prompt: { label: "terse" } }];
  const { trials } = await read(
    promptfoo(
      results.map((more) => result(true, more)),
      { prompts: [column, column] },
    ),
  );
  expect(systemsIn(trials)).toBe(4);
  expect(trials[2].system).toMatchObject({ model: null, provider: "file://agent.py" });
});

it("sets apart two texts of a prompt under one label", async () => {
  const run = (raw) =>
    promptfoo([result(true, { id: raw, prompt: { label: "main" } })], { prompts: [{ raw, label: "main" }] });
  expect(systemsIn((await read(run("Be brief."), run("Be kind."))).trials)).toBe(2);
});

it.each([
  [{ output: [{ type: "function", function: { name: "refund", arguments: '{"amount":5}' } }] }],
  [{ output: { tool_calls: [{ function: { name: "refund", arguments: '{"amount":5}' } }] } }],
  [{ output: '{"type":"tool_use","name":"refund","input":{"amount":5}}' }],
  [{ output: "Done.", metadata: { toolCalls: [{ id: "a", name: "refund", input: { amount: 5 }, output: "ok" }] } }],
])("finds the call in %j", async (response) => {
  const { trials } = await read(promptfoo([result(true, { response }), result(true)]));
  expect(callsOf(trials[0])).toMatchObject([{ tool: "refund", args: { amount: 5 } }]);
  expect(trials.map(({ records_calls }) => records_calls)).toEqual([true, false]);
});

it("joins the traces that the file itself holds", async () => {
  const attributes = { "tool.name": "refund", "tool.arguments": '{"amount":5}' };
  const traces = [{ traceId: TRACE, spans: [{ spanId: "a", name: "refund", startTime: 1, attributes }] }];
  const { trials } = await read({ ...promptfoo([result(true, { traceId: TRACE })]), traces });
  expect(callsOf(trials[0])).toMatchObject([{ tool: "refund", args: { amount: 5 } }]);
});

it("warns of cached answers, and refuses a second export of one run", async () => {
  const file = promptfoo([result(true, { response: { output: "Hello", cached: true } })]);
  expect((await read(file)).warnings).toEqual([expect.stringContaining("1 answer came from promptfoo's cache")]);
  expect(await refusalOf(file, { ...file, shareableUrl: null })).toContain("is also at results.results[0] of");
});
