import { join } from "node:path";
import { connect } from "rungs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openLedger } from "../../src/app/ledger.js";
import { courier } from "../../src/features/notify/courier.js";
import { enqueue } from "../../src/features/notify/queue.js";
import { workspace } from "../support/cli.js";
import { postgresDb } from "../support/postgres.js";
import { DAY, HOUR, MINUTE } from "../support/world.js";
import { eventually, hook, ledger, mock } from "./helpers.js";

/** The server's chore, one round at a time. */
async function byHand({ db, clock }) {
  const { services, close } = await openLedger({ db, clock });
  onTestFinished(close);
  const tasks = [];
  const log = { info() {}, warn() {} };
  const backstage = { ...services, log, stopping: new AbortController().signal, later: (work) => tasks.push(work()) };
  return { store: services.store, round: () => courier.run(backstage).then(() => Promise.all(tasks)) };
}

function gate() {
  let open: (reply: object) => void;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

it("makes eleven attempts over about a day, and takes no write lock in between", async () => {
  const receiver = await mock(() => ({ status: 500 }));
  const world = await ledger([hook("ops", receiver.url)]);
  const { store, round } = await byHand(world);
  const write = vi.spyOn(store, "write");
  const start = world.clock();
  await world.rungs.testDelivery({ target: "ops" });
  for (let [row] = await world.deliveries(); row.state === "pending"; [row] = await world.deliveries()) {
    world.advance(Date.parse(row.next_attempt_at) - world.clock());
    await round();
    write.mockClear();
    await round();
    expect(write).not.toHaveBeenCalled();
  }
  expect(await world.deliveries()).toMatchObject([{ state: "failed", attempts: 11 }]);
  expect(receiver.requests).toHaveLength(11);
  expect(Math.abs(world.clock() - start - DAY)).toBeLessThan(5.1 * HOUR);
});

it("lets a target that hangs hold up neither the others nor the gate", async () => {
  const { opened, open } = gate();
  const [stuck, sound] = [await mock(() => opened), await mock()];
  const world = await ledger([hook("stuck", stuck.url), hook("sound", sound.url)]);
  await world.call();
  await world.serve();
  await stuck.nth(1);
  await Promise.all(Array.from({ length: 20 }, () => world.call()));
  await sound.nth(21);
  expect(stuck.requests).toHaveLength(1);
  open({});
  await stuck.nth(21);
});

describe.each([
  ["SQLite", () => undefined],
  ["PostgreSQL", postgresDb],
])("two servers on %s", (_, db) => {
  it("send each message once, and again when a sender's lease runs out", async () => {
    const { opened, open } = gate();
    const receiver = await mock(() => (receiver.requests.length === 41 ? opened : {}));
    const world = await ledger([hook("ops", receiver.url)], {}, db());
    await Promise.all([world.serve(), world.serve()]);
    const held = await Promise.all(Array.from({ length: 40 }, () => world.call()));
    await eventually(async () => expect(await world.deliveries()).toEqual([]));
    expect(receiver.requests.map(({ json }) => json.data.decision.id).sort()).toEqual(held.map(({ id }) => id).sort());

    await world.call();
    const first = await receiver.nth(41);
    world.advance(MINUTE);
    expect((await receiver.nth(42)).headers["webhook-id"]).toBe(first.headers["webhook-id"]);
    await eventually(async () => expect(await world.deliveries()).toEqual([]));
    open({ status: 500 });
  });
});

it("stays bounded with no server, and says how much it dropped", async () => {
  const world = await ledger([hook("ops", (await mock()).url)]);
  const { store } = await byHand(world);
  await store.write(async (tx) => {
    const news = { type: "notify.test", agent: null, event: null, about: null } as const;
    for (let count = 0; count < 10_300; count++) await enqueue(tx, "ops", news);
  });
  const counted = await store.inspect((view) => view.connection.query("SELECT count(*) AS kept FROM outbox"));
  expect(counted).toEqual([{ kept: 10_001 }]);
  expect(await world.deliveries({ state: "failed" })).toMatchObject([{ error: expect.stringMatching(/: 300\.$/) }]);
});

it("queues only for the target's agents, repeats nothing on a rebuild, and fails what a removed target had", async () => {
  const { url } = await mock();
  const world = await ledger([]);
  const policy = (targets) => ({
    text: JSON.stringify({ agents: { support: { unmatched: "hold" }, billing: {} }, notify: targets }),
  });
  await world.rungs.applyPolicy(
    policy([hook("support", url, { agents: ["support"] }), hook("billing", url, { agents: ["billing"] })]),
  );
  await world.call();
  await world.rungs.rebuild();
  expect(await world.deliveries()).toMatchObject([{ target: "support", agent: "support", state: "pending" }]);
  const outsider = world.rungs.as({ name: "other", role: "reviewer", agents: ["billing"] });
  expect((await outsider.listDeliveries()).items).toEqual([]);

  await world.rungs.applyPolicy(policy([]));
  expect(await world.deliveries()).toMatchObject([{ state: "failed", error: "The policy no longer has this target." }]);
});

it("is listed and tested over HTTP, by the roles that may", async () => {
  const receiver = await mock(() => ({ status: 410 }));
  const world = await ledger([hook("ops", receiver.url)]);
  const { url, first_token } = await world.serve();
  const admin = await connect({ url, token: first_token.token });
  const as = async (holder) => connect({ url, token: (await admin.createToken({ name: "other", ...holder })).token });
  const [reviewer, agent] = [await as({ role: "reviewer" }), await as({ role: "agent", agents: ["support"] })];

  const { id } = await admin.testDelivery({ target: "ops" });
  expect((await receiver.nth(1)).json).toMatchObject({ type: "notify.test", data: { target: "ops" } });
  await eventually(async () =>
    expect((await reviewer.listDeliveries({ state: "failed" })).items).toMatchObject([{ id }]),
  );
  await expect(admin.testDelivery({ target: "opz" })).rejects.toMatchObject({ code: "not_found" });
  await expect(reviewer.testDelivery({ target: "ops" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(agent.listDeliveries()).rejects.toMatchObject({ code: "forbidden" });
});

it("is listed and tested from the command line", async () => {
  const cli = workspace();
  const { db } = await ledger([hook("ops", (await mock()).url)], {}, join(cli.dir, "rungs.db"));
  const { id } = await cli.json("notify", "test", "ops", "--db", db);
  expect(await cli.text("notify", "list", "--target", "ops", "--db", db)).toMatch(
    new RegExp(`${id} +ops +notify.test +pending`),
  );
});
