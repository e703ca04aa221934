import fc from "fast-check";
import { expect, it } from "vitest";
import { attemptAlpha, logEValue, passesAt } from "../../src/stats/mixture.js";
import { everything, QUICK_BAR, world } from "../support/world.js";
import { alarms, passes, RUNGS } from "./reference.js";

const REFUND = { agent: "support", action: "refund" };

/** Units that are mostly good, some never judged, whose outcomes arrive in any order. */
const outOfOrder = (minLength, maxLength, good) =>
  fc
    .array(fc.oneof({ weight: good, arbitrary: fc.constant(true) }, fc.constant(false), fc.constant(null)), {
      minLength,
      maxLength,
    })
    .chain((units) =>
      fc.tuple(fc.constant(units), fc.shuffledSubarray([...units.keys()], { minLength: units.length })),
    );

it("5. counts only calls made since the bar was frozen, on this rung, by this version", async () => {
  const step = fc.oneof(
    { weight: 6, arbitrary: fc.record({ call: fc.constantFrom("v1", "v2") }) },
    { weight: 6, arbitrary: fc.record({ judge: fc.nat() }) },
    fc.record({ change: fc.constantFrom("bar", "scope", "rung", "limit", "owner") }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 60 }), async (steps) => {
      const w = await world();
      for (const version of ["v1", "v2"]) await w.rungs.addVersion({ agent: "support", version });
      for (const version of ["v1", "v2"]) await w.calls(1, { version });
      const edits = { bar: 0, scope: 0, limit: 0, owner: 0 };
      const policy = () => ({
        bar: { ...QUICK_BAR, incidents: 3 + edits.bar },
        agent: { owner: `lead-${edits.owner}` },
        refund: { scope: `args.amount < ${100 + edits.scope}`, limits: [{ max: 900 - edits.limit, per: "1d" }] },
      });
      await w.apply(policy());
      const calls = [];
      for (const step of steps) {
        if (step.call) calls.push({ id: (await w.calls(1, { version: step.call }))[0], version: step.call });
        else if (step.change === "rung") {
          const up = (await w.rung("v1")) === "shadow";
          const ref = { ...REFUND, version: "v1", reason: "test" };
          await (up ? w.rungs.promote({ ...ref, grant: true, to: "advisory" }) : w.rungs.demote(ref));
          for (const call of calls) call.outdated ||= call.version === "v1";
        } else if (step.change) {
          edits[step.change]++;
          await w.apply(policy());
          for (const call of calls) call.outdated ||= step.change === "bar" || step.change === "scope";
        } else if (calls.length > 0) {
          const call = calls.at(-1 - (step.judge % calls.length));
          await w.judge([call.id], true);
          call.judged = true;
        }
        const counted = calls.filter((call) => call.version === "v1" && call.judged && !call.outdated);
        expect((await w.standing("v1")).attempt.good).toBe(counted.length);
      }
    }),
    { seed: 5, numRuns: 30 },
  );
});

it("6. passes an action at its bar no more often than the allowance, however often it looks or starts again", () => {
  /** Exact, for a test that is read after every unit. */
  const chanceOfPassing = (success, alpha) => {
    let byBadCount = [1];
    let passed = 0;
    for (let units = 1; units <= 400; units++) {
      byBadCount = [...byBadCount, 0].map(
        (chance, bad) => chance * success + (byBadCount[bad - 1] ?? 0) * (1 - success),
      );
      for (let bad = 0; passesAt(alpha, logEValue(success, units - bad, bad)); bad++) {
        passed += byBadCount[bad];
        byBadCount[bad] = 0;
      }
    }
    return passed;
  };
  const rate = fc.integer({ min: 50, max: 99 }).map((percent) => percent / 100);
  fc.assert(
    fc.property(rate, rate, fc.integer({ min: 1, max: 6 }), (success, confidence, attempt) => {
      const alpha = attemptAlpha(confidence, attempt);
      expect(chanceOfPassing(success, alpha)).toBeLessThanOrEqual(alpha);
      const shares = Array.from({ length: 10_000 }, (_, index) => attemptAlpha(confidence, index + 1));
      expect(shares.reduce((sum, share) => sum + share)).toBeLessThanOrEqual(1 - confidence);
    }),
    { seed: 6, numRuns: 40 },
  );
});

it("7. is ready exactly when a prefix passes with all that is missing counted as bad", async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(outOfOrder(15, 60, 20), async ([truth, order]) => {
      const w = await world();
      const ids = await w.calls(truth.length);
      const known = truth.map(() => null);
      for (const index of order.filter((each) => truth[each] !== null)) {
        known[index] = truth[index];
        await w.judge([ids[index]], truth[index]);
        const { next, attempt } = await w.standing();
        expect(attempt.number).toBe(alarms(known, 0.8) ? 2 : 1);
        if (attempt.number === 2) return;
        expect(next.ready).toBe(passes(known, 0.8, 0.04));
        expect(attempt.good + attempt.bad + attempt.unjudged).toBe(truth.length);
        seen.add(next.ready);
      }
    }),
    { seed: 7, numRuns: 40 },
  );
  expect(seen.size).toBe(2);
});

it("8. demotes exactly when the chart over the judged units alarms, in whatever order they are judged", async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(outOfOrder(20, 70, 7), async ([truth, order]) => {
      const w = await world({ refund: { start: "autonomous", audit: 1 } });
      const ids = await w.calls(truth.length);
      const known = truth.map(() => null);
      let demoted = false;
      for (const index of order.filter((each) => truth[each] !== null)) {
        known[index] = truth[index];
        await w.judge([ids[index]], truth[index]);
        demoted ||= alarms(known, 0.95);
        expect(await w.rung()).toBe(demoted ? "assisted" : "autonomous");
      }
      seen.add(demoted);
    }),
    { seed: 8, numRuns: 40 },
  );
  expect(seen.size).toBe(2);
});

it("8 and 9. earns one rung at a time up to the ceiling, and marks every other rise as granted", async () => {
  const step = fc.constantFrom("earn", "earn", "grant", "demote");
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 3 }),
      fc.array(step, { minLength: 4, maxLength: 8 }),
      async (ceiling, steps) => {
        const refund = { ceiling: RUNGS[ceiling], promotion: "auto" };
        const w = await world({ refund, bar: { ...QUICK_BAR, success: 0.5 } });
        /** The basis of each rung up to the present one. */
        const path = ["granted"];
        for (const step of steps) {
          const room = path.length <= ceiling;
          if (step === "earn") await w.judge(await w.calls(40), true);
          if (step === "grant" && room)
            await w.rungs.promote({ ...REFUND, grant: true, to: RUNGS[path.length], reason: "test" });
          if (step === "demote") await w.rungs.demote(REFUND);
          if (step !== "demote" && room) path.push(step === "earn" ? "earned" : "granted");
          if (step === "demote" && path.length > 1) path.pop();

          const [rung, basis] = [RUNGS[path.length - 1], path.at(-1)];
          expect(await w.standing()).toMatchObject({ rung, basis });
          expect((await everything(w.rungs.listReceipts)).at(-1)).toMatchObject({ to: rung, basis });
          const [id] = await w.calls(1);
          expect(await w.rungs.recordOutcome(id, { good: true })).toMatchObject({ rung, basis });
        }
      },
    ),
    { seed: 9, numRuns: 20 },
  );
});
