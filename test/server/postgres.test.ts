import { inspect } from "node:util";
import { connect, open } from "rungs";
import { expect, it } from "vitest";
import { freePort } from "../../scripts/postgres-cluster.js";
import { APPROVE, refused } from "../gate/helpers.js";
import { newPostgresDb, ownCluster, sql } from "../support/postgres.js";
import { caller, credit, expectProblem, refund, serverProcess, signedIn, site, staffed, until } from "./helpers.js";

it("answers 503 and runs nothing while the database is down, and recovers by itself", async () => {
  const cluster = await ownCluster({ fsync: "off" });
  const { url, agent, nobody, ask, rungs, logs, holds } = await site({ db: cluster.url.replace("@", ":hunter2@") });
  const ran = [];
  const tool = rungs.agent("support").guard("credit", (args) => ran.push(args));
  const waiting = ask(refund("a", { wait: 300 }));
  await holds(1);
  expect((await nobody("GET /readyz")).body).toEqual({ ok: true });

  cluster.stop("immediate");
  const down = await agent("POST /v1/decisions", credit("b"));
  expectProblem(down, 503, "store_unavailable", /^(?!.*127\.0)/);
  expect(down.headers.get("retry-after")).toBe("1");
  await refused(tool({ amount: 1 }), "store_unavailable");
  expectProblem(await caller(url, `rungs_${"0".repeat(64)}`)("GET /v1/identity"), 503, "store_unavailable");
  expectProblem(await nobody("GET /readyz"), 503, "store_unavailable");
  expect((await nobody("GET /healthz")).status).toBe(200);
  expect(ran).toEqual([]);

  cluster.start();
  await until(async () => (await nobody("GET /readyz")).status === 200);
  expect((await tool({ amount: 1 })).status).toBe("executed");
  await rungs.review((await ask(refund("a"))).id, APPROVE);
  expect((await waiting).verdict).toBe("execute");
  expect((await rungs.verify()).ok).toBe(true);
  expect(logs).toContainEqual(expect.objectContaining({ level: "error", code: "store_unavailable" }));
  expect(JSON.stringify(logs)).not.toContain("hunter2");
});

it("migrates once when several processes find the schema missing", async () => {
  const db = newPostgresDb();
  const handles = await Promise.all(Array.from({ length: 6 }, () => open({ db })));
  await Promise.all(handles.map((rungs) => rungs.stop()));
  expect(await handles[0].verify()).toMatchObject({ ok: true, events: 6 });
  await Promise.all(handles.map((rungs) => rungs.close()));
  expect(await sql(db, "SELECT seq FROM head")).toHaveLength(1);
});

it.each(["orders", "head"])("leaves alone a schema that holds another program's table, %s", async (table) => {
  const db = newPostgresDb();
  await refused(open({ db, create: false }), "not_found");
  await sql(db, `CREATE SCHEMA ${new URL(db).searchParams.get("schema")}; CREATE TABLE ${table} (id int)`);
  await refused(open({ db }), "store_corrupt", /another program's tables/);
  expect(await sql(db, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")).toHaveLength(1);
});

it("puts no password in an error, even one that was not percent-encoded", async () => {
  const port = await freePort();
  const host = `127.0.0.1:${port}`;
  for (const [db, code] of [
    [`postgres://rungs:hunter2@${host}/rungs`, "store_unavailable"],
    [`postgres://${host}/rungs?user=me@example.com&password=hunter2`, "store_unavailable"],
    [`postgres://rungs:hunter2@${host}/rungs?schema=Bad`, "invalid_input"],
    [`postgres://rungs:x/hunter2@${host}/rungs`, "invalid_input"],
    // These parse, with part of the password taken for the host's port and the database.
    ...["/", "?", "#"].map((mark) => [`postgres://${host}${mark}hunter2@${host}/rungs`, "invalid_input"]),
  ]) {
    const error = await open({ db }).catch((thrown) => thrown);
    expect(inspect(error, { depth: null })).not.toContain("hunter2");
    expect(error.code, db).toBe(code);
  }
});

it("makes two server processes one gate", async () => {
  const db = newPostgresDb();
  const [one, two] = await Promise.all([serverProcess(db), serverProcess(db)]);
  const tokens = [one.token, two.token].filter(Boolean);
  expect(tokens).toHaveLength(1);
  const { rungs, agent, holder, holds } = await staffed(one.url, tokens[0]);
  const agents = await Promise.all(
    [one, two].map(async ({ url }) => (await connect({ url, token: agent.token, retries: 0 })).agent("support")),
  );
  const there = agents[1];
  const race = (count, call) => Promise.all(Array.from({ length: count }, (_, n) => agents[n % 2].decide(call(n))));
  const released = (decisions) => decisions.filter(({ verdict }) => verdict === "execute").length;
  const CREDIT = { agent: "support", action: "credit" };

  // Each order meets a server that has just cached the opposite.
  for (let round = 0; round < 3; round++) {
    expect((await there.decide(credit(`before-${round}`))).verdict).toBe("execute");
    await rungs.demote(CREDIT);
    expect(await there.decide(credit(`demoted-${round}`))).toMatchObject({ verdict: "hold", rung: "assisted" });
    await rungs.promote({ ...CREDIT, grant: true, to: "autonomous", reason: "again" });
    expect((await there.decide(credit(`promoted-${round}`))).verdict).toBe("execute");
    await rungs.stop(CREDIT);
    expect(await there.decide(credit(`stopped-${round}`))).toMatchObject({ verdict: "deny", rule: "stopped" });
    await rungs.resume(CREDIT);

    const brief = await holder("agent", { agents: ["support"] });
    const ask = (key) => caller(two.url, brief.token)("POST /v1/decisions", credit(`${key}-${round}`));
    expect((await ask("valid")).body.verdict).toBe("execute");
    await rungs.revokeToken(brief.id);
    expectProblem(await ask("revoked"), 401, "unauthenticated");
  }

  const browser = await signedIn(one.url, tokens[0]);
  const elsewhere = caller(two.url, undefined, { cookie: browser.cookie, "x-csrf-token": browser.body.csrf });
  expect((await elsewhere("POST /v1/stops", { agent: "billing" })).status).toBe(200);
  await browser("POST /v1/session/end");
  expectProblem(await elsewhere("POST /v1/stops", { agent: "billing" }), 401, "unauthenticated");

  const asked = await race(50, () => refund("raced"));
  expect(new Set(asked.map(({ id }) => id)).size).toBe(1);
  await rungs.review(asked[0].id, APPROVE);
  expect(released(await race(50, () => refund("raced")))).toBe(1);
  expect(released(await race(50, (n) => ({ tool: "payout", args: { amount: 7, n } })))).toBe(14);

  const waiting = there.decide(refund("waited", { wait: 300 }));
  await holds(4);
  await rungs.review((await there.decide(refund("waited"))).id, APPROVE);
  expect((await waiting).verdict).toBe("execute");
  expect((await rungs.verify()).ok).toBe(true);
});
