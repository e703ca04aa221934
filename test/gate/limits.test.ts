import { describe, expect, it } from "vitest";
import { HOUR, MINUTE, world } from "../support/world.js";
import { APPROVE, idOf, ruled } from "./helpers.js";

const [RAN, OVER] = ["executed: rung", "denied: limit"];
const money = (max, per = "1h") => ({ sum: "args.amount", max, per });
const limited = (...limits) => ({ refund: { start: "autonomous", new_version: "autonomous", limits } });

async function spend(w, amounts, options = {}) {
  const rulings = [];
  for (const amount of amounts) rulings.push(await ruled(w.refund({ amount }, options)));
  return rulings;
}

describe("limits", () => {
  it("rolls its window, to the millisecond", async () => {
    const w = await world(limited(money(100)));
    await spend(w, [60]);
    w.advance(30 * MINUTE);
    expect(await spend(w, [41, 40])).toEqual([OVER, RAN]);
    w.advance(30 * MINUTE - 1);
    expect((await w.refund({ amount: 1 })).message).toContain("limit of 100 for `args.amount` per 1h, of which 100");
    w.advance(1);
    expect(await spend(w, [61, 60])).toEqual([OVER, RAN]);
  });

  it("lets exactly the limit through when calls come at once", async () => {
    const w = await world(limited({ max: 7, per: "1h" }));
    await Promise.all(Array.from({ length: 300 }, (_, amount) => w.refund({ amount })));
    expect(w.ran).toHaveLength(7);
  });

  it("adds decimals exactly, and lets no positive amount through free", async () => {
    const w = await world(limited(money(0.3)));
    expect(await spend(w, [0.1, 0.2, 1e-300, 0])).toEqual([RAN, RAN, OVER, RAN]);
  });

  it.each([-1, -1e-12, "5", null, [5], true, 1e308])("denies the amount %j, which frees nothing", async (amount) => {
    const w = await world(limited(money(10)));
    expect(await spend(w, [amount, 10, amount, 1])).toEqual([OVER, RAN, OVER, OVER]);
  });

  it("keeps each run apart, outlasts the run's end, and treats a call without a run as a run", async () => {
    const w = await world(limited(money(10, "run")));
    expect(await spend(w, [6, 5], { run: "a" })).toEqual([RAN, OVER]);
    expect(await spend(w, [10], { run: "b" })).toEqual([RAN]);
    await w.agent.endRun("a");
    expect(await spend(w, [5, 4], { run: "a" })).toEqual([OVER, RAN]);
    expect(await spend(w, [10, 10, 11])).toEqual([RAN, RAN, OVER]);
  });

  it("charges once for two windows on one amount, and applies both", async () => {
    const w = await world(limited(money(10), money(15, "24h")));
    expect(await spend(w, [10, 1])).toEqual([RAN, OVER]);
    w.advance(HOUR);
    expect(await spend(w, [6, 5])).toEqual([OVER, RAN]);
  });

  it("charges at release: a hold reserves nothing, and an approval can meet a full limit", async () => {
    const w = await world({ refund: { start: "advisory", limits: [money(100)] } });
    for (const amount of [70, 60]) await w.rungs.review(await idOf(w.refund({ amount })), APPROVE);
    expect(await spend(w, [50, 60, 50, 70])).toEqual(["held: rung", "executed: approval", "held: rung", OVER]);
    expect(w.ran).toEqual([{ amount: 60 }]);
  });

  it("charges an edit for the edited amount", async () => {
    const w = await world({ refund: { start: "advisory", limits: [money(100)] } });
    await w.rungs.review(await idOf(w.refund({ amount: 90 })), { ...APPROVE, args: { amount: 10 } });
    expect(await spend(w, [90, 91, 90])).toEqual(["executed: approval", OVER, "held: rung"]);
  });

  it("gives nothing back when the tool fails", async () => {
    const w = await world(limited(money(10)));
    const { id } = await w.agent.decide({ tool: "issue_refund", args: { amount: 10 } });
    await w.agent.reportResult(id, { status: "failed" });
    expect(await spend(w, [1])).toEqual([OVER]);
  });

  it("is shared by all versions", async () => {
    const w = await world(limited(money(10)));
    await spend(w, [8]);
    const decision = await w.agent.decide({ tool: "issue_refund", args: { amount: 3 }, version: "v2" });
    expect(decision.rule).toBe("limit");
  });

  it("starts a new limit from zero, and remembers through a change of max or window", async () => {
    const w = await world(limited());
    await spend(w, [500]);
    await w.apply(limited(money(10)));
    expect(await spend(w, [10])).toEqual([RAN]);
    w.advance(2 * HOUR);
    await w.apply(limited(money(12, "24h")));
    expect(await spend(w, [3, 2])).toEqual([OVER, RAN]);
  });
});
