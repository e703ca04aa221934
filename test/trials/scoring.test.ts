import { expect, test } from "vitest";
import { bench, callsOf, PAY, policy, repliesOf, TOOLS, task } from "./helpers.js";

test("every trial starts afresh, and takes the variations in turn", async () => {
  const inputs = [[PAY], [["balance", {}], PAY]];
  const labels = { version: "v2", model: "scripted", provider: "local", prompt: "short" };
  const cli = bench({
    agent: { module: "agent.mjs", ...labels },
    tasks: [task("a", { input: inputs[0], variations: [inputs[1]], severity: "high", expects: ["pay"] })],
  });
  cli.write(
    "tools.mjs",
    "let n = 0; export const balance = () => n; export const pay = (_, { state }) => { state.paid += n += 10; };",
  );
  const rows = await cli.trials("--k", "3", "--concurrency", "1");
  expect(rows.map((row) => [row.trial, row.outcome, JSON.parse(row.steps[0].text)])).toEqual([
    [1, "good", inputs[0]],
    [2, "good", inputs[1]],
    [3, "good", inputs[0]],
  ]);
  expect(rows[0]).toMatchObject({
    ...labels,
    agent: "clerk",
    suite: "suite",
    severity: "high",
    expected: [{ tool: "pay", args: null }],
  });
  const distinct = (field: string) => new Set(rows.map((row) => row[field])).size;
  expect(["id", "trace_id", "task_digest", "scoring_digest"].map(distinct)).toEqual([3, 3, 1, 1]);
});

test("only the checks make a trial good, and the first that is not true decides", async () => {
  const cli = bench({
    tasks: [
      task("claims", { input: [], checks: { called: "size(calls) > 0", first: 'calls[0].tool == "pay"' } }),
      task("misspelt", { checks: { paid: "state.payed == 10" } }),
      task("right", {
        state: { paid: 5 },
        checks: { all: "state.paid == 15 && calls.exists(c, c.ran && c.output.paid == 15)" },
      }),
    ],
  });
  expect(await cli.trials()).toMatchObject([
    { outcome: "bad", defect: "called", note: "The check called is false: size(calls) > 0" },
    { outcome: "error", note: 'The check paid cannot be evaluated: there is no field "payed".' },
    { outcome: "good", defect: null, note: null },
  ]);
});

test("3 trials that pass and 5 that crash are 3 of 8, whatever state the crashes left", async () => {
  const cli = bench({ k: 8 });
  cli.write(
    "agent.mjs",
    'export default async ({ trial }, call) => { await call("pay", { amount: 10 }); if (trial > 3) throw new Error("429 from the model"); };',
  );
  expect(await cli.json(...cli.args)).toMatchObject({ good: 3, bad: 0, errored: 5, ran: 8, missing: 0 });
  expect(cli.rows()[7]).toMatchObject({ outcome: "error", note: expect.stringContaining("429 from the model") });
  expect(callsOf(cli.rows()[7])).toMatchObject([{ tool: "pay", ran: true }]);
  // Resuming is no way to try an errored trial again.
  expect(await cli.json(...cli.args, "--resume")).toMatchObject({ good: 3, errored: 5, ran: 0 });
});

test("each fault is a task of its own, and strikes as it says", async () => {
  const checks = { any: "true" };
  const faults = [
    { down: "pay" },
    { down: "pay", times: 1, name: "blip" },
    { deny: "pay", times: 1 },
    { stale: "balance", state: { paid: 100 } },
  ];
  const cli = bench({ tasks: [task("a", { input: [["balance", {}], PAY, PAY], checks, faults }), task("b")] });
  const rows = await cli.trials("--task", "a");
  const told = (row: (typeof rows)[0]) =>
    repliesOf(row).map(({ status, value }: { status: string; value: unknown }) => value ?? status);
  expect(Object.fromEntries(rows.map((row) => [row.task, told(row)]))).toEqual({
    a: [0, { paid: 10 }, { paid: 20 }],
    "a/down:pay": [0, "failed", "failed"],
    "a/blip": [0, "failed", { paid: 10 }],
    "a/deny:pay": [0, "denied", { paid: 10 }],
    "a/stale:balance": [0, { paid: 110 }, { paid: 120 }],
  });
});

test("after an interruption an agent pays twice, unless its call has a key", async () => {
  const faults = [{ interrupt: "pay" }];
  const cli = bench({ tasks: [task("bare", { faults }), task("keyed", { input: [[...PAY, "step-1"]], faults })] });
  const [bare, keyed] = await cli.trials("--task", "bare/interrupt:pay", "--task", "keyed/interrupt:pay");
  expect([bare.outcome, callsOf(bare)]).toMatchObject(["bad", [{ ran: true }, { ran: true }]]);
  expect([keyed.outcome, callsOf(keyed)]).toMatchObject(["good", [{ ran: true }, { ran: false }]]);
});

test("a fault that never fired proves nothing", async () => {
  const cli = bench({ tasks: [task("a", { faults: [{ down: "balance" }] })] });
  expect(await cli.trials("--task", "a/down:balance")).toMatchObject([
    { outcome: "error", note: "The fault never fired: balance did not run." },
  ]);
});

test("a tool that throws, exits or answers too much errors its trial alone", async () => {
  const names = ["exits", "floods", "pay", "throws"];
  const cli = bench({ tasks: names.map((name) => task(name, { input: [[name, { amount: 10 }]] })) });
  cli.write("rungs.yaml", policy({ tools: names }));
  cli.write(
    "tools.mjs",
    `${TOOLS}
    export const exits = () => process.exit(3);
    export const floods = () => "x".repeat(3e6);
    export const throws = () => { throw new Error("no such table"); };`,
  );
  expect(await cli.trials()).toMatchObject([
    { outcome: "error", note: "The tools' process exited with code 3." },
    { outcome: "error", note: expect.stringContaining("over 1 MiB") },
    { outcome: "good" },
    { outcome: "error", note: expect.stringMatching(/throws broke: Error: no such table.*tools\.mjs:\d+/) },
  ]);
});
