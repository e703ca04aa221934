import { ToolMessage } from "@langchain/core/messages";
import type { StructuredTool } from "@langchain/core/tools";
import { isGraphBubbleUp, type LangGraphRunnableConfig } from "@langchain/langgraph";
import type { AgentMiddleware } from "langchain";
import type { Agent } from "../api/rungs.js";
import type { GateOptions } from "./frameworks/options.js";
import { refuseUngated } from "./frameworks/refusals.js";
import { ToolCalls } from "./frameworks/tool-call.js";
import { gatedTool, isGateable } from "./langchain/gated-tool.js";

/** `run` defaults to the `thread_id`. An option that is a function reads the run's config. */
type Options = Partial<GateOptions<LangGraphRunnableConfig>>;

function toolCalls(agent: Agent, options: Options = {}): ToolCalls<LangGraphRunnableConfig> {
  return new ToolCalls(agent, {
    ...options,
    run: options.run ?? ((config) => String(config.configurable?.thread_id ?? "")),
  });
}

/** Refuses a tool that cannot be gated, unless it is named. A provider's tool may have only a type. */
function takesGate(calls: ToolCalls<LangGraphRunnableConfig>, tool: object): tool is StructuredTool {
  const name = Object(tool).name ?? Object(tool).type ?? Object.keys(tool).join();
  if (calls.isUngated(name)) return false;
  return isGateable(tool) || refuseUngated(name, "the provider runs it, or it is no StructuredTool");
}

/** The same tools behind the gate, for a `ToolNode` or a node of your own. A hold interrupts the graph. */
export function gateTools<const Tools extends readonly object[]>(
  agent: Agent,
  tools: Tools,
  options?: Options,
): { -readonly [At in keyof Tools]: Tools[At] } {
  const calls = toolCalls(agent, options);
  return tools.map((tool) => (takesGate(calls, tool) ? gatedTool(calls, tool) : tool)) as never;
}

/** Gates every tool of a `createAgent`, those that other middleware brings included. Put it last. */
export function gateMiddleware(agent: Agent, options?: Options): AgentMiddleware {
  const calls = toolCalls(agent, options);
  return {
    name: "Rungs",
    wrapModelCall(request, handler) {
      for (const tool of request.tools) takesGate(calls, tool);
      return handler(request);
    },
    async wrapToolCall(request, handler) {
      const { tool, toolCall, runtime } = request;
      const { name, id = "" } = toolCall;
      try {
        if (calls.isUngated(name)) return await handler(request);
        if (isGateable(tool)) return await handler({ ...request, tool: gatedTool(calls, tool) });
        throw new Error(`${name} did NOT run, since it is not a tool that the gate knows.`);
      } catch (error) {
        if (isGraphBubbleUp(error) || runtime.signal?.aborted) throw error;
        // Without middleware, the agent tells the model of a tool's error. With any, it would end the run.
        return new ToolMessage({ content: String(error), status: "error", name, tool_call_id: id });
      }
    },
  };
}
