import { expect, it } from "vitest";
import { Auditor } from "../../../src/ladder/auditor.js";
import { REFUND } from "../../gate/helpers.js";
import { boardResult } from "../../support/board-results.js";
import { QUICK_BAR, world } from "../../support/world.js";

it("finds a promotion that the recorded results do not support", async () => {
  const { rungs, judge, calls } = await world({ bar: { ...QUICK_BAR, evals: { k: 8 } } });
  await judge(await calls(19), true);
  const { evaluator } = await rungs.recordBoardResult(boardResult());
  await rungs.as({ name: "risk", role: "reviewer" }).signEvaluator(evaluator);
  await rungs.promote(REFUND);
  const { items } = await rungs.exportEvents();

  const problemsWith = (from, to) => {
    const auditor = new Auditor();
    const checks = items.map((event) =>
      auditor.observe({ ...event, facts: JSON.parse(event.facts.replace(from, to)) }),
    );
    return checks.at(-1).problems.join();
  };
  expect(problemsWith("", "")).toBe("");
  expect(problemsWith('"ungated":0', '"ungated":1')).toMatch(/holds. Fix the gate/);
  expect(problemsWith('"by":"risk"', '"by":"Lead"')).toMatch(/lead signed it, and had signed the evaluator/);
  expect(problemsWith('"board_result":"brd_', '"board_result":"other_')).toMatch(/figures differ/);
});
