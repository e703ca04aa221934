import { expect, it } from "vitest";
import { callsOf, lines, outcomesOf, read, refusalOf } from "./files.js";

it("reads one table from CSV, from a spreadsheet's export and from JSON Lines", async () => {
  const { trials } = await read("task,trial,outcome,action\nt,1,good,refund\nt,2,bad,refund\nt,3,,refund\n");
  expect(outcomesOf(trials)).toEqual(["good", "bad", "error"]);
  const saved =
    "\ufeffRefund evals\r\n\r\nTask ID;Trial;Outcome;Action\r\nt;1;PASS;refund\r\n;;;\r\nt;2;0;refund\r\nt;3;timeout;refund";
  expect((await read(saved)).trials).toEqual(trials);
  const rows = [true, false, null].map((outcome, place) => ({
    task: "t",
    trial: place + 1,
    outcome,
    action: "refund",
  }));
  expect((await read(lines(rows))).trials).toEqual(trials);
});

it("joins the rows of one trial, wherever they lie, and gives it the worst outcome", async () => {
  const { trials } = await read("task,trial,outcome,action\na,1,good,refund\nb,1,good,refund\na,1,bad,credit\n");
  expect(trials.find(({ task }) => task === "a")).toMatchObject({
    outcome: "bad",
    actions: [
      { action: "refund", outcome: "good" },
      { action: "credit", outcome: "bad" },
    ],
  });
});

it("reads steps with their approvals", async () => {
  const steps = [
    { role: "user", text: "Hello" },
    { tool: "refund", args: { amount: 5 }, approval: { approved: true, by: "desk" } },
  ];
  const { trials } = await read(lines([{ task: "t", trial: 1, outcome: "good", steps }]));
  expect(trials).toMatchObject([{ records_calls: true, records_approvals: true }]);
  expect(callsOf(trials[0])).toMatchObject([steps[1]]);
});

it("reads numbers and gaps as data frames write them", async () => {
  const { trials } = await read(
    "task;trial;outcome;latency_ms\n12.0;1.0;good;1.200,5\n12;2;good;n/a\n",
    '{"task": 12, "trial": 3, "outcome": NaN, "latency_ms": NaN, "note": "NaN"}\n',
  );
  expect(trials).toMatchObject([
    { task: "12", trial: "1", latency_ms: 1200.5 },
    { task: "12", latency_ms: null },
    { task: "12", outcome: "error", latency_ms: null, note: "NaN" },
  ]);
});

it.each([
  ["task,trial,outcome\nt,1,good\nTotal,1,\n", ':3: The row "Total" looks like a total'],
  ['[{"task": "t", "trial": 1, "outcome": "good"}]', ":1: The table is one JSON list"],
  ["task,trial,outcome\nt,1,good\nt,1,good\n", ':3: Trial "1" of task "t" is already on line 2'],
  ["task,trial,outcome\nt,1,fine\n", ':2: "fine" is not an outcome'],
  ["task,trial,outcome\n,1,good\n", ":2: The row has no task"],
  [lines([{ task: "t", trial: 1, outcome: "good", steps: [{ tool: "" }] }]), ":1: steps[0]"],
])("names the line of a faulty row in %j", async (table, message) => {
  expect(await refusalOf(table)).toContain(message);
});

it("refuses an id seen in another file, and without ids says that it cannot tell", async () => {
  const first = "task,trial,outcome,id\nt,1,good,x\n";
  expect(await refusalOf(first, `${first}t,2,good,y\n`)).toContain("is also at line 2 of");
  const { trials, warnings } = await read("task,trial,outcome\nt,1,good\n", "task,trial,outcome\nt,1,bad\n");
  expect(trials).toHaveLength(2);
  expect(warnings).toEqual([expect.stringContaining("no id to tell a repeat from a copy")]);
});
