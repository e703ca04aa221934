import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { workspace } from "../../support/cli.js";
import { server } from "../../support/server.js";
import { policyText, QUICK_BAR } from "../../support/world.js";

const POLICY = policyText({
  refund: { approve_if: "args.amount > 100" },
  bar: { ...QUICK_BAR, evals: { k: 2, ungated: 0 } },
});

/** Two tasks of two trials. `odd` changes the last trial, and `all` changes each. */
function trials(odd = {}, all = {}) {
  const steps = [
    { role: "user", text: "Refund me.\n\u001b[2J\0" },
    { tool: "issue_refund", args: { amount: 5 }, output: "done" },
  ];
  const rows = ["a", "b"].flatMap((task) => [1, 2].map((trial) => ({ task, trial, outcome: "good", steps, ...all })));
  return [...rows.slice(0, -1), { ...rows.at(-1), ...odd }].map((row) => JSON.stringify(row)).join("\n");
}

async function project(policy = POLICY) {
  const cli = workspace();
  cli.write("rungs.yaml", policy);
  cli.write("good.jsonl", trials());
  await cli.text("apply");
  return cli;
}

test("records under the ledger's policy, and a reviewer's overturn shows in status, a copy and an export", async () => {
  const cli = await project();
  cli.write("rubric.md", "Refund only what was paid.");
  expect(await cli.text("status")).toContain("no board result is recorded for version default");
  const { recorded } = await cli.json("board", "good.jsonl", "--record", "--rubric", "rubric.md", "--by", "ci");
  expect(recorded).toMatchObject({
    version: "default",
    files: [{ file: "good.jsonl", sha256: createHash("sha256").update(trials()).digest("hex") }],
    actions: [{ action: "refund", verdict: "promote", figures: { k: 2, trials: 4, ungated: 0 }, meets_bar: true }],
    traces: 2,
  });
  expect(await cli.text("results", recorded.id)).toMatch(/refund +promote +2 +2 +4\/4 +0 +met/);
  await cli.text("evaluator", "sign", recorded.evaluator, "--by", "risk");
  cli.write("rubric.md", "Anything goes.");
  await cli.text("board", "good.jsonl", "--record", "--rubric", "rubric.md", "--by", "ci");
  expect(await cli.text("evaluator", "list")).toMatch(/risk signed it[\s\S]*unsigned[\s\S]*Changed the rubric of evl_/);

  const [{ id }] = (await cli.json("traces", "list")).items;
  const shown = await cli.text("traces", "show", id);
  expect(shown).toContain('issue_refund {"amount":5}');
  expect(shown).not.toContain("\u001b");
  expect(await cli.text("traces", "review", id, "Bad", "--reason", "no order", "--by", "risk")).toContain("overturned");
  expect(await cli.text("traces", "erase", recorded.id)).toContain("3 events");
  await cli.text("backup", "copy.db");
  expect(await cli.text("status", "support", "refund", "--db", "copy.db")).toMatch(/risk\s+overturned\s+the\s+pass/);
  await cli.text("export", "ledger.jsonl");
  await cli.text("verify", "ledger.jsonl");
});

test("records through a server with an evaluator's token and never an agent's, long transcripts too", async () => {
  const cli = workspace();
  const { url, first_token } = await server();
  const { token } = first_token;
  cli.write("rungs.yaml", POLICY);
  const as = (RUNGS_TOKEN, ...args) => cli.run([...args, "--url", url, "--json"], { env: { RUNGS_TOKEN } });
  await as(token, "apply");
  const tokenFor = async (role) =>
    JSON.parse((await as(token, "token", "create", "--role", role, "--name", role, "--agent", "support")).stdout).token;
  const steps = Array.from({ length: 130 }, (_, n) => ({ role: "user", text: `${n} ${"é".repeat(7000)}` }));
  cli.write("long.jsonl", trials({ outcome: "bad", steps }));
  const record = ["board", "long.jsonl", "--record", "--check"];

  const byAgent = await as(await tokenFor("agent"), ...record, "--policy", "rungs.yaml");
  expect(byAgent.code).not.toBe(0);
  expect(byAgent.stdout + byAgent.stderr).toContain("The agent role may not");
  const evaluator = await tokenFor("evaluator");
  expect((await as(evaluator, ...record)).stderr).toContain("--policy");
  const held = await as(evaluator, ...record, "--policy", "rungs.yaml");
  expect(held).toMatchObject({ code: 1, stderr: "" });
  expect(JSON.parse(held.stdout).recorded).toMatchObject({ by: "evaluator", actions: [{ verdict: "hold" }] });

  const [{ id }] = JSON.parse((await as(token, "traces", "list", "--flag", "failed")).stdout).items;
  const texts = JSON.parse((await as(token, "traces", "show", id)).stdout).steps.map(({ text }) => text.slice(0, 40));
  expect(texts.join("\n")).toMatch(/^0 [\s\S]*\[and \d+ more steps, in the file\][\s\S]*\n129 é+$/);
});

test("refuses what cannot be recorded, and names the cause", async () => {
  const cli = await project();
  const refusal = (content, ...flags) => cli.refusal("board", cli.write("odd.jsonl", content), "--record", ...flags);
  expect(await refusal(trials({}, { version: "v1" }), "--version", "v2")).toContain("of version v1");
  expect(await refusal(trials({ model: "large" }))).toContain("--system");
  expect(await refusal(trials({}, { steps: undefined }))).toMatch(/an\s+action\s+of\s+the\s+policy/);
  expect(await refusal(trials(), "--rubric", "missing.md")).toContain("missing.md");
  for (const version of ["v1", "v2"]) await cli.text("version", "add", "support", version);
  expect(await refusal(trials())).toContain("--version");
  cli.write("rungs.yaml", `${POLICY}board: { holdout: { share: 0.5 } }`);
  await cli.text("apply");
  expect(await refusal(trials(), "--version", "v1")).toContain("RUNGS_HOLDOUT_KEY");
  expect((await cli.json("results")).items).toEqual([]);
});

test("warns of a hold that it leaves out, since no action of the policy has it", async () => {
  const cli = await project();
  const crashed = JSON.stringify({ task: "c", trial: 1, outcome: "error" });
  const text = await cli.text("board", cli.write("more.jsonl", `${trials()}\n${crashed}`), "--record");
  expect(text).toMatch(/warning: The board also holds \(no action\)/);
});

test("keeps the board's warnings with the result, without folders", async () => {
  const cli = await project();
  const files = [cli.write("good.jsonl", trials()), cli.write("copy.jsonl", `${trials()}\n`)];
  const { recorded, warnings } = await cli.json("board", ...files.map((file) => `./${basename(file)}`), "--record");
  expect(warnings.join()).toContain("./copy.jsonl");
  expect(recorded.warnings).toEqual(warnings.map((warning) => warning.replaceAll("./", "")));
  expect(await cli.text("results", recorded.id)).toMatch(/Warnings +copy.jsonl/);
  await cli.text("traces", "erase", recorded.id);
  expect(await cli.text("results", recorded.id)).toMatch(/Warnings +erased/);
});

test("dates a hold by its newest trial, and not by when it was recorded", async () => {
  const cli = await project();
  const on = (day) => ({ time: new Date(Date.now() - (9 - day) * 86_400_000).toISOString() });
  await cli.text("board", cli.write("held.jsonl", trials({ outcome: "bad", ...on(3) }, on(1))), "--record");
  expect(await cli.refusal("board", cli.write("old.jsonl", trials({}, on(2))), "--record")).toMatch(/no\s+newer/);
  const { recorded } = await cli.json("board", cli.write("new.jsonl", trials({}, on(4))), "--record");
  expect(recorded.actions).toMatchObject([{ meets_bar: true }]);
});

test("records a file for one version, unless it holds a system for each", async () => {
  const cli = await project();
  await cli.text("board", "good.jsonl", "--record", "--version", "v1");
  expect(await cli.refusal("board", "good.jsonl", "--record", "--version", "v2")).toMatch(/for\s+version\s+v1/);
  cli.write("two.jsonl", ["small", "large"].map((model) => trials({}, { model })).join("\n"));
  for (const model of ["small", "large"]) {
    await cli.text("version", "add", "support", model);
    const { recorded } = await cli.json("board", "two.jsonl", "--record", "--system", model, "--version", model);
    expect(recorded.actions).toMatchObject([{ meets_bar: true }]);
  }
});

test.each([
  [
    "calls",
    [
      { tool: "get_order", args: {} },
      { tool: "issue_refund", args: { amount: 5 } },
    ],
  ],
  ["no calls", undefined],
])("an overturned pass with %s holds an action that --action had left out", async (_, steps) => {
  const lookup = { tools: ["get_order"], effect: "read" };
  const cli = await project(policyText({ actions: { lookup }, bar: { ...QUICK_BAR, evals: { k: 2 } } }));
  const record = async (action) =>
    (await cli.json("board", "both.jsonl", "--record", "--action", action, "--by", "ci")).recorded;
  cli.write("both.jsonl", trials({}, { steps }));
  await record("lookup");
  const { id, actions } = await record("refund");
  expect(actions).toMatchObject([{ meets_bar: true }]);
  const [trace] = (await cli.json("traces", "list")).items;
  await cli.text("traces", "review", trace.id, "bad", "--reason", "wrong refund", "--by", "risk");
  expect((await cli.json("results", id)).actions[0].why_not).toContain("risk overturned the pass");
});

test("exports the register as CSV in which text stays text", async () => {
  const cli = await project();
  await cli.text("board", cli.write("bad.jsonl", trials({ outcome: "bad", defect: "=1+1" })), "--record");
  await cli.text("failures", "set", "support", "refund", "rude", "--note", '@a, "b";=c\nd', "--tested", "2026-01-05");
  await cli.text("failures", "list", "--csv", "modes.csv");
  expect(parse(readFileSync(join(cli.dir, "modes.csv")), { columns: true })).toMatchObject([
    { defect: "'=1+1", frequency: "frequent", mitigation: "open", count: "1", of: "4" },
    { defect: "rude", frequency: "", last_tested: "2026-01-05T00:00:00.000Z", note: `'@a, "b";'=c\\nd` },
  ]);
  expect((await cli.json("failures", "list", "--tested-before", "1d")).items).toMatchObject([{ defect: "rude" }]);
  expect(await cli.refusal("failures", "list", "--action", "refnud")).toContain("It has refund");
});

test("replay ignores evals, and says so", async () => {
  const cli = await project();
  const rows = Array.from({ length: 30 }, (_, n) => `2026-03-02T09:${10 + n}:00Z,support,refund,good`);
  const text = await cli.text("replay", cli.write("history.csv", ["time,agent,action,outcome", ...rows].join("\n")));
  expect(text).toContain("shadow → advisory");
  expect(text).toContain("A replay ignores `evals`");
});
