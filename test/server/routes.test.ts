import { Validator } from "@seriousme/openapi-schema-validator";
import { open } from "rungs";
import { expect, it } from "vitest";
import { ROUTES } from "../../src/app/routes.js";
import { credit, expectProblem, refund, site } from "./helpers.js";

const routes = Object.values(ROUTES).flat();

it("has a route for every operation of the library, and the client offers them all", async () => {
  const embedded = await open({ db: ":memory:" });
  const operationsOf = (rungs) =>
    [...new Set([...Object.keys(rungs), ...Object.keys(rungs.agent("support"))])]
      .filter((name) => !["agent", "as", "close", "guard"].includes(name))
      .sort();
  // A checkpointed run's work stays with its caller, so the server offers its steps.
  const steps = ["claimRun", "callInSegment", "reportProgress", "listEffectsToUndo"];
  const routed = operationsOf(embedded).flatMap((name) => (name === "runCheckpointed" ? steps : name));
  expect(routes.map(({ name }) => name).sort()).toEqual(routed.sort());
  expect(operationsOf((await site()).rungs)).toEqual(operationsOf(embedded));
  await embedded.close();
});

it("describes itself in valid OpenAPI 3.1", async () => {
  const document = (await (await site()).nobody("GET /openapi.json")).body;
  const validator = new Validator();
  expect(await validator.validate(document)).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  const { post } = validator.resolveRefs().paths["/v1/decisions"];
  expect(post.requestBody.content["application/json"].schema.required).toEqual(["tool", "args"]);
  expect(post.responses[200].content["application/json"].schema.properties.verdict.enum).toContain("hold");
});

it("takes a call from hold to outcome over plain HTTP, with an agent that never names itself", async () => {
  const { agent, reviewer, evaluator, auditor } = await site();
  const ok = async (who, ...request) => {
    const { status, body } = await who(...request);
    expect(status, JSON.stringify(body)).toBe(200);
    // Richer replies than the table of roles meets: edits, results, judgments and handoffs.
    const asked = request[0].split("?")[0];
    const route = routes.find(({ method, path }) => asked.match(`^${method} ${path.replace(/{\w+}/, "[^/]+")}$`));
    route.reply.parse(body);
    return body;
  };
  const call = { tool: "refund", args: { amount: 500 }, context: { total: 900 }, run: "t", key: "k", version: "v4" };
  const hold = await ok(agent, "POST /v1/decisions", { ...call, cycle: "first", wait: 0.05 });
  expect(hold).toMatchObject({ verdict: "hold", action: "refund", rung: "advisory", reason: /./, args: call.args });
  const path = `/v1/decisions/${hold.id}`;
  expect(await ok(reviewer, "GET /v1/decisions?state=held")).toMatchObject({ items: [{ id: hold.id }], next: null });

  await ok(reviewer, `POST ${path}/review`, { answer: "approve", args: { amount: 50 }, reason: "partial" });
  expectProblem(await reviewer(`POST ${path}/review`, { answer: "reject" }), 409, "conflict");
  expectProblem(await agent("POST /v1/decisions", { ...call, args: { amount: 7 } }), 409, "conflict");
  expect(await ok(agent, "POST /v1/decisions", call)).toMatchObject({ verdict: "execute", args: { amount: 50 } });
  expect(await ok(agent, "POST /v1/decisions", call)).toMatchObject({ verdict: "deny", state: "released" });

  await ok(agent, `POST ${path}/result`, { status: "unknown", output: "timed out" });
  expect((await ok(reviewer, "GET /v1/runs?handoff=true")).items).toMatchObject([{ run: "t" }]);
  expect((await ok(reviewer, `POST ${path}/settle`, { status: "succeeded" })).state).toBe("succeeded");
  await ok(evaluator, `POST ${path}/outcome`, { good: false, critical: true, scores: { tone: 0.2 }, reason: "rude" });
  expect(await ok(agent, `GET ${path}`)).not.toHaveProperty("evidence");
  expect((await ok(auditor, `GET ${path}`)).evidence.good).toBe(false);

  const shadowed = await ok(agent, "POST /v1/decisions", { tool: "email", args: {} });
  expect((await ok(evaluator, "GET /v1/decisions?awaiting=outcome")).items).toMatchObject([{ id: shadowed.id }]);
  expect((await ok(agent, "POST /v1/decisions", { tool: "other", args: {} })).verdict).toBe("deny");

  await ok(agent, "POST /v1/runs/t/end");
  expect((await ok(agent, "POST /v1/runs/t/end", { cost: 0.3 })).cost).toBe(0.3);
  await ok(evaluator, "POST /v1/runs/t/outcome", { agent: "support", good: false, action: "email" });
  await ok(reviewer, "POST /v1/runs/t/outcome", { agent: "support", good: true, cost: 1, human_minutes: 4 });
  await ok(auditor, "GET /v1/decisions");
  await ok(auditor, "GET /v1/receipts");
  expect((await ok(auditor, "GET /v1/standings")).items).toContainEqual(
    expect.objectContaining({ agent: "support", action: "refund", version: "v4", rung: "advisory" }),
  );
});

it("answers a wait as soon as the reviewer does, or with the hold when its time is up", async () => {
  const { ask, rungs, holds } = await site();
  const late = await ask(refund("late", { wait: 0.05 }));
  expect(late.verdict).toBe("hold");
  await rungs.review(late.id, { answer: "approve" });
  expect((await ask(refund("late"))).verdict).toBe("execute");

  const waiting = ask(refund("soon", { wait: 300 }));
  await holds(1);
  await rungs.review((await ask(refund("soon"))).id, { answer: "approve" });
  expect((await waiting).verdict).toBe("execute");
});

it("spends no approval on a caller that hung up while it waited", async () => {
  const { agent, ask, rungs, holds, underWay } = await site();
  const leave = new AbortController();
  const waiting = agent("POST /v1/decisions", refund("a", { wait: 300 }), { signal: leave.signal });
  await holds(1);
  leave.abort();
  await expect(waiting).rejects.toThrow();
  await underWay(0);
  await rungs.review((await ask(refund("a"))).id, { answer: "approve" });
  expect((await ask(refund("a"))).verdict).toBe("execute");
});

it("gives metrics of requests, verdicts and the ledger, with no label that a caller chose", async () => {
  const { ask, agent, auditor, rungs, metric, advance } = await site();
  await Promise.all([ask(credit("a")), ask(credit("b")), ask(refund("c")), ask({ tool: "invented", args: {} })]);
  await agent("GET /v1/invented");
  await rungs.stop({ agent: "billing" });
  await rungs.agent("invented").decide(credit("d"));
  await rungs.stop();
  await rungs.agent("invented").decide(credit("e"));
  advance(60_000);

  expect(await metric('rungs_verdicts_total{agent="support",action="credit",verdict="execute",rule="rung"}')).toBe(2);
  expect(await metric('rungs_http_request_duration_seconds_count{operation="decide",status="200"}')).toBe(6);
  expect(await metric('rungs_queued_decisions{state="held"}')).toBe(1);
  expect(await metric('rungs_oldest_queued_seconds{state="held"}')).toBeGreaterThanOrEqual(60);
  expect(await metric('rungs_rung{agent="support",action="credit"}')).toBe(3);
  expect(await metric("rungs_stops")).toBe(2);
  expect(await metric("rungs_ledger_events")).toBe((await rungs.verify()).events);
  expect((await auditor("GET /metrics")).body).not.toContain("invented");
});

it("logs who did what, and no secret, argument, reason or run", async () => {
  const { ask, agent, reviewer, nobody, logs } = await site();
  const { id } = await ask(refund("private", { run: "private", context: { note: "private" } }));
  await reviewer(`POST /v1/decisions/${id}/review`, { answer: "reject", reason: "private" });
  await reviewer("GET /v1/decisions?run=private");
  await agent("POST /v1/runs/private/end");
  await agent("POST /v1/decisions", '{"private": private}');
  await agent("GET /v1/standings");
  await nobody("GET /v1/identity", undefined, { headers: { authorization: "Bearer private" } });
  await nobody("GET /private");
  expect(logs).toContainEqual(expect.objectContaining({ operation: "review", status: 200, by: "reviewer" }));
  expect(logs).toContainEqual(expect.objectContaining({ level: "info", status: 403, by: "agent" }));
  expect(JSON.stringify(logs)).not.toMatch(/private|rungs_[0-9a-f]/);
});
