import { deserialize, serialize } from "node:v8";
import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { tool } from "@langchain/core/tools";
import { Command, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { createAgent } from "langchain";

for (const name of ["LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"])
  delete process.env[name];

export function scriptedModel(turns) {
  const model = fakeModel();
  for (const calls of turns) {
    const tool_calls = calls.map((call) => ({ name: "issue_refund", type: "tool_call", ...call }));
    model.respond(new AIMessage({ content: "", tool_calls }));
  }
  return model.respond(new AIMessage("Done."));
}

export function toldTo(model) {
  return (model.calls.at(-1)?.messages ?? [])
    .filter(({ type }) => type === "tool")
    .map(({ text, status }) => ({ text, error: status === "error" }));
}

const driver =
  (build) =>
  async (adapter, { agent, options, schema, execute, turns = [], saved, reject, signal, ...given }) => {
    const checkpointer = Object.assign(new MemorySaver(), saved && deserialize(Buffer.from(saved, "base64")));
    const model = scriptedModel(turns);
    const tools = given.tools ?? [
      tool((args, config) => execute(args, config.signal), { name: "issue_refund", schema }),
    ];
    const graph = build(adapter, { agent, options, model, tools, checkpointer, ...given.settings });
    const config = { configurable: { thread_id: "thread-1" }, signal };
    const { tasks } = await (graph.graph ?? graph).getState(config);
    const answer = given.resume ?? (reject ? { reject } : true);
    const resume = Object.fromEntries(tasks.flatMap(({ interrupts }) => interrupts.map(({ id }) => [id, answer])));
    const input = saved ? new Command({ resume }) : { messages: [{ role: "user", content: "Refund it." }] };
    const { __interrupt__: interrupts = [] } = await graph.invoke(input, config);
    const { storage, writes } = checkpointer;
    return {
      paused: interrupts.length > 0,
      interrupts,
      told: toldTo(model),
      saved: serialize({ storage, writes }).toString("base64"),
    };
  };

export const withMiddleware = driver(({ gateMiddleware }, { agent, options, middleware = [], ...settings }) =>
  createAgent({ ...settings, middleware: [...middleware, gateMiddleware(agent, options)] }),
);

export const withToolNode = driver(({ gateTools }, { agent, options, model, tools, checkpointer }) =>
  new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode("tools", new ToolNode(gateTools(agent, tools, options)))
    .addEdge("__start__", "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile({ checkpointer }),
);
