import { once } from "node:events";
import { Agent, request } from "node:http";
import { connect } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { credit, expectProblem, refund, site, until } from "./helpers.js";

const MIB = 1024 * 1024;
const withArgs = (text) => `{"tool": "credit", "args": {"value": ${text}}}`;
const nested = (depth) => withArgs("[".repeat(depth) + "]".repeat(depth));
const chunked = (size) => new Blob([" ".repeat(size)]).stream();

it("refuses each bad body with its cause, and harms no request beside it", async () => {
  const { agent, ask, rungs, underWay } = await site();
  const good = JSON.stringify(credit("never"));
  const cases = [
    ['{"tool": "credit", "args": {"card": 4111x', 400, /^The body is not valid JSON(?!.*4111)/],
    ["[]", 400, /must be a JSON object/],
    ["null", 400, /must be a JSON object/],
    [undefined, 400, /tool/],
    [credit("a", { arg: 1 }), 400, /arg/],
    [credit("a", { args: [] }), 400, /args/],
    [credit("a", { wait: 301 }), 400, /wait/],
    [credit("a", { agent: 7 }), 400, /agent/],
    [withArgs("1e999"), 400, /finite/],
    [withArgs('"\\u0000"'), 400, /NUL/],
    [withArgs('"\\ud800"'), 400, /surrogate/],
    [withArgs('{"__proto__": {}}'), 400, /__proto__/],
    [withArgs("9007199254740993"), 400, /Send it as text/],
    [withArgs("-9007199254740993"), 400, /Send it as text/],
    [withArgs("9".repeat(7 * MIB)), 400, /Send it as text/],
    [Buffer.from(withArgs('"café"'), "latin1"), 400, /UTF-8/],
    [good, 415, /Content-Type/, { "content-type": "application/x-www-form-urlencoded" }],
    [good, 415, /uncompressed/, { "content-encoding": "gzip" }],
    [nested(65), 413, /64 levels/],
    [nested(MIB), 413, /64 levels/],
    [withArgs(`[${"{},".repeat(400_001)}{}]`), 413, /400,000/],
    [withArgs(`"${"x".repeat(MIB)}"`), 413, /1 MiB/],
    [" ".repeat(8 * MIB + 1), 413, /8 MiB/],
    [chunked(8 * MIB + 1), 413, /8 MiB/],
  ];
  await Promise.all(
    cases.map(async ([body, status, detail, headers], index) => {
      const [bad, beside] = await Promise.all([
        agent("POST /v1/decisions", body, { headers }),
        ask(credit(`${index}`)),
      ]);
      expectProblem(bad, status, status === 413 ? "too_large" : "invalid_input", detail);
      expect(beside.verdict).toBe("execute");
    }),
  );
  expect((await rungs.listDecisions()).items).toHaveLength(cases.length);
  await underWay(0);
});

it("takes a body as people's tools really write it", async () => {
  const { agent } = await site();
  const args =
    '{"id": "12345678901234567890", "most": 9007199254740991, "rate": 0.12345678901234567, "text": "\\"[[["}';
  const headers = { "content-type": "Application/JSON; charset=utf-8" };
  const body = new Blob([`\ufeff{"tool": "credit",\r\n"args": ${args}}\n`]).stream();
  expect((await agent("POST /v1/decisions", body, { headers })).body.args).toEqual(JSON.parse(args));
  expect((await agent("POST /v1/decisions", nested(63))).body.verdict).toBe("execute");
});

it("names what is wrong with a route, a method or a query", async () => {
  const { admin } = await site();
  expectProblem(await admin("GET /v2/decisions"), 404, "not_found", /openapi/);
  const wrong = await admin("DELETE /v1/decisions");
  expectProblem(wrong, 405, "invalid_input");
  expect(wrong.headers.get("allow")).toBe("POST, GET");
  for (const [route, detail] of [
    ["GET /v1/decisions?status=held", /status.*state/],
    ["GET /v1/decisions?limit=ten", /limit/],
    ["GET /v1/decisions?run=a&run=b", /more than once/],
    ["GET /v1/decisions?__proto__=a", /Unknown/],
    ["GET /v1/decisions/%00", /id/],
    // If this were ignored, it would stop every agent.
    ["POST /v1/stops?agent=support", /takes none/],
    ["POST /v1/runs/caf%E9/outcome", /percent/],
    ["POST /v1/runs/100%/outcome", /percent/],
    ["GET /v1/decisions?run=caf%E9", /percent/],
  ]) {
    expectProblem(await admin(route), 400, "invalid_input", detail);
  }
  expect((await admin("GET /v1/stops")).body.items).toEqual([]);
});

/** Requests that stay open, each on a connection of its own, which costs less than with `fetch`. */
function crowd(url, token) {
  const pool = new Agent();
  onTestFinished(() => pool.destroy());
  const start = (method, path, headers = {}) =>
    request(url + path, {
      method,
      agent: pool,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
    }).on("error", () => undefined);
  return { start, leave: () => pool.destroy() };
}

it("refuses the 1,001st waiter before deciding anything, and still answers those who do not wait", async () => {
  const { url, agent, admin, ask, underWay, holds } = await site();
  const { start, leave } = crowd(url, agent.token);
  const body = JSON.stringify(refund("shared", { wait: 300 }));
  // All connect first, since connections are accepted slowly among a thousand waiters in the same process.
  const requests = Array.from({ length: 1000 }, () => start("POST", "/v1/decisions"));
  for (const each of requests) each.flushHeaders();
  await underWay(1000);
  await Promise.all(requests.map((each) => once(each.end(body), "finish")));
  await holds(1);
  expectProblem(await agent("POST /v1/decisions", credit("a", { wait: 1 })), 429, "overloaded", /waiting/);
  expect((await ask(credit("a"))).verdict).toBe("execute");
  expect((await admin("POST /v1/decisions", credit("c", { wait: 1, agent: "billing" }))).body.verdict).toBe("execute");
  leave();
  await underWay(0);
  expect((await ask(credit("b", { wait: 1 }))).verdict).toBe("execute");
});

it("refuses the 201st stream, and has room again when readers leave", async () => {
  const { url, auditor } = await site();
  const { start, leave } = crowd(url, auditor.token);
  await Promise.all(Array.from({ length: 200 }, () => once(start("GET", "/v1/events/stream").end(), "response")));
  expectProblem(await auditor("GET /v1/events/stream"), 429, "overloaded", /200 event streams/);
  leave();
  await until(async () => (await auditor.open("GET /v1/events/stream")).status === 200);
});

it("refuses the 401st stream of all, whoever asks", async () => {
  const { url, auditor, reviewer, admin } = await site();
  for (const { token } of [auditor, reviewer]) {
    const { start } = crowd(url, token);
    await Promise.all(Array.from({ length: 200 }, () => once(start("GET", "/v1/events/stream").end(), "response")));
  }
  expectProblem(await admin("GET /v1/events/stream"), 429, "overloaded", /400 event streams/);
});

it("cuts off a request whose headers or body never come, and serves others meanwhile", async () => {
  const { url, agent, ask, underWay } = await site();
  const replyTo = async (text) => {
    const socket = connect(Number(new URL(url).port), "127.0.0.1");
    socket.write(`POST /v1/decisions HTTP/1.1\r\nhost: rungs\r\n${text}`);
    return String(await socket.toArray());
  };
  const headers = `authorization: Bearer ${agent.token}\r\ncontent-type: application/json\r\ncontent-length: 2\r\n`;
  const replies = Promise.all([replyTo(""), replyTo(`${headers}\r\n{`)]);
  expect((await ask(credit("a"))).verdict).toBe("execute");
  for (const reply of await replies) expect(reply).toMatch(/^HTTP\/1.1 408/);
  await underWay(0);
});

it("gives one token only half of the room for requests, so that a person can still stop it", async () => {
  const { url, agent, reviewer, underWay } = await site();
  const { start, leave } = crowd(url, agent.token);
  for (let count = 0; count < 2000; count++) start("POST", "/v1/decisions", { "content-length": 2 }).write("{");
  await underWay(2000);
  const refusal = await agent("POST /v1/decisions", credit("a"));
  expectProblem(refusal, 429, "overloaded", /requests/);
  expect(refusal.headers.get("retry-after")).toBe("1");
  expect((await reviewer("POST /v1/stops", { agent: "support" })).status).toBe(200);
  leave();
  await underWay(0);
});

it("bounds the bytes that one token's unfinished bodies hold", async () => {
  const { url, agent, ask, underWay } = await site();
  const { start, leave } = crowd(url, agent.token);
  const requests = Array.from({ length: 5 }, () => start("POST", "/v1/decisions"));
  for (const each of requests) each.write(Buffer.alloc(7 * MIB, " "));
  const refusal = await new Promise((resolve) => requests.map((each) => each.on("response", resolve)));
  expect(refusal.statusCode).toBe(429);
  leave();
  await underWay(0);
  expect((await ask(credit("a"))).verdict).toBe("execute");
});

it("keeps room for people when agents together have taken all of theirs", async () => {
  const { url, agent, holder, reviewer, underWay } = await site();
  const [second, third] = await Promise.all([1, 2].map(() => holder("agent", { agents: ["support"] })));
  for (const { token } of [agent, second]) {
    const { start } = crowd(url, token);
    for (let count = 0; count < 4; count++) start("POST", "/v1/decisions").write(Buffer.alloc(8 * MIB, " "));
  }
  await underWay(8);
  await until(async () => (await third("POST /v1/decisions", credit("a"))).status === 429);
  expect((await reviewer("POST /v1/stops", { agent: "support" })).status).toBe(200);
});

it("stops answering a token that leaves large replies unread", async () => {
  const { url, ask, auditor, reviewer } = await site();
  for (let key = 0; key < 24; key++) await ask({ tool: "credit", args: { key, text: "x".repeat(1_000_000) } });
  const { start, leave } = crowd(url, auditor.token);
  const statuses = [];
  while (statuses.length < 20 && statuses.at(-1) !== 429) {
    statuses.push((await once(start("GET", "/v1/decisions").end(), "response"))[0].statusCode);
  }
  expect([statuses[0], statuses.at(-1)]).toEqual([200, 429]);
  expect((await reviewer("GET /v1/decisions")).status).toBe(200);
  leave();
  await until(async () => (await auditor("GET /v1/decisions")).status === 200);
});

it("takes null for a field left out, and refuses a stream from past the ledger's end", async () => {
  const { ask, auditor } = await site();
  const absent = { context: null, run: null, version: null, subject: null, cycle: null, wait: null, resumes: null };
  expect(await ask(credit("a", absent))).toMatchObject({ verdict: "execute", run: null, version: "default" });
  expectProblem(await auditor("GET /v1/events/stream?after=9999"), 409, "conflict", /restored/);
});
