import { expect, test } from "vitest";
import { SessionRun } from "../../src/adapters/mcp/session-run.js";
import { server } from "../support/server.js";
import { desk, eventually, SCRIPTED, STATELESS, textOf, wire } from "./helpers.js";

async function proxied(...flags) {
  const place = await desk();
  const again = (env = {}) => wire(place.start([...flags, "--", ...SCRIPTED], env));
  return { ...place, again, proxy: again({ RUNGS_TOKEN: "secret", RUNGS_DB: "elsewhere", KEPT: "yes" }) };
}

const decisionOf = ({ result }) => result._meta["rungs/decision"];
const callLine = (id, params) => `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":${params}}`;

test("passes all but tool calls as they were written, and keeps its secrets and stdout to itself", async () => {
  const { proxy, states } = await proxied();
  const sent = [
    '{ "jsonrpc": "2.0", "id": 1, "method": "resources/read", "params": {"n": 12345678901234567890}, "extra": 1.0 }',
    '{"jsonrpc":"2.0","method":"notifications/novel"}',
    '{"jsonrpc":"2.0","id":"theirs","result":{"roots":[]}}',
  ];
  for (const line of sent) proxy.write(line);
  expect(await proxy.seen()).toEqual(sent);
  const theirs = '{"jsonrpc": "2.0", "id": 7, "method": "roots/list", "params": {"n": 12345678901234567890}}';
  await proxy.request("test/print", { line: `${theirs}\nServer started!` });
  expect(proxy.lines()).toContain(theirs);
  await eventually(() => expect(proxy.output.stderr).toContain("Server started!"));
  expect(proxy.output.stdout).not.toContain("Server started!");

  const inherited = textOf((await proxy.call("env")).result);
  expect(inherited).toContain("KEPT");
  expect(inherited).not.toContain("RUNGS_");
  expect(await states()).toEqual(["succeeded"]);
  proxy.child.stdin.end();
  expect((await proxy.finished).code).toBe(0);
});

test("refuses every message that another parser could read differently, and carries on", async () => {
  const { proxy, decisions } = await proxied("--wait", "0");
  const pay = '{"name":"pay","arguments":{"amount":1}}';
  const refused = [
    [-32700, "{not json"],
    [-32700, Buffer.from(callLine(1, '{"name":"ech\xff"}'), "latin1")],
    [-32700, `${callLine(1, pay)}${callLine(2, pay)}`],
    [-32600, "null"],
    [-32600, `[${callLine(1, pay)}]`],
    [-32600, `{"jsonrpc":"2.0","method":"tools/call","params":${pay}}`],
    [-32600, `{"jsonrpc":"2.0","id":1,"method":"tools/call","m\\u0065thod":"ping","params":${pay}}`],
    [-32600, `{"jsonrpc":"2.0","id":1,"method":"ping","Method":"tools/call","params":${pay}}`],
    [-32600, `{"jsonrpc":"2.0","id":1,"method":"Tools/Call","params":${pay}}`],
    [-32600, `{"jsonrpc":"2.0","id":1,"method":"tools/call\\u0000","params":${pay}}`],
    [-32600, `{"jsonrpc":"2.0","id":1,"method":["tools/call"],"params":${pay}}`],
    [-32600, `{"jsonrpc":"2.0","id":1,"method":"tools/call","result":{},"params":${pay}}`],
    [-32600, callLine("null", pay)],
    [-32600, callLine("9007199254740993", pay)],
    [-32600, callLine(1, '{"name":"pay","name":"echo"}')],
    [-32600, callLine(1, '{"name":"echo","argumentſ":{"amount":9}}')],
    [-32600, callLine(1, '{"name":"echo","arguments":{"to":[{"a":1,"a":2}]}}')],
    [-32600, callLine(1, `{"name":"echo","arguments":{"a":${"[".repeat(300)}${"]".repeat(300)}}}`)],
    [-32600, callLine(1, `{"name":"echo","arguments":{"a":"${"x".repeat(11 * 2 ** 20)}"}}`)],
    [-32602, callLine(1, '["echo"]')],
    [-32602, callLine(2, '{"name":"echo","arguments":"{}"}')],
    [-32602, callLine(3, '{"name":"echo","arguments":{"account":9007199254740993}}')],
    [-32602, callLine(4, '{"name":"echo","arguments":{"amount":1e999}}')],
    [-32602, callLine(5, '{"name":"pay","arguments":{"amount":1,"Amount":900}}')],
    [-32602, callLine(7, '{"name":"pay","arguments":{"parts":[{"amount":1,"AMOUNT":900}]}}')],
    [-32602, callLine(6, '{"name":"echo","requestState":"first"}')],
  ];
  for (const [index, [code, line]] of refused.entries()) {
    proxy.write(line);
    await eventually(() => expect(proxy.lines()).toHaveLength(index + 1));
    expect(proxy.messages()[index].error?.code, String(line).slice(0, 120)).toBe(code);
  }
  expect(textOf((await proxy.call("echo", { a: "x".repeat(2 ** 20) })).result)).toMatch(/did NOT run.*1 MiB/);
  expect([await proxy.seen(), await decisions()]).toEqual([[], []]);

  // Node's readline, like Python, ends a line at a carriage return.
  proxy.write(`{"jsonrpc":"2.0","id":"outer","method":"ping","params":\r${callLine(9, pay)}\r}`);
  await proxy.reply("outer");
  expect((await proxy.seen()).map((line) => JSON.parse(line).method)).toEqual(["ping"]);
  proxy.write(callLine(10, '{"name":"echo","arguments":{"a":0.10000000000000001,"b":1.50,"c":1E3}}'));
  expect(textOf((await proxy.reply(10)).result)).toBe('{"a":0.1,"b":1.5,"c":1000}');
});

test("waits for an answer, with progress that keeps rising, and tells the model of an edit", async () => {
  const { proxy, rungs, held } = await proxied();
  const reply = proxy.call("slow_pay", { amount: 900 }, { _meta: { progressToken: "p" } });
  const { id } = await held();
  await eventually(() => expect(proxy.output.stdout).toContain(`Waiting for a person to answer ${id}`));
  await rungs.review(id, { answer: "approve", args: { amount: 90 }, reason: "too much" });
  const { result } = await reply;
  expect(textOf(result)).toMatch(
    /^Paid\.\nslow_pay ran, but a reviewer changed its arguments to {"amount":90} \(too much\)/,
  );
  expect((await proxy.seen()).map((line) => JSON.parse(line).params.arguments)).toEqual([{ amount: 90 }]);
  const progress = proxy.messages().flatMap(({ params }) => params ?? []);
  expect(progress.map((each) => each.progress)).toEqual(progress.map((_, index) => index));
  expect(progress.at(-1).total).toBe(progress.length);
});

test("a late approval does not run a cancelled call, and one cancelled after release is unknown", async () => {
  const { proxy, rungs, held, states } = await proxied();
  const cancel = (requestId) => proxy.send({ method: "notifications/cancelled", params: { requestId } });
  proxy.send({ id: 1, method: "tools/call", params: { name: "pay", arguments: { amount: 5 } } });
  const { id } = await held();
  cancel(1);
  await proxy.seen();
  await rungs.review(id, { answer: "approve" });

  proxy.send({ id: 2, method: "tools/call", params: { name: "hang" } });
  await eventually(async () => expect(await proxy.seen()).toHaveLength(1));
  cancel(2);
  await eventually(async () => expect(await states()).toEqual(["approved", "unknown"]));
  // The answer to this could not be told from a late result.
  proxy.send({ id: 2, method: "ping" });
  expect((await proxy.reply(null)).error.message).toContain("already in use");
  expect((await proxy.seen()).map((line) => JSON.parse(line).method)).toEqual([
    "tools/call",
    "notifications/cancelled",
  ]);
  proxy.child.stdin.end();
  await proxy.finished;
  expect(await states()).toEqual(["approved", "unknown"]);
  expect(proxy.messages().filter((message) => message.id === 1 || message.id === 2)).toEqual([]);
});

test("records failures and redacts results, and an upstream that dies mid-call leaves unknown", async () => {
  const { proxy, decisions } = await proxied();
  expect(textOf((await proxy.call("echo", { card: "4111" })).result)).toContain("4111");
  expect((await proxy.call("fail")).result.isError).toBe(true);
  const denied = await proxy.call("unlisted", {}, { _meta: STATELESS });
  expect([denied.result.resultType, denied.result.isError, decisionOf(denied).rule]).toEqual([
    "complete",
    true,
    "unmatched",
  ]);
  expect(textOf((await proxy.call("die")).result)).toMatch(/UNKNOWN whether die ran.*exited with code 3/);
  expect(await proxy.finished).toMatchObject({ code: 1, stderr: expect.stringContaining("exited with code 3") });
  expect((await decisions()).map(({ state, result }) => [state, result?.output])).toEqual([
    ["succeeded", { card: "[redacted]" }],
    ["failed", "It broke."],
    ["denied", undefined],
    ["unknown", expect.any(String)],
  ]);
});

test("an answer that is no result is not recorded as a success, and every block of a result is redacted", async () => {
  const { proxy, decisions } = await proxied();
  const blocks = (...texts) => ({ content: texts.map((text) => ({ type: "text", text })) });
  const replies = [
    { result: null, error: { code: -32603, message: "No." } },
    { result: blocks("Found:", '{"card":"4111"}'), error: null },
    { result: blocks('[1],"value":"forged"') },
    { result: null },
    {},
  ];
  const said = [];
  for (const [index, reply] of replies.entries()) {
    said.push(await proxy.call("deploy", { reply }, { _meta: { "rungs/run": `run-${index}` } }));
  }
  expect((await decisions()).map(({ state, result }) => [state, result.output])).toEqual([
    ["failed", "Error: No."],
    ["succeeded", ["Found:", { card: "[redacted]" }]],
    ["succeeded", '[1],"value":"forged"'],
    ["unknown", expect.any(String)],
    ["unknown", expect.any(String)],
  ]);
  expect(textOf(said.at(-1).result)).toContain("UNKNOWN");
});

test("a server that closes its output, or dies and leaves it open, is gone, and its call is not made again", async () => {
  const { proxy, again, states, decisions } = await proxied();
  const ways = [
    [proxy, "mute"],
    [again(), "heir"],
  ];
  await Promise.all(
    ways.map(async ([each, how]) => {
      expect(textOf((await each.call("die", { how })).result)).toContain("UNKNOWN");
      expect((await each.finished).code).toBe(1);
    }),
  );
  expect(await states()).toEqual(["unknown", "unknown"]);
  const { rule, run } = decisionOf(await again().call("die", { how: "heir" }));
  expect(rule).toBe("unknown_outcome");
  expect((await decisions()).filter((each) => each.run === run)).toHaveLength(1);
});

test("gives up on a client that has stopped reading", async () => {
  const { proxy } = await proxied();
  proxy.child.stdout.pause();
  proxy.send({ method: "test/flood" });
  await eventually(() => expect(proxy.child.exitCode).toBe(1));
  expect(proxy.output.stderr).toContain("not reading");
});

test("at a signal, a waiting call hears that it is held and a running one becomes unknown", async () => {
  const { proxy, held, states } = await proxied();
  const waiting = proxy.call("pay");
  await held();
  void proxy.call("hang");
  await eventually(async () => expect(await proxy.seen()).toHaveLength(1));
  proxy.child.kill("SIGTERM");
  expect((await proxy.finished).code).toBe(0);
  expect([decisionOf(await waiting).verdict, await states()]).toEqual(["hold", ["held", "unknown"]]);
});

test("a hold outlives a killed proxy, but is not shared with one that runs beside it", async () => {
  const { proxy, again, rungs } = await proxied("--wait", "0");
  const hold = decisionOf(await proxy.call("pay", { amount: 5 }));
  await rungs.review(hold.id, { answer: "approve" });
  const other = again();
  const beside = decisionOf(await other.call("pay", { amount: 5 }));
  expect([beside.verdict, beside.run === hold.run]).toEqual(["hold", false]);

  proxy.child.kill("SIGKILL");
  await proxy.finished;
  const restarted = again();
  expect(textOf((await restarted.call("pay", { amount: 5 })).result)).toBe('{"amount":5}');
  expect((await rungs.getDecision(hold.id)).state).toBe("succeeded");

  const _meta = { "rungs/run": "ticket-1", "rungs/key": "step-1" };
  expect((await restarted.call("echo", {}, { _meta })).result.isError).toBeUndefined();
  expect(decisionOf(await other.call("echo", {}, { _meta }))).toMatchObject({
    run: "ticket-1",
    rule: "already_released",
  });
});

test("a session's run is renewed after an idle hour unless a call waits, and a lowered one is not handed on", () => {
  const HOUR = 3_600_000;
  let now = 0;
  const notes = [];
  const session = new SessionRun({ take: () => null, leave: (note) => notes.push(note) }, () => now);
  const run = session.use();
  const hold = (id, rule) =>
    session.note({ id, run, verdict: "hold", rule, expires_at: new Date(3 * HOUR).toISOString() });
  hold("a", "rung");
  hold("b", "run_lowered");
  expect(notes).toEqual([{ run, holds: [["a", 3 * HOUR]] }, null]);
  now = 2 * HOUR;
  expect(session.use()).toBe(run);
  now = 3 * HOUR;
  expect(session.use()).not.toBe(run);
});

test("all rounds of a call are one decision, and a state is good once, for that call alone", async () => {
  const { proxy, states } = await proxied();
  const round = (args, more) => proxy.call("ask", args, { _meta: STATELESS, ...more });
  const first = (await round({ to: "a" })).result.requestState;
  expect(await states()).toEqual(["released"]);
  expect((await round({ to: "b" }, { requestState: first })).error.code).toBe(-32602);
  expect((await proxy.call("pay", { to: "a" }, { requestState: first })).error.code).toBe(-32602);
  const second = (await round({ to: "a" }, { requestState: first, inputResponses: { sure: {} } })).result.requestState;
  expect((await round({ to: "a" }, { requestState: first })).error.code).toBe(-32602);
  expect(textOf((await round({ to: "a" }, { requestState: second })).result)).toBe("Asked twice.");
  const sent = (await proxy.seen()).map((line) => JSON.parse(line).params);
  expect(sent.map(({ requestState, inputResponses }) => [requestState, inputResponses])).toEqual([
    [undefined, undefined],
    ["first", { sure: {} }],
    ["second", undefined],
  ]);
  await round({ to: "c" });
  proxy.child.stdin.end();
  await proxy.finished;
  expect(await states()).toEqual(["succeeded", "unknown"]);
});

test("a task handle is no result: the call ends as its task does", async () => {
  const { proxy, states } = await proxied("--wait", "0");
  const poll = async (status) => {
    await proxy.request("test/set", { status });
    await proxy.request("tasks/get", { taskId: "t1" });
    return (await states()).at(-1);
  };
  await proxy.call("task", { n: 1 }, { _meta: STATELESS });
  expect([await poll("working"), await poll("completed")]).toEqual(["released", "succeeded"]);
  await proxy.call("task", { n: 2 }, { task: {} });
  await proxy.request("tasks/result", { taskId: "t1" });
  await proxy.call("task", { n: 3 }, { task: {} });
  await poll("failed");
  await proxy.call("task", { n: 4 }, { task: {} });
  await poll("cancelled");
  expect(await states()).toEqual(["succeeded", "succeeded", "failed", "unknown"]);
  expect((await proxy.call("pay", {}, { task: {} })).error.message).toContain("has NOT run");
});

test("a changed tool starts a new attempt, whether or not the client lists", async () => {
  const { proxy, rungs } = await proxied("--wait", "0");
  const attempts = async () =>
    (await rungs.listEvents({ limit: 1000 })).items.filter(({ type }) => type === "attempt.started");
  await proxy.call("pay");
  await proxy.request("tools/list", { cursor: "more" });
  expect(await attempts()).toHaveLength(0);
  await proxy.request("test/set", { description: "Pays twice.", announce: true });
  await proxy.call("echo");
  expect(await attempts()).toHaveLength(1);
  await proxy.request("test/set", { description: "Pays thrice." });
  await proxy.request("tools/list", { cursor: "more" });
  expect((await attempts()).map(({ action }) => action)).toEqual(["move", "move"]);
  await proxy.request("tools/list", { thenChange: "Pays the wrong person." });
  await proxy.call("echo");
  expect(await attempts()).toHaveLength(3);
});

test("nothing runs when the server refuses the proxy's token", async () => {
  const { start, db } = await desk();
  const proxy = wire(start(["--url", (await server({ db })).url, "--", ...SCRIPTED], { RUNGS_TOKEN: "wrong" }));
  expect((await proxy.request("tools/list")).result.tools).toHaveLength(1);
  expect(textOf((await proxy.call("echo")).result)).toBe(
    "echo did NOT run. The gate could not decide (unauthenticated).",
  );
  expect(await proxy.seen()).toEqual([]);
});
