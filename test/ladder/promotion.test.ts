import { describe, expect, it } from "vitest";
import { DAY, HOUR, QUICK_BAR, world } from "../support/world.js";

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
