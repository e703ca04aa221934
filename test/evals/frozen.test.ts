import { runEval } from "rungs/evals";
import { describe, expect, it } from "vitest";
import { whyBlocked, whySetAside } from "../../src/api/cycle-words.js";
import { DAY } from "../support/world.js";
import { evalWorld, JUDGES, scoresFor, tally } from "./ledger-helpers.js";
import { articles, CHECKS, models, newsPolicy, newsroom, scoreOf } from "./run-support.js";

const OUTAGE = { items_digest: "same", scores: [tally("structure", 1)], caught: null };
const SWAPPED = { judges: { ...JUDGES, llama: { ...JUDGES.llama, model: "llama-9" } } };

async function blocking() {
  const w = await evalWorld({ refund: { start: "autonomous" } });
  for (const _ of [1, 2, 3, 4]) await w.labelled();
  expect((await w.scorer()).level).toBe("blocking");
  return w;
}

describe("a scorer that misses its known failures", () => {
  it("blocks that cycle for good, at the level it had, and demotes nobody", async () => {
    const w = await blocking();
    const cycle = await w.cycle({ items_digest: "same", caught: false }, "monday");
    expect(cycle).toMatchObject({ status: "degraded", blocked: true, resumable: false, receipt: null });
    expect(cycle.scores[1]).toMatchObject({ result: "unmeasured", set_aside: "known_failures", level: "blocking" });
    expect((await w.scorer()).level).toBe("report_only");
    expect([whyBlocked(cycle), whySetAside(cycle.scores[1])]).toEqual([
      expect.stringContaining("went unmeasured"),
      expect.stringContaining("dropped to report-only"),
    ]);
    await w.apply({ definition: { known_failures: [] } });
    expect(await w.cycle({ items_digest: "same" }, "monday")).toEqual(cycle);
  });

  it("leaves no reply for another cycle to reuse", async () => {
    let broken = true;
    const mock = await models(() => ({ scores: { persona: broken ? 5 : 1, groundedness: 1 } }));
    const known_failures = [{ name: "flat", item: { body: "Flat" }, fails: ["persona"] }];
    const { rungs, defaults } = await newsroom({ mock, known_failures });
    const persona = async (cycle, title) =>
      scoreOf(await runEval(rungs, { ...defaults, cycle, items: articles(2, () => ({ title })) }), "persona");
    expect(await persona("first", "One")).toMatchObject({ mean: 5, result: "unmeasured" });
    broken = false;
    expect(await persona("second", "Two")).toMatchObject({ mean: 1, result: "missed" });
  });
});

describe("a scorer that is changed", () => {
  it.each([
    ["another model", SWAPPED],
    ["a lower pass mark", { definition: { dials: { groundedness: { sources: "sources", pass: 0.1 } } } }],
    ["its removal", { scores: { structure: { share: 1 } }, definition: { dials: {}, known_failures: [] } }],
  ])("cannot unblock a cycle by %s, until it is put back", async (_, edit) => {
    const w = await blocking();
    await w.cycle(OUTAGE, "monday");
    await w.apply(edit);
    const again = () => w.cycle({ items_digest: "same" }, "monday");
    const cycle = await again();
    expect(cycle).toMatchObject({ status: "degraded", blocked: true, receipt: null });
    expect(cycle.scores[1]).toMatchObject({ result: "unmeasured", set_aside: "changed", level: "blocking" });
    await w.apply({});
    expect(await again()).toMatchObject({ status: "passed", blocked: false });
  });

  it("cannot pass calls that were made before the change", async () => {
    const { rungs, defaults, advance } = await newsroom();
    await rungs.agent("newsroom").decide({ tool: "publish", args: { title: "News", body: "We delve" } });
    advance(DAY);
    await rungs.applyPolicy({ text: newsPolicy({ checks: { ...CHECKS, banned: { phrases: ["tapestry"] } } }) });
    expect((await runEval(rungs, defaults)).summary).toBe("degraded: banned (not measured)");
  });
});

describe("an abandoned cycle", () => {
  const reason = "The model was withdrawn";

  it("stays blocked, and frees its items for the new judges", async () => {
    const w = await blocking();
    const { id } = await w.cycle(OUTAGE, "monday");
    await w.apply(SWAPPED);
    const anew = () => w.cycle({ items_digest: "same" });
    await expect(anew()).rejects.toThrow("count only once");
    const abandoned = await w.rungs.abandonEvalCycle(id, { reason });
    expect(abandoned).toMatchObject({ status: "abandoned", blocked: true, abandoned: { by: "lead" } });
    expect(await anew()).toMatchObject({ status: "passed", scores: [{}, { level: "report_only" }] });
    await w.apply({});
    expect(await w.cycle({ items_digest: "same" }, "monday")).toEqual(abandoned);
  });

  it("is no pass, and a run of passes starts after it", async () => {
    const w = await evalWorld();
    await w.judge(await w.calls(20), true);
    await w.cycle();
    w.advance(DAY);
    await w.rungs.abandonEvalCycle((await w.open("tuesday")).cycle.id, { reason });
    const promote = () => w.rungs.promote({ agent: "support", action: "refund" });
    await expect(promote()).rejects.toThrow("since cycle tuesday was abandoned");
    await w.cycle();
    expect((await w.rungs.recomputeReceipt((await promote()).id)).ok).toBe(true);
  });

  it("cannot be one that was measured in full, or that a blocking scorer failed", async () => {
    const w = await blocking();
    const abandon = async (scores) => w.rungs.abandonEvalCycle((await w.cycle(scores)).id, { reason });
    await expect(abandon({})).rejects.toThrow("measured in full");
    await expect(abandon({ scores: [tally("groundedness", 0.5)] })).rejects.toThrow("and that stands");
  });
});

it("a scorer that loses its level blocks the cycles that were open, and demotes for none", async () => {
  const w = await blocking();
  const opened = await w.open();
  await w.cycle({ caught: false });
  const cycle = await w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, { groundedness: 0.5 }));
  expect(cycle).toMatchObject({ summary: "degraded: groundedness", blocked: true, receipt: null });
});
