import { expect, test, vi } from "vitest";
import { shop } from "./shop.js";

test("answers by ID, once", async () => {
  const cli = await shop();
  const edited = await cli.call("issue_refund", { amount: 50 });
  const rejected = await cli.call("issue_refund", { amount: 60 });
  expect((await cli.json("review")).items).toMatchObject([{ id: edited.id }, { id: rejected.id }]);
  expect(
    await cli.json("--by", "reviewer-1", "review", edited.id, "--approve", "--args", '{"amount":40}'),
  ).toMatchObject({
    state: "approved",
    args: { amount: 40 },
    review: { by: "reviewer-1", edited: true },
  });
  expect(await cli.text("review", rejected.id, "--reject", "--reason", "duplicate")).toContain("Rejected");
  await cli.refusal("review", rejected.id, "--approve");
  expect(await cli.rungs.getDecision(rejected.id)).toMatchObject({
    state: "rejected",
    review: { reason: "duplicate" },
  });
});

test("refuses an answer that is unclear", async () => {
  const cli = await shop();
  const { id } = await cli.call("issue_refund", { amount: 50 });
  expect(await cli.refusal("review", id, "--approve", "--reject")).toContain("--reject");
  expect(await cli.refusal("review", id, "--args", "{}")).toContain("--approve");
  expect(await cli.refusal("review", id, "--approve", "--args", "[40]")).toContain("JSON object");
  expect(await cli.refusal("review", "--approve")).toContain("ID");
  expect((await cli.rungs.getDecision(id)).state).toBe("held");
});

test("goes through the queue, oldest first, on piped answers", async () => {
  const cli = await shop();
  const holds = [];
  for (const amount of [1, 2, 3, 4, 5, 6])
    holds.push(await cli.call("issue_refund", { amount }, { context: { total: 9 } }));
  const input = ["what?", "a", "e", '{"amount": 20}', "reject", "not owed", "s", "q", "a"].join("\n");
  const { code, stdout } = await cli.run(["review"], { input });
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Hold 1 of 6[\s\S]*irreversible[\s\S]*"amount": 1[\s\S]*"total": 9[\s\S]*Reverse the refund[\s\S]*Why held/,
  );
  expect(stdout).toContain("1 approved, 1 edited, 1 rejected, 1 skipped, 2 still waiting.");
  expect(stdout).not.toContain("too quick");
  expect(await Promise.all(holds.map(({ id }) => cli.rungs.getDecision(id)))).toMatchObject([
    { state: "approved", args: { amount: 1 } },
    { state: "approved", args: { amount: 20 } },
    { state: "rejected", review: { reason: "not owed" } },
    { state: "held" },
    { state: "held" },
    { state: "held" },
  ]);
});

test("a piped edit that fails stops the session, so that later answers cannot land on the wrong call", async () => {
  const cli = await shop();
  const { id } = await cli.call("issue_refund", { amount: 900 });
  const { code, stderr } = await cli.run(["review"], { input: "e\n{amount: 9}\na\n" });
  expect(code).toBe(2);
  expect(stderr).toContain("JSON object");
  expect((await cli.rungs.getDecision(id)).state).toBe("held");
});

test("says when an approval was too quick to count, by the time that the call was in view", async () => {
  const cli = await shop(undefined, { clock: () => Date.now() - 2 * 3_600_000 });
  const { id } = await cli.call("send_email", { to: "customer@example.com" });
  expect((await cli.run(["review", id], { input: "a\n" })).stdout).toContain("too quick to count");
  expect(await cli.rungs.getDecision(id)).toMatchObject({ state: "approved", evidence: { good: null } });
});

test("says when someone else answered first", async () => {
  const cli = await shop();
  const { id } = await cli.call("issue_refund", { amount: 50 });
  const { child, output, finished } = cli.start(["review"]);
  await vi.waitFor(() => expect(output.stdout).toContain("[a]pprove"), { timeout: 60_000 });
  await cli.rungs.as({ name: "reviewer-2", role: "reviewer" }).review(id, { answer: "reject" });
  child.stdin.end("a\n");
  expect(await finished).toMatchObject({ code: 0, stdout: expect.stringContaining("first: rejected by reviewer-2") });
  expect((await cli.rungs.getDecision(id)).state).toBe("rejected");
});

test("shows the handoff of a lowered run, and answers nothing when input ends", async () => {
  const cli = await shop();
  const lost = await cli.call("cancel_order", { order: 1 }, { run: "t1" });
  await cli.agent.reportResult(lost.id, { status: "unknown" });
  const held = await cli.call("cancel_order", { order: 2 }, { run: "t1" });
  expect(await cli.text("review")).toMatch(new RegExp(`Handoff[\\s\\S]*Caused by +${lost.id}`));
  expect((await cli.rungs.getDecision(held.id)).state).toBe("held");
});
