import { expect, it } from "vitest";
import { coverageDigest, isSameBar } from "../../src/ladder/terms.js";
import { world } from "../support/world.js";

it.each([[undefined], [null], [[]]])("starts no attempt over a later release's key that is %o", async (later) => {
  const { bar } = await (await world()).standing();
  expect(isSameBar(bar, { ...bar, later })).toBe(true);
  expect(isSameBar(bar, { ...bar, later: 0 })).toBe(false);
  const coverage = (more) => coverageDigest({ tools: ["a"], earlier: [{ tool: "b", ...more }], ...more });
  expect(coverage({ later })).toBe(coverage({}));
  expect(coverage({ later: ["x"] })).not.toBe(coverage({}));
});
