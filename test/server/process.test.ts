import { once } from "node:events";
import { request } from "node:http";
import { createConnection } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { connect } from "rungs";
import { expect, it } from "vitest";
import { APPROVE } from "../gate/helpers.js";
import { workspace } from "../support/cli.js";
import { server } from "../support/server.js";
import { everything, scratchFolder } from "../support/world.js";
import { credit, POLICY, refund, serverProcess, site, staffed, until } from "./helpers.js";

it("drains on SIGTERM, and after a restart all 50 holds can be answered and resumed", async () => {
  const db = join(scratchFolder(), "rungs.db");
  const first = await serverProcess(db);
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const { ask, agent, auditor, nobody, rungs, holds, underWay } = await staffed(first.url, first.token);
  const calls = Array.from({ length: 50 }, (_, index) => refund(`call-${index}`));
  const waiters = Promise.all(calls.map((call) => ask({ ...call, wait: 300 })));
  const stream = await auditor.open("GET /v1/events/stream");
  const headers = { authorization: `Bearer ${agent.token}`, "content-type": "application/json" };
  const unfinished = request(`${first.url}/v1/decisions`, { method: "POST", headers });
  unfinished.write(" ");
  const unused = createConnection(Number(new URL(first.url).port), "127.0.0.1").resume();
  const unusedClosed = once(unused, "close");
  await holds(50);
  await underWay(51);

  const exit = first.end("SIGTERM");
  const held = await waiters;
  expect(held.map(({ verdict }) => verdict)).toEqual(calls.map(() => "hold"));
  expect(await stream.text()).not.toContain("problem");
  expect(await nobody("GET /readyz").catch(() => ({ status: 503 }))).toMatchObject({ status: 503 });
  await unusedClosed;
  const [response] = await once(unfinished.end(JSON.stringify(credit("last"))), "response");
  const last = await json(response);
  expect(last.verdict).toBe("execute");
  expect(await exit).toBe(0);
  const logged = first.log().trim().split("\n");
  expect(logged.map((line) => JSON.parse(line).msg)).toEqual([
    "listening",
    expect.stringMatching(/^no policy/),
    "stopped",
  ]);

  await server({ db, port: Number(new URL(first.url).port) });
  expect((await rungs.getDecision(last.id)).state).toBe("released");
  await Promise.all(held.map(({ id }) => rungs.review(id, APPROVE)));
  expect(await Promise.all(calls.map(ask))).toMatchObject(held.map(({ id }) => ({ id, verdict: "execute" })));
});

it("carries a stream and a wait across a restart, by Last-Event-ID or through the client", async () => {
  const db = join(scratchFolder(), "rungs.db");
  const first = await site({ db });
  const client = await connect({ url: first.url, token: first.admin.token, retries: 20 });
  const events = await client.watchEvents({ after: 0 });
  const stream = await first.auditor.open("GET /v1/events/stream?after=0");
  const waiting = client.agent("support").decide(refund("a", { wait: 300 }));
  await first.holds(1);
  await first.close();
  const idsIn = (text) => [...text.matchAll(/^id: (\d+)\ndata/gm)].map(([, id]) => Number(id));
  const before = idsIn(await stream.text());

  await server({ db, port: Number(new URL(first.url).port) });
  await client.review((await client.listDecisions()).items[0].id, APPROVE);
  expect((await waiting).verdict).toBe("execute");
  await client.stop();
  const all = await everything(client.listEvents);

  const seen = [];
  for await (const event of events) if (seen.push(event) === all.length) break;
  expect(seen).toEqual(all);
  const headers = { "last-event-id": String(before.at(-1)) };
  const resumed = await first.auditor.open("GET /v1/events/stream?after=0", undefined, { headers });
  let text = "";
  for await (const part of resumed.body.pipeThrough(new TextDecoderStream())) {
    text += part;
    if (text.includes("stop.ordered")) break;
  }
  expect([...before, ...idsIn(text)]).toEqual(all.map(({ seq }) => seq));
  await client.close();
});

it("serves, makes tokens and follows events from the command line, with --url", async () => {
  const { start, run, write } = workspace({ fresh: true });
  const { output } = start(["serve", "--port", "0", "--policy", write("rungs.yaml", POLICY)]);
  const [, url, token] = await until(() => output.stdout.match(/RUNGS_URL=(\S+)\n.*RUNGS_TOKEN=(\S+)\n/));
  const remote = (secret, ...args) => run(["--url", url, "--json", ...args], { env: { RUNGS_TOKEN: secret } });
  const follower = start(["events", "--follow", "--after", "0", "--json"], { RUNGS_URL: url, RUNGS_TOKEN: token });

  const create = ["token", "create", "--role", "reviewer", "--name", "risk", "--agent", "billing", "--expires", "2h"];
  const made = JSON.parse((await remote(token, ...create)).stdout);
  expect(Date.parse(made.expires_at) - Date.parse(made.created_at)).toBe(7_200_000);
  const [status, verify, forbidden, missing] = await Promise.all([
    remote(made.token, "status"),
    remote(token, "verify"),
    remote(made.token, "token", "list"),
    remote("", "status"),
  ]);
  expect(JSON.parse(status.stdout).items.map(({ agent }) => agent)).toEqual(Array(4).fill("billing"));
  expect(JSON.parse(verify.stdout).ok).toBe(true);
  expect(forbidden).toMatchObject({ code: 2, stderr: expect.stringMatching(/reviewer role may not/) });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringMatching(/RUNGS_TOKEN/) });

  // On the ledger itself, while the server has it open.
  expect((await run(["token", "revoke", made.id])).code).toBe(0);
  expect(await remote(made.token, "token", "whoami")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/revoked/),
  });
  await until(() => /token\.revoked.*\n/.test(follower.output.stdout));
  expect(follower.output.stdout.trim().split("\n").map(JSON.parse).at(-1).type).toBe("token.revoked");
  expect(output.stderr).not.toContain(token);
});
