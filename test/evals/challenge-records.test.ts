import { expect, it } from "vitest";
import { Auditor } from "../../src/ladder/auditor.js";
import { refused } from "../gate/helpers.js";
import { boardResult } from "../support/board-results.js";
import { DAY, policyText, QUICK_BAR, world } from "../support/world.js";
import { challengeWorld, outputs } from "./challenge-helpers.js";

const ASSISTED = { refund: { start: "assisted" } };

it("waits for the challenger's own board result, and the auditor finds a take-over that the events do not support", async () => {
  const c = await challengeWorld(await world({ ...ASSISTED, bar: { ...QUICK_BAR, evals: { k: 8 } } }));
  const ci = c.rungs.as({ name: "ci", role: "evaluator" });
  await c.add(outputs(c.opened.pairs_needed));
  await c.judgeAll();
  await ci.recordBoardResult(boardResult());
  await refused(c.rungs.signChallenge(c.id), "not_earned", /no board result is recorded for version v2/);
  await ci.recordBoardResult(boardResult({ version: "v2" }));
  await c.rungs.signChallenge(c.id);

  const { items } = await c.rungs.exportEvents();
  const problemsWith = (from, to) => {
    const auditor = new Auditor();
    const checks = items.map((event) =>
      auditor.observe({ ...event, facts: JSON.parse(event.facts.replace(from, to)) }),
    );
    return checks.at(-1).problems.join();
  };
  expect(problemsWith("", "")).toBe("");
  expect(problemsWith('"challenger":true', '"challenger":false')).not.toBe("");
  expect(problemsWith(/"input":"[^"]+"/, '"input":"same"')).toMatch(/one input twice/);
  expect(problemsWith('"attempt":1', '"attempt":0')).toMatch(/wrong number/);
  expect(problemsWith('"rung":"assisted"', '"rung":"autonomous"')).toMatch(/not the incumbent's/);
  expect(problemsWith('"ungated":0', '"ungated":1')).toMatch(/Fix the gate/);
  expect(problemsWith('"both_good":', '"both_good":9')).toMatch(/figures differ/);
});

it("erases pairs that are older than the retention, and keeps their judgments' effect", async () => {
  const c = await challengeWorld(await world(ASSISTED));
  await c.rungs.applyPolicy({ text: `retention: 30d\n${policyText(ASSISTED)}` });
  await c.add(outputs(2));
  await c.rungs.judgeChallengePair((await c.pairs())[0].id, { a: true, b: true, reason: "alike" });
  c.advance(31 * DAY);
  await c.add(outputs(1));
  await c.rungs.eraseExpired();
  expect(await c.pairs()).toMatchObject([
    { erased: true, a: null, judgment: { a: true, reason: null } },
    { erased: true, awaiting: false },
    { erased: false, awaiting: true },
  ]);
  expect((await c.now()).pairs).toMatchObject({ both_good: 1, unjudged: 2 });
});
