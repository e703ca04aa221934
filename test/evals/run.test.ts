import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runEval } from "rungs/evals";
import { describe, expect, it } from "vitest";
import { DAY, QUICK_BAR, scratchFolder, world } from "../support/world.js";
import { articles, jsonLines, models, newsroom, scoreOf } from "./run-support.js";

const cycle = "2026-03-01";
const numberOf = ({ text }) => Number(text.match(/\d+/)[0]);
function saved(text) {
  const file = join(scratchFolder(), "items.jsonl");
  writeFileSync(file, text);
  return file;
}

describe("judges", () => {
  it("reports 4.22, 0.894, 0 and 100% as degraded on groundedness, and blocks nothing", async () => {
    const mock = await models((asked) => {
      const n = numberOf(asked);
      return { scores: { persona: n < 11 ? 5 : 4, groundedness: n < 10 ? 0.5 : n === 10 ? 0.7 : 1 } };
    });
    const { rungs, defaults } = await newsroom({ mock });
    const result = await runEval(rungs, { ...defaults, cycle, items: articles(50) });
    expect(result).toMatchObject({ summary: "degraded: groundedness", blocked: false, sampled: 50 });
    expect(result.cost).toBeCloseTo(0.02);
    expect(scoreOf(result, "persona")).toMatchObject({ mean: 4.22, result: "met" });
    expect(scoreOf(result, "groundedness")).toMatchObject({ mean: 0.894, result: "missed", level: "report_only" });
    expect(scoreOf(result, "banned")).toMatchObject({ failed: 0, result: "met" });
    expect(scoreOf(result, "structure")).toMatchObject({ share: 1, result: "met" });
  });

  it("invents no score in an outage, and afterwards asks only the judge that was down", async () => {
    let down = true;
    const mock = await models(({ provider }) =>
      down && provider === "openai" ? { status: 503 } : { scores: { persona: 5, groundedness: 1 } },
    );
    const { rungs, defaults } = await newsroom({ mock });
    const options = { ...defaults, cycle, items: articles(4) };
    const first = await runEval(rungs, options);
    expect(first).toMatchObject({
      status: "degraded",
      resumable: true,
      judges_degraded: [{ judge: "second", cause: "unavailable" }],
    });
    expect(scoreOf(first, "persona")).toMatchObject({ scored: 0, mean: null, result: "unmeasured" });
    down = false;
    expect(await runEval(rungs, options)).toMatchObject({ id: first.id, status: "passed" });
    expect(mock.requests.filter(({ provider }) => provider === "anthropic")).toHaveLength(4);
  });

  it("degrades a cycle when a key is missing, and names the variable", async () => {
    const { rungs, defaults, warnings } = await newsroom({
      mock: await models(),
      judge: { key_env: "RUNGS_JUDGE_UNSET" },
    });
    const result = await runEval(rungs, { ...defaults, cycle, items: articles(2) });
    expect(result).toMatchObject({ status: "degraded", judges_degraded: [{ judge: "first", cause: "missing_key" }] });
    expect(warnings.join()).toMatch(/RUNGS_JUDGE_UNSET is not set/);
  });

  it("resumes an interrupted cycle without asking again for what was answered", async () => {
    const mock = await models();
    const { rungs, defaults } = await newsroom({ mock });
    const options = { ...defaults, cycle, items: articles(20) };
    const stop = new AbortController();
    const onProgress = (done, _, stage) => stage === "judges" && done === 10 && stop.abort();
    await expect(runEval(rungs, { ...options, signal: stop.signal, onProgress })).rejects.toThrow(/abort/);
    expect((await rungs.listEvalCycles()).items).toMatchObject([{ status: "open" }]);
    mock.requests.length = 0;
    expect(await runEval(rungs, options)).toMatchObject({ status: "passed" });
    // Up to four of each judge's were on their way.
    expect(mock.requests.length).toBeLessThanOrEqual(20 + 8);
  });

  it("shows no hidden field, and asks nothing about an item that lacks what a dial reads", async () => {
    const mock = await models();
    const { rungs, defaults, sent } = await newsroom({ mock });
    const items = [
      { body: { text: "Story", author: "Zed" }, sources: [{ model: "Zed", fact: 1 }] },
      { body: "Bare" },
      { title: "None" },
    ];
    const result = await runEval(rungs, { ...defaults, cycle, items });
    expect([scoreOf(result, "persona").scored, scoreOf(result, "groundedness").scored]).toEqual([2, 1]);
    expect(mock.requests).toHaveLength(4);
    expect(JSON.stringify([mock.requests, sent])).not.toContain("Zed");
  });

  it("weights a dial by the sizes of the strata", async () => {
    const mock = await models((asked) => ({ scores: { persona: numberOf(asked) === 0 ? 1 : 5, groundedness: 1 } }));
    const { rungs, defaults } = await newsroom({ mock, sample: { size: 4, by: "desk" } });
    const result = await runEval(rungs, {
      ...defaults,
      cycle,
      items: articles(100, (n) => ({ desk: n ? "news" : "arts" })),
    });
    expect(scoreOf(result, "persona")).toMatchObject({ of: 4, failed: 1, mean: 4.96, share: 0.99 });
  });

  it("draws the items for people without regard to their scores, and measures recall afresh in each cycle", async () => {
    let split = false;
    const mock = await models(({ provider }) => ({
      scores: { persona: split && provider === "openai" ? 1 : 5, groundedness: 1 },
    }));
    const known_failures = [{ name: "flat", item: { body: "We delve" }, fails: ["persona", "banned"] }];
    const drawn = [];
    for (split of [false, true]) {
      const { rungs, defaults, sent } = await newsroom({
        mock,
        label: 3,
        sample: { size: 6, seed: "fixed" },
        known_failures,
      });
      await runEval(rungs, { ...defaults, cycle, items: articles(30) });
      drawn.push(sent[0].kept.filter(({ why }) => why === "sample").map(({ id }) => id));
      expect(sent[0].kept.filter(({ why }) => why === "disputed")).toHaveLength(split ? 3 : 0);
      expect(sent[0].known_failures).toEqual([
        { name: "flat", scorer: "banned", caught: true },
        { name: "flat", scorer: "persona", caught: split },
      ]);
      const asked = mock.requests.length;
      await runEval(rungs, { ...defaults, cycle: "2026-03-02", items: [] });
      expect(mock.requests.length - asked).toBe(2);
    }
    expect(drawn[0]).toHaveLength(3);
    expect(drawn[1]).toEqual(drawn[0]);
  });
});

describe("a file", () => {
  it("is the same file with a BOM, CRLF, blank lines and another order, and other items are refused", async () => {
    const mock = await models();
    const { rungs, defaults } = await newsroom({ mock });
    const run = (text) => runEval(rungs, { ...defaults, cache: null, cycle, file: saved(text) });
    const first = await run(jsonLines(articles(3)));
    expect(await run(`\ufeff${jsonLines(articles(3).reverse()).replaceAll("\n", "\r\n\r\n")}`)).toEqual(first);
    await expect(run(jsonLines(articles(3, () => ({ title: "Other" }))))).rejects.toMatchObject({ code: "conflict" });
    expect(mock.requests).toHaveLength(6);
  });

  it("is refused before any judge is paid, if it is not its unfinished cycle's or is another's", async () => {
    const mock = await models();
    const { rungs, defaults } = await newsroom({ mock });
    const run = (cycle, items) => runEval(rungs, { ...defaults, cache: null, cycle, items });
    const unsourced = [{ body: "Bare" }];
    expect(await run(cycle, unsourced)).toMatchObject({ resumable: true });
    await expect(run(cycle, articles(3))).rejects.toThrow("scored on other items");
    await expect(run("2026-03-02", unsourced)).rejects.toThrow("count only once");
    expect(mock.requests).toHaveLength(2);
  });

  it("is refused at its faulty line before any judge is paid", async () => {
    const mock = await models();
    const { rungs, defaults } = await newsroom({ mock });
    for (const [line, message] of [
      ['{"body": "cut', /:3: The line is not a whole JSON object/],
      ['{"id": "a0"}', /:3: The id "a0" is also that of line 1/],
      [`{"a": ${"[".repeat(70)}${"]".repeat(70)}}`, /:3: .*deeper than 64/],
      [`{"a": "${"x".repeat(1024 * 1024)}"}`, /:3: The line is longer/],
    ]) {
      const file = saved(`${jsonLines(articles(2))}${line}\n`);
      await expect(runEval(rungs, { ...defaults, cycle, file })).rejects.toThrow(message);
    }
    await expect(runEval(rungs, { ...defaults, cycle, items: [{}, 3] })).rejects.toThrow(/Item 2: /);
    await expect(runEval(rungs, { ...defaults, cycle, file: "absent.jsonl" })).rejects.toThrow(/no such file/);
    await expect(runEval(rungs, { ...defaults, cycle, file: "-" })).rejects.toThrow(/cannot be piped/);
    expect(mock.requests).toEqual([]);
  });

  it("leaves no cycle and no version behind when it is refused", async () => {
    const { rungs, defaults } = await newsroom({ sample: { size: 2, by: "desk" } });
    await runEval(rungs, { ...defaults, cycle, items: articles(2) });
    const run = (items) => runEval(rungs, { ...defaults, cycle: "typo", version: "defualt", items });
    await expect(run(articles(2))).rejects.toThrow("count only once");
    await expect(run([{}, 3])).rejects.toThrow("Item 2");
    await expect(run(articles(3, (n) => ({ desk: `desk ${n}` })))).rejects.toThrow("desk");
    expect((await rungs.listEvalCycles()).items).toMatchObject([{ cycle }]);
    expect((await runEval(rungs, { ...defaults, cycle: "next", items: articles(3) })).version).toBe("default");
  });

  it("is refused if it changes while it is scored", async () => {
    const { rungs, defaults } = await newsroom();
    const file = saved(jsonLines(articles(3000)));
    const onProgress = (done) => done === 1 && appendFileSync(file, "{}\n");
    await expect(runEval(rungs, { ...defaults, cycle, file, onProgress })).rejects.toThrow(/changed while/);
  });

  it("does not pass when it is empty", async () => {
    const { rungs, defaults } = await newsroom();
    expect(await runEval(rungs, { ...defaults, cycle, file: saved("\n") })).toMatchObject({
      items: 0,
      status: "degraded",
    });
  });

  it("has every failure counted, and a few kept, within the limit on size", async () => {
    const { rungs, defaults, sent } = await newsroom({ label: 2 });
    const result = await runEval(rungs, { ...defaults, cycle, items: articles(300, () => ({ body: "We delve" })) });
    expect(scoreOf(result, "banned")).toMatchObject({ of: 300, failed: 300 });
    expect(sent[0].kept.map(({ why }) => why)).toEqual([...Array(2).fill("sample"), ...Array(10).fill("failed")]);
    const large = articles(10, () => ({ body: `delve ${"x".repeat(900_000)}` }));
    await runEval(rungs, { ...defaults, cycle: "2026-03-02", items: large });
    expect(sent[1].kept.map(({ why }) => why)).toEqual([...Array(2).fill("sample"), ...Array(6).fill("failed")]);
  });
});

describe("the ledger's calls", () => {
  async function publish(rungs, items) {
    const ids = [];
    for (const args of items) ids.push((await rungs.agent("newsroom").decide({ tool: "publish", args })).id);
    return ids;
  }

  it("scores the day that has ended, with no score for an erased call", async () => {
    const { rungs, defaults, advance, sent } = await newsroom();
    const ids = await publish(
      rungs,
      articles(3, (n) => (n === 1 ? { body: "delve" } : {})),
    );
    await rungs.erase({ decision: ids[2] });
    advance(DAY);
    const result = await runEval(rungs, defaults);
    expect(result).toMatchObject({ cycle: "2026-03-02", source: "ledger", items: 3, summary: "degraded: banned" });
    expect(scoreOf(result, "banned")).toMatchObject({ of: 3, scored: 2, failed: 1 });
    expect(sent[0].kept.map(({ id, item }) => [id, item]).sort()).toEqual(
      ids
        .slice(0, 2)
        .sort()
        .map((id) => [id, undefined]),
    );
  });

  it("are paged from a server, judged by the caller, and kept for labels", async () => {
    const mock = await models();
    const { rungs, defaults, advance } = await newsroom({ mock, sample: { size: 2 } }, "connect");
    const items = articles(201, (n) => (n === 200 ? { body: "We delve" } : {}));
    await Promise.all(items.map((args) => rungs.agent("newsroom").decide({ tool: "publish", args })));
    advance(DAY);
    const evaluator = rungs.as({ name: "scorer", role: "evaluator" });
    const result = await runEval(evaluator, defaults);
    expect(result).toMatchObject({ items: 201, sampled: 2, by: "scorer", summary: "degraded: banned" });
    expect((await rungs.listEvalItems({ awaiting: "label" })).items).toHaveLength(2);
    expect(await runEval(evaluator, defaults)).toEqual(result);
    const file = { ...defaults, cycle, items: articles(1) };
    expect((await runEval(evaluator, file)).status).toBe("passed");
    await expect(runEval(evaluator, { ...file, items: articles(2) })).rejects.toMatchObject({ code: "conflict" });
  });

  it("are held to the scores that their outcomes reported, where the action has no eval", async () => {
    const w = await world({ bar: { ...QUICK_BAR, scores: { tone: { mean: 4 } } } });
    const [first, second] = await w.calls(3);
    w.advance(DAY);
    const run = () => runEval(w.rungs, { eval: "support/refund" });
    expect(await run()).toMatchObject({ summary: "degraded: tone (not measured)", resumable: true });
    await w.rungs.recordOutcome(first, { good: true, scores: { tone: 5 } });
    await w.rungs.recordOutcome(second, { good: true, scores: { tone: 2, other: 9 } });
    expect(await run()).toMatchObject({
      summary: "degraded: tone",
      blocked: false,
      scores: [{ of: 3, scored: 2, mean: 3.5, level: "report_only" }],
    });
  });

  it("takes no call that never ran for a clean output, and has no score for an output that is owed", async () => {
    const { rungs, defaults, advance } = await newsroom({ item: "output" });
    await publish(rungs, articles(2));
    advance(DAY);
    expect(await runEval(rungs, defaults)).toMatchObject({ summary: "degraded: no items" });

    await rungs.promote({ agent: "newsroom", action: "publish", grant: true, to: "autonomous", reason: "Trial" });
    const [clean] = await publish(rungs, articles(2));
    await rungs.agent("newsroom").reportResult(clean, { status: "succeeded", output: "Fine" });
    advance(DAY);
    expect(scoreOf(await runEval(rungs, defaults), "banned")).toMatchObject({ of: 2, scored: 1, result: "unmeasured" });
  });

  it("scores calls whose field has more values than the sample has places", async () => {
    const { rungs, defaults, advance, warnings } = await newsroom({ sample: { size: 3, by: "id" } });
    await publish(
      rungs,
      articles(9, () => ({ body: "We delve" })),
    );
    advance(DAY);
    expect(await runEval(rungs, defaults)).toMatchObject({ items: 9, sampled: 3, summary: "degraded: banned" });
    expect(warnings).toEqual([expect.stringMatching(/"id" has more than 3 values/)]);
  });

  it("gives a verdict on every awaiting call that the counting scorers agree on, in the sample or not", async () => {
    const mock = await models((asked) => {
      const persona = [1, asked.provider === "openai" ? 1 : 5][numberOf(asked)] ?? 5;
      return { scores: { persona, groundedness: 0 } };
    });
    const { rungs, defaults, advance, sent } = await newsroom({ mock, sample: { size: 2 } });
    const ids = await publish(
      rungs,
      articles(6, (n) => (n === 2 ? { body: "delve 2" } : {})),
    );
    await rungs.recordOutcomes([{ id: ids[5], good: true }]);
    advance(DAY);
    // As the ledger opens it once these two have earned that.
    const openEvalCycle = async (input) => ({ ...(await rungs.openEvalCycle(input)), counting: ["banned", "persona"] });
    await runEval({ ...rungs, openEvalCycle }, defaults);
    expect(sent[0].verdicts).toEqual([
      { decision: ids[0], failed: ["persona"] },
      { decision: ids[2], failed: ["banned"] },
      { decision: ids[3], failed: [] },
      { decision: ids[4], failed: [] },
    ]);
  });
});
