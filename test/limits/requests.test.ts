import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { pathsOf } from "../../src/adapters/hook/paths.js";
import { ChildUpstream } from "../../src/adapters/mcp/child-upstream.js";
import { frameOf } from "../../src/adapters/mcp/frames.js";
import { readEvents } from "../../src/adapters/mcp/http-body.js";
import { Relay } from "../../src/adapters/mcp/relay.js";
import { readToolPages } from "../../src/adapters/mcp/tool-pages.js";
import { openLedger } from "../../src/app/ledger.js";
import { Authenticator } from "../../src/core/access/authenticate.js";
import { applyPolicy } from "../../src/core/policies/apply.js";
import { recordTouch } from "../../src/core/runs/touch.js";
import { Capacity } from "../../src/server/capacity.js";
import { latch } from "../checkpoints/helpers.js";
import { challengeWorld, outputs } from "../evals/challenge-helpers.js";
import { refused } from "../gate/helpers.js";
import { evaluation, logs, receiver, toolSpan } from "../otel/helpers.js";
import { boardResult } from "../support/board-results.js";
import { policyText, world } from "../support/world.js";

const MIB = 1024 * 1024;
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test("a list or a text past its limit is refused, and records nothing", async () => {
  const { rungs, agent, add, calls } = await challengeWorld(await world({ refund: { start: "assisted" } }));
  const [id] = await calls(1);
  const step = { tool: "issue_refund", args: {} };
  const plan = (steps) => agent.proposePlan({ run: "r", steps });
  const before = await rungs.verify();
  for (const [ask, limit] of [
    [() => rungs.recordOutcomes([{ id, good: true, reason: "x".repeat(10_001) }]), "10,000"],
    [() => agent.describeTools({ tools: many(1001, (n) => ({ name: `t${n}`, definition: {} })) }), "1,000"],
    [() => plan(Array(51).fill(step)), "50"],
    [() => plan([{ ...step, args: { amount: { one_of: many(101, (n) => n) } } }]), "100"],
    [() => add(outputs(101)), "100"],
    [() => rungs.recordBoardResult(boardResult({ traces: Array(1001).fill({}) })), "1,000"],
    [() => rungs.recordBoardResult(boardResult({ warnings: many(101, (n) => `Warning ${n}`) })), "100"],
    [() => rungs.listDecisions({ limit: 1001 }), "1,000"],
    [() => rungs.createToken({ name: "t", role: "auditor", agents: many(101, String) }), "100"],
  ])
    await refused(ask(), "invalid_input", new RegExp(`at most ${limit}\\b`));
  expect(await rungs.verify()).toEqual(before);
});

test("an agent reports touches of a run until it has 500, and people until it has 1,000", async () => {
  const ledger = await openLedger({ db: ":memory:" });
  onTestFinished(ledger.close);
  const as = (role) => ({ ...ledger.services, identity: { name: "support", role } });
  await applyPolicy(as("admin"), { text: policyText() });
  const touch = (role) => () => recordTouch(as(role), "r", { agent: "support", kind: "prompt" });
  await Promise.all(many(500, touch("agent")));
  await refused(touch("agent")(), "too_large", /already has 500 touches/);
  await Promise.all(many(500, touch("reviewer")));
  await refused(touch("reviewer")(), "too_large", /already has 1,000 touches/);
});

test("2,000 calls may wait in all, whoever asks", async () => {
  const { services, close } = await openLedger({ db: ":memory:" });
  onTestFinished(close);
  const { wait, open: release } = latch();
  const waiting = many(2000, (n) => services.waiting.admit(`agent-${n % 4}`, wait));
  await refused(services.waiting.admit("another", wait), "overloaded", /2,000 calls are already waiting/);
  release();
  await Promise.all(waiting);
  expect(await services.waiting.admit("another", async () => "admitted")).toBe("admitted");
});

test("a challenge takes 10,000 pairs, and keeps them when one more is refused", async () => {
  const { add, now } = await challengeWorld(await world({ refund: { start: "assisted" } }));
  for (let batch = 0; batch < 100; batch++) await add(outputs(100));
  await refused(add(outputs(1)), "too_large", /at most 10,000 pairs/);
  expect((await now()).pairs.total).toBe(10_000);
});

test("a ledger queues 100,000 requests, refuses one more, and answers those", async () => {
  const { services, close } = await openLedger({ db: ":memory:" });
  onTestFinished(close);
  const write = (n) => services.store.write(async () => n);
  const queued = many(100_000, write);
  await refused(write(0), "overloaded", /100,000 requests/);
  expect((await Promise.all(queued)).at(-1)).toBe(99_999);
});

test("each route holds a body to its own limit", async () => {
  const s = await receiver();
  for (const [who, route, bytes, limit, headers] of [
    [s.agent, "POST /access/v1/evaluation", 256 * 1024, "256 KiB"],
    [s.admin, "POST /v1/outcomes", 16 * MIB, "16 MiB"],
    [s.agent, "POST /v1/slack/interactions", MIB, "1 MiB", { "content-type": "application/x-www-form-urlencoded" }],
  ]) {
    const { status, body } = await who(route, " ".repeat(bytes + 1), { headers });
    expect([status, JSON.stringify(body)], route).toEqual([413, expect.stringContaining(limit)]);
  }
});

test("an export has at most 10,000 evaluations, and a call 100", async () => {
  const s = await receiver();
  const span = toolSpan();
  const flood = await s.agent("POST /v1/logs", logs(...Array(10_001).fill({ eventName: "gen_ai.evaluation.result" })));
  expect(flood).toMatchObject({ status: 413, body: { message: expect.stringContaining("10,000 evaluations") } });
  await s.send(s.agent, span);
  const reply = await s.log(
    s.admin,
    ...many(101, (n) => evaluation(span, "pass", { "gen_ai.evaluation.name": `e${n}` })),
  );
  expect(reply.partialSuccess).toMatchObject({ errorMessage: expect.stringContaining("at most 100 evaluations") });
});

test.each([
  ["requests", 4000],
  ["long operations", 8],
])("a server has room for so many %s, and for half of them from one token", (what, limit) => {
  const capacity = new Capacity();
  const begin = (pool, holder) => {
    const ticket = capacity.admit(pool, holder);
    if (what !== "requests") ticket.take(what, 1);
    return ticket;
  };
  const [one, other] = [{}, {}];
  const [first] = many(limit / 2, () => begin("agents", one));
  expect(() => begin("agents", one)).toThrow(`Too many ${what}`);
  many(limit / 2, () => begin("agents", other));
  expect(() => begin("agents", {})).toThrow(`Too many ${what}`);
  begin("people", {});
  first.release();
  begin("agents", one);
});

test("a server looks up 256 new tokens at once, and has room again afterwards", async () => {
  const { services, close } = await openLedger({ db: ":memory:" });
  onTestFinished(close);
  const authenticator = new Authenticator(services);
  const lookUp = (n) => authenticator.sessionFor(`rungs_${String(n).padStart(64, "0")}`).catch(({ code }) => code);
  expect(await Promise.all(many(257, lookUp))).toEqual([...Array(256).fill("unauthenticated"), "overloaded"]);
  expect(await lookUp(256)).toBe("unauthenticated");
});

test("a hook refuses a path of over 4,096 characters, and a call with over 10,000", () => {
  expect(() => pathsOf("Write", { file_path: "a".repeat(4097) }, "/")).toThrow("over 4,096 characters");
  expect(() => pathsOf("read", { paths: many(10_001, String) }, "/")).toThrow("over 10,000 files");
});

test.each([
  ["tools", { tools: Array(10_001).fill({ name: "t" }) }],
  ["pages", { tools: [], nextCursor: "again" }],
])("the proxy gives up on a server with too many %s", async (_, result) => {
  const send = async ({ message }, { onFrame }) => onFrame({ message: { id: message.id, result } });
  await expect(readToolPages({ send }, {}, {})).rejects.toThrow("more than 10,000 tools, or more than 1,000 pages");
});

test("the proxy reads no event over 64 MiB", async () => {
  const body = Readable.from(Array(65).fill(Buffer.alloc(MIB, "x")));
  await expect(readEvents(body, { retryMs: 0 }, expect.unreachable)).rejects.toThrow("limit of 64 MiB");
});

test("the proxy reads no line over 64 MiB from a server on stdio", async () => {
  const upstream = new ChildUpstream(["sh", "-c", "read request; head -c 68000000 /dev/zero; read end"], () => {});
  onTestFinished(() => upstream.close());
  const exchange = { signal: new AbortController().signal, onFrame: expect.unreachable };
  await expect(upstream.send(frameOf({ id: 1, method: "ping" }), exchange)).rejects.toThrow("limit of 64 MiB");
});

test("the proxy refuses a request while 1,000 are under way, and answers those", async () => {
  const { wait, open: release } = latch();
  const send = ({ message: { id } }, { onFrame }) => wait().then(() => onFrame(frameOf({ id, result: {} })));
  const relay = new Relay({ agent: (await world()).agent, log: expect.unreachable }, { send }, null);
  const replies = [];
  const ping = (id) =>
    relay.handle(frameOf({ id, method: "ping" }), { onFrame: ({ message }) => replies.push(message) });
  const underWay = many(1000, ping);
  await ping(1000);
  expect(replies).toMatchObject([{ id: 1000, error: { message: "1,000 requests are already under way." } }]);
  release();
  await Promise.all(underWay);
  expect(replies.filter(({ result }) => result)).toHaveLength(1000);
});
