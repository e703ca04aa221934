import { expect, test } from "vitest";
import { shop } from "./shop.js";

function ids(page: { items: { id: string }[] }) {
  return page.items.map(({ id }) => id);
}

test("lists newest first, queues oldest first, and continues from a cursor", async () => {
  const cli = await shop();
  const note = await cli.call("add_note", {});
  const first = await cli.call("issue_refund", { amount: 1 });
  const second = await cli.call("issue_refund", { amount: 2 });
  const page = await cli.json("decisions", "--limit", "2");
  expect(ids(page)).toEqual([second.id, first.id]);
  expect(ids(await cli.json("decisions", "--after", page.next))).toEqual([note.id]);
  expect(ids(await cli.json("decisions", "--state", "held"))).toEqual([first.id, second.id]);
  expect(ids(await cli.json("decisions", "--awaiting"))[0]).toBe(note.id);
});

test("filters by action, version, run, time and CEL", async () => {
  const cli = await shop();
  const large = await cli.call("issue_refund", { amount: 500 }, { run: "t1" });
  await cli.call("issue_refund", { amount: 5 }, { run: "t2" });
  const later = await cli.rungs.agent("support", { version: "v2" }).decide({ tool: "add_note", args: {} });
  expect(ids(await cli.json("decisions", "--where", "args.amount > 100", "--since", "2h"))).toEqual([large.id]);
  expect(ids(await cli.json("decisions", "--agent", "support", "--run", "t1"))).toEqual([large.id]);
  expect(ids(await cli.json("decisions", "--version", "v2"))).toEqual([later.id]);
  expect(await cli.text("decisions", "--until", "2020-01-01")).toBe("No decisions match.\n");
  const refunds = await cli.text("decisions", "--action", "refund.issue");
  expect(refunds).toContain("Rollback: Reverse the refund in billing.");
  expect(refunds).not.toContain(later.id);
  expect(await cli.refusal("decisions", "--since", "yesterdy")).toContain("--since");
  expect(await cli.refusal("decisions", "--where", "args.amount >")).toContain("error:");
});

test("an ID gives the whole story of a call", async () => {
  const cli = await shop();
  const { id } = await cli.call("issue_refund", { amount: 50 }, { run: "t1", key: "k", context: { total: 60 } });
  await cli.rungs.as({ name: "reviewer-1", role: "reviewer" }).review(id, { answer: "approve", args: { amount: 40 } });
  await cli.call("issue_refund", { amount: 50 }, { run: "t1", key: "k", context: { total: 60 } });
  await cli.agent.reportResult(id, { status: "succeeded", output: "refund-9" });
  const shown = await cli.text("decisions", id);
  expect(shown).toMatch(
    /Arguments[\s\S]*"amount": 40[\s\S]*Before edit[\s\S]*"amount": 50[\s\S]*Context[\s\S]*"total": 60/,
  );
  expect(shown).toContain("edited and approved by reviewer-1");
  expect(shown).toMatch(/Output +"refund-9"/);
  expect(await cli.refusal("decisions", "no-such-id")).toContain("no-such-id");
  expect(await cli.refusal("decisions", id, "--state", "held")).toContain("--state");
});

test("settle lists the unknown calls and settles one; handoffs shows the lowered run", async () => {
  const cli = await shop();
  const { id } = await cli.call("cancel_order", { order: 1 }, { run: "t1" });
  await cli.agent.reportResult(id, { status: "unknown" });
  expect(await cli.text("settle")).toContain(id);
  expect(await cli.text("handoffs")).toMatch(
    new RegExp(`Run t1 of support[\\s\\S]*unknown_outcome[\\s\\S]*Caused by +${id}`),
  );
  expect((await cli.json("handoffs", "--agent", "other")).items).toEqual([]);
  expect(await cli.refusal("settle", id)).toContain("succeeded or failed");
  expect(await cli.text("settle", id, "failed", "--by", "oncall")).toContain("as failed");
  expect((await cli.rungs.getDecision(id)).result).toMatchObject({ status: "failed", settled_by: "oncall" });
});
