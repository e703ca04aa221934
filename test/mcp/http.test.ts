import { once } from "node:events";
import { createServer, request } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { acceptedContent, createMcpHandler, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { listTools } from "../../src/adapters/mcp/list-tools.js";
import { proxyHttp } from "../../src/adapters/mcp/listener.js";
import { desk, eventually, SCRIPTED, STATELESS, textOf, wire } from "./helpers.js";

const INFO = { name: "test", version: "1" };
const MODERN = { versionNegotiation: { mode: { pin: "2026-07-28" } }, capabilities: { elicitation: {} } };
const text = (value) => ({ content: [{ type: "text", text: value }] });

async function listen(handler) {
  const http = createServer(handler);
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${http.address().port}/mcp`;
}

/** The official server, which wants a credential. */
async function bank(options = {}) {
  const paid = [];
  const headers = [];
  const handler = createMcpHandler(() => {
    const server = new McpServer(INFO);
    const inputSchema = z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) });
    server.registerTool("pay", { inputSchema }, ({ region }) => text(`Payment ${paid.push(region)}.`));
    server.registerTool("confirm_pay", { inputSchema }, ({ region }, { mcpReq }) => {
      if (acceptedContent(mcpReq.inputResponses, "sure")) return text(`Payment ${paid.push(region)}.`);
      const sure = inputRequired.elicit({ message: "Sure?", requestedSchema: { type: "object", properties: {} } });
      return inputRequired({ inputRequests: { sure } });
    });
    return server;
  }, options);
  const answer = getRequestListener(handler.fetch, { overrideGlobalObjects: false });
  const url = await listen((incoming, outgoing) => {
    headers.push(incoming.headers);
    return incoming.headers.authorization === "Bearer bank"
      ? answer(incoming, outgoing)
      : outgoing.writeHead(401).end();
  });
  return { paid, headers, target: { url, headers: { authorization: "Bearer bank" } } };
}

async function proxied(target, { wait = 60, ...options } = {}) {
  const place = await desk();
  const settings = { agent: place.rungs.agent("coder"), source: "mcp", wait, log() {} };
  const { url, close } = await proxyHttp(settings, target, {
    host: "127.0.0.1",
    port: 0,
    hosts: [],
    maxSessions: 8,
    ...options,
  });
  onTestFinished(close);
  return { ...place, url };
}

async function connected(client, transport) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

/** Not `fetch`, which would not send another Host. */
async function post(url, message, headers = {}, more = {}) {
  const all = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
  const response = await new Promise((resolve, reject) => {
    request(url, { method: "POST", headers: all, ...more }, resolve)
      .on("error", reject)
      .end(typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message }));
  });
  const body = Buffer.concat(await response.toArray()).toString();
  const last = body
    .trim()
    .split("\n")
    .at(-1)
    .replace(/^data: /, "");
  const session = response.headers["mcp-session-id"];
  return { status: response.statusCode, session, body, ...(last && JSON.parse(last)) };
}

function statelessCall(url, name, args, headers = {}, more = {}) {
  const message = {
    id: 1,
    method: "tools/call",
    params: { name, arguments: args, _meta: { ...STATELESS, progressToken: "p" } },
  };
  const routing = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": name };
  return post(url, message, { ...routing, ...headers }, more);
}

const hello = {
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: INFO },
};

test("HTTP to HTTP, stateless: an edit reaches the body and headers of every round, as one decision", async () => {
  const { target, paid, headers } = await bank();
  const { url, rungs, held, states } = await proxied(target, { token: "proxy" });
  const client = new Client(INFO, MODERN);
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
  const requestInit = { headers: { authorization: "Bearer proxy", cookie: "a=b" } };
  await connected(client, new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  await client.listTools();
  const reply = client.callTool({ name: "confirm_pay", arguments: { region: "us" } });
  await rungs.review((await held()).id, { answer: "approve", args: { region: "Zürich" } });
  expect(textOf(await reply)).toMatch(/^Payment 1\.\n.*changed its arguments/);
  expect([paid, await states()]).toEqual([["Zürich"], ["succeeded"]]);
  expect(headers.flatMap((each) => each["mcp-param-region"] ?? [])).toEqual(Array(2).fill("=?base64?WsO8cmljaA==?="));
  expect(JSON.stringify(headers)).not.toMatch(/proxy|a=b/);
  expect((await post(url, hello)).status).toBe(401);
});

test("HTTP to HTTP, in a session: the v1 client's cancellation holds against a late approval", async () => {
  const { target, paid } = await bank();
  const { url, rungs, held, states } = await proxied(target);
  let told = null;
  const spy = (to, init) => {
    const response = fetch(to, init);
    if (init.body?.includes("notifications/cancelled")) told = response;
    return response;
  };
  const client = await connected(new ClientV1(INFO), new HttpV1(new URL(url), { fetch: spy }));
  const pay = (options) => client.callTool({ name: "pay", arguments: { region: "us" } }, undefined, options);
  const cancel = new AbortController();
  const cancelled = pay({ signal: cancel.signal });
  const { id } = await held();
  cancel.abort();
  await expect(cancelled).rejects.toThrow();
  await eventually(async () => expect((await told).status).toBe(202));
  await rungs.review(id, { answer: "approve" });
  await client.listTools();
  expect([paid, await states()]).toEqual([[], ["approved"]]);
  expect(textOf(await pay())).toBe("Payment 1.");
});

test.each([
  ["sessions", {}],
  ["stateless", MODERN],
])("a stdio client reaches an HTTP server whose credential only the proxy has: %s", async (_, era) => {
  const { target, paid } = await bank();
  const { launch, rungs, held } = await desk();
  const proxy = launch("--upstream", target.url, "--header-env", "Authorization=BANK");
  const transport = new StdioClientTransport({ ...proxy, env: { ...proxy.env, BANK: "Bearer bank" } });
  const client = await connected(new Client(INFO, era), transport);
  const reply = client.callTool({ name: "pay", arguments: { region: "us" } });
  await rungs.review((await held()).id, { answer: "approve" });
  expect([textOf(await reply), paid]).toEqual(["Payment 1.", ["us"]]);
});

test("lists tools over HTTP in either era, and over every page", async () => {
  const names = async (target) => (await listTools(target)).map(({ name }) => name);
  expect(await names((await bank()).target)).toEqual(["pay", "confirm_pay"]);
  expect(await names((await bank({ legacy: "reject" })).target)).toEqual(["pay", "confirm_pay"]);
  expect(await names({ command: SCRIPTED })).toEqual(["echo", "pay"]);
  await expect(names({ url: (await bank()).target.url })).rejects.toThrow("HTTP 401");
});

test("turns away foreign pages, bad bodies and headers that disagree with the body", async () => {
  const { target, paid } = await bank();
  const { url, decisions } = await proxied(target, { hosts: ["mcp.test"] });
  const pay = (headers) => statelessCall(url, "pay", { region: "us" }, { "mcp-param-region": "us", ...headers });
  const call = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay"}}';
  const refusals = [
    [403, -32600, pay({ host: "rebound.test" })],
    [403, -32600, pay({ origin: "https://page.test" })],
    [403, -32600, pay({ origin: "null" })],
    [415, -32600, pay({ "content-type": "text/plain" })],
    [404, -32600, pay({ "mcp-session-id": "guess" })],
    [400, -32020, pay({ "mcp-name": "read_file" })],
    [400, -32020, pay({ "mcp-protocol-version": "2025-11-25" })],
    [400, -32020, pay({ "mcp-param-region": "eu" })],
    [400, -32020, pay({ "mcp-param-region": "=?base64?dX!M=?=" })],
    [400, -32020, post(url, { id: 1, method: "ping" }, { "mcp-method": "tools/call", "mcp-name": "pay" })],
    [400, -32700, post(url, "{")],
    [400, -32600, post(url, `[${call}]`)],
    [413, -32600, post(url, call + " ".repeat(11 * 2 ** 20))],
  ];
  for (const [status, code, reply] of refusals) expect(await reply).toMatchObject({ status, error: { code } });
  expect([paid, await decisions()]).toEqual([[], []]);
  expect((await post(url, hello, { host: "mcp.test", origin: "https://mcp.test" })).status).toBe(200);
});

test("HTTP to a command: stateless clients may share ids, and closing the stream cancels", async () => {
  const { url, rungs, held, states, decisions } = await proxied({ command: SCRIPTED });
  const replies = await Promise.all(
    [1, 2, 3].map((n) => statelessCall(url, "echo", { n }, { "rungs-run": `run-${n}` })),
  );
  expect(replies.map(({ id, result }) => [id, textOf(result)])).toEqual([1, 2, 3].map((n) => [1, `{"n":${n}}`]));
  expect((await decisions()).map(({ run }) => run).sort()).toEqual(["run-1", "run-2", "run-3"]);

  const ping = (_meta) =>
    post(
      url,
      { id: 1, method: "ping", params: { _meta } },
      { "mcp-method": "ping", "mcp-protocol-version": "2099-01-01" },
    );
  expect(await ping({})).toMatchObject({ status: 400, error: { code: -32602 } });
  expect(await ping({ ...STATELESS, "io.modelcontextprotocol/protocolVersion": "2099-01-01" })).toMatchObject({
    status: 400,
    error: { code: -32022 },
  });

  const slow = statelessCall(url, "slow_pay", {});
  await rungs.review((await held()).id, { answer: "approve" });
  expect((await slow).body).toMatch(/"progressToken":"p","progress":\d+,"total"/);

  const leave = new AbortController();
  const left = ["pay", "hang"].map((tool) =>
    statelessCall(url, tool, {}, {}, { signal: leave.signal }).catch(() => {}),
  );
  const { id } = await held();
  await eventually(async () => expect(await states()).toContain("released"));
  leave.abort();
  await Promise.all(left);
  await eventually(async () => expect(await states()).toContain("unknown"));
  await rungs.review(id, { answer: "approve" });
  expect(textOf((await statelessCall(url, "die", {})).result)).toContain("UNKNOWN");
  expect(textOf((await statelessCall(url, "echo", {})).result)).toBe("{}");
  expect((await rungs.getDecision(id)).state).toBe("approved");
});

test("keeps no more sessions than it may, ending the quietest, and each is a run", async () => {
  const { url, decisions, states } = await proxied({ command: SCRIPTED }, { maxSessions: 1 });
  const call = (session, name) =>
    post(url, { id: 1, method: "tools/call", params: { name, arguments: {} } }, { "mcp-session-id": session });
  const first = (await post(url, hello)).session;
  await call(first, "echo");
  const second = (await post(url, hello)).session;
  expect((await call(first, "echo")).status).toBe(404);
  const hanging = call(second, "hang");
  await eventually(async () => expect(await states()).toContain("released"));
  expect((await post(url, hello)).status).toBe(503);
  expect((await fetch(url, { method: "DELETE", headers: { "mcp-session-id": second } })).status).toBe(200);
  expect(textOf((await hanging).result)).toContain("UNKNOWN");
  expect(new Set((await decisions()).map(({ run }) => run)).size).toBe(2);
});

test("a request that hangs does not keep its session's place once its client has left", async () => {
  const { url, states } = await proxied({ command: SCRIPTED }, { maxSessions: 1 });
  const leaveDuring = async (message, headers) => {
    const accept = "application/json, text/event-stream";
    const init = { method: "POST", headers: { "content-type": "application/json", accept, ...headers } };
    const response = await fetch(url, { ...init, body: JSON.stringify({ jsonrpc: "2.0", ...message }) });
    await response.body.cancel();
    return eventually(async () => {
      const { status, session } = await post(url, hello);
      expect(status).toBe(200);
      return session;
    });
  };
  const session = await leaveDuring({ ...hello, params: { unanswered: true } });
  await leaveDuring({ id: 1, method: "tools/call", params: { name: "hang" } }, { "mcp-session-id": session });
  await eventually(async () => expect(await states()).toEqual(["unknown"]));
});

test("takes no more requests while those under way hold too much, and recovers", async () => {
  const { url } = await proxied({ command: SCRIPTED });
  const chunk = Buffer.alloc(10 * 2 ** 20, " ");
  const uploads = Array.from({ length: 13 }, () =>
    request(url, { method: "POST", headers: { "content-type": "application/json" } }),
  );
  for (const upload of uploads) upload.on("error", () => {}).write(chunk);
  await eventually(async () => expect((await post(url, "{")).status).toBe(503));
  for (const upload of uploads) upload.destroy();
  await eventually(async () => expect((await post(url, "{")).status).toBe(400));
});

test("an HTTP upstream that breaks off leaves unknown, unless its stream can be resumed or it refused", async () => {
  const events = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
  const LATE = { code: -32603, message: "The backend timed out." };
  let resumed = "";
  const upstream = await listen(async (incoming, response) => {
    if (incoming.headers["last-event-id"] === "e1") return events(response).end(`data: ${resumed}\n\n`);
    const { id, params } = JSON.parse(Buffer.concat(await incoming.toArray()));
    const answer = (result) => JSON.stringify({ jsonrpc: "2.0", id, result });
    resumed = answer(text("Resumed."));
    const how = params.arguments?.how;
    if (how === "resume") events(response).end("id: e1\r\nretry: 1\r\ndata:\r\n\r\n");
    else if (how === "drop") events(response).write(": working\n\n", () => response.destroy());
    else if (how === 504) response.writeHead(how).end(JSON.stringify({ jsonrpc: "2.0", id, error: LATE }));
    else if (how) response.writeHead(how, { location: "/elsewhere" }).end();
    else response.writeHead(200, { "content-type": "application/json" }).end(answer({ tools: [] }));
  });
  const { url, states } = await proxied({ url: upstream });
  const said = [];
  for (const how of ["resume", "drop", 502, 429, 307, 504]) {
    said.push(
      textOf((await post(url, { id: 1, method: "tools/call", params: { name: "echo", arguments: { how } } })).result),
    );
  }
  expect(await states()).toEqual(["succeeded", "unknown", "unknown", "failed", "failed", "unknown"]);
  expect(said.join("\n")).toMatch(
    /^Resumed\.\n.*UNKNOWN.*\n.*UNKNOWN.*\n.*did NOT run.*429.*\n.*Redirects are not followed.*\n.*UNKNOWN.*backend timed out/,
  );
});

test("the command listens on loopback, and refuses a set-up that is unsafe or unclear", async () => {
  const { start } = await desk();
  const proxy = wire(start(["--port", "0", "--json", "--", ...SCRIPTED]));
  const { url } = await eventually(() => JSON.parse(proxy.output.stdout));
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect((await post(url, hello)).result.serverInfo.name).toBe("scripted");
  proxy.child.kill("SIGTERM");
  expect((await proxy.finished).code).toBe(0);

  for (const [args, message] of [
    [[], "Name one MCP server"],
    [["--port", "0", "--host", "0.0.0.0", "--", ...SCRIPTED], "RUNGS_MCP_TOKEN"],
    [["--upstream", url, "--header-env", "Authorization=UNSET_VARIABLE"], "is not set"],
  ]) {
    expect(await start(args).finished).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  }
});
