import { describe, expect, it } from "vitest";
import { DAY, everything, HOUR, QUICK_BAR, world } from "../support/world.js";

const REFUND = { agent: "support", action: "refund" };

describe("promotion", () => {
  it("takes 19, 39 and 80 flawless units, and a signature each time", async () => {
    const w = await world();
    for (const [needed, to] of [
      [19, "advisory"],
      [39, "assisted"],
      [80, "autonomous"],
    ]) {
      expect((await w.standing()).next).toMatchObject({ rung: to, reviews_needed: needed, progress: 0 });
      await w.judge(await w.calls(needed - 1), true);
      await expect(w.rungs.promote(REFUND)).rejects.toMatchObject({ code: "not_earned" });
      await w.judge(await w.calls(1), true);
      expect((await w.standing()).next).toMatchObject({ ready: true, blockers: [{ code: "signoff" }] });

      const receipt = await w.rungs.promote({ ...REFUND, reason: "launch review" });
      expect(receipt).toMatchObject({ to, basis: "earned", by: "lead", reason: "launch review" });
      expect(receipt.evidence).toMatchObject({ kind: "test", good: needed, bad: 0, attempt: 1 });
      expect(await w.rungs.recomputeReceipt(receipt.id)).toMatchObject({ ok: true, evidence: receipt.evidence });
    }
    expect(await w.standing()).toMatchObject({ rung: "autonomous", basis: "earned", next: null });
  });

  it("waits for the run to end, for settle and for two cycles, and then promotes by itself", async () => {
    const w = await world({ refund: { promotion: "auto" }, bar: {} });
    for (let run = 0; run < 20; run++) {
      await w.judge(await w.calls(2, { run: `ticket-${run}` }), true);
      if (run === 9) w.advance(DAY);
    }
    const waiting = await w.standing();
    expect(waiting.attempt).toMatchObject({ good: 0, settling: 20 });
    expect(waiting.next.blockers.map(({ code }) => code)).toEqual(["settling", "cycles"]);

    w.advance(HOUR + DAY - 1);
    expect(await w.rung()).toBe("shadow");
    w.advance(1);
    expect(await w.standing()).toMatchObject({ rung: "advisory", basis: "earned" });
  });

  it("counts unjudged units inside the prefix as bad, and says that they are what blocks it", async () => {
    const w = await world({ bar: QUICK_BAR });
    const skipped = await w.calls(3);
    await w.judge(await w.calls(25), true);
    await w.calls(500);
    const { next } = await w.standing();
    expect(next).toMatchObject({ ready: false, reviews_needed: 3, blockers: [{ code: "unjudged" }] });

    await w.judge(skipped, true);
    expect((await w.rungs.promote(REFUND)).evidence).toMatchObject({ units: 528, good: 28, unjudged: 0 });
  });
});

describe("what counts", () => {
  it("counts a run once, as bad if any of its calls is, unless the bar counts decisions", async () => {
    for (const [unit, attempt] of [
      ["run", { good: 0, bad: 1 }],
      ["decision", { good: 4, bad: 1 }],
    ]) {
      const w = await world({ bar: { ...QUICK_BAR, unit } });
      const [first, ...rest] = await w.calls(5, { run: "ticket" });
      await w.judge(rest, true);
      await w.judge([first], false);
      await w.agent.endRun("ticket");
      expect(await w.standing()).toMatchObject({
        attempt,
        lifetime: { calls: { total: 5, good: 4, bad: 1 }, runs: { total: 1, good: 0, bad: 1 } },
      });
    }
  });

  it("takes an approval as good, and an edit or a rejection as bad", async () => {
    const w = await world({ refund: { start: "advisory" } });
    const [approved, edited, rejected] = await w.calls(4);
    await w.rungs.review(approved, { answer: "approve" });
    await w.rungs.review(edited, { answer: "approve", args: { amount: 2 } });
    await w.rungs.review(rejected, { answer: "reject" });
    expect((await w.standing()).attempt).toMatchObject({ good: 1, bad: 2, unjudged: 1 });
  });

  it("leaves an approval quicker than min_review unjudged", async () => {
    const w = await world({ refund: { start: "advisory" }, bar: { ...QUICK_BAR, min_review: "2s" } });
    const [reflex, glanced, read] = await w.calls(3);
    await w.rungs.review(reflex, { answer: "approve" });
    w.advance(HOUR);
    await w.rungs.review(glanced, { answer: "approve", review_seconds: 1 });
    await w.rungs.review(read, { answer: "approve" });
    expect((await w.standing()).attempt).toMatchObject({ good: 1, unjudged: 2 });
    const { items } = await w.rungs.listDecisions({ awaiting: "outcome" });
    expect(items.map(({ id }) => id)).toEqual([reflex, glanced]);
  });

  it("lets a bad outcome overrule an approval, and a person overrule a judge", async () => {
    const w = await world({ refund: { start: "advisory" } });
    const judge = w.rungs.as({ name: "model", role: "evaluator" });
    const [id] = await w.calls(1);
    await w.rungs.review(id, { answer: "approve" });
    expect((await judge.recordOutcome(id, { good: false })).evidence.good).toBe(false);
    expect((await w.rungs.recordOutcome(id, { good: true })).evidence.good).toBe(true);
    expect((await judge.recordOutcome(id, { good: false })).evidence.good).toBe(true);
    expect((await w.standing()).attempt).toMatchObject({ good: 1, bad: 0 });
  });

  it("picks whole runs, at about the audit share, and good news about the rest adds nothing", async () => {
    const w = await world({ refund: { start: "shadow", audit: 0.25 } });
    const runs = await Promise.all(Array.from({ length: 400 }, (_, run) => w.calls(2, { run: `run-${run}` })));
    const picked = new Set((await everything(w.rungs.listDecisions, { awaiting: "outcome" })).map(({ id }) => id));
    expect(runs.filter(([one, other]) => picked.has(one) !== picked.has(other))).toEqual([]);
    // Six standard deviations either way: the pick is keyed by a secret that no test can seed.
    expect(Math.abs(picked.size / 2 - 100)).toBeLessThan(52);

    await w.judge(
      runs.flat().filter((id) => !picked.has(id)),
      true,
    );
    w.advance(HOUR);
    expect((await w.standing()).attempt).toMatchObject({ good: 0, unjudged: picked.size / 2 });
  });

  it("changes only the lifetime counts for a call outside its permission, or held by approve_if", async () => {
    const refund = { start: "autonomous", audit: 1, scope: "args.amount < 500", approve_if: "args.amount > 100" };
    const w = await world({ refund });
    const [held, denied] = await Promise.all([w.refund({ amount: 200 }), w.refund({ amount: 900 })]);
    await w.rungs.review(held.decision.id, { answer: "reject" });
    await w.judge([denied.decision.id], false);
    expect(await w.standing()).toMatchObject({
      attempt: { good: 0, bad: 0, unjudged: 0 },
      lifetime: { calls: { total: 2, bad: 2 }, denied: 1 },
    });
  });

  it("compares a shadow call with what the person did", async () => {
    const w = await world({ refund: { redact: ["card"] } });
    const args = { amount: 40, card: "4111", note: "sorry" };
    const verdictOn = async (actual, ignore?) => {
      const { decision } = await w.refund(args);
      return (await w.rungs.compare(decision.id, { actual, ignore })).evidence.judgments[0];
    };
    expect(await verdictOn({ args: { note: "sorry", card: "4111", amount: 40 } })).toMatchObject({ good: true });
    expect(await verdictOn({ args: { ...args, note: "apologies" } }, ["note"])).toMatchObject({ good: true });
    expect((await verdictOn({ args: { ...args, amount: 4 } })).reason).toMatch(/Differs.*amount/);
    expect((await verdictOn({ tool: "send_voucher", args })).reason).toMatch(/used send_voucher/);
    expect((await verdictOn(null)).reason).toMatch(/did nothing/);
    expect(await verdictOn({ args: { ...args, card: "5500" } })).toMatchObject({
      good: false,
      actual: { args: { card: "[redacted]" } },
    });
    expect((await w.standing()).attempt).toMatchObject({ good: 2, bad: 4 });
  });

  it("applies a run's outcome to its writes, and counts a call that was owed and never made", async () => {
    const w = await world({ actions: { lookup: { tools: ["get_order"], effect: "read" } } });
    await w.calls(2, { run: "went-well" });
    await w.agent.decide({ tool: "get_order", args: {}, run: "forgot" });
    await Promise.all([w.agent.endRun("went-well"), w.agent.endRun("forgot")]);
    await w.rungs.recordRunOutcome("went-well", { agent: "support", good: true });
    await w.rungs.recordRunOutcome("forgot", { agent: "support", good: false, action: "refund" });
    await w.rungs.recordRunOutcome("forgot", { agent: "support", good: false, action: "refund" });
    expect((await w.standing()).attempt).toMatchObject({ good: 1, bad: 1 });
    expect((await w.standing("default", "lookup")).lifetime.calls).toEqual({ total: 1, good: 0, bad: 0 });
    await expect(w.rungs.recordRunOutcome("typo", { agent: "support", good: true })).rejects.toMatchObject({
      code: "not_found",
    });
  });

  it("counts a labelled cycle only once someone other than the agent has closed it", async () => {
    const w = await world({ refund: { promotion: "auto" }, bar: { ...QUICK_BAR, cycle: "labelled", cycles: 2 } });
    await w.rungs.closeCycle("support", "closed-already");
    for (const cycle of ["closed-already", "batch-1", "batch-2"]) await w.judge(await w.calls(10, { cycle }), true);
    await w.calls(1, { cycle: "unjudged" });
    for (const cycle of ["unjudged", "batch-1", "batch-1"]) await w.rungs.closeCycle("support", cycle);
    w.advance(30 * DAY);
    expect((await w.standing()).next).toMatchObject({ cycles: 1, cycles_needed: 2, days_needed: null });
    await w.rungs.closeCycle("support", "batch-2");
    expect(await w.rung()).toBe("advisory");
  });
});

describe("signing", () => {
  it("runs the test again, and refuses if an outcome came in meanwhile", async () => {
    const w = await world();
    const ids = await w.calls(19);
    await w.judge(ids, true);
    expect((await w.standing()).next.ready).toBe(true);
    await w.judge([ids[4]], false);
    await expect(w.rungs.promote(REFUND)).rejects.toThrow(/18 of the \d+ good units needed, with 1 bad/);
  });

  it("passes over a skipped rung at the higher bar, and stops at the ceiling", async () => {
    const skipping = await world({ refund: { start: "advisory", skip: ["assisted"], promotion: "auto" } });
    await skipping.judge(await skipping.calls(79), true);
    expect(await skipping.rung()).toBe("advisory");
    await skipping.judge(await skipping.calls(1), true);
    expect(await skipping.rung()).toBe("autonomous");

    const capped = await world({ refund: { start: "advisory", ceiling: "advisory", promotion: "auto" } });
    await capped.judge(await capped.calls(200), true);
    expect(await capped.standing()).toMatchObject({ rung: "advisory", next: null });
    const grant = capped.rungs.promote({ ...REFUND, grant: true, to: "assisted", reason: "launch" });
    await expect(grant).rejects.toThrow(/ceiling/);
  });

  it("marks a receipt as contradicted when a late outcome undoes its evidence", async () => {
    const w = await world({ agent: { owner: "lead@example.com" } });
    const ids = await w.calls(19);
    await w.judge(ids, true);
    const { id } = await w.rungs.promote(REFUND);
    await w.judge([ids[0]], false);
    expect((await w.rungs.getReceipt(id)).contradicted).toMatchObject({ decision: ids[0] });
    expect(await w.standing()).toMatchObject({ rung: "advisory", contradicted: [id] });
    expect(await w.rungs.recomputeReceipt(id)).toMatchObject({ ok: true });
  });

  it("says how many reviews and days are still needed, and is right", async () => {
    const w = await world({ refund: { promotion: "auto" } });
    await w.judge(await w.calls(1), false);
    await w.judge(await w.calls(9), true);
    w.advance(2 * DAY);
    const { next } = await w.standing();
    expect(next.days_needed).toBeCloseTo(next.reviews_needed / 4.5, 1);
    await w.judge(await w.calls(next.reviews_needed - 1), true);
    expect(await w.rung()).toBe("shadow");
    await w.judge(await w.calls(1), true);
    expect(await w.rung()).toBe("advisory");
  });
});

describe("a batch that names a call twice", () => {
  it("is refused whole if it calls it both good and bad", async () => {
    const w = await world();
    const ids = await w.calls(19);
    const batch = [{ id: ids[0], good: false }, ...ids.map((id) => ({ id, good: true }))];
    const refusal = { code: "invalid_input", message: expect.stringContaining(ids[0]) };
    await expect(w.rungs.recordOutcomes(batch)).rejects.toMatchObject(refusal);
    expect((await w.standing()).attempt).toMatchObject({ good: 0, bad: 0 });
  });

  it("takes repeats as one, however often it is sent", async () => {
    const w = await world();
    const ids = await w.calls(19);
    for (let sent = 0; sent < 2; sent++) expect(await w.judge([...ids, ...ids], true)).toEqual({ recorded: 19 });
    expect((await w.rungs.promote(REFUND)).evidence).toMatchObject({ good: 19 });
  });

  it("lets critical win over bad", async () => {
    const w = await world({ refund: { start: "autonomous" } });
    const [id] = await w.calls(1);
    await w.rungs.recordOutcomes([false, true, false].map((critical) => ({ id, good: false, critical })));
    expect(await w.rung()).toBe("advisory");
  });
});

describe("the outlook", () => {
  it("gives no number of days to an attempt that is no better than the bar", async () => {
    const w = await world();
    await w.judge(await w.calls(4), true);
    await w.judge(await w.calls(1), false);
    expect((await w.standing()).next.days_needed).toBeNull();
    await w.judge(await w.calls(1), true);
    expect((await w.standing()).next.days_needed).toBeGreaterThan(0);
  });

  it("does not blame a `settle` of 0", async () => {
    const w = await world();
    await w.judge(await w.calls(1, { run: "r" }), true);
    const blocker = { code: "settling", message: "1 good unit waiting for a run to end" };
    expect((await w.standing()).next.blockers).toContainEqual(blocker);
  });
});

describe("a missed call that is withdrawn", () => {
  async function withdraw(w, run) {
    for (const good of [false, true]) await w.rungs.recordRunOutcome(run, { ...REFUND, good });
  }

  it("is no success, and completes no cycle", async () => {
    const w = await world({ refund: { promotion: "auto" }, bar: { ...QUICK_BAR, cycles: 1 } });
    for (let run = 0; run < 19; run++) await withdraw(w, `r${run}`);
    w.advance(DAY);
    expect(await w.standing()).toMatchObject({
      rung: "shadow",
      attempt: { good: 0, bad: 0, unjudged: 0 },
      lifetime: { calls: { good: 0, bad: 0 } },
      next: { cycles: 0 },
    });
    expect((await w.rungs.listDecisions()).items[0].evidence.good).toBeNull();
  });

  it("does not stand in the way of real evidence", async () => {
    const w = await world();
    await withdraw(w, "r");
    await w.judge(await w.calls(19), true);
    expect((await w.rungs.promote(REFUND)).evidence).toMatchObject({ good: 19, bad: 0, unjudged: 0 });
  });
});

describe("settling", () => {
  it("counts from a call's release, or from its approval if it is never claimed", async () => {
    const w = await world({ refund: { start: "advisory", approval_ttl: "3d" }, bar: { ...QUICK_BAR, settle: "24h" } });
    const ask = (key) => w.agent.decide({ tool: "issue_refund", args: { key }, key });
    for (const key of ["claimed", "unclaimed"]) await w.rungs.review((await ask(key)).id, { answer: "approve" });
    w.advance(20 * HOUR);
    await ask("claimed");
    w.advance(24 * HOUR - 1);
    expect((await w.standing()).attempt).toMatchObject({ good: 1, settling: 1 });
    w.advance(1);
    expect((await w.standing()).attempt).toMatchObject({ good: 2, settling: 0 });
  });

  it("is not put off by later uses of the run's name, whose outcomes leave the earlier ones alone", async () => {
    const w = await world({ bar: { ...QUICK_BAR, settle: "36h" } });
    for (const good of [false, true, true, true, true]) {
      await w.calls(2, { run: "nightly" });
      await w.rungs.recordRunOutcome("nightly", { agent: "support", good });
      await w.agent.endRun("nightly");
      w.advance(DAY);
    }
    expect((await w.standing()).attempt).toMatchObject({ bad: 1, good: 3, settling: 1 });
  });
});
