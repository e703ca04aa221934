import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { marked } from "marked";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { policyText } from "../support/world.js";

const TABLE = `run,agent,time,acceptance,outcome,judged_by,prompts,takeovers,active_minutes,recovery_minutes,calls,irreversible_calls,amount,max_amount,cost,reviews_passed,reworked
t1,support,2026-03-02,Refund is right,good,person,0,0,2,,4,1,40,500,0.5,,no
t2,support,2026-03-03,Refund is right,good,person,2,0,10,,6,2,120.5,500,1.5,,yes
t3,support,2026-03-30,Refund is right,bad,judge,0,1,18,45,5,1,60,500,2,2,no
t4,support,2026-04-01,Refund is right,good,agent,0,0,,,3,0,,500,1,,no
t5,support,2026-04-02,Refund is right,good,silence,,,,,2,1,10,500,,,no
t6,support,2026-04-03,,good,judge,0,0,,,0,0,,500,1,,no
`;

test("a table gives the six rows, and believes neither silence nor the agent", async () => {
  const { write, json, text } = workspace();
  write("runs.csv", TABLE);
  const { overall, groups } = await json(
    "scorecard",
    "runs.csv",
    "--group-by",
    "month",
    "--hourly-rate",
    "60",
    "--setup-cost",
    "12",
  );
  expect(overall).toMatchObject({
    result: { rate: { count: 2, of: 6 }, rejected: 1, unjudged: 2, no_criterion: 1 },
    interventions: { per_run: 0.6, runs: 5, by_kind: { prompt: 2, takeover: 1 } },
    verification: { active_minutes_per_accepted: 15, waiting_minutes: null },
    recovery: { median_minutes: 45 },
    blast_radius: {
      irreversible: { count: 5, of: 20 },
      reach: [
        { sum: null, most: 6, allowed: null },
        { sum: "amount", most: 120.5, run: "t2", allowed: 500 },
      ],
    },
    cost: { per_accepted: 24, runs: 6, people: 30, setup: 12, judges: null, costed_runs: 5 },
    detectability: { by_reviews_passed: [0, 0, 1, 0] },
  });
  expect(overall.interventions.tcr.slice(0, 3).map(({ count }) => count)).toEqual([1, 1, 2]);
  expect(overall.warnings.map(({ code }) => code)).toEqual([
    "people_left_out",
    "people_left_out",
    "silence",
    "rework",
    "own_claim",
  ]);
  expect(groups.map(({ period, result, cost }) => [period, result.rate?.count, cost.setup])).toEqual([
    ["2026-03", 2, 6],
    ["2026-04", undefined, 6],
  ]);
  const printed = await text("scorecard", "runs.csv");
  expect(printed).toContain("2 of 6 runs, 95% interval 9.7% to 70%");
  expect(printed).toContain("at least 3 per accepted run");
  expect(printed).toContain("at least 15 min of people's active time");
});

test("what a table leaves out flatters no figure, in the CSV either", async () => {
  const { dir, write, json } = workspace();
  const head = "agent,acceptance,outcome,judged_by,prompts,takeovers,cost";
  write("runs.csv", `${head}\na,yes,good,judge,0,NA,1\na,yes,good,judge,0,,1\n`);
  const { overall } = await json("scorecard", "runs.csv", "--agent", "a", "--csv", "s.csv");
  expect(overall.interventions.tcr[0]).toMatchObject({ count: 1, of: 2 });
  const lines = parse(readFileSync(join(dir, "s.csv")), { columns: true });
  expect(lines.find(({ figure }) => figure === "cost.per_accepted")).toMatchObject({ value: "1", note: "at least" });
  expect(lines.find(({ figure }) => figure === "note").note).toBe("2 runs from a table, agent a");
});

test("recovery is not measured in a table that gives none, and its median is the usual one", async () => {
  const { write, json } = workspace();
  const bare = await json("scorecard", write("bare.csv", "agent,acceptance,outcome\na,yes,bad\na,TRUE,good\n"));
  expect(bare.overall.recovery.recovered).toBeNull();
  expect(bare.criteria).toEqual([{ agent: "a", text: expect.stringContaining("does not give it"), runs: 2 }]);
  write("runs.csv", "agent,outcome,recovery_minutes\na,bad,10\na,bad,30\nb,bad,\n");
  expect((await json("scorecard", "runs.csv", "--group-by", "agent")).groups).toMatchObject([
    { recovery: { median_minutes: 20, p90_minutes: 30 } },
    { recovery: { median_minutes: null, recovered: { count: 0, of: 1 } } },
  ]);
});

test.each([
  ["agent,result\na,good", "outcome"],
  ["agent,outcome\n", "no runs"],
  ["agent,outcome,active_minutes\na,good,-3", 'runs.csv:2: error: active_minutes "-3" is negative'],
  ["agent,outcome,recovery_minutes\na,bad,0", "recovery_minutes is 0"],
  ["agent,outcome,touches,active_minutes\na,good,1,0", "active_minutes is 0"],
  ["agent,outcome,calls,irreversible_calls\na,good,1,2", "a share above 1"],
  ["agent,outcome\na,1.5", "is not an outcome"],
  ["agent,run,outcome\na,r,good\na,r,bad", "has a row already"],
])("a bad table gets its cause and no number: %j", async (table, cause) => {
  const { write, refusal } = workspace();
  write("runs.csv", table);
  expect(await refusal("scorecard", "runs.csv")).toContain(cause);
});

test("names stay text in every export, and what is not measured stays empty", async () => {
  const { dir, write, text, refusal } = workspace();
  const agent = "=1+1 <b>|x</b> `y`";
  write("runs.jsonl", JSON.stringify({ agent, outcome: true, acceptance: "@all <script>", calls: 1 }));
  await text(
    "scorecard",
    "runs.jsonl",
    "--group-by",
    "agent",
    "--html",
    "s.html",
    "--markdown",
    "s.md",
    "--csv",
    "s.csv",
  );
  const read = (name) => readFileSync(join(dir, name), "utf8");
  for (const page of [read("s.html"), await marked(read("s.md"))]) {
    expect(page).toContain("=1+1 &lt;b&gt;|x&lt;/b&gt;");
    expect(page).toContain("not measured");
    expect(page).not.toMatch(/<script|<b>\||src=|href=/);
  }
  const lines = parse(read("s.csv"), { columns: true });
  const line = (figure) => lines.findLast((each) => each.figure === figure);
  expect(line("result.rate")).toMatchObject({ agent: `'${agent}`, value: "1", count: "1", of: "1" });
  expect(line("criterion").note).toBe("'@all <script>");
  expect(line("cost.per_accepted")).toMatchObject({ value: "", note: "not measured. Fill in the column `cost`." });
  expect(await refusal("scorecard", "runs.jsonl", "--csv", "runs.jsonl")).toContain("would write over");
  expect(await refusal("scorecard", "runs.jsonl", "--group-by", "week")).toContain("time");
});

test("outcomes and touches from the command line reach the ledger's scorecard", async () => {
  const { dir, write, text, json, refusal } = workspace();
  await text("apply", write("rungs.yaml", policyText({ agent: { acceptance: "Right" } })));
  const { open } = await import("../../src/index.js");
  const rungs = await open({ db: join(dir, ".rungs/rungs.db") });
  await rungs.agent("support").endRun("r");
  await rungs.close();
  await text("outcome", "--run", "r", "--agent", "support", "--cost", "2", "--human-minutes", "9", "good");
  expect(await refusal("horizon")).toContain("Every run succeeded");
  expect(await refusal("outcome", "dec_1", "good", "--human-minutes", "9")).toContain("--human-minutes needs --run");
  await text("touch", "support", "r", "prompt", "--initiated-by", "agent", "--active-minutes", "6");
  expect((await json("scorecard", "--since", "1h", "--hourly-rate", "30")).overall).toMatchObject({
    interventions: { by_initiator: { agent: 1 } },
    cost: { per_accepted: 5 },
  });
  expect(await refusal("scorecard", "--agent", "suport")).toContain("no agent suport");
});

test("a name that is typed two ways is one, and NA is not measured", async () => {
  const { write, json } = workspace();
  write("runs.csv", "Agent;Outcome;Criterion;Cost\nSupport;good;It is right;1,5\nsupport;bad;it is\u00a0right.;NA\n");
  expect(await json("scorecard", "runs.csv", "--agent", "SUPPORT")).toMatchObject({
    criteria: [{ text: "It is right", runs: 2 }],
    overall: { runs: 2, cost: { runs: 1.5, costed_runs: 1 } },
  });
});
