import { expect, it } from "vitest";
import { ROUTES } from "../../src/app/routes.js";
import { Api } from "../../src/server/app.js";
import { PROTOCOLS } from "../../src/server/protocols/list.js";
import { signingKey } from "../audit/helpers.js";
import { keptItem, scoresFor } from "../evals/ledger-helpers.js";
import { boardResult } from "../support/board-results.js";
import { credit, expectProblem, POLICY, refund, site } from "./helpers.js";

const REFUND = { agent: "support", action: "refund" };
const GRANT = { agent: "support", action: "email", grant: true, reason: "pilot" };
const VERSION = { agent: "support", version: "v2" };
const ACCESS = {
  subject: { type: "agent", id: "support" },
  action: { name: "credit" },
  resource: { type: "order", id: "812" },
};
const READERS = "reviewer evaluator auditor admin";
const EVERY_ROLE = `agent ${READERS}`;
const PUBLIC = `nobody ${EVERY_ROLE}`;

/** The target's variables are not set, so nothing is sent. */
const FULL_POLICY = `${POLICY}
retention: 90d
evals: { notes: { agent: support, action: email, checks: { structure: { schema: {} } } } }
notify: [{ name: on-call, webhook: { url_env: RUNGS_NOTIFY_UNSET_URL, secret_env: RUNGS_NOTIFY_UNSET_SECRET } }]`;

let serial = 0;
const next = () => `call-${serial++}`;
const held = async (s) => ({ id: (await s.ask(refund(next()))).id });
const released = async (s) => ({ id: (await s.ask(credit(next()))).id });
const receipt = async (s) => (await s.rungs.listReceipts(REFUND)).items[0];
const run = async (s) => s.ask({ tool: "email", args: {}, run: next() });
const finished = async (s) => s.ask({ tool: "unmatched", args: {}, run: next() });
const flightPlan = () => ({
  agent: "support",
  run: next(),
  summary: "Credit",
  steps: [{ tool: credit("").tool, args: {} }],
});
const proposed = async (s) => (await s.admin("POST /v1/plans", flightPlan())).body;
const approved = async (s) => s.rungs.reviewPlan((await proposed(s)).id, { answer: "approve" });
const recorded = async (s) => s.rungs.recordBoardResult(boardResult({ traces: [{}] }));
const evaluator = async (s) => ({ id: (await recorded(s)).evaluator });
/** Recorded by someone else, so that an admin is independent of it. */
async function trace(s) {
  const { body } = await s.evaluator("POST /v1/board/results", boardResult({ traces: [{}] }));
  return (await s.rungs.listTraces({ limit: 1000 })).items.find(({ result }) => result === body.id);
}
const batch = () => ({ eval: "notes", cycle: next(), source: "file" });
async function cycle(s) {
  const opened = await s.rungs.openEvalCycle(batch());
  return { ...opened, id: opened.cycle.id };
}
async function item(s) {
  const opened = await cycle(s);
  await s.rungs.recordEvalScores(opened.id, scoresFor(opened, { kept: [keptItem("one", true)] }));
  return (await s.rungs.listEvalItems({ eval_cycle: opened.id })).items[0];
}
const rival = () => ({ ...REFUND, challenger: next(), incumbent: "default" });
const challenge = (s) => s.rungs.openChallenge(rival());
const sides = () => ({ input: next(), incumbent: "old", challenger: "new" });
async function pair(s) {
  const { id } = await challenge(s);
  await s.rungs.addChallengePairs(id, [sides()]);
  return (await s.rungs.listChallengePairs(id)).items[0];
}
const CLAIM = {
  agent: "support",
  worker: "first",
  lease_seconds: 30,
  plan: { done: "Credited", segments: [{ name: "credit", done: "Credited" }] },
  state: {},
};
async function claimed(s) {
  const run = next();
  await s.admin(`POST /v1/checkpointed-runs/${run}/claim`, CLAIM);
  return { run };
}
const HOLDER = { agent: "support", lease: 1 };
async function flagged(s) {
  const name = next();
  await s.rungs.applyPolicy({ text: POLICY.replace("min_review: 0s", "min_review: 1h") });
  const hasty = await s.holder("reviewer", { name });
  for (let count = 0; count < 18; count++)
    await hasty(`POST /v1/decisions/${(await held(s)).id}/review`, { answer: "approve" });
  await s.rungs.applyPolicy({ text: FULL_POLICY });
  return { name };
}
async function unknown(s) {
  const { id } = await released(s);
  return s.rungs.agent("support").reportResult(id, { status: "unknown" });
}

/**
 * Written out by hand, and never from the routes' own permissions: the route, the roles that may use it, what an admin
 * confined to another agent gets, a request that succeeds, and what must be set up to fill its path.
 * A confined admin's 200 must hold nothing of `support`.
 */
const TABLE = [
  ["POST /v1/decisions", "agent admin", 403, () => ({ ...credit(next()), agent: "support" })],
  ["POST /v1/decisions/{id}/result", "agent admin", 404, { status: "succeeded" }, released],
  ["POST /v1/decisions/{id}/answer", "agent admin", 404, { answer: "reject" }, held],
  ["POST /v1/tools", "agent admin", 403, { agent: "support", tools: [] }],
  ["GET /v1/decisions/{id}", EVERY_ROLE, 404, undefined, held],
  ["GET /v1/decisions", READERS, 200],
  ["POST /v1/decisions/{id}/review", "reviewer admin", 404, { answer: "approve" }, held],
  ["POST /v1/decisions/{id}/outcome", "reviewer evaluator admin", 404, { good: true }, released],
  ["POST /v1/outcomes", "reviewer evaluator admin", 404, ({ id }) => ({ outcomes: [{ id, good: true }] }), released],
  ["POST /v1/decisions/{id}/compare", "reviewer evaluator admin", 404, { actual: null }, run],
  ["POST /v1/decisions/{id}/settle", "reviewer admin", 404, { status: "failed" }, unknown],

  ["POST /v1/plans", "agent admin", 403, flightPlan],
  ["GET /v1/plans", READERS, 200],
  ["GET /v1/plans/{id}", EVERY_ROLE, 404, undefined, proposed],
  ["POST /v1/plans/{id}/review", "reviewer admin", 404, { answer: "approve" }, proposed],
  ["POST /v1/plans/{id}/revoke", "reviewer admin", 404, {}, approved],
  ["GET /v1/reviewers", "reviewer auditor admin", 200],
  ["POST /v1/reviewers/{name}/audit", "admin", 403, { reason: "checked" }, flagged],

  ["POST /v1/runs/{run}/end", "agent admin", 403, { agent: "support" }, run],
  ["POST /v1/runs/{run}/outcome", "reviewer evaluator admin", 403, { agent: "support", good: true }, run],
  ["POST /v1/runs/{run}/touches", "agent reviewer evaluator admin", 403, { agent: "support", kind: "prompt" }, run],
  ["GET /v1/runs/{run}?agent=support", READERS, 403, undefined, run],
  ["GET /v1/runs", READERS, 200],

  ["GET /v1/checkpointed-runs", READERS, 200],
  ["GET /v1/checkpointed-runs/{run}?agent=support", EVERY_ROLE, 403, undefined, claimed],
  ["POST /v1/checkpointed-runs/{run}/claim", "agent admin", 403, CLAIM, () => ({ run: next() })],
  ["POST /v1/checkpointed-runs/{run}/calls", "agent admin", 403, { ...HOLDER, tool: "other", args: {} }, claimed],
  [
    "POST /v1/checkpointed-runs/{run}/reports",
    "agent admin",
    403,
    { ...HOLDER, number: 1, report: { kind: "alive" } },
    claimed,
  ],
  ["GET /v1/checkpointed-runs/{run}/effects?agent=support", "agent admin", 403, undefined, claimed],

  ["GET /v1/standings", READERS, 200],
  // A reviewer may sign only where the policy names them: see the contract suite.
  ["POST /v1/standings/promote", "admin", 403, { ...GRANT, to: "advisory" }],
  ["POST /v1/standings/sign", "admin", 403, { ...GRANT, to: "autonomous" }],
  ["POST /v1/standings/demote", "reviewer admin", 403, { agent: "support", action: "email" }],
  ["GET /v1/receipts", READERS, 200],
  ["GET /v1/receipts/{id}", READERS, 404, undefined, receipt],
  ["GET /v1/receipts/{id}/recomputation", READERS, 404, undefined, receipt],
  ["POST /v1/versions", "admin", 403, VERSION],
  ["POST /v1/versions/retire", "admin", 403, VERSION],
  ["GET /v1/versions", READERS, 200],
  ["POST /v1/cycles/close", "reviewer evaluator admin", 403, { agent: "support", cycle: "first" }],

  ["GET /v1/reports/overview", READERS, 200],
  ["GET /v1/reports/queues", READERS, 200],
  ["GET /v1/reports/action?agent=support&action=refund&version=default", READERS, 403],
  ["GET /v1/scorecard?group_by=agent,day&hourly_rate=37.5", READERS, 200],

  ["POST /v1/board/results", "evaluator admin", 403, () => boardResult()],
  ["GET /v1/board/results", READERS, 200],
  ["GET /v1/board/results/{id}", READERS, 404, undefined, recorded],
  ["GET /v1/board/evaluators", READERS, 200],
  ["POST /v1/board/evaluators/{id}/sign", "reviewer admin", 404, {}, evaluator],
  ["POST /v1/board/evaluators/{id}/revoke", "reviewer admin", 404, {}, evaluator],
  ["GET /v1/board/traces", READERS, 200],
  ["GET /v1/board/traces/{id}", READERS, 404, undefined, trace],
  ["POST /v1/board/traces/{id}/review", "reviewer admin", 404, { good: true }, trace],
  ["POST /v1/board/traces/erase", "admin", 404, ({ id }) => ({ result: id }), recorded],
  ["POST /v1/board/failure-modes", "reviewer evaluator admin", 403, { ...REFUND, defect: "rude" }],
  ["GET /v1/board/failure-modes", READERS, 200],

  ["GET /v1/evals", READERS, 200],
  ["POST /v1/evals/cycles", "evaluator admin", 404, batch],
  ["GET /v1/evals/cycles", READERS, 200],
  ["GET /v1/evals/cycles/{id}", READERS, 404, undefined, cycle],
  ["GET /v1/evals/cycles/{id}/calls", "evaluator admin", 404, undefined, cycle],
  ["POST /v1/evals/cycles/{id}/scores", "evaluator admin", 404, (opened) => scoresFor(opened), cycle],
  ["POST /v1/evals/cycles/{id}/abandon", "admin", 404, { reason: "Lost" }, cycle],
  ["POST /v1/evals/cycles/{id}/erase", "admin", 404, undefined, cycle],
  ["POST /v1/evals/items/{id}/label", "reviewer admin", 404, { good: true }, item],
  ["GET /v1/evals/items", READERS, 200],
  ["POST /v1/evals/test-checks", "evaluator admin", 403, REFUND],

  ["POST /v1/challenges", "admin", 403, rival],
  ["GET /v1/challenges", READERS, 200],
  ["GET /v1/challenges/{id}", READERS, 404, undefined, challenge],
  ["GET /v1/challenges/{id}/calls", "evaluator admin", 404, undefined, challenge],
  ["POST /v1/challenges/{id}/pairs", "evaluator admin", 404, () => ({ pairs: [sides()] }), challenge],
  ["POST /v1/challenges/{id}/pair-calls", "evaluator admin", 404, undefined, challenge],
  ["GET /v1/challenges/{id}/pairs", READERS, 404, undefined, challenge],
  ["POST /v1/challenges/pairs/{id}/judgment", "reviewer admin", 404, { a: true, b: false }, pair],
  // Nothing has been earned here, so those who may ask are told so. The contract suite has their success.
  ["POST /v1/challenges/{id}/scores", "evaluator admin", 404, { scorers: [], verdicts: [] }, challenge, 409],
  ["POST /v1/challenges/{id}/sign", "admin", 404, {}, challenge, 409],
  ["POST /v1/challenges/{id}/withdraw", "reviewer admin", 404, {}, challenge],
  ["POST /v1/challenges/{id}/erase", "admin", 404, undefined, challenge],

  ["POST /v1/stops", "reviewer admin", 403, REFUND],
  ["GET /v1/stops", READERS, 200],
  ["POST /v1/stops/resume", "admin", 403, REFUND],

  ["GET /v1/policy", READERS, 403],
  ["GET /v1/policy/versions", READERS, 403],
  ["PUT /v1/policy", "admin", 403, { text: FULL_POLICY }],

  ["GET /v1/identity", EVERY_ROLE, 200],
  ["POST /v1/tokens", "admin", 403, { name: "guest", role: "auditor" }],
  ["GET /v1/tokens", "auditor admin", 403],
  ["POST /v1/tokens/{id}/revoke", "admin", 403, {}, (s) => s.holder("auditor")],

  ["GET /v1/events?limit=1000", READERS, 200],
  ["GET /v1/events/stream?after=0", READERS, 200],

  ["POST /v1/ledger/verify", "auditor admin", 403],
  ["POST /v1/ledger/export", "auditor admin", 403],
  ["POST /v1/ledger/signed-checkpoints", "auditor admin", 403],
  ["POST /v1/ledger/erase-expired", "admin", 403],
  ["POST /v1/ledger/rebuild", "admin", 403],
  ["POST /v1/ledger/erase", "admin", 403, ({ run }) => ({ agent: "support", run }), finished],

  ["GET /v1/deliveries", READERS, 200],
  ["POST /v1/deliveries/test", "admin", 403, { target: "on-call" }],
  // Only Slack's signature opens this one.
  ["POST /v1/slack/interactions", "", 401, () => "payload={}"],

  // Who may send which span or event is tested in test/otel.
  ["POST /v1/traces", "agent reviewer evaluator admin", 200, { resourceSpans: [] }],
  ["POST /v1/logs", "agent reviewer evaluator admin", 200, { resourceLogs: [] }],
  ["POST /access/v1/evaluation", "agent admin", 403, ACCESS],
  ["POST /access/v1/evaluations", "agent admin", 403, ACCESS],
  ["GET /.well-known/authzen-configuration", PUBLIC, 200],

  ["GET /metrics", "auditor admin", 403],
  ["GET /healthz", PUBLIC, 200],
  ["GET /readyz", PUBLIC, 200],
  ["GET /openapi.json", PUBLIC, 200],
];

const bare = (route) => route.split("?")[0];
const routes = [...Object.values(ROUTES).flat(), ...PROTOCOLS.flatMap((protocol) => protocol.routes)];

async function firstEvents(response) {
  let text = "";
  for await (const part of response.body.pipeThrough(new TextDecoderStream())) {
    text += part;
    if (text.includes("data:") && text.endsWith("\n\n")) break;
  }
  return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
}

/** These take no role. The tests of signing in cover them. */
const SIGN_IN = [
  "GET /v1/session",
  "POST /v1/session",
  "POST /v1/session/end",
  "GET /v1/session/oidc",
  "GET /v1/session/oidc/callback",
];
const CONSOLE = ["GET /", "GET /favicon.svg", "GET /assets/{name}"];

it("lists every route that is mounted or documented", async () => {
  const listed = [...TABLE.map(([route]) => bare(route)), ...SIGN_IN].sort();
  const api = new Api({}, {}, () => {});
  api.welcomeBrowsers({ keyed: { fingerprint: () => "any" } });
  const mounted = api.app.routes;
  expect(mounted.map(({ method, path }) => `${method} ${path.replaceAll(/:(\w+)/g, "{$1}")}`).sort()).toEqual(
    [...listed, ...CONSOLE].sort(),
  );

  const { paths } = (await (await site()).nobody("GET /openapi.json")).body;
  const documented = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(documented.sort()).toEqual(listed);
});

it("admits exactly the roles listed, and each reply fits its route's schema", async () => {
  await signingKey();
  const s = await site();
  const confined = await s.holder("admin", { agents: ["billing"] });
  const otherAgent = await s.holder("agent", { agents: ["billing"] });

  for (const [route, roles, confinedStatus, body, prepare, admitted = 200] of TABLE) {
    const definition = routes.find(({ method, path }) => `${method} ${path}` === bare(route));
    const headers = roles === "" ? { "content-type": "application/x-www-form-urlencoded" } : {};
    const send = async (who) => {
      const given = await prepare?.(s);
      const path = route.replace(/{(\w+)}/, (_, name) => given[name]);
      const response = await who.open(path, typeof body === "function" ? body(given) : body, { headers });
      const type = response.headers.get("content-type");
      if (type === "text/event-stream") return { status: response.status, replies: await firstEvents(response) };
      return { status: response.status, replies: [await response[/[/+]json$/.test(type) ? "json" : "text"]()] };
    };

    const outside = await send(confined);
    expect.soft(outside.status, `${route}, confined`).toBe(confinedStatus);
    if (outside.status === 200 && definition) expect.soft(JSON.stringify(outside), route).not.toMatch(/"support"/);
    if (roles.startsWith("agent")) expect.soft((await send(otherAgent)).status, route).toBe(confinedStatus);

    for (const role of PUBLIC.split(" ")) {
      const { status, replies } = await send(s[role]);
      const refusal = role === "nobody" || roles === "" ? 401 : 403;
      expect.soft(status, `${route}, ${role}`).toBe(roles.split(" ").includes(role) ? admitted : refusal);
      if (status !== 200 || !definition) continue;
      expect(replies, route).not.toEqual([]);
      for (const reply of replies) expect.soft(definition.reply.safeParse(reply).error, route).toBeUndefined();
    }
  }
  expectProblem(await confined("POST /v1/stops", {}), 403, "forbidden");
});
