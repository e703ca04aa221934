import { expect, test } from "vitest";
import { POLICY, shop } from "./shop.js";

test("judges one call; a critical outcome caps the action", async () => {
  const cli = await shop();
  const note = await cli.call("add_note", {});
  expect((await cli.json("outcome", note.id, "good", "--reason", "checked")).evidence).toMatchObject({
    good: true,
    judgments: [{ reason: "checked" }],
  });
  const cancelled = await cli.call("cancel_order", { order: 1 });
  await cli.agent.reportResult(cancelled.id, { status: "succeeded" });
  expect(await cli.text("outcome", cancelled.id, "critical")).toContain("capped at advisory");
  expect((await cli.rungs.listStandings({ action: "order.cancel" })).items).toMatchObject([{ rung: "advisory" }]);
  expect(await cli.refusal("outcome", note.id, "fine")).toMatch(/"fine" .*good, bad or critical/);
  expect(await cli.refusal("outcome", note.id, "good", "--ignore", "text")).toContain("--actual");
});

test("compares a shadow call with what the person did", async () => {
  const cli = await shop();
  const { id } = await cli.call("add_note", { order: 1, text: "Hello" });
  const compare = async (...flags: string[]) => (await cli.json("outcome", id, "--actual", ...flags)).evidence.good;
  expect(await compare('{"order":1,"text":"Hi"}', "--ignore", "text, subject")).toBe(true);
  expect(await compare('{"order":1,"text":"Hello"}', "--tool", "send_email")).toBe(false);
  expect(await cli.text("outcome", id, "--actual", "none")).toContain("bad");
});

test("records a file of outcomes whole or not at all", async () => {
  const cli = await shop();
  const first = await cli.call("add_note", { index: 1 });
  const second = await cli.call("add_note", { index: 2 });
  cli.write("wrong.csv", `id,outcome\n${first.id},good\nno-such-id,bad\n`);
  expect(await cli.refusal("outcome", "--file", "wrong.csv")).toMatch(
    /wrong.csv:3: .*no-such-id.*Nothing was recorded/,
  );
  expect((await cli.rungs.getDecision(first.id)).evidence?.good).toBeNull();

  cli.write("right.csv", `id;outcome;reason\n${first.id};pass;\n${second.id};fail;wrong order\nlater;;\n`);
  expect(await cli.text("outcome", "--file", "right.csv")).toContain(
    "Recorded 2 outcomes from right.csv. 1 row had no outcome.",
  );
  expect((await cli.rungs.getDecision(second.id)).evidence?.judgments).toMatchObject([
    { good: false, reason: "wrong order" },
  ]);
});

test("judges a run", async () => {
  const cli = await shop();
  const { id } = await cli.call("add_note", {}, { run: "t1" });
  expect(await cli.refusal("outcome", "--run", "t1", "bad")).toContain("--agent");
  await cli.text("outcome", "--run", "t1", "--agent", "support", "--action", "note.add", "bad");
  expect((await cli.rungs.getDecision(id)).evidence?.good).toBe(false);
});

test("closing a labelled cycle makes it count", async () => {
  const cli = await shop(POLICY.replace("cycles: 0", "cycles: 1, cycle: labelled"));
  const { id } = await cli.agent.decide({ tool: "add_note", args: {}, cycle: "march" });
  await cli.rungs.recordOutcome(id, { good: true });
  const cycles = async () => (await cli.rungs.listStandings({ action: "note.add" })).items[0]?.next?.cycles;
  expect(await cycles()).toBe(0);
  expect(await cli.text("cycle", "close", "support", "march")).toContain("Closed cycle march");
  expect(await cycles()).toBe(1);
});

test("says when a good outcome replaces a bad or critical one", async () => {
  const cli = await shop();
  const { id } = await cli.call("add_note", {});
  expect(await cli.text("outcome", id, "good")).not.toContain("replaces");
  await cli.rungs.as({ name: "qa", role: "reviewer" }).recordOutcome(id, { good: false, critical: true });
  expect(await cli.text("outcome", id, "good")).toContain("replaces the critical outcome that qa gave");
  await cli.rungs.recordOutcome(id, { good: false });
  const { stdout, stderr } = await cli.run(["outcome", id, "good", "--json"]);
  expect(JSON.parse(stdout).evidence.good).toBe(true);
  expect(stderr).toContain("replaces the bad outcome");
});
