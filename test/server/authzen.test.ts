import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { expectSound, HOUR, policyText } from "../support/world.js";
import { site } from "./helpers.js";

const subject = { type: "agent", id: "support" };
const order = (id) => ({ type: "order", id });
const request = (name, rungs = {}, properties = { amount: 40 }) => ({
  subject,
  action: { name, properties },
  resource: order("812"),
  context: { rungs },
});

async function decisionPoint(options) {
  const s = await site(options);
  const post = (path) => async (body) => (await s.agent(`POST /access/v1/${path}`, body)).body;
  return { ...s, evaluate: post("evaluation"), evaluateAll: post("evaluations") };
}

it("is true only for execute, ignores unknown fields, and echoes X-Request-ID", async () => {
  const { agent, nobody, evaluate, rungs } = await decisionPoint();
  const verdicts = await Promise.all(["credit", "refund", "email", "other"].map((tool) => evaluate(request(tool))));
  expect(verdicts.map(({ decision, context }) => [decision, context.verdict])).toEqual([
    [true, "execute"],
    [false, "hold"],
    [false, "shadow"],
    [false, "deny"],
  ]);
  const headers = { "x-request-id": "req-1" };
  const body = { ...request("credit"), context: { ip: "a" }, later: 1 };
  const reply = await agent("POST /access/v1/evaluation", body, { headers });
  expect(await rungs.getDecision(reply.body.context.id)).toMatchObject({
    args: { amount: 40, resource: order("812") },
    context: { ip: "a" },
  });
  for (const each of [reply, await nobody("POST /access/v1/evaluation", body, { headers })])
    expect(each.headers.get("x-request-id")).toBe("req-1");
});

it("refuses another agent's subject and a malformed request, in plain text", async () => {
  const { agent, rungs } = await decisionPoint();
  for (const [body, status, message] of [
    [{ ...request("credit"), subject: { type: "user", id: "billing" } }, 403, /only on support/],
    [{ ...request("credit"), resource: undefined }, 400, /resource/],
    [request("credit", { kye: "a" }), 400, /kye/],
    [request("credit", {}, { resource: "other" }), 400, /resource/],
    ["[", 400, /JSON/],
  ])
    expect(await agent("POST /access/v1/evaluation", body)).toMatchObject({
      status,
      body: expect.stringMatching(message),
    });
  expect((await rungs.listDecisions()).items).toEqual([]);
});

it("turns no call unknown unless a result was promised, and still takes one that comes", async () => {
  const { evaluate, advance, rungs, agent } = await decisionPoint();
  const silent = request("credit", { run: "t" });
  const [first, second] = [await evaluate(silent), await evaluate(silent)];
  const promised = request("credit", { reports: true }, { amount: 1 });
  await evaluate(promised);
  advance(HOUR);
  expect([first.decision, second.decision, (await evaluate(silent)).decision]).toEqual([true, true, true]);
  expect((await evaluate(promised)).context.rule).toBe("unknown_outcome");
  expect(await rungs.getDecision(first.context.id)).toMatchObject({
    result: { status: "succeeded", reason: expect.stringMatching(/^Assumed/) },
    evidence: { good: null },
  });
  expect((await agent(`POST /v1/decisions/${first.context.id}/result`, { status: "failed" })).body.state).toBe(
    "failed",
  );
  await expectSound(rungs);
});

it("is true once after an approval, and only for the resource that was approved", async () => {
  const { evaluate, rungs } = await decisionPoint();
  const { id } = (await evaluate(request("refund"))).context;
  await rungs.review(id, { answer: "approve" });
  expect((await evaluate({ ...request("refund"), resource: order("813") })).context.verdict).toBe("hold");
  expect(await evaluate(request("refund"))).toMatchObject({ decision: true, context: { id } });
  expect((await evaluate(request("refund", { resumes: id }))).context.rule).toBe("already_released");
  expect((await evaluate(request("refund"))).context.verdict).toBe("hold");
});

it("is never true for arguments that a reviewer changed, and says which would be", async () => {
  const { evaluate, rungs, holds } = await decisionPoint();
  const waiting = evaluate(request("refund", { key: "k", wait: 300 }));
  await holds(1);
  const [{ id, args }] = (await rungs.listDecisions()).items;
  await rungs.review(id, { answer: "approve", args: { ...args, amount: 5 } });
  const { decision, context } = await waiting;
  expect([decision, (await evaluate(request("refund", { key: "k" }))).decision]).toEqual([false, false]);
  expect(context.approved).toEqual({ action: { name: "refund", properties: { amount: 5 } }, resource: order("812") });
  expect(await evaluate({ subject, ...context.approved })).toMatchObject({ decision: true, context: { id } });
});

it.each([
  [undefined, [false, true, false, true]],
  ["deny_on_first_deny", [false]],
  ["permit_on_first_permit", [false, true]],
])("evaluates a batch in order under the semantic %s, and decides nothing past its end", async (semantic, expected) => {
  const { evaluateAll, rungs } = await decisionPoint();
  const { evaluations } = await evaluateAll({
    ...request("payout"),
    options: { evaluations_semantic: semantic },
    evaluations: [101, 60, 60, 40].map((amount) => ({ action: { name: "payout", properties: { amount } } })),
  });
  expect(evaluations.map(({ decision }) => decision)).toEqual(expected);
  expect((await rungs.listDecisions()).items).toHaveLength(expected.length);
});

it("gives each item of a batch its own error, and takes an empty batch as one evaluation", async () => {
  const { evaluateAll, agent } = await decisionPoint();
  const evaluations = [
    { subject: { ...subject, id: "billing" } },
    { action: 7 },
    { context: { rungs: { wait: 1 } } },
    {},
  ];
  expect((await evaluateAll({ ...request("credit"), evaluations })).evaluations).toMatchObject([
    ...[403, 400, 400].map((status) => ({ decision: false, context: { error: { status } } })),
    { decision: true },
  ]);
  expect((await evaluateAll({ ...request("credit"), evaluations: [] })).decision).toBe(true);
  expect((await agent("POST /access/v1/evaluations", { evaluations: Array(101).fill({}) })).status).toBe(400);
});

it("says where its routes are, at its public address if it has one", async () => {
  for (const public_url of [undefined, new URL("https://gate.example/")]) {
    const { nobody, url } = await site({ public_url });
    const address = public_url?.origin ?? url;
    expect((await nobody("GET /.well-known/authzen-configuration")).body).toEqual({
      policy_decision_point: address,
      access_evaluation_endpoint: `${address}/access/v1/evaluation`,
      access_evaluations_endpoint: `${address}/access/v1/evaluations`,
    });
  }
});

it("holds the request that its page shows", async () => {
  const { evaluate, rungs } = await decisionPoint();
  await rungs.applyPolicy({ text: policyText({ refund: { scope: 'args.resource.id == "812" && args.amount < 50' } }) });
  const page = readFileSync(new URL("../../docs/integrations/authzen.md", import.meta.url), "utf8");
  const { context } = await evaluate(JSON.parse(page.split("```json\n")[1].split("```")[0]));
  expect(await rungs.getDecision(context.id)).toMatchObject({ verdict: "hold", action: "refund", run: "ticket-812" });
});
