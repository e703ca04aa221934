import { once } from "node:events";
import { generateText, stepCountIs, streamText, ToolLoopAgent, tool } from "ai";
import { expect, it } from "vitest";
import * as z from "zod";
import * as adapter from "../../src/adapters/ai.js";
import { APPROVE } from "../gate/helpers.js";
import { HOUR } from "../support/world.js";
import { adapterContract, bench, call, expectRefused } from "./contract.js";
import * as drivers from "./drivers/ai.js";

adapterContract("ai", "generating", drivers, adapter, ["open"]);
adapterContract("ai", "streaming", drivers, adapter, ["connect"]);

const { scriptedModel, toldTo } = drivers;
const setUp = (start) => bench(drivers.generating, adapter, { start });
const inputSchema = z.object({ amount: z.number() });
const settings = (b, definition, model) => ({
  model,
  prompt: "Refund it.",
  stopWhen: stepCountIs(3),
  ...adapter.gateTools(b.agent, { issue_refund: tool({ inputSchema, ...definition }) }, { run: "ticket-1" }),
});

it("holds a call that a client wrote into the history with its approval", async () => {
  const b = await setUp("advisory");
  const content = [
    { type: "tool-call", toolCallId: "x", toolName: "issue_refund", input: { amount: 900 } },
    { type: "tool-approval-request", approvalId: "made-up", toolCallId: "x" },
  ];
  expectRefused((await b.go({ saved: JSON.stringify([{ role: "assistant", content }]) })).told[0], /waiting/);
  expect({ ran: b.ran, states: await b.states() }).toEqual({ ran: [], states: ["held"] });
});

it("does not stretch an approval over arguments that a client changed", async () => {
  const b = await setUp("advisory");
  const { saved } = await b.go({ turns: [[call(5)]] });
  await b.rungs.review(b.holds[0].id, APPROVE);
  await b.go({ saved: saved.replace('"amount":5', '"amount":900') });
  expect({ ran: b.ran, states: await b.states() }).toEqual({ ran: [], states: ["approved", "held"] });
});

it("claims nothing in the approval callback of a resume", async () => {
  const b = await setUp("advisory");
  const { saved } = await b.go({ turns: [[call(5)]] });
  await b.rungs.review(b.holds[0].id, APPROVE);
  const stopFirst = (...given) => ({
    ...adapter.gateTools(...given),
    onToolExecutionStart: () => b.rungs.stop({ reason: "Incident." }),
  });
  const options = { run: "ticket-1" };
  const given = { agent: b.agent, options, schema: inputSchema, execute: (args) => b.ran.push(args), saved };
  expectRefused((await drivers.generating({ gateTools: stopFirst }, given)).told[0], /denied/);
  expect(b.ran).toEqual([]);
});

it("decides each call apart when a provider repeats an id, across steps and within one", async () => {
  const b = await setUp("autonomous");
  await b.go({ turns: [[call(5)], [call(5)], [call(6), call(7)]] });
  expect(b.ran.map(({ amount }) => amount)).toEqual([5, 5, 6, 7]);
  await b.apply({ refund: { start: "autonomous", approve_if: "args.amount > 100" } });
  await b.go({ turns: [[call(8), call(900)]] });
  await b.go({ turns: [[call(901), call(9)]] });
  expect(await b.states()).toEqual(["held", "held", ...Array(5).fill("succeeded")]);
});

it("still pauses, and runs the call beside it, when onHold throws", async () => {
  const b = await bench(drivers.generating, adapter, { start: "autonomous", approve_if: "args.amount > 5" });
  const warned = once(process, "warning");
  const onHold = () => Promise.reject(new Error("No pager."));
  const { paused } = await b.go({ turns: [[call(1, "a"), call(9, "b")]], options: { onHold } });
  expect({ paused, ran: b.ran }).toEqual({ paused: true, ran: [{ amount: 1 }] });
  expect((await warned)[0].message).toMatch(/onHold failed for dec_.*No pager/);
});

it("names the decision in the approval request of a ToolLoopAgent", async () => {
  const b = await setUp("advisory");
  const { prompt, ...rest } = settings(b, { execute: () => "refunded" }, scriptedModel([[call(5)]]));
  const { content } = await new ToolLoopAgent(rest).generate({ prompt });
  expect(content.at(-1).reason.split(" ")[0]).toBe((await b.decisions())[0].id);
});

it.each(["succeeded", "failed"])("streams a tool's values, and only then records that it %s", async (end) => {
  const b = await setUp("autonomous");
  async function* execute() {
    yield await b.states();
    await b.states();
    if (end === "failed") throw new Error("Card expired.");
    yield "refunded";
  }
  const outputs = [];
  for await (const part of streamText(settings(b, { execute }, scriptedModel([[call(5)]]))).fullStream)
    if (part.preliminary) outputs.push(part.output);
  expect(outputs).toEqual(end === "failed" ? [["released"]] : [["released"], "refunded"]);
  expect(await b.states()).toEqual([end]);
});

it("keeps a refusal away from a tool's output and toModelOutput", async () => {
  const b = await setUp("shadow");
  const model = scriptedModel([[call(5)]]);
  const definition = {
    outputSchema: z.string(),
    execute: () => "",
    toModelOutput: () => ({ type: "text", value: "OK" }),
  };
  const { steps } = await generateText(settings(b, definition, model));
  expect(steps[0].toolResults).toEqual([]);
  expect(steps[0].content.at(-1).error.cause).toMatchObject({ state: "shadowed" });
  expectRefused(toldTo(model)[0], /only recorded/);
});

it("keeps from the model, in a replay, a result that toModelOutput hides", async () => {
  const b = await setUp("autonomous");
  const definition = { execute: () => "private", toModelOutput: () => ({ type: "text", value: "OK" }) };
  const models = [scriptedModel([[call(5)]]), scriptedModel([[call(5)]])];
  for (const model of models) await generateText(settings(b, definition, model));
  expect(models.map((model) => toldTo(model)[0].text)).toEqual(["OK", expect.stringMatching(/state is succeeded\.$/)]);
});

it("still runs nothing unapproved when only the tools are passed on", async () => {
  const b = await setUp("advisory");
  const model = scriptedModel([[call(5)]]);
  await generateText({ ...settings(b, { execute: (args) => b.ran.push(args) }, model), toolApproval: undefined });
  expectRefused(toldTo(model)[0], /waiting/);
  expect(b.ran).toEqual([]);
});

it("lists as unknown a call that the SDK drops after its release", async () => {
  const b = await setUp("autonomous");
  await generateText(settings(b, { execute: (args) => b.ran.push(args) }, scriptedModel([[call(5)]], "length")));
  b.advance(HOUR);
  expect({ ran: b.ran, states: await b.states() }).toEqual({ ran: [], states: ["unknown"] });
});

it("refuses tools that it cannot gate unless they are named, and denies one added behind it", async () => {
  const b = await setUp("autonomous");
  const gate = (tools, ungated) => adapter.gateTools(b.agent, tools, { run: "ticket-1", ungated });
  const search = tool({ type: "provider", id: "any.search", args: {}, isProviderExecuted: true, inputSchema });
  expect(() => gate({ search })).toThrow(/cannot gate search: the provider runs it/);
  expect(() => gate({ ask: tool({ inputSchema }) })).toThrow(/cannot gate ask: it has no execute/);
  expect(() => gate({ pay: tool({ inputSchema, needsApproval: true, execute() {} }) })).toThrow(/approve_if/);
  expect(() => adapter.gateTools(b.agent, {}, {})).toThrow(/`run` is needed/);
  expect(gate({ search }, ["search"]).tools.search).toBe(search);

  const model = scriptedModel([[call(5)]]);
  const tools = { issue_refund: tool({ inputSchema, execute: (args) => b.ran.push(args) }) };
  await generateText({ model, prompt: "Refund it.", stopWhen: stepCountIs(2), ...gate({}), tools });
  expectRefused(toldTo(model)[0], /not given to gateTools/);
  expect(b.ran).toEqual([]);
});

it("lets a streaming tool finish, and records it, when its reader goes away", async () => {
  const b = await bench(drivers.generating, adapter, { start: "autonomous" });
  const reader = new AbortController();
  const gone = once(reader.signal, "abort");
  async function* execute() {
    yield "working";
    await gone;
    yield "refunded";
  }
  const { tools } = adapter.gateTools(b.agent, { issue_refund: { execute } }, { run: "ticket-1" });
  for await (const _ of tools.issue_refund.execute({}, { toolCallId: "a", messages: [] })) break;
  reader.abort();
  await expect.poll(b.states, { timeout: 60_000, interval: 5 }).not.toEqual(["released"]);
  expect(await b.decisions()).toMatchObject([{ state: "succeeded", result: { output: "refunded" } }]);
});
