import { ToolMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { createAgent, createMiddleware, toolStrategy } from "langchain";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import * as adapter from "../../src/adapters/langchain.js";
import { APPROVE } from "../gate/helpers.js";
import { adapterContract, bench, call, expectRefused } from "./contract.js";
import * as drivers from "./drivers/langchain.js";

adapterContract("langchain", "withMiddleware", drivers, adapter, ["connect"]);
adapterContract("langchain", "withToolNode", drivers, adapter, ["open"]);

const definition = { name: "issue_refund", schema: z.object({ amount: z.number() }) };

describe.each(Object.entries({ withMiddleware: drivers.withMiddleware, withToolNode: drivers.withToolNode }))(
  "%s",
  (_, drive) => {
    const setUp = (start, place) => bench(drive, adapter, { start }, place);
    async function edited(tools, args, edit) {
      const b = await setUp("advisory");
      const { saved } = await b.go({ turns: [[{ id: "a", args }]], tools });
      await b.rungs.review(b.holds[0].id, { ...APPROVE, args: edit });
      return { shown: b.holds[0].args, ...(await b.go({ saved, tools })) };
    }

    it("puts every hold in an interrupt, under the thread's name", async () => {
      const b = await setUp("advisory");
      const { interrupts } = await b.go({ turns: [[call(1, "a"), call(2, "b")]], options: { run: undefined } });
      const holds = interrupts.flatMap(({ value }) => value.holds);
      expect(holds.map(({ id }) => id).sort()).toEqual((await b.decisions()).map(({ id }) => id).sort());
      expect(holds.map(({ run }) => run)).toEqual(["thread-1", "thread-1"]);
    });

    it("pauses again, with the approval unspent, on a resume value that it does not know or a gate that is down", async () => {
      const b = await setUp("advisory");
      const first = await b.go({ turns: [[call(5)]] });
      await b.rungs.review(b.holds[0].id, APPROVE);
      const second = await b.go({ saved: first.saved, resume: { decisions: [{ type: "reject" }] } });
      expect(second.interrupts[0].value.error).toMatch(/Resume with true/);
      const gone = await setUp("advisory", { audit: false });
      await gone.rungs.close();
      const third = await b.go({ saved: second.saved, agent: gone.agent });
      expect(third.interrupts[0].value.error).toMatch(/could not be put to the gate/);
      expect(b.ran).toEqual([]);
      expect((await b.go({ saved: third.saved })).told).toEqual([{ text: "refunded", error: false }]);
    });

    it("pauses both of two resumes that race on an open hold", async () => {
      const b = await setUp("advisory");
      const { saved } = await b.go({ turns: [[call(5)]] });
      const raced = await Promise.all([b.go({ saved }), b.go({ saved })]);
      expect(raced.map(({ interrupts }) => interrupts[0].value.holds.length)).toEqual([1, 1]);
    });

    it("resumes past a sibling whose arguments the gate cannot read", async () => {
      const b = await setUp("advisory");
      const schema = z.object({ amount: z.any() });
      const { saved } = await b.go({ schema, turns: [[call(5, "a"), call("\0", "b")]] });
      await b.rungs.review(b.holds[0].id, APPROVE);
      const { told } = await b.go({ schema, saved });
      expectRefused(
        told.find(({ error }) => error),
        /NUL/,
      );
      expect(b.ran).toEqual([{ amount: 5 }]);
    });

    it("records a streaming tool's result once it has returned", async () => {
      const b = await setUp("autonomous");
      async function* execute() {
        yield "working";
        return `was ${await b.states()}`;
      }
      expect((await b.go({ turns: [[call(5)]], execute })).told[0].text).toBe("was released");
      expect(await b.decisions()).toMatchObject([{ result: { status: "succeeded", output: "was released" } }]);
    });

    it("refuses in the form of a tool with an artifact", async () => {
      const b = await setUp("shadow");
      const tools = [tool(() => ["refunded", {}], { ...definition, responseFormat: "content_and_artifact" })];
      expectRefused((await b.go({ turns: [[call(5)]], tools })).told[0], /only recorded/);
    });

    it("tells of an edit in the message of a Command", async () => {
      const answer = (_, { toolCall }) =>
        new Command({ update: { messages: [new ToolMessage({ content: "refunded", tool_call_id: toolCall.id })] } });
      const { told } = await edited([tool(answer, definition)], { amount: 5 }, { amount: 4 });
      expect(told[0].text).toMatch(/changed its arguments.*\nrefunded/);
    });

    it("shows a date as text, and gives the tool its edit as a date", async () => {
      const schema = z.object({ due: z.string().transform((text) => new Date(text)) });
      const tools = [tool(({ due }) => `day ${due.getUTCDate()}`, { ...definition, schema })];
      const { shown, told } = await edited(tools, { due: "2026-03-04" }, { due: "2026-03-09" });
      expect(shown).toEqual({ due: "2026-03-04T00:00:00.000Z" });
      expect(told[0].text).toMatch(/\nday 9$/);
    });

    it("gates a tool that takes a string", async () => {
      const tools = [tool((text) => `got ${text}`, { name: "issue_refund" })];
      const { shown, told } = await edited(tools, { input: "all" }, { input: "half" });
      expect(shown).toEqual({ input: "all" });
      expect(told[0].text).toMatch(/\ngot half$/);
    });

    it("refuses a provider's tool, and leaves a named one its own interrupts", async () => {
      const b = await setUp("autonomous");
      await expect(b.go({ tools: [{ type: "web_search" }] })).rejects.toThrow(/cannot gate web_search/);
      const given = { tools: [tool(() => interrupt("Which?"), definition)], options: { ungated: ["issue_refund"] } };
      const { saved } = await b.go({ ...given, turns: [[call(5)]] });
      expect((await b.go({ ...given, saved, resume: "This." })).told[0].text).toBe("This.");
      expect(await b.states()).toEqual([]);
    });
  },
);

it("keeps an artifact from the model when a tool node runs again", async () => {
  const b = await bench(drivers.withToolNode, adapter, { start: "autonomous", approve_if: "args.amount > 5" });
  const tools = [tool(() => ["refunded", "private"], { ...definition, responseFormat: "content_and_artifact" })];
  const { saved } = await b.go({ turns: [[call(1, "a"), call(9, "b")]], tools });
  const { told } = await b.go({ saved, tools, reject: "Too much." });
  expect(told[0]).toEqual({ text: expect.stringMatching(/recorded result: "refunded"$/), error: false });
  expect(await b.states()).toEqual(["rejected", "succeeded"]);
});

it("gates a tool that other middleware brings", async () => {
  const b = await bench(drivers.withMiddleware, adapter, { start: "shadow" });
  const middleware = [createMiddleware({ name: "Shop", tools: [tool((args) => b.ran.push(args), definition)] })];
  expectRefused((await b.go({ turns: [[call(5)]], tools: [], settings: { middleware } })).told[0], /only recorded/);
  expect(b.ran).toEqual([]);
});

it("tells the model of a hold when there is no checkpointer, and lets a structured answer through", async () => {
  const b = await bench(drivers.withMiddleware, adapter, { start: "advisory" });
  const responseFormat = toolStrategy(z.object({ done: z.boolean() }));
  const model = drivers.scriptedModel([[call(5)], [{ id: "b", name: responseFormat[0].name, args: { done: false } }]]);
  const tools = [tool((args) => b.ran.push(args), definition)];
  const middleware = [adapter.gateMiddleware(b.agent, { run: "ticket-1" })];
  const result = await createAgent({ model, tools, middleware, responseFormat }).invoke({ messages: "Refund it." });
  expectRefused(drivers.toldTo(model)[0], /waiting for a person/);
  expect({ ran: b.ran, answer: result.structuredResponse }).toEqual({ ran: [], answer: { done: false } });

  await b.rungs.review((await b.decisions())[0].id, APPROVE);
  const again = drivers.scriptedModel([[call(5, "call_2")]]);
  await createAgent({ model: again, tools, middleware }).invoke({ messages: "Try again." });
  expect(b.ran).toEqual([{ amount: 5 }]);
});

it("throws when a tool is called by hand with no leave, or with no run", async () => {
  const b = await bench(drivers.withToolNode, adapter, { start: "shadow" });
  const [refund] = adapter.gateTools(b.agent, [tool((args) => b.ran.push(args), definition)]);
  const config = { configurable: { thread_id: "thread-1" } };
  await expect(refund.invoke({ amount: 5 }, config)).rejects.toThrow(/did NOT run. It was only recorded/);
  await expect(refund.call({ amount: 5 }, config)).rejects.toThrow(/did NOT run. It was only recorded/);
  await expect(refund.invoke({ amount: 5 })).rejects.toThrow(/belongs to no run/);
  expect(b.ran).toEqual([]);
});

it.each([
  [true, [1, 1, 9], ["succeeded", "succeeded", "succeeded"]],
  [{ reject: "No." }, [1, 1], ["rejected", "succeeded", "succeeded"]],
])("runs a node's own calls once, when it runs again on the resume %o", async (resume, ran, states) => {
  const b = await bench(drivers.withToolNode, adapter, { start: "autonomous", approve_if: "args.amount > 5" });
  const [refund] = adapter.gateTools(b.agent, [tool(({ amount }) => ({ nth: b.ran.push(amount) }), definition)]);
  let results = [];
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("pay", async () => {
      results = [await refund.invoke({ amount: 1 }), await refund.invoke({ amount: 1 })];
      await refund.invoke({ amount: 9 });
      return {};
    })
    .addEdge("__start__", "pay")
    .compile({ checkpointer: new MemorySaver() });
  const config = { configurable: { thread_id: "thread-1" } };
  const [hold] = (await graph.invoke({ messages: [] }, config)).__interrupt__[0].value.holds;
  if (resume === true) await b.rungs.review(hold.id, APPROVE);
  const resumed = graph.invoke(new Command({ resume }), config);
  await (resume === true ? resumed : expect(resumed).rejects.toThrow(/rejected and did NOT run/));
  expect([b.ran, results, await b.states()]).toEqual([ran, [{ nth: 1 }, { nth: 2 }], states]);
});

it("tells a gated tool of a hold on a call of its own, and does not wait for it", async () => {
  const b = await bench(drivers.withToolNode, adapter, { start: "autonomous", approve_if: "args.amount > 5" });
  const [inner] = adapter.gateTools(b.agent, [tool((args) => b.ran.push(args), definition)]);
  const tools = [tool((_, { configurable }) => inner.invoke({ amount: 9 }, { configurable }), definition)];
  expectRefused((await b.go({ turns: [[call(1)]], tools })).told[0], /waiting for a person/);
  expect(await b.states()).toEqual(["failed", "held"]);
});
