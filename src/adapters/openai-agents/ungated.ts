import { Agent, type Tool } from "@openai/agents";

type AnyAgent = Pick<Agent, "mcpServers"> & { tools: Tool<never>[]; handoffs: object[] };

/** Each tool and MCP server that bypasses the gate, in an agent and in all that it can hand off to, with the cause. */
export function* ungatedIn(first: object, isGated: (tool: Tool<never>) => boolean): Generator<[string, string]> {
  const agents = new Set([first as AnyAgent]);
  for (const { tools, mcpServers, handoffs } of agents) {
    for (const tool of tools) {
      if (isGated(tool)) continue;
      yield [tool.name, tool.type === "function" ? "it was not made with the gate's tool()" : "it is no function tool"];
    }
    for (const { name } of mcpServers) yield [name, "it is an MCP server, which `rungs mcp` gates"];
    for (const next of handoffs) agents.add(next instanceof Agent ? next : Reflect.get(next, "agent"));
  }
}
