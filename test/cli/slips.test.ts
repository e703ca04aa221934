import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { POLICY, shop } from "./shop.js";

test("an order for a version that was never seen is carried out with a warning", async () => {
  const cli = await shop();
  await cli.rungs.agent("support", { version: "v4" }).decide({ tool: "add_note", args: {} });
  const unseen = /warning: Version V4 of support has never been seen.*known versions are v4\./;
  const grant = ["promote", "support", "note.add", "--grant", "--to", "advisory", "--reason", "trial", "--version"];
  expect(await cli.text(...grant, "V4")).toMatch(unseen);
  expect(await cli.text("version", "retire", "support", "V4")).toMatch(unseen);
  expect(await cli.text(...grant, "v4")).not.toContain("warning");
  expect(await cli.text("version", "retire", "support", "v4")).not.toContain("warning");
});

test("a grant names only the option that it lacks", async () => {
  const cli = await shop();
  expect(await cli.refusal("promote", "support", "note.add", "--grant", "--to", "advisory")).toBe(
    "error: --grant needs --reason TEXT.\n",
  );
});

test("an empty list of decisions says which filter may be misspelt", async () => {
  const cli = await shop();
  await cli.call("add_note", { index: 1 });
  expect(await cli.refusal("decisions", "--agent", "suport")).toContain("no agent suport. It has support.");
  expect(await cli.refusal("decisions", "--action", "note.ad")).toMatch(/no action note.ad\. It has .*note.add/);
  expect(await cli.text("decisions", "--agent", "support", "--action", "email.send")).toBe("No decisions match.\n");
  expect(await cli.text("decisions", "--where", "args.indx == 1")).toContain("misspelt field");
});

test("a decision says when its approval was too quick to count", async () => {
  const cli = await shop();
  const [quick, counted] = [await cli.call("send_email", {}), await cli.call("issue_refund", { amount: 1 })];
  for (const { id } of [quick, counted]) await cli.rungs.review(id, { answer: "approve" });
  expect(await cli.text("decisions", quick.id)).toContain("too quick to count");
  expect(await cli.text("decisions", counted.id)).not.toContain("too quick");
});

test("stop and resume take the action after the agent", async () => {
  const cli = await shop();
  expect((await cli.json("stop", "support", "note.add")).items).toMatchObject([
    { agent: "support", action: "note.add" },
  ]);
  expect((await cli.json("resume", "support", "note.add")).items).toEqual([]);
});

test("a demotion is called one, and one that does nothing says why", async () => {
  const cli = await shop();
  expect(await cli.text("demote", "support", "order.cancel")).toContain("autonomous → assisted (demoted)");
  expect(await cli.text("demote", "support", "note.add")).toContain("already at shadow, the lowest rung");
  expect(await cli.text("demote", "support", "note.add", "--to", "advisory")).toContain("at or below advisory");
});

test("status warns of an edit to the policy file that is not in force, and not of a comment", async () => {
  const cli = await shop();
  cli.write("rungs.yaml", `${POLICY}# a note\n`);
  expect(await cli.text("status")).not.toContain("warning");
  for (const edit of ["args.amount < 10", "args.amount <"]) {
    cli.write("rungs.yaml", POLICY.replace("args.amount < 1000", edit));
    expect(await cli.text("status")).toContain("warning: rungs.yaml differs from policy version 1");
  }
  expect(await cli.text("status", "--db", cli.db)).not.toContain("warning");
});

test("installing a hook for an agent that the policy lacks warns that it blocks everything", async () => {
  const cli = await shop();
  const env = { HOME: cli.dir, XDG_STATE_HOME: cli.dir };
  const install = async (agent) => (await cli.run(["hook", "install", "codex", "--agent", agent], { env })).stdout;
  expect(await install("suport")).toMatch(/warning: .*no agent suport\. It has support\..*blocks every call/);
  expect(await install("support")).not.toContain("warning");
});

test("a token made before any policy says that there is none, and a batch without a name says which flag it needs", async () => {
  const cli = workspace();
  const made = await cli.run(["token", "create", "--role", "agent", "--name", "bot", "--agent", "support"]);
  expect(made).toMatchObject({ code: 0, stderr: expect.stringContaining("No policy has been applied") });
  expect(await cli.refusal("eval", "batch", "items.jsonl")).toContain("--cycle LABEL");
});

test.each([
  ["check"],
  ["init"],
  ["keygen", "key.pem"],
  ["replay", "history.csv"],
  ["verify", "export.jsonl"],
  ["board", "results.csv"],
  ["calibrate", "labels.csv"],
  ["horizon", "runs.csv"],
  ["horizon", "--assisted", "trials.csv"],
  ["plan", "chain", "--rate", "0.9", "--steps", "5"],
  ["plan", "break-even", "--attempt", "2", "--verification", "10", "--manual", "60"],
  ["plan", "trials", "--claim", "0.9"],
])("%s %s refuses a ledger that it would not open", async (...args) => {
  const cli = workspace();
  expect(await cli.refusal(...args, "--db", "other.db")).toMatch(/--db (does not go with|goes only with)/);
  expect(await cli.refusal("--url", "http://127.0.0.1:1", ...args)).toMatch(/--url (does not go with|goes only with)/);
});
