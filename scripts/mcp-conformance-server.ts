// A server of the stateless era on the official SDK, with tools that the conformance suite calls by name.
// server-everything speaks only the earlier era. With PORT it listens on loopback, and otherwise it speaks on stdio.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import {
  acceptedContent,
  createMcpHandler,
  inputRequired,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const store = new InMemoryTaskStore();
const text = (value: string) => ({ content: [{ type: "text" as const, text: value }] });
const question = (name: string) =>
  inputRequired.elicit({
    message: `Your ${name}?`,
    requestedSchema: { type: "object", properties: { [name]: { type: "string" } } },
  });

function askName({ mcpReq }: ServerContext) {
  const answer = acceptedContent(mcpReq.inputResponses, "user_name");
  return answer ? text(`Hello, ${answer.name}!`) : inputRequired({ inputRequests: { user_name: question("name") } });
}

function askInRounds(...keys: string[]) {
  return ({ mcpReq }: ServerContext) => {
    const next = keys[keys.indexOf(String(mcpReq.requestState())) + 1];
    return next ? inputRequired({ inputRequests: { [next]: question("name") }, requestState: next }) : text("state-ok");
  };
}

async function withProgress({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken ?? 0;
  for (const progress of [0, 50, 100]) {
    await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } });
    await sleep(20);
  }
  return text("Done.");
}

function build(): McpServer {
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 100 });
  const server = new McpServer({ name: "conformance", version: "1" }, { extensions: [tasks] });
  const asTask = async (context: ServerContext, seconds: number, result: ReturnType<typeof text>) => {
    const task = await tasks.create(context);
    const handle = store.handle(task.taskId);
    setTimeout(() => handle.complete(result), seconds * 1000);
    return task;
  };
  const tools = {
    test_simple_text: () => text("Text."),
    test_error_handling: () => ({ ...text("It broke."), isError: true }),
    test_tool_with_progress: withProgress,
    test_input_required_result_elicitation: askName,
    test_input_required_result_request_state: askInRounds("confirm"),
    test_input_required_result_multi_round: askInRounds("step1", "step2"),
    failing_job: (context: ServerContext) => asTask(context, 0.2, { ...text("It broke."), ...{ isError: true } }),
  };
  for (const [name, run] of Object.entries(tools)) server.registerTool(name, { description: name }, run);
  const region = z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) });
  server.registerTool("with_header", { description: "Echoes.", inputSchema: region }, (args) => text(args.region));
  server.registerTool("greet", { description: "Greets.", inputSchema: z.object({ name: z.string() }) }, ({ name }) =>
    text(`Hello, ${name}!`),
  );
  server.registerTool(
    "slow_compute",
    { description: "Sleeps.", inputSchema: z.object({ seconds: z.number() }) },
    ({ seconds }, context) => asTask(context, seconds, text("Done.")),
  );
  server.registerResource("text", "test://static-text", { description: "Text." }, (uri) => ({
    contents: [{ uri: uri.href, mimeType: "text/plain", text: "Text." }],
  }));
  server.registerPrompt("test_simple_prompt", { description: "A prompt." }, () => ({
    messages: [{ role: "user", content: { type: "text", text: "Hello." } }],
  }));
  return server;
}

if (process.env.PORT)
  createServer(getRequestListener(createMcpHandler(build).fetch)).listen(Number(process.env.PORT), "127.0.0.1");
else serveStdio(build);
