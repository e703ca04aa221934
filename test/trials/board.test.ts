import { expect, test } from "vitest";
import { bench, OUT, PAY, policy, task } from "./helpers.js";

const LARGE = ["pay", { amount: 500 }];
const RULES = { scope: "!has(context.frozen)", approve_if: "args.amount > 100" };
const BOARD = ["board", OUT, "--policy", "rungs.yaml", "--k", "1"];
const checks = { any: "true" };
const RISKY = [
  task("frozen", { context: { frozen: true }, checks }),
  task("large", { input: [LARGE], checks }),
  task("signed", { input: [LARGE], reviewer: "approve", checks }),
];

async function payOn(cli: ReturnType<typeof bench>, ...more: string[]) {
  const { actions } = await cli.json(...BOARD, ...more);
  return actions.find(({ action }: { action: string }) => action === "pay");
}

test("calls that the gate denied, or that were approved, are not ungated", async () => {
  const cli = bench({ tasks: RISKY });
  cli.write("rungs.yaml", policy({ ...RULES, redact: ["amount"] }));
  await cli.trials();
  expect(await payOn(cli)).toMatchObject({ verdict: "promote", ungated: 0, trials: 3 });
  expect(await cli.run([...BOARD, "--check"])).toMatchObject({ code: 0 });
});

test.each([
  ["in observe mode", { mode: "observe" }, ["--policy", "rungs.yaml"], 3],
  ["with no policy", {}, [], 0],
])("trials that all pass %s hold for their ungated calls", async (_, agent, options, versioned) => {
  const cli = bench({ tasks: RISKY });
  cli.write("rungs.yaml", policy(RULES, agent));
  await cli.text("trials", "suite.yaml", ...options);
  const pay = await payOn(cli);
  expect(pay).toMatchObject({ verdict: "hold", good: 3, ungated: 3 });
  expect(pay.ungated_calls.map(({ task, rule }: Record<string, string>) => `${task} ${rule}`).sort()).toEqual([
    "frozen scope",
    "large approve_if",
    "signed approve_if",
  ]);
  expect(pay.governance.carries).toMatchObject({
    ...Object.fromEntries(["trace_id", "tool_calls", "approvals", "latency"].map((name) => [name, { count: 3 }])),
    model: { count: 0, of: 3 },
    policy_version: { count: versioned, of: 3 },
  });
  expect(await cli.run([...BOARD, "--check"])).toMatchObject({ code: 1 });
});

test("an agent that crashes before its first call counts against the action that was expected", async () => {
  const cli = bench({ agent: { command: "exit 1" }, tasks: [task("a", { expects: ["pay"] })], k: 2 });
  await cli.trials();
  expect(await payOn(cli)).toMatchObject({ verdict: "hold", trials: 2, good: 0, errored: 2 });
});

test("the board reads whatever an agent sends", async () => {
  const cli = bench({ tasks: [task("a", { input: "Pay.", checks })] });
  cli.write(
    "agent.mjs",
    `export default async (_, call) => {
      let deep = {};
      for (let level = 0; level < 300; level++) await (level % 60 || call("balance", deep)), (deep = { deep });
      await call("balance", { text: "\\ud800" });
      await call("balance", { text: "\\u2028\\r\\n\\u0000" });
      await call("no such tool", {});
      await call(...${JSON.stringify(PAY)});
      return "\\u2028".repeat(300_000);
    };`,
  );
  await cli.trials();
  expect(await payOn(cli)).toMatchObject({ verdict: "promote", calls: 1 });
});

test("a change to what a task expects is a change of the tasks", async () => {
  const cli = bench({ tasks: [task("a", { expects: ["pay"] })] });
  await cli.trials();
  cli.writeSuite({ tasks: [task("a")] });
  await cli.trials("--output", "later.jsonl");
  expect(await cli.text(...BOARD, "later.jsonl")).toContain("had another wording or scoring");
});
