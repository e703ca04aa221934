import { join } from "node:path";
import { expect, it } from "vitest";
import { withFile } from "../ledger/helpers.js";
import { server } from "../support/server.js";
import { everything, scratchFolder } from "../support/world.js";
import { caller, expectProblem, refund, signedIn, site, until } from "./helpers.js";

const HOUR = 3_600_000;
const NOBODY = { identity: null, csrf: null, oidc: false };

it("trades a person's token for a cookie that every route takes, until they sign out", async () => {
  const { url, nobody, reviewer, ask, rungs, logs } = await site();
  expect(await nobody("GET /v1/session")).toMatchObject({ status: 200, body: NOBODY });
  const browser = await signedIn(url, ` ${reviewer.token}\n`);
  expect(browser.setCookie).toMatch(/^rungs_[\w-]{8}=[\w-]{43}; Max-Age=43200; Path=\/; HttpOnly; SameSite=Strict$/);
  expect(browser.body.identity).toEqual({ name: "reviewer", role: "reviewer" });
  expect((await browser("GET /v1/session")).body).toEqual(browser.body);

  const stream = await browser.open("GET /v1/events/stream");
  let heard = "";
  const streamEnded = stream.body.pipeThrough(new TextDecoderStream()).pipeTo(
    new WritableStream({
      write(text) {
        heard += text;
      },
    }),
  );
  const { id } = await ask(refund("a"));
  await until(() => heard.includes("decision.made"));
  expect((await browser(`POST /v1/decisions/${id}/review`, { answer: "reject" })).body.state).toBe("rejected");
  expectProblem(await browser("GET /v1/tokens"), 403, "forbidden");

  const ended = await browser("POST /v1/session/end");
  expect(ended.body).toEqual(NOBODY);
  expect(ended.headers.get("set-cookie")).toMatch(/^rungs_[\w-]{8}=; Max-Age=0/);
  await streamEnded;
  expect(heard).toMatch(/event: problem.*session has ended/s);
  expectProblem(await browser("GET /v1/standings"), 401, "unauthenticated", /Sign in again/);
  expect((await browser("GET /v1/session")).body).toEqual(NOBODY);
  expect((await browser("POST /v1/session/end")).status).toBe(200);
  expect((await reviewer("GET /v1/standings")).status).toBe(200);

  const types = (await everything(rungs.listEvents)).map(({ type }) => type);
  expect(types.filter((type) => type.startsWith("session."))).toEqual(["session.started", "session.ended"]);
  expect(JSON.stringify(logs)).not.toContain(browser.cookie.split("=")[1]);
});

it("refuses an agent's token, an unknown one, and one kind of secret in place of the other", async () => {
  const { url, nobody, agent, reviewer } = await site();
  expectProblem(await nobody("POST /v1/session", { token: agent.token }), 403, "forbidden", /agent's token/);
  expectProblem(await nobody("POST /v1/session", { token: "hunter2" }), 401, "unauthenticated", /no such token/);
  expectProblem(await nobody("POST /v1/session", {}), 400, "invalid_input", /token/);
  expectProblem(await nobody("POST /v1/session", { token: "x".repeat(2000) }), 413, "too_large", /1 KiB/);

  const [name, secret] = (await signedIn(url, reviewer.token)).cookie.split("=");
  await reviewer("GET /v1/standings");
  expectProblem(await caller(url, secret)("GET /v1/standings"), 401, "unauthenticated");
  const headers = { cookie: `${name}=${reviewer.token}` };
  expectProblem(await nobody("GET /v1/standings", undefined, { headers }), 401, "unauthenticated");
});

it("takes a write by cookie only with its CSRF token, and only from its own origin", async () => {
  const { url, nobody, reviewer, rungs } = await site();
  const [browser, other] = [await signedIn(url, reviewer.token), await signedIn(url, reviewer.token)];
  const foreign = [
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
    { "sec-fetch-site": "cross-site", origin: url },
  ];
  for (const headers of [{ "x-csrf-token": "" }, { "x-csrf-token": other.body.csrf }, ...foreign]) {
    expectProblem(await browser("POST /v1/stops", {}, { headers }), 403, "forbidden");
    expectProblem(await browser("POST /v1/session/end", {}, { headers }), 403, "forbidden");
  }
  for (const headers of foreign)
    expectProblem(await nobody("POST /v1/session", { token: reviewer.token }, { headers }), 403, "forbidden");
  expect((await rungs.listStops()).items).toEqual([]);
  for (const headers of [{ origin: url }, { "sec-fetch-site": "same-origin", origin: "https://proxy.example" }])
    expect((await browser("POST /v1/stops", {}, { headers })).status).toBe(200);
});

it("marks the cookie Secure behind a TLS proxy, whether or not it was told of one", async () => {
  const told = await server({ public_url: new URL("https://tools.example/rungs/") });
  const browser = await signedIn(told.url, told.first_token.token, { origin: "https://tools.example" });
  expect(browser.setCookie).toMatch(/^__Host-rungs_.*; Secure/);
  expect((await browser("GET /v1/tokens")).status).toBe(200);
  expectProblem(await browser("POST /v1/stops", {}, { headers: { origin: told.url } }), 403, "forbidden");

  const untold = await server();
  const origin = untold.url.replace("http:", "https:");
  expect((await signedIn(untold.url, untold.first_token.token, { origin })).setCookie).toMatch(/^rungs_.*; Secure/);
});

it("ends a session with its token, or after 12 hours", async () => {
  const { url, holder, auditor, rungs, advance } = await site();
  const [revoked, brief] = [await holder("reviewer"), await holder("reviewer", { expires_in: 60 })];
  const browsers = await Promise.all([revoked, brief, auditor].map(({ token }) => signedIn(url, token)));
  const statuses = () => Promise.all(browsers.map(async (browser) => (await browser("GET /v1/standings")).status));
  expect(browsers[1].setCookie).toMatch(/Max-Age=(5\d|60);/);
  expect(await statuses()).toEqual([200, 200, 200]);
  await rungs.revokeToken(revoked.id);
  expectProblem(await browsers[0]("POST /v1/stops", {}), 401, "unauthenticated", /revoked/);
  advance(11 * HOUR);
  expect(await statuses()).toEqual([401, 401, 200]);
  advance(HOUR);
  expect((await browsers[2]("GET /v1/session")).body).toEqual(NOBODY);
  expect(await statuses()).toEqual([401, 401, 401]);
});

it("keeps a session across a restart and a rebuild, under a name that no other ledger has", async () => {
  const db = join(scratchFolder(), "rungs.db");
  const [first, other] = [await server({ db }), await server()];
  const here = await signedIn(first.url, first.first_token.token);
  const there = await signedIn(other.url, other.first_token.token);
  expect((await here("POST /v1/ledger/rebuild")).status).toBe(200);
  await first.close();
  const headers = { cookie: `${there.cookie}; theme=dark; ${here.cookie}` };
  for (const [{ url }, { body }] of [
    [await server({ db }), here],
    [other, there],
  ])
    expect((await caller(url)("GET /v1/session", undefined, { headers })).body).toEqual(body);
});

it("keeps 20 sessions for a person, and drops those that were replaced or have expired", async () => {
  const db = join(scratchFolder(), "rungs.db");
  const { url, reviewer, auditor, rungs, advance } = await site({ db });
  const stored = () => withFile(db, (query) => query("SELECT 1 FROM sign_ins").length);
  const replaced = await signedIn(url, reviewer.token);
  const oldest = await signedIn(url, reviewer.token, { cookie: replaced.cookie });
  expect((await replaced("GET /v1/standings")).status).toBe(401);
  advance(1000);
  await Promise.all(Array.from({ length: 20 }, () => signedIn(url, reviewer.token)));
  expect(stored()).toBe(20);
  expect((await oldest("GET /v1/standings")).status).toBe(401);
  advance(12 * HOUR);
  await signedIn(url, auditor.token);
  expect(stored()).toBe(1);
  expect((await rungs.verify()).ok).toBe(true);
  withFile(db, (query) => query(`UPDATE sign_ins SET doc = replace(doc, '"role":"auditor"', '"role":"admin"')`));
  expect((await rungs.verify()).ok).toBe(false);
});
