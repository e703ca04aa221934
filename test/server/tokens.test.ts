import { join } from "node:path";
import { connect, open } from "rungs";
import { expect, it } from "vitest";
import { filesHolding, refused } from "../gate/helpers.js";
import { server } from "../support/server.js";
import { DAY, HOUR, scratchFolder } from "../support/world.js";
import { caller, credit, expectProblem, refund, site } from "./helpers.js";

const ENDINGS = {
  revoked: (s, who) => s.rungs.revokeToken(who.id),
  expired(s) {
    s.advance(HOUR);
    return s.ask(credit("wakes the streams"));
  },
};

it.each(Object.keys(ENDINGS))("refuses a token once it is %s, on an open stream and wait too", async (ending) => {
  const s = await site();
  const who = await s.holder("admin", { expires_in: 3600 });
  const stream = await who.open("GET /v1/events/stream");
  const watch = await (await connect({ url: s.url, token: who.token })).watchEvents();
  const waiting = who("POST /v1/decisions", refund("a", { agent: "support", wait: 300 }));
  await s.holds(1);
  await ENDINGS[ending](s, who);

  const { id } = await s.ask(refund("a"));
  await s.rungs.review(id, { answer: "approve" });
  expectProblem(await waiting, 401, "unauthenticated", new RegExp(ending));
  expect((await s.ask(refund("a"))).verdict).toBe("execute");
  const sent = await stream.text();
  expect(sent).toMatch(/event: problem\ndata: .*"unauthenticated".*\n\n$/);
  expect(sent).not.toMatch(/token\.revoked|decision\.reviewed/);
  await refused(
    (async () => {
      for await (const _ of watch);
    })(),
    "unauthenticated",
  );
});

it.each(Object.keys(ENDINGS))("tells a token that is %s nothing else, whatever it asks", async (ending) => {
  const s = await site();
  const requests = [
    ["GET /v1/identity"],
    ["GET /metrics"],
    ["GET /v1/standings"],
    ["POST /v1/decisions", credit("a")],
    ["POST /v1/decisions", "{"],
    ["POST /v1/decisions", credit("a", { args: { text: "x".repeat(1_100_000) } })],
  ];
  for (const request of requests) {
    const who = await s.holder("agent", { agents: ["support"], expires_in: 3600 });
    expect((await who("GET /v1/identity")).status).toBe(200);
    await ENDINGS[ending](s, who);
    expectProblem(await who(...request), 401, "unauthenticated", new RegExp(ending));
  }
});

it("takes a token only as a bearer header", async () => {
  const { url, nobody, admin } = await site();
  const missing = await nobody(`GET /v1/identity?token=${admin.token}`);
  expectProblem(missing, 401, "unauthenticated");
  expect(missing.headers.get("www-authenticate")).toBe("Bearer");
  for (const token of ["admin", `rungs_${"0".repeat(64)}`, admin.token.slice(0, -1)]) {
    expectProblem(await caller(url, token)("GET /v1/identity"), 401, "unauthenticated");
  }
  const lower = await nobody("GET /v1/identity", undefined, { headers: { authorization: `bearer ${admin.token}` } });
  expect(lower.body).toEqual({ name: "admin", role: "admin" });
});

it("gives the first start a day's way in, once, and stores no secret", async () => {
  const folder = scratchFolder();
  const db = join(folder, "rungs.db");
  const first = await site({ db });
  const { token, id, created_at, expires_at } = first.first_token;
  expect(Date.parse(expires_at) - Date.parse(created_at)).toBe(DAY);
  await first.rungs.revokeToken(id);
  expect(filesHolding(folder, id)).not.toEqual([]);
  for (const secret of [token, first.agent.token]) expect(filesHolding(folder, secret.slice(6))).toEqual([]);
  await first.close();
  expect((await server({ db })).first_token).toBeNull();
});

it("prints no way in when an admin's token was made beforehand", async () => {
  const db = join(scratchFolder(), "rungs.db");
  const rungs = await open({ db });
  await rungs.createToken({ name: "lead", role: "admin" });
  await rungs.close();
  expect((await server({ db })).first_token).toBeNull();
});

it("keeps the first token for a start that can show it", async () => {
  const db = join(scratchFolder(), "rungs.db");
  const port = Number(new URL((await server()).url).port);
  await refused(server({ db, port }), "invalid_input", /Cannot listen.*--port/);
  expect((await server({ db })).first_token).not.toBeNull();
});
