import { Webhook } from "standardwebhooks";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { evalPolicy, scoresFor } from "../evals/ledger-helpers.js";
import { HOUR } from "../support/world.js";
import { earn, eventually, hook, ledger, mock, newSecret, SECRET, setEnv } from "./helpers.js";

it("sends a masked hold, signed with each secret, to a URL from the environment", async () => {
  const receiver = await mock();
  const next = newSecret();
  setEnv({ RUNGS_NOTIFY_URL: `${receiver.url}/in?key=1`, RUNGS_NOTIFY_NEXT: `${next}\n` });
  const webhook = { url_env: "RUNGS_NOTIFY_URL", secret_env: ["RUNGS_NOTIFY_SECRET", "RUNGS_NOTIFY_NEXT"] };
  const world = await ledger([{ name: "ops", webhook }], { refund: { redact: ["card"] }, agent: { owner: "lead" } });
  const held = await world.call({ note: "für €5", card: "4242-4242" });
  const [queued] = await world.deliveries();
  await world.serve();

  const { path, headers, body } = await receiver.nth(1);
  expect([path, headers["webhook-id"]]).toEqual(["/in?key=1", queued.id]);
  for (const secret of [SECRET, next]) {
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({
      type: "decision.held",
      timestamp: held.time,
      data: { target: "ops", owner: "lead", decision: { id: held.id, args: { note: "für €5", card: "[redacted]" } } },
    });
  }
  expect(() => new Webhook(newSecret()).verify(body, headers)).toThrow();
  expect(body).not.toMatch(/4242-4242|"evidence"/);
  await eventually(async () => expect(await world.deliveries()).toEqual([]));
});

it("tells of each kind of event, where the target wants it", async () => {
  const [all, some] = [await mock(), await mock()];
  const world = await ledger([hook("all", all.url), hook("some", some.url, { events: ["rung.demoted"] })], {
    refund: { start: "shadow" },
    actions: { email: { tools: ["send"], effect: "irreversible", start: "autonomous" } },
  });
  const { rungs } = world;
  const calls = await earn(world);
  await world.serve();
  expect((await all.nth(1)).json).toMatchObject({
    type: "promotion.ready",
    data: { to: "advisory", standing: { action: "refund", next: { ready: true } } },
  });

  const promotion = await rungs.promote({ agent: "support", action: "refund" });
  await rungs.recordOutcome(calls[0].id, { good: false });
  const sent = await world.agent.decide({ tool: "send", args: {}, run: "ticket" });
  await world.agent.reportResult(sent.id, { status: "unknown" });
  await rungs.demote({ agent: "support", action: "email", reason: "drill" });
  await Promise.all([all.nth(5), some.nth(1)]);
  await eventually(async () => expect(await world.deliveries()).toEqual([]));

  expect(Object.fromEntries(all.requests.map(({ json }) => [json.type, json.data]))).toMatchObject({
    "receipt.contradicted": { receipt: { id: promotion.id, contradicted: { decision: calls[0].id } } },
    "decision.unknown": { decision: { id: sent.id, state: "unknown" } },
    "run.handed_off": { run: { run: "ticket", handoff: { cause: "unknown_outcome" } } },
    "rung.demoted": { receipt: { action: "email", to: "assisted", reason: "drill" } },
  });
  expect([all.requests.length, some.requests.map(({ json }) => json.type)]).toEqual([5, ["rung.demoted"]]);
});

it("tells the owner of a degraded cycle, and nobody of one that passed", async () => {
  const receiver = await mock();
  const notify = [hook("desk", receiver.url)];
  const world = await ledger(notify);
  const text = evalPolicy().replace("actions:", "owner: desk@example.com\n    actions:") + stringify({ notify });
  await world.rungs.applyPolicy({ text });
  for (const groundedness of [1, 0.894]) {
    const opened = await world.rungs.openEvalCycle({ eval: "replies", cycle: `at ${groundedness}`, source: "file" });
    await world.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, { groundedness }));
  }
  expect(await world.deliveries()).toMatchObject([{ type: "eval.degraded" }]);
  await world.serve();
  const { json, body } = await receiver.nth(1);
  expect(json.data.cycle).toMatchObject({ cycle: "at 0.894", summary: "degraded: groundedness" });
  expect(body).toContain("desk@example.com");
});

it("sends nothing that was answered, settled or erased before a server came", async () => {
  const receiver = await mock();
  const world = await ledger([hook("ops", receiver.url, { events: ["decision.held", "decision.unknown"] })]);
  const unknown = async (args, run) => {
    const { id } = await world.call(args, { run, key: "k" });
    await world.rungs.review(id, { answer: "approve" });
    await world.call(args, { run, key: "k" });
    return world.agent.reportResult(id, { status: "unknown" });
  };
  const { id } = await unknown({ name: "a customer" }, "erased");
  await world.rungs.settle(id, { status: "failed" });
  await world.rungs.erase({ agent: "support", run: "erased" });
  const open = await unknown({ amount: 2 }, "open");
  await world.serve();
  await eventually(async () => expect(await world.deliveries()).toEqual([]));
  expect(receiver.requests.map(({ json }) => [json.type, json.data.decision.id])).toEqual([
    ["decision.unknown", open.id],
  ]);
});

it("retries under one id, no sooner than Retry-After, and logs no secret", async () => {
  const replies = [{ status: 503, headers: { "retry-after": "3600" } }, { status: 204 }];
  const receiver = await mock(() => replies.shift());
  const world = await ledger([hook("ops", `${receiver.url}/in?key=in-the-query`)]);
  await world.call({ note: "an argument" });
  const { logs } = await world.serve();
  const next_attempt_at = new Date(world.clock() + HOUR).toISOString();
  await eventually(async () =>
    expect(await world.deliveries()).toMatchObject([
      { attempts: 1, error: "The target answered 503.", next_attempt_at },
    ]),
  );
  world.advance(HOUR);
  expect((await receiver.nth(2)).headers["webhook-id"]).toBe(receiver.requests[0].headers["webhook-id"]);
  expect(logs).toContainEqual(expect.objectContaining({ level: "warn", target: "ops", attempts: 1 }));
  for (const secret of ["in-the-query", "an argument", SECRET]) expect(JSON.stringify(logs)).not.toContain(secret);
});

it("waits no more than eight hours for a Retry-After of a year", async () => {
  const replies = [{ status: 503, headers: { "retry-after": "31536000" } }, { status: 204 }];
  const receiver = await mock(() => replies.shift());
  const world = await ledger([hook("ops", receiver.url)]);
  await world.call();
  await world.serve();
  await eventually(async () => expect(await world.deliveries()).toMatchObject([{ error: "The target answered 503." }]));
  world.advance(8 * HOUR);
  expect((await receiver.nth(2)).headers["webhook-id"]).toBe(receiver.requests[0].headers["webhook-id"]);
});

it("follows no redirect, gives up on a 410, and prunes what failed after a week", async () => {
  const receiver = await mock(({ path }) =>
    path === "/gone" ? { status: 410 } : { status: 307, headers: { location: "/elsewhere" } },
  );
  const world = await ledger([hook("gone", `${receiver.url}/gone`), hook("moved", `${receiver.url}/moved`)]);
  await world.call();
  await world.serve();
  await eventually(async () =>
    expect(await world.deliveries()).toMatchObject([
      { target: "gone", state: "failed", next_attempt_at: null },
      { target: "moved", state: "pending", error: expect.stringContaining("Redirects are not followed") },
    ]),
  );
  expect(receiver.requests.map(({ path }) => path).sort()).toEqual(["/gone", "/moved"]);
  world.advance(7 * 24 * HOUR);
  await eventually(async () => expect(await world.deliveries()).toEqual([]));
});

it("warns of a variable that is missing or malformed, without quoting it", async () => {
  const receiver = await mock();
  setEnv({ RUNGS_NOTIFY_URL: receiver.url.replace("//", "//user:hidden@"), RUNGS_NOTIFY_WEAK: "hidden" });
  const webhook = { url_env: "RUNGS_NOTIFY_URL", secret_env: ["RUNGS_NOTIFY_UNSET", "RUNGS_NOTIFY_WEAK"] };
  const world = await ledger([
    { name: "ops", webhook },
    { name: "unsigned", webhook: { url: receiver.url, secret_env: "RUNGS_NOTIFY_UNSET" } },
  ]);
  await world.call();
  const { logs } = await world.serve();
  await eventually(async () =>
    expect((await world.deliveries()).map(({ error }) => error)).toEqual([
      "RUNGS_NOTIFY_URL must be an http or https URL with no user name or password.",
      "RUNGS_NOTIFY_UNSET is not set in the server's environment.",
    ]),
  );
  const warned = logs.map(({ msg }) => msg.match(/^RUNGS_NOTIFY_(\w+)/)?.[1]).filter(Boolean);
  expect(warned).toEqual(["URL", "UNSET", "WEAK", "UNSET"]);
  expect([JSON.stringify(logs).includes("hidden"), receiver.requests]).toEqual([false, []]);
});
