import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { DAY, QUICK_BAR, world } from "../support/world.js";
import { evalWorld, JUDGES, keptItem, scoresFor, tally } from "./ledger-helpers.js";

async function counting(policy) {
  const w = await evalWorld(policy);
  await w.labelled();
  await w.labelled();
  expect((await w.scorer()).level).toBe("counting");
  return w;
}

describe("a scorer", () => {
  it("loses its level when agreement drops, and starts from no labels", async () => {
    const w = await counting();
    await w.labelled({ missed: 7 });
    await w.labelled({ missed: 7 });
    const { level, history, agreement } = await w.scorer();
    expect([level, history.at(-1).why]).toEqual(["report_only", expect.stringContaining("agreement fell")]);
    expect(agreement.pairs).toBeLessThan(20);
  });

  it("starts again with another model or rubric, and not with another time-out", async () => {
    const w = await counting();
    const levelUnder = async (policy) => (await w.apply(policy)) && (await w.scorer()).level;
    expect(await levelUnder({ judges: { ...JUDGES, llama: { ...JUDGES.llama, timeout: "5s" } } })).toBe("counting");
    expect(await levelUnder({ judges: { ...JUDGES, llama: { ...JUDGES.llama, model: "llama-9" } } })).toBe(
      "report_only",
    );
    const dials = { groundedness: { sources: "sources", rubric: "Be kind." } };
    expect(await levelUnder({ definition: { dials } })).toBe("report_only");
  });

  it("cannot block without a known failure", async () => {
    const w = await counting({ definition: { known_failures: [] } });
    await w.labelled();
    await w.labelled();
    expect(await w.scorer()).toMatchObject({ level: "counting", needs: [expect.stringContaining("a known failure")] });
  });

  it("is not held to its recall on known failures that have left the list", async () => {
    const w = await evalWorld();
    await w.cycle({ caught: false });
    await w.apply({ definition: { known_failures: [] } });
    await w.labelled();
    await w.labelled();
    expect(await w.scorer()).toMatchObject({ level: "counting", recall: null, agreement: { pairs: 28 } });
  });

  it("vouches for nothing while items are bad in ways that it does not see", async () => {
    const w = await evalWorld();
    await w.labelled({ other: 3 });
    await w.labelled({ other: 3 });
    expect(await w.scorer()).toMatchObject({ level: "counting", agreement: { kappa: 1 } });
    expect((await w.definition()).evidence).toMatchObject({
      counts: false,
      agreement: { false_pass: { count: 6, of: 20 } },
    });
  });

  it("takes no good label from a person who is flagged for approving unread", async () => {
    const w = await evalWorld({ refund: { start: "advisory" }, bar: { min_review: "2s" } });
    const sam = w.rungs.as({ name: "sam", role: "reviewer" });
    for (const id of await w.calls(20)) await sam.review(id, { answer: "approve", review_seconds: 0.5 });
    await w.cycle({ kept: [keptItem("story", true)] });
    const [{ id }] = await w.awaiting();
    await expect(sam.labelEvalItem(id, { good: true })).rejects.toThrow("sam is flagged");
    expect((await sam.labelEvalItem(id, { good: false })).label.good).toBe(false);
  });

  it("learns nothing from labels of disputed items", async () => {
    const w = await evalWorld();
    await w.cycle({ kept: [keptItem("hard", true, { why: "disputed" }), keptItem("shown", false, { why: "failed" })] });
    const [item, ...others] = await w.awaiting();
    expect([item.item, others]).toEqual([{ body: "hard" }, []]);
    await w.rungs.labelEvalItem(item.id, { good: true });
    expect((await w.scorer()).agreement.pairs).toBe(0);
  });
});

describe("a cycle", () => {
  it.each([
    [1, 0.05, "met"],
    [0.99, 0.05, "unmeasured"],
    [0.948, 0.05, "unmeasured"],
    [0.9, 0.05, "missed"],
  ])("with a mean of %d and %d unscored is %s", async (mean, missing, result) => {
    const w = await evalWorld();
    const { scores } = await w.cycle({
      scores: [tally("structure", 1), tally("groundedness", mean, { scored: 19, missing })],
    });
    expect(scores[1].result).toBe(result);
  });

  it("never passes on no items or no scores, with or without thresholds", async () => {
    const w = await evalWorld({ scores: {} });
    expect((await w.cycle({ items: 0 })).summary).toBe("degraded: no items");
    expect((await w.cycle({ scores: [tally("structure", 1)] })).summary).toBe("degraded: groundedness (not measured)");
  });

  it("keeps a miss when it is scored again for what went unmeasured", async () => {
    const w = await evalWorld();
    const items_digest = "same";
    await w.cycle({ items_digest, scores: [tally("groundedness", 0.5)] }, "monday");
    expect(await w.cycle({ items_digest }, "monday")).toMatchObject({
      summary: "degraded: groundedness",
      resumable: false,
    });
  });

  it("is refused if its eval changed meanwhile, or its day has not ended", async () => {
    const w = await evalWorld();
    const opened = await w.open();
    await w.apply({ definition: { text: "body" } });
    await expect(w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened))).rejects.toThrow("Run it again");
    await w.calls(1);
    const day = (cycle) => w.rungs.openEvalCycle({ eval: "replies", source: "ledger", cycle });
    await expect(day("2026-03-02")).rejects.toThrow("has not ended");
    await expect(day("2026-03-01")).rejects.toThrow("made no call");
    await expect(day("2/3/2026")).rejects.toThrow("Name it by a date");
  });

  it("is not buried by scoring an older one afterwards", async () => {
    const w = await evalWorld();
    for (const _ of [1, 2]) {
      await w.judge(await w.calls(10), true);
      w.advance(DAY);
    }
    for (const [cycle, groundedness] of [
      ["2026-03-03", 0.5],
      ["2026-03-02", 1],
    ]) {
      const opened = await w.rungs.openEvalCycle({ eval: "replies", source: "ledger", cycle });
      await w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, { groundedness }));
    }
    expect((await w.standing()).summary).toContain("since cycle 2026-03-03 was degraded: groundedness");
  });

  it("breaks a run of passes for as long as it is left open", async () => {
    const w = await evalWorld();
    await w.judge(await w.calls(20), true);
    await w.cycle();
    w.advance(DAY);
    const opened = await w.open("tuesday");
    const promote = () => w.rungs.promote({ agent: "support", action: "refund" });
    await expect(promote()).rejects.toThrow("0 of 1 scored cycle in a row passed since cycle tuesday was left open");
    expect((await w.standing()).attention).toMatchObject([{ code: "blocked" }]);
    await w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened));
    expect((await w.rungs.recomputeReceipt((await promote()).id)).ok).toBe(true);
  });

  it("holds only the calls with its label, once that is closed", async () => {
    const w = await evalWorld({ bar: { cycle: "labelled" } });
    const ids = await w.calls(1, { cycle: "run_1%" });
    await w.calls(1, { cycle: "run_12" });
    const open = () => w.rungs.openEvalCycle({ eval: "replies", source: "ledger", cycle: "run_1%" });
    await expect(open()).rejects.toThrow("has not been closed");
    await w.rungs.closeCycle("support", "run_1%");
    const { items } = await w.rungs.listEvalCalls((await open()).cycle.id);
    expect(items.map(({ decision }) => decision)).toEqual(ids);
  });
});

describe("a label on a call", () => {
  it("overrules the eval's own verdict", async () => {
    const w = await counting({ bar: { unit: "decision" } });
    const [id] = await w.calls(1);
    w.advance(DAY);
    const opened = await w.rungs.openEvalCycle({ eval: "replies", source: "ledger" });
    const scored = {
      kept: [keptItem(id, false, { item: undefined })],
      verdicts: [{ decision: id, failed: ["groundedness"] }],
    };
    expect((await w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, scored))).outcomes).toBe(1);
    await w.rungs.labelEvalItem((await w.awaiting())[0].id, { good: true });
    expect((await w.rungs.getDecision(id)).evidence.good).toBe(true);
  });

  it("undoes no complaint that was made of the whole call", async () => {
    const w = await evalWorld();
    const [charged, critical] = await w.calls(2);
    await w.rungs.as({ name: "billing", role: "evaluator" }).recordOutcome(charged, { good: false });
    await w.rungs.recordOutcome(critical, { good: false, critical: true, reason: "Wrong customer" });
    w.advance(DAY);
    const opened = await w.rungs.openEvalCycle({ eval: "replies", source: "ledger" });
    const kept = [charged, critical].map((id) => keptItem(id, true, { item: undefined }));
    await w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, { kept }));
    for (const { id, decision } of await w.awaiting()) await w.rungs.labelEvalItem(id, { good: decision === charged });
    const evidence = async (id) => (await w.rungs.getDecision(id)).evidence;
    expect((await evidence(charged)).good).toBe(false);
    expect((await evidence(critical)).judgments).toMatchObject([{ critical: true, reason: "Wrong customer" }]);
  });
});

describe("an action's known failures", () => {
  const known_failures = [
    { name: "too-much", args: { amount: 900 } },
    { name: "stolen", args: { card: "stolen" } },
  ];
  const small = { name: "small", expr: "args.amount < 100" };

  it("are mentioned long before they hold it back", async () => {
    const w = await world({ refund: { known_failures, checks: [small], ceiling: "autonomous" } });
    const { summary, next } = await w.standing();
    expect(summary).toContain("It cannot reach autonomous while its checks miss 1 of 2 known failures: stolen.");
    expect(next.blockers.map(({ code }) => code)).not.toContain("known_failures");
  });

  it("keep it at assisted until its checks catch them all", async () => {
    const server = createServer(async (request, response) =>
      response.end(JSON.stringify({ pass: JSON.parse(await text(request)).args.card !== "stolen" })),
    );
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    onTestFinished(() => server.close());
    const refund = { start: "assisted", known_failures, checks: [small] };
    const bar = { ...QUICK_BAR, success: 0.8 };
    const w = await world({ refund, bar });
    for (const id of await w.calls(20)) await w.rungs.review(id, { answer: "approve" });
    const ref = { agent: "support", action: "refund" };
    // The expression errors on the second, which is no catch.
    await expect(w.rungs.promote(ref)).rejects.toThrow("miss 1 of 2 known failures: stolen");

    const fraud = { name: "fraud", url: `http://127.0.0.1:${server.address().port}` };
    await w.apply({ bar, refund: { ...refund, checks: [small, fraud] } });
    await expect(w.rungs.promote(ref)).rejects.toThrow("rungs test-checks");
    expect((await w.rungs.testChecks(ref)).failures.map(({ caught_by }) => caught_by)).toEqual(["small", "fraud"]);
    expect((await w.rungs.recomputeReceipt((await w.rungs.promote(ref)).id)).ok).toBe(true);
  });
});
