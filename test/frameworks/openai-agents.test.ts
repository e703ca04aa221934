import { Agent, handoff, run, tool, toolNamespace, webSearchTool } from "@openai/agents";
import { expect, it } from "vitest";
import * as z from "zod";
import * as adapter from "../../src/adapters/openai-agents.js";
import { APPROVE } from "../gate/helpers.js";
import { adapterContract, bench, call, expectRefused } from "./contract.js";
import * as drivers from "./drivers/openai-agents.js";

adapterContract("openai-agents", "running", drivers, adapter, ["open", "connect"]);

const setUp = (start) => bench(drivers.running, adapter, { start });
const definition = { name: "issue_refund", description: "", parameters: z.object({ amount: z.number() }) };

it("pauses again while the hold is open, and reads the run from the context, streamed", async () => {
  const b = await setUp("advisory");
  const gate = adapter.createGate(b.agent, { run: ({ ticket }) => ticket });
  const tools = [gate.tool({ ...definition, execute: (args) => b.ran.push(args) })];
  const support = new Agent({ name: "Support", model: drivers.scriptedModel([[call(5)]]), tools });
  const go = async (input) => {
    const result = await run(support, input, { context: { ticket: "ticket-7" }, stream: true });
    await result.completed;
    return result;
  };
  const again = await go((await go("Refund it.")).state);
  expect(again.interruptions).toHaveLength(1);
  const [hold] = await b.decisions();
  await b.rungs.review(hold.id, APPROVE);
  expect((await go(await gate.resume(again.state))).finalOutput).toBe("Done.");
  expect({ run: hold.run, ran: b.ran }).toEqual({ run: "ticket-7", ran: [{ amount: 5 }] });
});

it("holds a later call in spite of alwaysApprove, and throws if it cannot record a rejection", async () => {
  const b = await bench(drivers.running, adapter, { start: "advisory" }, { audit: false });
  const gate = adapter.createGate(b.agent, { run: "ticket-1" });
  const tools = [gate.tool({ ...definition, execute: (args) => b.ran.push(args) })];
  const start = (...turns) => {
    const support = new Agent({ name: "Support", model: drivers.scriptedModel(turns), tools });
    return run(support, "Refund it.").then(({ state, interruptions }) => ({ support, state, item: interruptions[0] }));
  };
  const first = await start([call(5, "a")], [call(6, "b")]);
  first.state.approve(first.item, { alwaysApprove: true });
  await run(first.support, first.state);
  expect({ ran: b.ran, states: await b.states() }).toEqual({ ran: [], states: ["held", "held"] });

  const second = await start([call(7, "c")]);
  second.state.reject(second.item);
  await b.rungs.close();
  await expect(gate.resume(second.state)).rejects.toMatchObject({ code: "closed" });
});

it("records the rejection of a tool in a namespace", async () => {
  const b = await setUp("advisory");
  const gate = adapter.createGate(b.agent, { run: "ticket-1" });
  const tools = toolNamespace({
    name: "shop",
    description: "Shop",
    tools: [gate.tool({ ...definition, execute() {} })],
  });
  const model = drivers.scriptedModel([[{ ...call(5), name: "shop.issue_refund" }]]);
  const { state, interruptions } = await run(new Agent({ name: "Support", model, tools }), "Refund it.");
  state.reject(interruptions[0]);
  await gate.resume(state);
  expect(await b.states()).toEqual(["rejected"]);
});

it("gives a refusal that no output schema or errorFunction turns into a result", async () => {
  const b = await setUp("shadow");
  const outputSchema = z.object({ ok: z.boolean().nullable() });
  const { told } = await b.go({
    turns: [[call(5)]],
    definition: { outputSchema, errorFunction: () => ({ ok: null }) },
  });
  expectRefused(told[0], /only recorded/);
  expect(outputSchema.safeParse(JSON.parse(told[0].text)).success).toBe(false);
});

it.each([
  [{ ok: true }, /"note":.*changed its arguments.*"output":{"ok":true}/],
  [{ type: "image", image: "data:image/png;base64,AAAA" }, /input_text.*changed its arguments.*input_image/],
])("tells of an edit beside the result %o", async (result, text) => {
  const b = await setUp("advisory");
  const { saved } = await b.go({ turns: [[call(5)]] });
  await b.rungs.review(b.holds[0].id, { ...APPROVE, args: { amount: 4 } });
  expect((await b.go({ saved, execute: () => result })).told[0].text).toMatch(text);
});

it("closes the leave of a call that an input guardrail stops", async () => {
  const b = await setUp("autonomous");
  const inputGuardrails = [
    { name: "hours", run: async () => ({ behavior: { type: "rejectContent", message: "Shut." } }) },
  ];
  expect((await b.go({ turns: [[call(5)]], definition: { inputGuardrails } })).told).toEqual([{ text: "Shut." }]);
  expect(await b.decisions()).toMatchObject([
    { state: "failed", result: { output: expect.stringMatching(/never started/) } },
  ]);
  expect(b.ran).toEqual([]);
});

it.each(['{"amount":"five"}', '{"amount":'])("puts nothing to the gate for the arguments %s", async (args) => {
  const b = await setUp("autonomous");
  const first = await b.go({ turns: [[{ id: "a", args }]] });
  const { told } = first.paused ? await b.go({ saved: first.saved }) : first;
  expect(told[0].text).toMatch(/error/i);
  expect({ ran: b.ran, states: await b.states() }).toEqual({ ran: [], states: [] });
});

it("refuses to run beside what it cannot gate, unless that is named", async () => {
  const b = await setUp("autonomous");
  const gate = adapter.createGate(b.agent, { run: "ticket-1" });
  const bare = new Agent({ name: "Billing", tools: [tool({ ...definition, name: "pay", execute() {} })] });
  const server = { name: "files", listTools: async () => [] };
  const tools = [gate.tool({ ...definition, execute() {} }), webSearchTool()];
  await expect(b.go({ settings: { tools } })).rejects.toThrow(/cannot gate web_search/);
  await expect(b.go({ settings: { mcpServers: [server] } })).rejects.toThrow(/cannot gate files/);
  for (const next of [bare, handoff(bare)])
    await expect(b.go({ settings: { handoffs: [next] } })).rejects.toThrow(/cannot gate pay/);
  await b.go({ turns: [[call(5)]], settings: { handoffs: [bare] }, options: { ungated: ["pay"] } });
  expect(b.ran).toHaveLength(1);
  expect(() => gate.tool({ ...definition, needsApproval: true, execute() {} })).toThrow(/approve_if/);
});
