import { cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { exhibit, fives, mock, panelOn, persona, scoreMany, scratch } from "./helpers.js";

/** A reply of the mock costs 0.02, and could cost 0.1. */
const judge = { price: { input: 0, output: 1000 }, max_tokens: 100 };
const dearest = (asked) => ({ ...fives(asked), tokens: { input: 100, output: 100 } });

afterEach(() => vi.useRealTimers());

it("keeps the cap with requests in flight, when each costs all it can", async () => {
  const models = await mock(dearest, { latency: 5 });
  const panel = await panelOn(models, { judge: { ...judge, concurrency: 16 }, budget: 1.05 });
  await scoreMany(panel, 2000);
  expect(models.requests).toHaveLength(10);
  expect(panel.report()).toMatchObject({ cost: 1, judges_degraded: [{ cause: "budget" }, { cause: "budget" }] });
});

it("waits for a refund rather than refuse what the budget covers", async () => {
  const panel = await panelOn(await mock(fives), { judge, budget: 0.48 });
  expect(await scoreMany(panel, 10)).toEqual(Array(10).fill(5));
  expect(panel.report()).toEqual({ cost: 0.4, judges_degraded: [] });
});

it("does not let a quick judge spend the budget on items that the slow one never sees", async () => {
  const [quick, slow] = [await mock(dearest), await mock(dearest, { latency: 20 })];
  const judges = [
    quick.judge("openai", { ...judge, concurrency: 1 }),
    slow.judge("anthropic", { ...judge, concurrency: 1 }),
  ];
  const values = await scoreMany(await panelOn(quick, { judges, budget: 2 }), 40);
  expect(values.filter((value) => value !== null).length).toBeGreaterThanOrEqual(9);
});

it("shares the cap between two runs of one cycle", async () => {
  const [models, cache] = [await mock(dearest, { latency: 5 }), scratch()];
  const panels = await Promise.all([1, 2].map(() => panelOn(models, { judge, budget: 1, cache })));
  await Promise.all(panels.map((panel) => scoreMany(panel, 20)));
  expect(models.requests).toHaveLength(10);
});

it("resumes without paying twice, and counts a lost request at its worst", async () => {
  const [cache, stop] = [scratch(), new AbortController()];
  const models = await mock((asked) => {
    if (asked.text !== "lost") return fives(asked);
    if (models.requests.length === 8) stop.abort(new Error("Interrupted."));
    return { fault: "hang" };
  });
  const first = await panelOn(models, { judge, cache, signal: stop.signal });
  await scoreMany(first, 3);
  await expect(first.score(exhibit("lost"), [persona])).rejects.toThrow("Interrupted.");
  await first.close();
  expect(first.report().cost).toBe(0.32);

  const second = await panelOn(models, { judge, cache, budget: 0.45 });
  expect(await scoreMany(second, 4, { fresh: true })).toEqual([5, 5, 5, 5]);
  expect(await scoreMany(second, 5)).toEqual([5, 5, 5, 5, null]);
  expect(models.requests.slice(8).map(({ text }) => text)).toEqual(["item 3", "item 3"]);
  expect(second.report()).toMatchObject({ cost: 0.36, judges_degraded: [{ cause: "budget" }, { cause: "budget" }] });
});

it.each([{ fault: "refused" }, { fault: "cut_off" }, { json: "garbage" }])("asks again after %j", async (fault) => {
  let mended = false;
  const cache = scratch();
  const models = await mock((asked) => (mended ? fives(asked) : fault));
  expect(await scoreMany(await panelOn(models, { judge, cache }), 1)).toEqual([null]);
  mended = true;
  expect(await scoreMany(await panelOn(models, { judge, cache }), 1)).toEqual([5]);
});

it("reuses another cycle's scores for nothing, but not its faults, and not when fresh", async () => {
  const cache = scratch();
  const models = await mock((asked) => (asked.text === "item 0" ? { fault: "refused" } : fives(asked)));
  await scoreMany(await panelOn(models, { judge, cache }), 3);
  const next = await panelOn(models, { judge, cache, cycle: "two", seed: "other" });
  expect(await scoreMany(next, 3)).toEqual([null, 5, 5]);
  expect(next.report().cost).toBe(0.04);
  await scoreMany(next, 3, { fresh: true });
  expect(next.report().cost).toBe(0.16);
});

it("asks once about twin items, and again when the rubric changes but not the pass mark", async () => {
  const models = await mock(fives);
  const panel = await panelOn(models);
  const score = (dial) => panel.score(exhibit("Same."), [dial]);
  await Promise.all([score(persona), score(persona), score({ ...persona, pass: 2 })]);
  expect(models.requests).toHaveLength(2);
  await score({ ...persona, rubric: "1 is best." });
  expect(models.requests).toHaveLength(4);
});

it("asks again after an outage", async () => {
  const cache = scratch();
  const models = await mock((asked) => (models.requests.length <= 2 ? { status: 503 } : fives(asked)));
  expect(await scoreMany(await panelOn(models, { cache }), 1)).toEqual([null]);
  expect(await scoreMany(await panelOn(models, { cache }), 1)).toEqual([5]);
});

it("has each reply on disk at once, for its owner alone, and loses only a torn one", async () => {
  const [models, cache, crashed] = [await mock(fives), scratch(), scratch()];
  await scoreMany(await panelOn(models, { cache }), 5);
  expect(new Set(readdirSync(cache).map((name) => statSync(join(cache, name)).mode & 0o777))).toEqual(new Set([0o600]));
  cpSync(cache, crashed, { recursive: true });
  const log = join(crashed, "judges.db-wal");
  truncateSync(log, statSync(log).size - 100);
  expect(await scoreMany(await panelOn(models, { cache: crashed }), 5)).toEqual(Array(5).fill(5));
  expect(models.requests).toHaveLength(11);
});

it("erases replies after a week", async () => {
  const [models, cache] = [await mock((asked) => ({ ...fives(asked), reason: "It quotes Ada." })), scratch()];
  const quotes = () => readdirSync(cache).some((name) => readFileSync(join(cache, name)).includes("Ada"));
  const first = await panelOn(models, { cache });
  await scoreMany(first, 1);
  await first.close();
  expect(quotes()).toBe(true);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 8 * 86_400_000 });
  await (await panelOn(models, { cache, cycle: "two" })).close();
  expect(quotes()).toBe(false);
});

it("names a cache that is damaged", async () => {
  const cache = scratch();
  writeFileSync(join(cache, "judges.db"), "not a database ".repeat(100));
  await expect(panelOn(await mock(fives), { cache })).rejects.toMatchObject({
    code: "store_unavailable",
    message: expect.stringContaining("judges.db"),
  });
});
