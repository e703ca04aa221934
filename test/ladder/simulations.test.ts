import fc from "fast-check";
import { expect, it } from "vitest";
import { demotionTrials, promotionTrials } from "../../bench/ladder-trials.js";
import { Simulation } from "../../src/ladder/simulation.js";
import { parsePolicy } from "../../src/policy/load.js";
import { everything, policyText, world } from "../support/world.js";

it("promotes an agent that is exactly at the bar at most 5% of the time", () => {
  expect(promotionTrials(0.95, 1000, 1).share.mean).toBeLessThanOrEqual(0.05);
});

it.each([
  [1, 80],
  [0.99, 155],
  [0.98, 320],
])("promotes an agent at %f within %i outcomes on average", (rate, most) => {
  expect(promotionTrials(rate, 2000, 2).outcomes.mean).toBeLessThanOrEqual(most);
});

it("catches a fall to 80% within 30 outcomes on average", () => {
  expect(demotionTrials(0.8, 100, 1000, 3).mean).toBeLessThanOrEqual(30);
});

it("raises a false alarm once in 1,000 outcomes at the bar, within sampling error", () => {
  const { mean, error } = demotionTrials(0.95, 0, 1000, 4);
  expect(Math.abs(mean - 1000)).toBeLessThan(3 * error);
});

it("moves a ledger's rungs at the same outcomes as the simulation that these figures come from", async () => {
  const stretch = fc.tuple(
    fc.constantFrom("good", "good", "good", "bad", "bad", "critical"),
    fc.integer({ min: 1, max: 60 }),
  );
  const history = fc
    .array(stretch, { minLength: 5, maxLength: 14 })
    .map((all) =>
      all.flatMap(([outcome, n]) => Array({ good: n, bad: 1 + (n % 6), critical: 1 }[outcome]).fill(outcome)),
    );
  const causes = new Set();
  await fc.assert(
    fc.asyncProperty(history, fc.constantFrom("shadow", "assisted", "autonomous"), async (outcomes, start) => {
      const policy = { refund: { start, floor: "shadow", promotion: "auto", audit: 1 } };
      const w = await world(policy);
      const simulation = new Simulation(parsePolicy(policyText(policy)).agents[0].actions[0]);
      const expected = [];
      for (const outcome of outcomes) {
        w.advance(1);
        const [id] = await w.calls(1);
        await w.rungs.recordOutcome(id, { good: outcome === "good", critical: outcome === "critical" });
        const time = w.clock();
        for (const change of simulation.step({ version: "default", time, cycle: 0, latest_cycle: 0, outcome })) {
          expected.push({ ...change, time: new Date(time).toISOString() });
          causes.add(change.cause);
        }
      }
      expect((await everything(w.rungs.listReceipts)).slice(1)).toMatchObject(expected);
      expect((await w.standing()).next?.reviews_needed ?? null).toBe(simulation.standing().reviews_needed);
    }),
    { seed: 5, numRuns: 25 },
  );
  expect([...causes].sort()).toEqual(["critical", "cusum", "evidence"]);
});
