import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { SupportAgent } from "../../src/cli/demo/agent.js";
import { keepWorking } from "../../src/cli/demo/arrivals.js";
import { policyText } from "../../src/cli/demo/policy.js";
import { Shop } from "../../src/cli/demo/shop.js";
import { openExample } from "../../src/cli/demo/simulate.js";
import { measureHorizons } from "../../src/features/horizon/horizon.js";
import { ledgerRuns } from "../../src/features/horizon/read-ledger.js";
import { opened } from "../ledger/helpers.js";
import { signedIn, until } from "../server/helpers.js";
import { workspace } from "../support/cli.js";
import { scratchFolder } from "../support/world.js";

const CHANGES = [
  { from: "shadow", to: "advisory", cause: "evidence", by: "lead" },
  { from: "advisory", to: "assisted", cause: "evidence", by: "lead" },
  { from: "assisted", to: "autonomous", cause: "evidence", by: "lead" },
  { from: "autonomous", to: "assisted", cause: "cusum", by: null },
].map((change) => ({ ...change, recomputation: { ok: true } }));

function expectWholeStory(story) {
  expect(story.receipts).toMatchObject(CHANGES);
  expect(story.moments.map(({ kind }) => kind)).toEqual([
    "shadowed",
    "edited",
    "scope",
    "alone",
    "approve_if",
    "limit",
    "regressed",
    "mended",
  ]);
  expect(story.standings.find(({ action }) => action === "order.cancel")?.rung).toBe("shadow");
  expect(story.verification.ok).toBe(true);
  // The demo's promise of always reaching a demotion rests on these days being left for the audit.
  expect(story.days.length - (story.moments.find(({ kind }) => kind === "regressed")?.day ?? 28)).toBeGreaterThan(7);
}

test("tells the whole story just after midnight, and leaves something for every view of the console", async () => {
  const [db, now] = [join(scratchFolder(), "demo.db"), Date.parse("2026-03-01T00:01:00Z")];
  const { story, close } = await openExample(db, now);
  await close();
  expectWholeStory(story);
  const actions = (wanted) => story.standings.filter(wanted).map(({ action }) => action);
  expect(actions(({ next }) => next?.ready)).toContain("label.send");
  expect(actions(({ stale }) => stale)).toEqual(["credit.grant"]);
  expect(actions(({ mode }) => mode === "observe")).toContain("invoice.write_off");

  const rungs = await opened(db, { clock: () => now });
  const decisions = async (query) => (await rungs.listDecisions(query)).items;
  expect((await decisions({ state: "held" })).filter(({ proceeds_at }) => proceeds_at)).toHaveLength(1);
  expect((await decisions({ awaiting: "outcome" })).map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(["rung", "plan", "veto_passed"]),
  );
  const edits = (await decisions({ action: "address.change" })).flatMap(({ args, original_args }) =>
    Object.keys(original_args ?? {}).filter((field) => args[field] !== original_args[field]),
  );
  expect(new Set(edits)).toEqual(new Set(["street", "postcode", "service"]));
  expect((await rungs.listRuns({ handoff: true })).items).toMatchObject([{ handoff: { cause: "unknown_outcome" } }]);
  expect((await rungs.listBoardResults()).items[0].actions.map(({ verdict }) => verdict)).toContain("hold");
  const missed = (await rungs.listEvalCycles()).items.filter(({ summary }) => summary === "degraded: groundedness");
  expect(missed.map(({ blocked }) => blocked)).toEqual([true, false]);
  const [{ status, pairs, pairs_needed }] = (await rungs.listChallenges()).items;
  expect([status, pairs_needed <= pairs.unjudged]).toEqual(["open", true]);
  const { overall } = await rungs.getScorecard({ hourly_rate: 40, setup_cost: 500 });
  expect(overall.not_measured).toEqual([]);
  expect(new Set(overall.warnings.map(({ code }) => code)).size).toBe(4);
  expect(measureHorizons(await ledgerRuns(rungs), { draws: 100 }).agents).toMatchObject([{ unfitted: null }]);
  const reviewers = (await rungs.listReviewers()).items;
  expect(reviewers.filter(({ flag, quick }) => flag || quick)).toMatchObject([
    { name: "reviewer-4", flag: { cause: "reflex" }, overruled: 3 },
  ]);
  // They are planted by chance, so only the opting in is certain.
  expect((await rungs.getPolicy()).text).toContain("canaries:");
  const canaries = (await decisions({ action: "address.change" })).filter(({ canary }) => canary);
  expect(canaries.filter(({ state }) => state !== "rejected")).toEqual([]);
});

test("serves the console on a free port, signs the user in, and runs what they approve until Ctrl-C", async () => {
  // Whether this or another program has the usual port, the demo cannot.
  const squatter = createServer().listen(7864, "127.0.0.1");
  await once(squatter, "listening").catch(() => undefined);
  onTestFinished(() => void squatter.close());
  const { child, output, finished } = workspace({ fresh: true }).start(["demo"]);
  const [, url, token] = await until(() => output.stdout.match(/\n(http:\S+)\/#\/sign-in\?token=(\w+)\n$/));
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:(?!7864$)/);
  expect(output.stdout).toContain("model is scripted");
  const user = await signedIn(url, token);
  expect(user.body.identity.role).toBe("admin");

  const listed = async (path) => (await user(`GET /v1/${path}`)).body.items;
  const [refund, broken] = await listed("decisions?state=held&action=refund.issue");
  const [plan] = await listed("plans?state=proposed");
  await user(`POST /v1/decisions/${refund.id}/review`, { answer: "approve", args: { ...refund.args, amount: 18 } });
  await user(`POST /v1/decisions/${broken.id}/review`, { answer: "approve", args: { ...broken.args, order: 1 } });
  await user(`POST /v1/plans/${plan.id}/review`, { answer: "approve" });
  const callsOf = async ({ run }) => {
    const isOver = ({ body }) => body.calls > 0 && body.ended_at;
    await until(() => user(`GET /v1/runs/${run}?agent=support`).then(isOver));
    return (await listed(`decisions?agent=support&run=${run}`)).slice(1);
  };
  expect(await callsOf(refund)).toMatchObject([{ state: "succeeded", args: { amount: 18 } }]);
  expect(await callsOf(broken)).toMatchObject([{ state: "failed" }]);
  expect(await callsOf(plan)).toMatchObject(Array(2).fill({ state: "succeeded", rule: "plan" }));

  child.kill("SIGINT");
  expect(await finished).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/token=\w+\n$/) });
});

test("lets tickets arrive only while fewer than a dozen calls wait", async () => {
  const rungs = await opened(":memory:");
  await rungs.applyPolicy({ text: policyText() });
  const shop = new Shop();
  const stopping = new AbortController();
  const errors = [];
  let looks = 0;
  const watched = { ...rungs, listPlans: (query) => rungs.listPlans(query).finally(() => looks++) };
  const options = { every_ms: 1, signal: stopping.signal, onError: (error) => errors.push(error) };
  const working = keepWorking(watched, new SupportAgent(rungs.agent("support"), shop), [], options);
  const waiting = async () => [
    ...(await rungs.listDecisions({ state: "held" })).items,
    ...(await rungs.listPlans({ state: "proposed" })).items,
  ];
  await until(() => looks > 60);
  const full = await waiting();
  expect(full).toHaveLength(12);
  await rungs.review(full[0].id, { answer: "reject" });
  await until(async () => (await waiting()).length === 12);
  stopping.abort();
  await working;
  shop.close();
  expect(errors).toEqual([]);
});

test("the shop paid exactly the refunds that a new ledger released, and an existing one is left alone", async () => {
  const cli = workspace({ fresh: true });
  cli.write("rungs.yaml", "version: 1\nagents: { mine: { actions: {} } }\n");
  await cli.text("apply", "--db", ".rungs/demo.db");
  const before = await cli.json("verify", "--db", ".rungs/demo.db");
  const lateAtNight = cli.write("clock.cjs", 'Date.now = () => Date.parse("2025-07-15T23:59:00Z");');
  const { code, stdout } = await cli.run(["demo", "--json"], { env: { NODE_OPTIONS: `--require "${lateAtNight}"` } });
  const { db, shop, ...story } = JSON.parse(stdout);
  expect([code, story.started_at]).toEqual([0, "2025-06-17T00:00:00.000Z"]);
  expectWholeStory(story);
  expect(db).toBe(".rungs/demo-2.db");
  expect(await cli.json("verify", "--db", ".rungs/demo.db")).toEqual(before);

  const { items } = await cli.json("--db", db, "decisions", "--action", "refund.issue", "--limit", "1000");
  const count = (...states: string[]) => items.filter(({ state }: { state: string }) => states.includes(state)).length;
  expect(shop.refunds_by_agent).toBe(count("succeeded", "unknown"));
  expect(shop.refunds_by_people).toBe(count("shadowed"));
  expect(shop.underpaid).toBeGreaterThanOrEqual(4);
});

test("says what is scripted, prints receipts, and suggests commands that work", async () => {
  const cli = workspace({ fresh: true });
  const { code, stdout } = await cli.run(["demo", "--no-console"], { env: { RUNGS_DB: "real.db" } });
  expect(code).toBe(0);
  expect(stdout).toContain("model is scripted");
  expect(stdout.match(/Recomputed from .* it holds/g)).toHaveLength(2);
  expect(existsSync(join(cli.dir, "real.db"))).toBe(false);

  const suggested = [...stdout.matchAll(/^ {2}rungs (--db [^#\n]*)/gm)].map(([, words = ""]) =>
    words.trim().split(" "),
  );
  expect(suggested.length).toBeGreaterThan(5);
  for (const ran of await Promise.all(suggested.map((words) => cli.run(words))))
    expect(ran).toMatchObject({ code: 0, stderr: "" });
  const { items } = await cli.json("--db", ".rungs/demo.db", "decisions", "--state", "held", "--since", "10m");
  const real = items.filter(({ args }) => !args.street?.startsWith("Locker"));
  expect(real).toHaveLength(6);
  expect(Date.parse(real[5].time)).toBeLessThan(Date.now());
});

test("never writes to a file that exists", async () => {
  const cli = workspace({ fresh: true });
  const mine = cli.write("mine.db", "precious");
  expect(await cli.refusal("demo", "--db", "mine.db")).toContain("exists");
  expect(await cli.refusal("demo", "--db", "mine.db/under.db")).toContain("Cannot write");
  expect(await cli.refusal("demo", "--no-console", "--port", "0")).toContain("serve nothing");
  expect(readFileSync(mine, "utf8")).toBe("precious");
});
