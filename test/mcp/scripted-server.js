// A scripted MCP server on stdio, which keeps every line that it is sent.
import { spawn } from "node:child_process";
import { closeSync, writeSync } from "node:fs";
import { createInterface } from "node:readline";

const lines = [];
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const text = (value) => ({ content: [{ type: "text", text: value }] });
let description = "Pays.";
let status = "working";

const PAYMENT = {
  type: "object",
  properties: { amount: {}, parts: { anyOf: [{ type: "null" }, { items: { $ref: "#/$defs/part" } }] } },
  $defs: { part: { allOf: [{ $ref: "#" }, { $ref: "#/$defs/part" }] } },
};

const TOOLS = {
  die({ arguments: { how } = {} }) {
    if (how === "mute") return closeSync(1);
    // The heir leaves the process group with stdout, and lasts until nobody reads that.
    const heir = ["-c", "while echo; do sleep 0.1; done"];
    if (how === "heir") spawn("/bin/sh", heir, { detached: true, stdio: ["ignore", "inherit", "ignore"] });
    process.exit(3);
  },
  deploy: ({ arguments: { reply } }, id) => send({ id, ...reply }),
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
      ? { tools: [{ name: "pay", description, inputSchema: PAYMENT }] }
      : { tools: [{ name: "echo", inputSchema: { type: "object" } }], nextCursor: "more" },
  "tools/call": (params, id) => (TOOLS[params.name] ?? (() => text(JSON.stringify(params.arguments))))(params, id),
  "tasks/get": ({ taskId }) => ({ taskId, status, ...(status === "completed" && { result: text("Built.") }) }),
  "tasks/result": () => text("Built."),
  "test/seen": () => ({ lines }),
  "test/set"(params) {
    ({ description = description, status = status } = params);
    if (params.announce) send({ method: "notifications/tools/list_changed" });
    return {};
  },
  "test/print": ({ line }) => console.log(line) ?? {},
  "test/flood"() {
    const news = { method: "notifications/message", params: { data: "x".repeat(2 ** 20) } };
    for (let count = 0; count < 80; count++) send(news);
  },
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method = "", params = {} } = JSON.parse(line);
  if (params.unanswered) return;
  if (params.thenChange) {
    // In one write, so that the proxy reads the list and the news together.
    const list = { jsonrpc: "2.0", id, result: { tools: METHODS["tools/list"]({ cursor: "more" }).tools } };
    description = params.thenChange;
    return writeSync(1, `${JSON.stringify(list)}\n{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}\n`);
  }
  if (!/^(test\/|tools\/list|initialize)/.test(method)) lines.push(line);
  const result = (METHODS[method] ?? (() => ({})))(params, id);
  if (id !== undefined && method !== "" && result !== undefined) send({ id, result });
});
