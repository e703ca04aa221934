import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { connect } from "rungs";
import { expect, it } from "vitest";
import { APPROVE, refused, ruled } from "../gate/helpers.js";
import { credit, POLICY, proxyTo, refund, site } from "./helpers.js";

async function behindProxy(options = {}) {
  const s = await site();
  const proxy = await proxyTo(s.url);
  const client = await connect({ url: proxy.url, token: s.admin.token, ...options });
  const ran = [];
  const guard = (tool) => client.agent("support").guard(tool, (args) => ran.push(args));
  return { ...s, ...proxy, client, guard, ran, decisions: async () => (await s.rungs.listDecisions()).items };
}

const problem = (status, code) => (response) =>
  response
    .writeHead(status, { "content-type": "application/problem+json" })
    .end(JSON.stringify({ type: `urn:rungs:problem:${code}`, status, code, detail: "Scripted." }));

it("asks again for a keyed call whose reply was lost, and never runs it on a second leave", async () => {
  const { guard, script, seen, ran, decisions } = await behindProxy();
  script.push("drop");
  expect(await ruled(guard("credit")({ amount: 1 }, { key: "a" }))).toBe("denied: already_released");
  expect([seen.length, ran]).toEqual([2, []]);
  expect(await decisions()).toMatchObject([{ state: "released" }]);
});

it("runs a keyed call once when its request, and then its result's reply, are lost", async () => {
  const { guard, script, seen, ran, decisions } = await behindProxy();
  script.push((response) => response.destroy(), "pass", "drop");
  expect(await guard("credit")({ amount: 1 }, { key: "a" })).not.toHaveProperty("unrecorded");
  expect([seen.length, ran]).toEqual([4, [{ amount: 1 }]]);
  expect(await decisions()).toMatchObject([{ state: "succeeded" }]);
});

it("sends once what could happen twice: a call without a key, a review, a demotion by one rung", async () => {
  const { guard, client, ask, script, seen, ran } = await behindProxy();
  const { id } = await ask(refund("a"));
  script.push("drop", problem(503, "store_unavailable"), "drop", "drop");
  await refused(guard("credit")({ amount: 1 }), "unreachable");
  await refused(guard("credit")({ amount: 2 }), "store_unavailable");
  await refused(client.review(id, APPROVE), "unreachable");
  await refused(client.demote({ agent: "support", action: "credit" }), "unreachable");
  expect([seen.length, ran]).toEqual([4, []]);
});

it("sends once what could undo another person's order: a good outcome, a version, a policy", async () => {
  const { client, ask, script, seen } = await behindProxy();
  const { id } = await ask(credit("a", { run: "t" }));
  const operations = [
    () => client.recordOutcome(id, { good: true }),
    () => client.recordOutcomes([{ id, good: true }]),
    () => client.recordRunOutcome("t", { agent: "support", good: true }),
    () => client.addVersion({ agent: "support", version: "v2" }),
    () => client.applyPolicy({ text: POLICY }),
  ];
  for (const operation of operations) {
    script.push("drop");
    await refused(operation(), "unreachable");
  }
  expect(seen).toHaveLength(operations.length);
});

it("repeats what is safe to repeat, and succeeds as if it had been sent once", async () => {
  const { client, ask, script } = await behindProxy();
  const { id } = await ask(credit("a", { run: "t" }));
  const version = { agent: "support", version: "v2" };
  await client.addVersion(version);
  for (const operation of [
    () => client.recordOutcome(id, { good: false }),
    () => client.stop({ agent: "billing" }),
    () => client.retireVersion(version),
    () => client.closeCycle("support", "first"),
    () => client.demote({ agent: "support", action: "credit", to: "assisted" }),
  ]) {
    script.push("drop");
    await operation();
  }
  expect((await client.listStops()).items).toHaveLength(1);
  const [standing] = (await client.listStandings({ agent: "support", action: "credit" })).items;
  expect(standing).toMatchObject({ rung: "assisted", lifetime: { calls: { bad: 1 } } });
});

it("retries any request that was turned away untouched, as often as `retries` says", async () => {
  const { guard, client, script, seen } = await behindProxy({ retries: 2 });
  script.push(problem(429, "overloaded"), problem(503, "closed"));
  expect((await guard("credit")({ amount: 1 })).status).toBe("executed");
  seen.length = 0;
  script.push(...Array(4).fill(problem(429, "overloaded")));
  await refused(client.listStops(), "overloaded");
  expect(seen).toHaveLength(3);
});

it("goes on waiting for the same keyless hold when a reply is lost", async () => {
  const { guard, script, rungs, underWay, decisions, ran } = await behindProxy();
  script.push("pass", (response) => response.destroy());
  const call = guard("refund")({ amount: 1 }, { wait: 300 });
  await underWay(1);
  await rungs.review((await decisions())[0].id, APPROVE);
  expect((await call).status).toBe("executed");
  expect([(await decisions()).length, ran.length]).toEqual([1, 1]);
});

it("fails closed on a redirect, a page that is not Rungs', and silence", async () => {
  const { guard, script, seen, ran } = await behindProxy({ retries: 0, timeout: 0.5 });
  for (const answer of [
    (response) => response.writeHead(307, { location: "/elsewhere" }).end(),
    (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Sign in"),
    (response) => response.writeHead(200, { "content-type": "application/json" }).end('{"ok": true}'),
    () => undefined,
  ]) {
    script.push(answer);
    await refused(guard("credit")({ amount: 1 }, { key: "a" }), "unreachable");
  }
  expect([seen.filter((route) => route !== "POST /v1/decisions"), ran]).toEqual([[], []]);
});

it("misses no event when a stream breaks before anything has been read from it", async () => {
  const { client, script, seen } = await behindProxy();
  const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
  const broken = new Promise((resolve) =>
    script.push((response) => stream(response).write("id: 7\n\n", () => resolve(response))),
  );
  script.push("pass", (response) => stream(response).write('id: 8\ndata: {"seq": 8}\n\n'));
  const events = await client.watchEvents();
  (await broken).destroy();
  await client.getIdentity();
  for await (const event of events) if (event.seq === 8) break;
  expect(seen.at(-1)).toBe("GET /v1/events/stream?after=7");
});

it("refuses bad options without quoting them", async () => {
  const good = { url: "http://127.0.0.1:1", token: "secret" };
  for (const bad of [
    { url: "127.0.0.1:1" },
    { url: "http://me:secret@127.0.0.1:1" },
    { token: "secret\nx" },
    { url: "http://127.0.0.1:1/v1/" },
    { token: undefined },
    { retries: -1 },
  ]) {
    await refused(connect({ ...good, ...bad }), "invalid_input", /^(?!.*secret)/s);
  }
});

it("ships `rungs/client` with no dependency and no module of Node's", async () => {
  const entry = fileURLToPath(new URL("../../dist/client.js", import.meta.url));
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    write: false,
    metafile: true,
  });
  expect(Object.values(metafile.outputs)).toMatchObject([{ imports: [], exports: ["RungsError", "connect"] }]);
});
