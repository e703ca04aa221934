import { ToolNode } from "@langchain/langgraph/prebuilt";
import { Agent, RunState, run } from "@openai/agents";
import { generateText, streamText, ToolLoopAgent, tool } from "ai";
import { tool as chainTool, createAgent } from "langchain";
import { connect } from "rungs";
import { gateTools } from "rungs/ai";
import { gateTools as gateChainTools, gateMiddleware } from "rungs/langchain";
import { createGate } from "rungs/openai-agents";
import { z } from "zod";

const agent = (await connect({ url: "http://127.0.0.1", token: "" })).agent("support");
const schema = z.object({ amount: z.number() });

const tools = { refund: tool({ inputSchema: schema, execute: async ({ amount }) => ({ cents: amount * 100 }) }) };
const gated = gateTools(agent, tools, { run: "ticket", onHold: ({ id }) => id.length });
const [result] = (await generateText({ model: "any", prompt: "", ...gated })).staticToolResults;
result.output.cents satisfies number;
// @ts-expect-error The output keeps its type.
result.output.cents satisfies string;
streamText({ model: "any", prompt: "", ...gated });
new ToolLoopAgent({ model: "any", ...gated });
// @ts-expect-error This SDK gives an option nothing to read.
gateTools(agent, tools, { run: () => "ticket" });

const gate = createGate<{ ticket: string }>(agent, {
  run: ({ ticket }) => ticket,
  context: ({ ticket }) => ({ ticket }),
});
const refund = gate.tool({
  name: "refund",
  description: "",
  parameters: schema,
  execute: ({ amount }) => amount.toFixed(),
});
// @ts-expect-error The input keeps its type.
gate.tool({ name: "refund", description: "", parameters: schema, execute: ({ amount }) => amount.trim() });
const support = new Agent({ name: "Support", tools: [refund] });
(await run(support, await gate.resume(await RunState.fromString(support, "")))).finalOutput satisfies
  | string
  | undefined;

const plain = chainTool(({ amount }) => amount, { name: "refund", schema });
const chainTools = gateChainTools(agent, [plain], { subject: ({ configurable }) => configurable?.user });
chainTools[0] satisfies typeof plain;
// @ts-expect-error The input keeps its type.
await chainTools[0].invoke({ amount: "five" });
new ToolNode(chainTools);
const built = createAgent({ model: "any", tools: [plain], middleware: [gateMiddleware(agent)] });
(await built.invoke({ messages: "Refund it." })).messages.length satisfies number;
