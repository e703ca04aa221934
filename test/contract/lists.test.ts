import { expect, it } from "vitest";
import { idOf, refused } from "../gate/helpers.js";
import { world } from "../support/world.js";

it("pages every list by cursor, to the same items as one large page", async () => {
  const { rungs, calls } = await world();
  for (const name of ["a", "B", "é", "a b", "10"]) {
    await calls(1, { run: name, version: name });
    await rungs.createToken({ name, role: "auditor" });
  }
  for (const [list, query] of [
    ["listDecisions"],
    ["listDecisions", { order: "newest" }],
    ["listDecisions", { where: "args.amount == 1" }],
    ["listRuns"],
    ["listStandings"],
    ["listReceipts"],
    ["listTokens"],
    ["listEvents"],
  ]) {
    const whole = await rungs[list](query);
    expect(whole.items.length, list).toBeGreaterThanOrEqual(5);
    const items = [];
    for (let page = { next: undefined }; page.next !== null; ) {
      page = await rungs[list]({ ...query, after: page.next, limit: 2 });
      expect(page.items.length, list).toBeLessThanOrEqual(2);
      items.push(...page.items);
    }
    expect({ items, next: null }, list).toEqual(whole);
    for (const bad of [{ after: "not a cursor" }, { limit: 0 }, { limit: 1001 }, { limt: 5 }]) {
      await refused(rungs[list](bad), "invalid_input");
    }
  }
});

it("finds a subject's calls, and never shows the subject", async () => {
  const { rungs, refund } = await world();
  const subject = "zoë+shop@example.com";
  const own = await idOf(refund({ amount: 1 }, { subject }));
  await refund({ amount: 2 }, { subject: "other" });
  await refund({ amount: 3 });
  const { items } = await rungs.listDecisions({ subject });
  expect(items.map(({ id }) => id)).toEqual([own]);
  expect(JSON.stringify(items)).not.toContain("example.com");
  expect((await rungs.listDecisions({ subject: "nobody" })).items).toEqual([]);
});

it("keeps awkward run names apart, and exactly as they were given", async () => {
  const { rungs, agent, refund } = await world();
  const names = [
    "a/b",
    "a%2Fb",
    "a%252Fb",
    "100%",
    "a?b=c&d",
    "a#b",
    " a b+c ",
    "票-é-🎫",
    "../stops",
    "%2e%2e",
    "a\\b",
  ];
  await Promise.all(
    names.map(async (run) => {
      const id = await idOf(refund({ amount: 1 }, { run }));
      expect(await agent.endRun(run)).toMatchObject({ run, calls: 1 });
      expect(await rungs.recordRunOutcome(run, { agent: "support", good: true })).toMatchObject({ run });
      expect(await rungs.getRun("support", run)).toMatchObject({ run, outcome: { good: true } });
      expect((await rungs.listDecisions({ run })).items).toMatchObject([{ id }]);
    }),
  );
  for (const run of ["..", ".", ""]) {
    await refused(refund({ amount: 1 }, { run }), "invalid_input");
    await refused(agent.endRun(run), "invalid_input");
  }
});
