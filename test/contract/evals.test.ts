import { expect, it } from "vitest";
import { evalWorld, keptItem, scoresFor, tally } from "../evals/ledger-helpers.js";
import { DAY } from "../support/world.js";

const AUTONOMOUS = { refund: { start: "autonomous", audit: 1 } };
const blockers = async (w) => (await w.standing()).next.blockers.map(({ code }) => code);

it("reports a miss until the dial has earned blocking, and then blocks and demotes with a receipt", async () => {
  const w = await evalWorld(AUTONOMOUS);
  const missed = { status: "degraded", summary: "degraded: groundedness" };
  expect(await w.labelled({ groundedness: 0.894 })).toMatchObject({ ...missed, blocked: false, receipt: null });
  expect((await w.standing()).attention).toMatchObject([{ code: "degraded" }]);
  expect(await w.scorer()).toMatchObject({ level: "report_only", agreement: { pairs: 14, kappa: null } });

  await w.labelled();
  expect(await w.scorer()).toMatchObject({ level: "counting", recall: { caught: 1, of: 1 } });
  expect(await w.labelled({ groundedness: 0.894 })).toMatchObject({ ...missed, blocked: false });
  await w.labelled();
  expect(await w.scorer()).toMatchObject({ level: "blocking", needs: [], judges: [{ agreement: { kappa: 1 } }, {}] });
  expect((await w.scorer("structure")).level).toBe("report_only");
  expect(await w.rung()).toBe("autonomous");

  const outage = [tally("structure", 1), tally("groundedness", null, { scored: 0, share: null, missing: 1 })];
  expect(await w.cycle({ scores: outage, caught: null })).toMatchObject({
    blocked: true,
    resumable: true,
    receipt: null,
  });

  const cycle = await w.cycle({ groundedness: 0.894 });
  expect(cycle).toMatchObject({ ...missed, blocked: true });
  const receipt = await w.rungs.getReceipt(cycle.receipt);
  expect(receipt).toMatchObject({ to: "assisted", cause: "scores", evidence: { missed: ["groundedness"] } });
  expect(await w.rungs.recomputeReceipt(receipt.id)).toMatchObject({ ok: true });
  expect((await w.refund({ amount: 1 })).status).toBe("held");

  // A dial that misses its known failure can neither pass that very cycle nor demote.
  expect(await w.cycle({ groundedness: 0.5, caught: false })).toMatchObject({ blocked: true, receipt: null });
  expect(await w.scorer()).toMatchObject({ level: "report_only", agreement: { pairs: 0 } });
});

it("holds promotion until a cycle passes, and lets no moved threshold rescue one", async () => {
  const w = await evalWorld();
  await w.judge(await w.calls(20), true);
  expect(await blockers(w)).toEqual(["scores"]);
  w.advance(DAY);
  const opened = await w.open("monday");
  await w.apply({ scores: { groundedness: { mean: 0.8 }, structure: { share: 1 } } });
  expect((await w.definition()).moves.at(-1)).toMatchObject({ by: "lead", from: { mean: 0.95 }, to: { mean: 0.8 } });

  const scores = scoresFor(opened, { groundedness: 0.894 });
  const degraded = await w.rungs.recordEvalScores(opened.cycle.id, scores);
  expect(degraded.status).toBe("degraded");
  const again = (more) => w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, more));
  expect(await again({ items_digest: scores.items_digest })).toEqual(degraded);
  await expect(again()).rejects.toMatchObject({ code: "conflict" });
  await expect(w.cycle({ items_digest: scores.items_digest })).rejects.toThrow("count only once");

  await w.judge(await w.calls(40), true);
  const promote = () => w.rungs.promote({ agent: "support", action: "refund" });
  await expect(promote()).rejects.toThrow("0 of 1 scored cycle in a row passed");
  const passed = await w.cycle({ groundedness: 0.894 });
  expect((await promote()).evidence).toMatchObject({ eval_cycle: passed.id });
});

it("makes a counting dial's verdicts outcomes, against a bar raised for its false passes", async () => {
  const w = await evalWorld({ bar: { unit: "decision" } });
  const scoreDay = async (count) => {
    const ids = await w.calls(count);
    w.advance(DAY);
    const opened = await w.rungs.openEvalCycle({ eval: "replies", source: "ledger" });
    const { items } = await w.rungs.listEvalCalls(opened.cycle.id);
    expect(items.map(({ decision }) => decision).sort()).toEqual(ids.toSorted());
    const verdicts = ids.map((decision) => ({ decision, failed: [] }));
    return w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, { verdicts }));
  };
  expect((await scoreDay(1)).outcomes).toBe(0);
  await w.judge([(await w.rungs.listDecisions()).items[0].id], true);
  await w.labelled();
  await w.labelled();
  const { evidence } = await w.definition();
  expect(evidence).toMatchObject({ counts: true, agreement: { false_pass: { count: 0, of: 14 } } });

  // 19 good units would do from people.
  expect((await scoreDay(20)).outcomes).toBe(20);
  const success = 0.8 + 0.2 * evidence.agreement.false_pass.high;
  expect((await w.standing()).next).toMatchObject({ ready: false, success: expect.closeTo(success) });
  await scoreDay(10);
  const receipt = await w.rungs.promote({ agent: "support", action: "refund" });
  expect(receipt.evidence).toMatchObject({ good: 31, success: expect.closeTo(success) });
});

it("hides an item's scores until it is labelled, and erases it with its call", async () => {
  const w = await evalWorld();
  const [first, second] = await w.calls(2);
  w.advance(DAY);
  await w.apply({ scores: { groundedness: { mean: 0.1 } } });
  const opened = await w.rungs.openEvalCycle({ eval: "replies", source: "ledger" });
  expect(opened.cycle).toMatchObject({ cycle: "2026-03-02", thresholds: [{ mean: 0.95 }, { share: 1 }] });
  const kept = [first, second].map((id) => keptItem(id, false, { item: undefined }));
  await w.rungs.recordEvalScores(opened.cycle.id, scoresFor(opened, { kept }));

  const item = (await w.awaiting()).find(({ decision }) => decision === first);
  expect(item).toMatchObject({ item: { amount: 1 }, scores: null, why: null });
  await expect(w.rungs.labelEvalItem(item.id, { good: false, failed: ["tone"] })).rejects.toThrow("no check or dial");
  const labelled = await w.rungs.labelEvalItem(item.id, { good: false, reason: "rude" });
  expect(labelled).toMatchObject({ why: "sample", scores: [{}, { passed: false }], label: { by: "lead" } });
  expect((await w.rungs.getDecision(first)).evidence.good).toBe(false);
  await expect(w.rungs.labelEvalItem(item.id, { good: true })).rejects.toMatchObject({ code: "conflict" });

  await w.rungs.erase({ decision: second });
  expect(await w.awaiting()).toEqual([]);
  await w.rungs.eraseEvalItems(opened.cycle.id);
  const { items } = await w.rungs.listEvalItems();
  expect(JSON.stringify(items)).not.toMatch(/amount|about|rude/);
});

it("scores the incumbent's work while a challenger runs in shadow", async () => {
  const w = await evalWorld(AUTONOMOUS);
  await w.calls(1);
  w.advance(DAY);
  await w.rungs.openChallenge({ agent: "support", action: "refund", challenger: "v2" });
  await w.calls(1, { version: "v2" });
  expect((await w.cycle()).version).toBe("default");
});
