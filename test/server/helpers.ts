import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "rungs";
import { expect, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { spawnServer } from "../../scripts/faults-server.js";
import { server } from "../support/server.js";
import { QUICK_BAR } from "../support/world.js";

const actions = {
  refund: { tools: ["refund"], effect: "irreversible", start: "advisory" },
  credit: { tools: ["credit"], effect: "irreversible", start: "autonomous" },
  payout: {
    tools: ["payout"],
    effect: "irreversible",
    start: "autonomous",
    limits: [{ sum: "args.amount", max: 100, per: "24h" }],
  },
  email: { tools: ["email"], effect: "irreversible" },
};
export const POLICY = stringify({
  version: 1,
  bars: { default: QUICK_BAR },
  agents: { support: { actions }, billing: { actions } },
});

/** A call that is held, and one that is released. */
export const refund = (key, rest = {}) => ({ tool: "refund", args: { order: key }, key, ...rest });
export const credit = (key, rest = {}) => ({ tool: "credit", args: { order: key }, key, ...rest });

export const until = (condition) => vi.waitUntil(condition, { interval: 25, timeout: 60_000 });

/** Plain HTTP, with nothing of Rungs' own client. A body that is not a plain object is sent as it is. */
export function caller(url, token?, always = {}) {
  const open = (route, body?, { headers, ...rest } = {}) => {
    const [method, path] = route.split(" ");
    return fetch(url + path, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        "content-type": "application/json",
        ...always,
        ...headers,
      },
      body: body?.constructor === Object ? JSON.stringify(body) : body,
      duplex: "half",
      ...rest,
    });
  };
  const send = async (...request) => {
    const response = await open(...request);
    const isJson = /[/+]json$/.test(response.headers.get("content-type"));
    return { status: response.status, headers: response.headers, body: await response[isJson ? "json" : "text"]() };
  };
  return Object.assign(send, { open, token });
}

/** A caller with a session's cookie and CSRF token, as the console is. `headers` go with the sign-in. */
export async function signedIn(url, token, headers = {}) {
  const reply = await caller(url)("POST /v1/session", { token }, { headers });
  expect(reply.status, reply.body.detail).toBe(200);
  const setCookie = reply.headers.get("set-cookie");
  const [cookie] = setCookie.split(";");
  const browser = caller(url, undefined, { cookie, "x-csrf-token": reply.body.csrf });
  return Object.assign(browser, { cookie, setCookie, body: reply.body });
}

/** Applies the policy to a new server, and makes a caller for each role. */
export async function staffed(url, token) {
  const rungs = await connect({ url, token, retries: 0 });
  await rungs.applyPolicy({ text: POLICY });
  const holder = async (role, rest = {}) => {
    const made = await rungs.createToken({ name: role, role, ...rest });
    return Object.assign(caller(url, made.token), { id: made.id });
  };
  const [agent, reviewer, evaluator, auditor] = await Promise.all([
    holder("agent", { agents: ["support"] }),
    ...["reviewer", "evaluator", "auditor"].map((role) => holder(role)),
  ]);
  const metric = async (name) => Number((await auditor("GET /metrics")).body.split(`\n${name} `)[1]?.split("\n", 1)[0]);
  return {
    rungs,
    holder,
    metric,
    agent,
    reviewer,
    evaluator,
    auditor,
    admin: caller(url, token),
    nobody: caller(url),
    ask: async (call) => (await agent("POST /v1/decisions", call)).body,
    holds: (count) => until(async () => (await metric('rungs_queued_decisions{state="held"}')) === count),
    /** The request that asks is not counted. */
    underWay: (count) => until(async () => (await metric("rungs_http_requests_under_way")) === count + 1),
  };
}

/** A server in this process, on a clock that the test can put forward. */
export async function site(options = {}) {
  let ahead = 0;
  const running = await server({ clock: () => Date.now() + ahead, ...options });
  const advance = (ms) => {
    ahead += ms;
  };
  return { ...running, ...(await staffed(running.url, running.first_token.token)), advance };
}

export async function serverProcess(db, ...flags) {
  const running = await spawnServer(db, ...flags);
  onTestFinished(() => running.end("SIGKILL"));
  return running;
}

export function expectProblem({ status, headers, body }, expected, code, detail = /./) {
  expect({ status, type: headers.get("content-type"), body }).toMatchObject({
    status: expected,
    type: "application/problem+json",
    body: { type: `urn:rungs:problem:${code}`, status: expected, code, detail: expect.stringMatching(detail) },
  });
}

/**
 * Stands between a client and a server. Each request takes the next step of `script`, and passes when there is none:
 * `drop` loses the server's reply, and a function answers in the server's place.
 */
export async function proxyTo(url) {
  const script = [];
  const seen = [];
  const proxy = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString() || undefined;
    const route = `${request.method} ${request.url}`;
    const step = script.shift();
    seen.push(route);
    if (typeof step === "function") return step(response);
    const { authorization, accept = "*/*" } = request.headers;
    const reply = await caller(url).open(route, body, { headers: { authorization, accept } });
    const text = await reply.text();
    if (step === "drop") response.destroy();
    else response.writeHead(reply.status, { "content-type": reply.headers.get("content-type") }).end(text);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${proxy.address().port}`, script, seen };
}
