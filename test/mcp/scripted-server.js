// A scripted MCP server on stdio, which keeps every line that it is sent.
import { createInterface } from "node:readline";

const lines = [];
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const text = (value) => ({ content: [{ type: "text", text: value }] });
let description = "Pays.";
let status = "working";

const TOOLS = {
  die: () => process.exit(3),
  hang: () => undefined,
  fail: () => ({ ...text("It broke."), isError: true }),
  env: () => text(Object.keys(process.env).join(" ")),
  task: ({ task }) => (task ? { task: { taskId: "t1", status } } : { resultType: "task", taskId: "t1", status }),
  ask: ({ requestState }) =>
    requestState === "second"
      ? text("Asked twice.")
      : { resultType: "input_required", requestState: requestState === "first" ? "second" : "first" },
  slow_pay({ _meta }) {
    send({ method: "notifications/progress", params: { progressToken: _meta.progressToken, progress: 0, total: 1 } });
    return text("Paid.");
  },
};

const METHODS = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: {},
    serverInfo: { name: "scripted", version: "1" },
  }),
  "tools/list": ({ cursor }) =>
    cursor
      ? { tools: [{ name: "pay", description, inputSchema: { type: "object", properties: { amount: {} } } }] }
      : { tools: [{ name: "echo", inputSchema: { type: "object" } }], nextCursor: "more" },
  "tools/call": (params) => (TOOLS[params.name] ?? (() => text(JSON.stringify(params.arguments))))(params),
  "tasks/get": ({ taskId }) => ({ taskId, status, ...(status === "completed" && { result: text("Built.") }) }),
  "tasks/result": () => text("Built."),
  "test/seen": () => ({ lines }),
  "test/set"(params) {
    ({ description = description, status = status } = params);
    if (params.announce) send({ method: "notifications/tools/list_changed" });
    return {};
  },
  "test/print": ({ line }) => console.log(line) ?? {},
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method = "", params = {} } = JSON.parse(line);
  if (!/^(test\/|tools\/list|initialize)/.test(method)) lines.push(line);
  const result = (METHODS[method] ?? (() => ({})))(params);
  if (id !== undefined && method !== "" && result !== undefined) send({ id, result });
});
