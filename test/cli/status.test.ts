import { expect, test } from "vitest";
import { POLICY, shop } from "./shop.js";

test("shows rung, basis, progress and evidence with denominators", async () => {
  const cli = await shop();
  await cli.goodNotes(10);
  await cli.call("add_note", { unjudged: true });
  const shown = await cli.text("status");
  expect(shown).toContain("support  owner lead@example.com");
  expect(shown).toMatch(/note\.add +shadow \(granted\) +█+░+ +\d+% +10\/10 good +11 calls, 10\/10 good/);
  expect(shown.split("\n").filter((line) => line.length > 100)).toEqual([]);
  expect((await cli.json("status")).items).toContainEqual(
    expect.objectContaining({ agent: "support", action: "note.add", version: "default", rung: "shadow" }),
  );
});

test("a list that is cut at its limit says how to go on, and loses no action", async () => {
  const cli = await shop();
  await cli.call("add_note", {});
  await cli.call("cancel_order", { order: 1 });
  const { items, next } = await cli.json("status");
  expect(next).toBeNull();
  const first = await cli.json("status", "--limit", "1");
  const rest = await cli.json("status", "--after", first.next);
  expect(first.items).toHaveLength(1);
  expect([...first.items, ...rest.items]).toEqual(items);
  expect(await cli.text("status", "--limit", "1")).toContain(`For more, add --after ${first.next}`);
  expect(await cli.text("status")).not.toContain("For more");

  const { action } = first.items[0];
  expect(await cli.text("status", "support", action, "--after", first.next)).toContain("There are no more actions.");
  expect(await cli.refusal("status", "suport", "--after", first.next)).toContain("no agent suport");
});

test("one action is shown with its bar, blockers and demotion outlook", async () => {
  const cli = await shop();
  await cli.goodNotes(10);
  await cli.call("cancel_order", { order: 1 });
  const climbing = await cli.text("status", "support", "note.add");
  expect(climbing).toMatch(/Needs +9 more clean reviews/);
  expect(climbing).toMatch(/Blocked by +\S/);
  expect(climbing).toContain("advisory 80%, assisted 90%, autonomous 95%");
  expect(climbing).toContain("at 95% confidence");
  expect(await cli.text("status", "support", "order.cancel")).toContain("to assisted after 4 bad runs in a row");
  expect(await cli.refusal("status", "support", "note.ad")).toContain("note.ad");
});

test("warns of observe mode, stops, and retired and unregistered versions", async () => {
  const cli = await shop(POLICY.replace("    actions:", "    mode: observe\n    actions:"));
  await cli.call("add_note", {});
  await cli.rungs.agent("support", { version: "v2" }).decide({ tool: "add_note", args: {} });
  await cli.rungs.retireVersion({ agent: "support", version: "default" });
  await cli.rungs.stop({ agent: "support", action: "note.add", reason: "incident 7" });
  const shown = await cli.text("status");
  expect(shown).toContain("unprotected");
  expect(shown).toMatch(/STOPPED note.add of support, by .*incident 7/);
  expect(shown).toContain("Version default is retired");
  expect(shown).toContain("Version v2 is unregistered");
});

test("names a contradicted receipt and the owner", async () => {
  const cli = await shop();
  const [first] = await cli.goodNotes(19);
  const receipt = await cli.rungs.promote({ agent: "support", action: "note.add" });
  await cli.rungs.recordOutcome(first?.id ?? "", { good: false });
  expect(await cli.text("status")).toMatch(
    new RegExp(`Receipt ${receipt.id} is contradicted[\\s\\S]*lead@example.com`),
  );
  expect(await cli.text("receipt", receipt.id)).toMatch(new RegExp(`Contradicted .*\\s+${first?.id}`));
});

test("ends with what needs a person, counting no further than 100", async () => {
  const cli = await shop();
  expect(await cli.text("status")).not.toContain("Needs a person");
  await Promise.all(Array.from({ length: 101 }, (_, amount) => cli.call("issue_refund", { amount })));
  await cli.agent.reportResult((await cli.call("cancel_order", {})).id, { status: "unknown" });
  expect(await cli.text("status")).toMatch(
    /100\+ holds to answer: rungs review\n +1 unknown call to settle: rungs settle\n$/,
  );
  expect(await cli.json("status", "support", "order.cancel")).toMatchObject({
    items: [{ action: "order.cancel" }],
    next: null,
    waiting: { held: { count: 0, more: false }, unknown: { count: 1, more: false } },
  });
});

test("a settling unit is good in both the blockers and the evidence", async () => {
  const cli = await shop(POLICY.replace("settle: 0s", "settle: 1h"));
  await cli.goodNotes(1);
  expect(await cli.text("status", "support", "note.add")).toMatch(
    /1 of the 19 good.*: 1 good \(1 still settling\), 0 bad/s,
  );
});
