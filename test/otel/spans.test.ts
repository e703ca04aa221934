import { expect, it } from "vitest";
import { postgresDb } from "../support/postgres.js";
import { DAY } from "../support/world.js";
import { hex, OBSERVED, receiver, rejected, span, TRACE, toolSpan } from "./helpers.js";

const ENFORCED = { refund: { start: "advisory" } };
const says = (pattern) => expect.stringMatching(pattern);

it("records a tool span as an unprotected decision with its result, and holds nothing", async () => {
  const s = await receiver({ ...OBSERVED, refund: { start: "advisory", failed_if: "output.ok == false" } });
  const result = (ok) => ({ "gen_ai.tool.call.result": { ok }, "gen_ai.conversation.id": "ticket-1" });
  const crashed = toolSpan({ amount: 3 }, {}, { status: { code: 2, message: "timed out" } });
  const spans = [toolSpan({ amount: 1 }, result(true)), toolSpan({ amount: 2 }, result(false)), crashed, span()];
  expect(await s.send(s.agent, ...spans)).toEqual({});

  const observed = { mode: "observe", rule: "observe", would: { verdict: "hold" }, reason: says(/^Unprotected/) };
  expect((await s.decisions()).sort((a, b) => a.args.amount - b.args.amount)).toMatchObject([
    { ...observed, run: "ticket-1", state: "succeeded", result: { output: { ok: true } }, evidence: { picked: true } },
    { ...observed, state: "failed", evidence: { good: false } },
    { ...observed, run: TRACE, state: "failed", result: { output: "timed out" } },
  ]);
});

it("records what ran during a stop, with the denial that it would have had", async () => {
  const s = await receiver();
  await s.rungs.stop({ agent: "support" });
  await s.send(s.agent, toolSpan());
  expect(await s.decisions()).toMatchObject([
    { state: "succeeded", would: { verdict: "deny", rule: "stopped" }, evidence: { picked: false } },
  ]);
});

it("stores no redacted field, even from a result that was cut short", async () => {
  const s = await receiver({ ...OBSERVED, refund: { redact: ["card"] } });
  const secret = { card: "4242-secret", amount: 1 };
  await s.send(
    s.agent,
    toolSpan(secret, { "gen_ai.tool.call.result": secret, "rungs.context": secret }),
    toolSpan(JSON.stringify(secret).slice(0, -3), { "gen_ai.tool.call.result": JSON.stringify(secret).slice(0, -3) }),
  );
  expect(await s.decisions()).toHaveLength(2);
  expect(JSON.stringify(await s.rungs.exportEvents())).not.toContain("-secret");
});

it("counts only the calls that began after the bar was frozen, and charges only those within a window", async () => {
  const s = await receiver({ ...OBSERVED, refund: { start: "advisory", limits: [{ max: 2, per: "24h" }] } });
  const old = Array.from({ length: 3 }, (_, n) => toolSpan({ n }, {}, { time: Date.now() - 2 * DAY }));
  await s.send(s.agent, toolSpan({ n: 3 }), ...old);
  await s.send(s.agent, toolSpan({ n: 4 }), toolSpan({ n: 5 }, {}, { time: Date.now() + 1 }));
  expect((await s.decisions()).map(({ would, evidence }) => [would.rule, evidence.picked])).toEqual([
    ...Array(3).fill(["rung", false]),
    ...Array(2).fill(["rung", true]),
    ["limit", false],
  ]);
  expect(await s.send(s.agent, toolSpan({}, {}, { time: Date.now() + DAY }))).toEqual(rejected(1, says(/clock/)));
});

it("does not take a check that had no arguments to read for a failure", async () => {
  const checks = [{ name: "small", expr: "args.amount < 10" }];
  const s = await receiver({ ...OBSERVED, refund: { start: "autonomous", audit: 1, checks } });
  await s.send(s.agent, toolSpan(null), toolSpan({ amount: 50 }, {}, { time: Date.now() + 1 }));
  expect(await s.decisions()).toMatchObject([
    { reason: says(/does not have its arguments/), evidence: { picked: false, good: null } },
    { evidence: { picked: true, good: false } },
  ]);
});

it("lets no span bend an enforced action's evidence, holds, run or limits", async () => {
  const limits = [{ sum: "args.amount", max: 100, per: "24h" }];
  const s = await receiver({ refund: { start: "advisory", limits } });
  const call = { tool: "issue_refund", args: { amount: 40 }, run: "t", version: "v4" };
  const inRun = { "gen_ai.conversation.id": "t" };
  const hold = await s.ask(call);
  const [before] = await s.standing();

  await s.send(s.agent, toolSpan(call.args, inRun), toolSpan({ amount: -40 }, inRun));
  expect(await s.ask(call)).toMatchObject({ id: hold.id, verdict: "hold" });
  const observed = (await s.decisions()).slice(1);
  expect(observed).toMatchObject(Array(2).fill({ mode: "observe", version: "v4", evidence: { picked: false } }));
  await s.rungs.recordOutcomes(observed.map(({ id }) => ({ id, good: true })));
  expect(await s.standing()).toEqual([{ ...before, lifetime: expect.anything() }]);
  expect((await s.ask({ ...call, args: { amount: 61 } })).rule).toBe("limit");

  await s.ask({ ...call, args: { amount: 62 } });
  await s.send(s.agent, toolSpan({ amount: 0 }, inRun));
  await s.ask({ ...call, args: { amount: 63 } });
  expect((await s.rungs.listRuns({ handoff: true })).items).toMatchObject([{ run: "t" }]);
});

it("lets no span stand in for a call that an enforced agent owed", async () => {
  const s = await receiver(ENFORCED);
  await s.send(s.agent, toolSpan({}, { "rungs.run": "t" }));
  await s.rungs.recordRunOutcome("t", { agent: "support", action: "refund", good: false });
  expect((await s.decisions()).at(-1)).toMatchObject({ state: "missed", evidence: { picked: true, good: false } });
});

it.each([
  ["SQLite", () => ":memory:"],
  ["PostgreSQL", postgresDb],
])("counts a span once through retries, overlapping batches and a rebuild, on %s", async (_, db) => {
  const s = await receiver(OBSERVED, { db: db() });
  const spans = Array.from({ length: 60 }, () => toolSpan());
  await Promise.all([
    s.send(s.agent, ...spans, spans[0]),
    s.send(s.admin, ...spans),
    s.send(s.agent, ...spans.slice(30)),
  ]);
  await s.rungs.rebuild();
  const { events } = await s.rungs.verify();
  const { traceId, spanId } = spans[0];
  const base64 = (id) => Buffer.from(id, "hex").toString("base64");
  await s.send(s.agent, ...spans, { ...spans[0], traceId: base64(traceId), spanId: base64(spanId) });
  expect(await s.decisions()).toHaveLength(60);
  expect((await s.rungs.verify()).events).toBe(events);
});

it("counts a call that two instrumentations saw once, in whichever order they arrive", async () => {
  const s = await receiver();
  const nested = (n, args = null) => {
    const outer = toolSpan(args);
    const between = span({}, { parentSpanId: outer.spanId });
    const attributes = { "openinference.span.kind": "TOOL", "tool.name": "issue_refund", "input.value": { n } };
    return [outer, span(attributes, { parentSpanId: between.spanId }), between];
  };
  await s.send(s.agent, ...nested(1));
  const [outer, ...inner] = nested(2);
  await s.send(s.agent, ...inner);
  await s.send(s.agent, outer);
  const [first, ...later] = nested(3, { n: 3 });
  await s.send(s.agent, first);
  await s.send(s.agent, ...later);
  const sameId = { "gen_ai.tool.call.id": "call-4" };
  await s.send(s.agent, toolSpan({ n: 4 }, sameId), toolSpan({ n: 4 }, sameId));
  // A tool that calls itself makes two calls.
  await s.send(s.agent, ...nested(5, { n: 6 }));
  expect((await s.decisions()).map(({ args }) => args.n).sort()).toEqual([1, 2, 3, 4, 5, 6]);
});

it("does not copy one span's arguments to any number of others", async () => {
  const s = await receiver();
  const outer = toolSpan({ large: true }, { "gen_ai.tool.call.id": "outer" });
  const inner = (n) => toolSpan(null, { "gen_ai.tool.call.id": `c${n}` }, { parentSpanId: outer.spanId });
  await s.send(s.agent, outer, ...[1, 2, 3, 4, 5, 6].map(inner));
  expect((await s.decisions()).filter(({ args }) => args.large)).toHaveLength(4);
});

it("adds nothing for a call that the gate decided, and releases no hold", async () => {
  const s = await receiver(ENFORCED);
  const ask = (key, run) => s.ask({ tool: "issue_refund", args: { key }, key, run });
  const held = [await ask("a", "chat"), await ask("b", TRACE), await ask("c"), await ask("d", "ticket")];
  await s.send(
    s.agent,
    toolSpan({}, { "gen_ai.tool.call.id": "a", "session.id": "chat" }),
    toolSpan({}, { "gen_ai.tool.call.id": "b" }),
    toolSpan({}, { "gen_ai.tool.call.id": "c" }),
    toolSpan({}, { "rungs.decision.id": held[3].id }),
    toolSpan({}, { "rungs.decision.id": "dec_of_another_ledger" }),
  );
  expect(await s.decisions()).toMatchObject(held.map(({ id }) => ({ id, state: "held" })));
});

it("rejects each span that its sender may not send or that is malformed, and takes the rest", async () => {
  const s = await receiver();
  const bad = [
    toolSpan({}, { "rungs.agent": "billing" }),
    toolSpan({}, {}, { spanId: "0000000000000000" }),
    toolSpan({}, {}, { startTimeUnixNano: "soon" }),
    toolSpan({}, {}, { startTimeUnixNano: "-1e30" }),
    toolSpan({}, { "gen_ai.tool.name": "a\nb" }),
    toolSpan({}, {}, { name: 7 }),
  ];
  expect(await s.send(s.agent, ...bad, toolSpan())).toEqual(rejected(6, says(/may act only on support/)));
  expect(await s.send(s.evaluator, toolSpan())).toEqual(rejected(1, says(/evaluator role may not/)));
  expect(await s.send(s.admin, toolSpan())).toEqual(rejected(1, says(/rungs\.agent/)));
  expect(await s.send(s.admin, toolSpan({}, { "gen_ai.agent.name": "support" }, { traceId: hex(16) }))).toEqual({});
  expect(await s.decisions()).toHaveLength(2);
});
