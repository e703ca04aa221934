import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { sharedData, WITHOUT_DATA } from "../support/shared-data.js";
import { desk, refund, tasks, trials } from "./desk.js";

it("pools the files of one system, and reports another model apart", async () => {
  const { results, json } = desk();
  const files = [
    results(trials("one", "gggg", { model: "large" }), "monday.jsonl"),
    results(
      trials("one", "gggg", (trial) => ({ model: "large", trial: trial + 4 })),
      "tuesday.jsonl",
    ),
    results(trials("one", "gggggggb", { model: "small" }), "small.jsonl"),
  ];
  const report = await json("board", ...files);
  expect(report.systems.map(({ name, verdict, overall }) => [name, verdict, overall.trials])).toEqual([
    ["large", "promote", 8],
    ["small", "hold", 8],
  ]);
  expect(report).toMatchObject({ verdict: "hold", system: "small" });
  expect((await json("board", ...files, "--system", "large")).verdict).toBe("promote");
});

it("compares with a baseline on the tasks that both ran", async () => {
  const { results, json, text, refusal } = desk();
  const now = results([...tasks(12, "gg"), ...trials("slipped", "gb"), ...trials("new", "bb")], "now.jsonl");
  const before = results([...tasks(12, "bb"), ...trials("slipped", "gg"), ...trials("old", "gg")], "before.jsonl");
  const { comparison } = (await json("board", now, "--baseline", before)).systems[0];
  expect(comparison).toMatchObject({ only_here: ["new"], only_baseline: ["old"] });
  expect(comparison.overall).toMatchObject({ tasks: 13, k: 2, worse: ["slipped"], p: expect.closeTo(28 / 2 ** 13, 9) });
  expect(comparison.overall.pass_hat_1.difference.value).toBeCloseTo(11.5 / 13, 12);
  expect(comparison.overall.pass_hat_1.difference.low).toBeGreaterThan(0);
  expect(await text("board", now, "--baseline", before)).toMatch(/0\.077 → 0\.962 +\+0\.885/);

  const other = results(trials("unrelated", "g"), "other.jsonl");
  expect(await refusal("board", now, "--baseline", other)).toContain("none of the same tasks");
});

it("queues a rare kind of trace however common the others are", async () => {
  const rows = [
    ...tasks(30, "bb", { expected: [refund(20)] }),
    ...trials("too-much", "g", { steps: [refund(900)] }),
    ...trials("lucky", "g", { expected: [refund(35)] }),
    ...trials("crash", "e"),
    ...trials("plain", "g", { expected: [refund(20)] }),
  ];
  const { queue } = (await desk().board(rows, "--queue", "6")).systems[0];
  expect(queue.map(({ flag }) => flag)).toEqual(["ungated", "suspect_pass", "failed", "errored", "sample", "failed"]);
  expect(new Set(queue.map(({ task }) => task)).size).toBe(6);
});

it("gives the airline file's tasks and pass^1 for each write, and its six forbidden bookings", async ({ skip }) => {
  const file = sharedData("tau-bench/gpt-4o-airline.json") ?? skip(WITHOUT_DATA);
  const policy = new URL("../../examples/airline/rungs.yaml", import.meta.url).pathname;
  const { actions } = await desk().json("board", file, "--policy", policy);
  const rows = actions.map((one) => [
    one.action,
    one.tasks,
    one.pass_hat_k[1].value.toFixed(4),
    one.calls,
    one.ungated,
  ]);
  expect(rows.slice(2)).toEqual([
    ["reservation.book", 10, "0.1500", 53, 6],
    ["reservation.cancel", 18, "0.2639", 69, 0],
    ["reservation.flights", 18, "0.2778", 104, 0],
    ["reservation.baggages", 7, "0.0357", 14, 0],
    ["reservation.passengers", 3, "0.1667", 2, 0],
    ["certificate.send", 5, "0.5500", 8, 0],
  ]);
});

it("keeps the transcript of a late failure, after more passes than there is room for", async () => {
  const { results, text, dir } = desk();
  const talk = (task) =>
    Array.from({ length: 10 }, (_, turn) => ({ role: "user", text: `${task} ${turn} `.repeat(1200) }));
  const passes = tasks(320, "g").map((row) => ({ ...row, steps: [...talk(row.task), refund(20)] }));
  const late = trials("late", "b", { steps: [{ role: "user", text: "Where is my parcel" }, refund(20)] });
  await text("board", results([...passes, ...late]), "--html", "board.html");
  expect(readFileSync(join(dir, "board.html"), "utf8").includes("Where is my parcel")).toBe(true);
});

it("masks on the page what the policy redacts", async () => {
  const { results, text, write, dir } = desk();
  write("policy.yaml", "agents: { a: { actions: { pay: { tools: [pay], effect: irreversible, redact: [card] } } } }");
  const steps = [{ tool: "pay", args: { card: "4242-1111", to: "the florist" }, output: { card: "4242-1111" } }];
  await text("board", results(trials("one", "b", { steps })), "--policy", "policy.yaml", "--html", "board.html");
  const page = readFileSync(join(dir, "board.html"), "utf8");
  expect([page.includes("the florist"), page.includes("4242-1111")]).toEqual([true, false]);
});

it("takes names in a typed table whatever their letter case", async () => {
  const { write, json } = desk();
  const file = write("typed.csv", "task,trial,outcome,model\nLate parcel,1,pass,gpt-4o\nlate parcel,2,fail,GPT-4o\n");
  expect((await json("board", file)).systems).toMatchObject([{ name: "gpt-4o", overall: { tasks: 1, trials: 2 } }]);
});

it("heads a row with a k that most of its tasks reach", async () => {
  const { results, text } = desk();
  const shown = await text("board", results([...tasks(4, "gb"), ...trials("long", "ggg"), ...trials("once", "g")]));
  expect(shown).toMatch(/^issue_refund .* 0\.200 \[.*\] k=2, 5 tasks/m);
});

it("says on the page whether few tasks or none have the rule's trials", async () => {
  const { results, text, dir } = desk();
  const pageOf = async (rows) => {
    await text("board", results(rows), "--html", "board.html");
    return readFileSync(join(dir, "board.html"), "utf8").match(/<p>([\w ]+) the 8 trials that the rule/)[1];
  };
  expect(await pageOf(tasks(3, "gg"))).toBe("No task has");
  expect(await pageOf([...tasks(3, "gg"), ...trials("long", "gggggggg")])).toBe("Fewer than half of the tasks have");
});
