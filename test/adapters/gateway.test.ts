import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { parseGatewayConfig } from "../../src/adapters/gateway/config.js";
import { startGateway } from "../../src/adapters/gateway/gateway.js";
import { workspace } from "../support/cli.js";
import { world } from "../support/world.js";

const ENV = {
  BILLING_SECRET: "sk/live+0123456789",
  GATEWAY_KEY: "the-agents-own-key",
  LONG_TOKEN: Array.from({ length: 1500 }, (_, n) => n).join(""),
};
const REFUNDS = "/billing/orders/812/refunds";
const ROUTES = [
  { tool: "get_order", method: "get", path: "/orders/{order}" },
  { tool: "issue_refund", method: "POST", path: "/orders/{order}/refunds" },
];

/** A stand-in for a hosted API, which notes all that reaches it. */
async function api(respond = (_, response) => response.end('{"ok":true}')) {
  const seen = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    seen.push({ method, url, headers, body: await text(incoming) });
    respond(incoming, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { seen, stop, url: `http://127.0.0.1:${server.address().port}` };
}

const configOf = (upstream, top = { caller_key_env: "GATEWAY_KEY" }) =>
  parseGatewayConfig(
    stringify({ ...top, upstreams: { billing: { secret_env: "BILLING_SECRET", routes: ROUTES, ...upstream } } }),
    "gateway.yaml",
    ENV,
  );

async function fenced(start, { respond = undefined, door = "open", upstream = {}, top = undefined } = {}) {
  const w = await world({ refund: { start }, actions: { lookup: { tools: ["get_order"], effect: "read" } } }, { door });
  const billing = await api(respond);
  const config = configOf({ url: `${billing.url}/v1`, ...upstream }, top);
  const { url, close } = await startGateway({
    agent: w.agent,
    config,
    host: "127.0.0.1",
    port: 0,
    warn: expect.unreachable,
  });
  onTestFinished(close);
  // Not fetch, which would tidy the path first.
  async function send(
    path,
    { method = "POST", body = method === "POST" ? '{"amount":40}' : undefined, headers = {} } = {},
  ) {
    const all = { authorization: `Bearer ${ENV.GATEWAY_KEY}`, "content-type": "application/json", ...headers };
    const [response] = await once(request(url, { path, method, headers: all, agent: false }).end(body), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  return { ...w, ...billing, send };
}

describe.each(["open", "connect"])("the gateway, through %s", (door) => {
  it("sends nothing in shadow, sends an approved edit once, and has nothing to give after a demotion", async () => {
    const { send, seen, rungs } = await fenced("shadow", { door });
    const move = (to) => rungs.promote({ agent: "support", action: "refund", grant: true, to, reason: "Test" });
    expect(await send(REFUNDS)).toMatchObject({ status: 403, body: expect.stringContaining("did NOT run") });
    await move("advisory");
    const keyed = { headers: { "idempotency-key": "1", "rungs-run": "t" } };
    const held = await send(`${REFUNDS}?notify=a&notify=b`, keyed);
    expect([held.status, seen]).toEqual([423, []]);

    const id = held.headers["rungs-decision"];
    const { args } = await rungs.getDecision(id);
    expect(args).toEqual({ path: { order: "812" }, query: { notify: ["a", "b"] }, body: { amount: 40 } });
    const waiting = send(`${REFUNDS}?notify=a&notify=b`, { headers: { ...keyed.headers, "rungs-wait": "60" } });
    await rungs.review(id, { answer: "approve", args: { ...args, body: { amount: 4, note: "é" } } });
    const ran = await waiting;
    expect([ran.status, ran.body, JSON.parse(ran.headers["rungs-edited"]).body]).toEqual([
      200,
      '{"ok":true}',
      { amount: 4, note: "é" },
    ]);
    expect((await send(`${REFUNDS}?notify=a&notify=b`, keyed)).status).toBe(409);
    expect(seen).toMatchObject([
      {
        url: "/v1/orders/812/refunds?notify=a&notify=b",
        body: '{"amount":4,"note":"é"}',
        headers: { authorization: `Bearer ${ENV.BILLING_SECRET}`, "idempotency-key": id },
      },
    ]);
    expect((await rungs.getDecision(id)).result).toMatchObject({
      status: "succeeded",
      output: { status: 200, body: { ok: true } },
    });

    await move("autonomous");
    expect((await send(REFUNDS)).status).toBe(200);
    await rungs.demote({ agent: "support", action: "refund", to: "advisory" });
    expect([(await send(REFUNDS)).status, seen.length]).toEqual([423, 2]);
  });
});

it("normalizes a path before matching, and refuses what an upstream could read as another", async () => {
  const { send, seen } = await fenced("shadow");
  const get = async (path) => (await send(path, { method: "GET" })).status;
  for (const path of ["/billing//orders/./7/", "/billing/x/%2e%2e/%6frders/7", "/billing/orders/9/../7"])
    expect(await get(path), path).toBe(200);
  expect(seen.splice(0).map(({ url }) => url)).toEqual(Array(3).fill("/v1/orders/7"));
  const refused = {
    "/billing/orders/7%2Frefunds": 400,
    "/billing/orders/..%5Cadmin": 400,
    "/billing/orders/%252e%252e": 400,
    "/billing/orders/..;": 400,
    "/billing/orders/%00": 400,
    "/billing/orders/%ff": 400,
    "/billing/orders/7?_method=DELETE": 400,
    "/billing/orders/7?.method=DELETE": 400,
    "/billing/orders/7/refunds": 404,
    "/billing/ORDERS/7": 404,
    "/billing/../other/orders/7": 404,
    "/constructor/orders/7": 404,
    "http://example.invalid/billing/orders/7": 400,
  };
  for (const [path, status] of Object.entries(refused)) expect(await get(path), path).toBe(status);
  expect((await send("/billing/orders/7/x/../refunds")).status).toBe(403);
  expect(seen).toEqual([]);
});

it("lets no spelling of a fixed path pass as a parameter of another route", async () => {
  const routes = [...ROUTES, { tool: "export_orders", method: "GET", path: "/orders/export" }];
  const { send, seen } = await fenced("shadow", { upstream: { routes } });
  const statuses = [];
  for (const step of ["export", "EXPORT", "export.csv", "export%20", "exports"])
    statuses.push((await send(`/billing/orders/${step}`, { method: "GET" })).status);
  expect([statuses, seen.length]).toEqual([[403, 400, 400, 400, 200], 1]);
});

it("gives a write no redirect to follow, after which a client would hear that it did not run", async () => {
  const respond = (_, response) => response.writeHead(303, { location: "/v1/refunds/9" }).end();
  const { send, rungs } = await fenced("autonomous", { respond });
  const { headers } = await send(REFUNDS, {
    body: Buffer.from("{}"),
    headers: { "rungs-subject": Buffer.from("José").toString("latin1") },
  });
  expect([headers.location, headers["rungs-location"]]).toEqual([undefined, "/billing/refunds/9"]);
  expect((await send("/billing/orders/7", { method: "GET" })).headers.location).toBe("/billing/refunds/9");
  expect((await rungs.listDecisions({ subject: "José" })).items).toMatchObject([{ state: "succeeded" }]);
});

it("forwards only what the gate saw, and lets no bad body through", async () => {
  const { send, seen, rungs } = await fenced("autonomous", {
    upstream: { pass_headers: ["Accept"], headers: { "API-Version": "7" } },
  });
  const headers = {
    accept: "text/csv",
    cookie: "a=b",
    "x-http-method-override": "DELETE",
    "x-forwarded-host": "example.invalid",
    host: "example.invalid",
    "api-version": "1",
  };
  await send(REFUNDS, { headers, body: '{"amount":9000,"amount":1}' });
  await send(REFUNDS, { headers: { "content-type": "application/x-www-form-urlencoded" }, body: "amount=2&to=a+b" });
  await send(REFUNDS, { body: "[1]" });
  expect(seen.map(({ body }) => body)).toEqual(['{"amount":1}', "amount=2&to=a+b", "[1]"]);
  expect(seen[0].headers).toMatchObject({ accept: "text/csv", "api-version": "7" });
  expect(JSON.stringify(seen[0].headers)).not.toMatch(/a=b|DELETE|example|agents-own/);
  expect((await rungs.listDecisions()).items[0].args.headers).toEqual({ accept: "text/csv" });

  const statuses = [];
  for (const options of [
    { body: "{" },
    { body: '{"_method":"DELETE"}' },
    { body: '{"id":12345678901234567891}' },
    { body: `"${"x".repeat(1 << 20)}"` },
    { headers: { "content-type": "multipart/form-data" } },
    { headers: { "rungs-wait": "soon" } },
    { headers: { authorization: "Bearer guess" } },
  ])
    statuses.push((await send(REFUNDS, options)).status);
  expect([statuses, seen.length]).toEqual([[400, 400, 400, 413, 415, 400, 401], 3]);
});

it("follows no redirect, and hands back no secret", async () => {
  const elsewhere = await api();
  const respond = ({ headers: { authorization, host } }, response) => {
    const link = `<http://${host}/v1/orders/8>`;
    response.writeHead(307, {
      location: `${elsewhere.url}/?k=${encodeURIComponent(authorization)}`,
      link,
      "set-cookie": "session=1",
    });
    const spellings = ["+", "\\u002B", "%2b", "&#43;", "&#x2B;"].map((plus) => authorization.replace("+", plus));
    response.end(`{"error":"Bad key ${spellings}"}`);
  };
  const { send, rungs } = await fenced("autonomous", { respond });
  const reply = await send(REFUNDS);
  expect(reply).toMatchObject({ status: 307, headers: { link: "</billing/orders/8>" } });
  expect(JSON.stringify([reply, await rungs.listDecisions()])).not.toMatch(/0123456789|session=1/);
  expect(elsewhere.seen).toEqual([]);
});

it("passes on no reply over 16 MiB, and records no body over 128 KiB", async () => {
  const sizes = [128 * 1024, 16 * 1024 * 1024];
  const respond = (_, response) => response.end(`"${"x".repeat(sizes.shift())}"`);
  const { send, rungs } = await fenced("autonomous", { respond });
  expect((await send(REFUNDS)).body).toHaveLength(128 * 1024 + 2);
  const [{ id }] = (await rungs.listDecisions()).items;
  expect(JSON.stringify(await rungs.getDecision(id))).toContain('"body":null');
  expect(await send(REFUNDS)).toMatchObject({ status: 502, body: expect.stringContaining("limit of 16 MiB") });
});

it("refuses a call while 256 are under way, and finishes those", async () => {
  const held = [];
  const { send, seen } = await fenced("autonomous", { respond: (_, response) => held.push(response) });
  const lookup = () => send("/billing/orders/812", { method: "GET" });
  const calls = Array.from({ length: 256 }, lookup);
  await vi.waitUntil(() => held.length === 256, { timeout: 60_000 });
  expect(await lookup()).toMatchObject({ status: 429, body: expect.stringContaining("did NOT run") });
  for (const response of held) response.end("{}");
  expect([new Set((await Promise.all(calls)).map(({ status }) => status)), seen.length]).toEqual([new Set([200]), 256]);
});

it("masks a token of several thousand characters", async () => {
  const respond = ({ headers }, response) => response.end(headers.authorization);
  const { send } = await fenced("autonomous", { respond, upstream: { secret_env: "LONG_TOKEN" } });
  expect((await send(REFUNDS)).body).toMatch(/^Bearer (\[redacted\])+$/);
});

it.each([
  ["a broken connection", (incoming) => incoming.socket.destroy(), 502, "unknown"],
  ["a time-out", () => {}, 502, "unknown"],
  ["a 500", (_, response) => response.writeHead(500).end(), 500, "unknown"],
  ["a 402", (_, response) => response.writeHead(402).end(), 402, "failed"],
])("records %s truthfully", async (name, respond, status, state) => {
  const { send, rungs, seen } = await fenced("autonomous", {
    respond,
    upstream: name === "a time-out" ? { timeout: 0.1 } : {},
  });
  const reply = await send(REFUNDS);
  expect([reply.status, (await rungs.getDecision(reply.headers["rungs-decision"])).state]).toEqual([status, state]);
  await send(REFUNDS);
  expect(seen.length).toBeLessThanOrEqual(state === "unknown" ? 1 : 2);
});

it("sends nothing on an edit that leaves the route, or when the gate is down", async () => {
  const { send, rungs, seen } = await fenced("advisory");
  const id = (await send(REFUNDS)).headers["rungs-decision"];
  await rungs.review(id, { answer: "approve", args: { path: { order: "../../admin" }, query: {} } });
  expect([(await send(REFUNDS)).status, (await rungs.getDecision(id)).state]).toEqual([422, "failed"]);

  const down = await world({}, { audit: false });
  const billing = await api();
  const { url, close } = await startGateway({
    agent: down.agent,
    config: configOf({ url: billing.url }, {}),
    host: "127.0.0.1",
    port: 0,
    warn: expect.unreachable,
  });
  onTestFinished(close);
  expect((await fetch(`${url}/billing/orders/7`, { headers: { origin: "http://example.invalid" } })).status).toBe(403);
  await down.rungs.close();
  expect((await fetch(`${url}/billing/orders/7`)).status).toBe(503);
  expect([...seen, ...billing.seen]).toEqual([]);
});

it("names what is wrong with a configuration", async () => {
  const url = "http://127.0.0.1:1";
  expect(() => configOf({ url: "http://user:pw@127.0.0.1" })).toThrow("upstreams.billing.url must be");
  expect(() => configOf({ url, secret_env: "UNSET" })).toThrow("Set UNSET");
  expect(() => configOf({ url, pass_headers: ["Host"] })).toThrow("cannot be passed on");
  expect(() => configOf({ url, routes: [ROUTES[0], { ...ROUTES[1], tool: "get_order" }] })).toThrow("Two routes");
  expect(() => configOf({ url }, { caller_key_env: "BILLING_SECRET" })).toThrow("must not be an upstream's secret");
  await expect(startGateway({ config: configOf({ url }, {}), host: "0.0.0.0" })).rejects.toThrow("caller_key_env");
});

it("works as its page says", async () => {
  const page = readFileSync(new URL("../../docs/integrations/gateway.md", import.meta.url), "utf8");
  const [config, policy, script] = [...page.matchAll(/```\w+\n(.*?)```/gs)].map(([, block]) => block);
  const [cli, billing] = [workspace(), await api()];
  cli.write("gateway.yaml", config.replace("https://billing.example.com", billing.url));
  cli.write("rungs.yaml", policy);
  await cli.text("apply");
  const { child, output, finished } = cli.start(["gateway", "--agent", "support", "--port", "0", "--json"], ENV);
  await once(child.stdout, "data");
  const file = cli.write("agent.mjs", script.replace("http://127.0.0.1:7866", JSON.parse(output.stdout).url));
  const run = async () =>
    (await promisify(execFile)(process.execPath, [file], { env: { GATEWAY_KEY: ENV.GATEWAY_KEY } })).stdout;
  expect(await run()).toBe("423\n");
  const [{ id }] = (await cli.json("decisions")).items;
  await cli.text("review", id, "--approve");
  expect([await run(), billing.seen.length]).toEqual(["200\n", 1]);
  child.kill("SIGTERM");
  expect(await finished).toMatchObject({ code: 0, stderr: "" });
});
