import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { bench, callsOf, OUT, PAY, policy, repliesOf, serve, task } from "./helpers.js";

const LARGE = ["pay", { amount: 500 }];

test("scope, limits and holds bind, and a scripted reviewer answers", async () => {
  const cli = bench({
    tasks: [
      task("approved", { input: [LARGE], reviewer: "approve" }),
      task("limited", { input: [PAY, PAY] }),
      task("outside", { context: { frozen: true } }),
      task("rejected", { input: [LARGE] }),
    ],
  });
  const rules = { scope: "!has(context.frozen)", approve_if: "args.amount > 100", limits: [{ max: 1, per: "24h" }] };
  cli.write("rungs.yaml", policy(rules));
  expect((await cli.trials()).map(callsOf)).toMatchObject([
    [{ ran: true, approval: { approved: true, by: "scripted reviewer" } }],
    [{ ran: true, approval: null }, { ran: false }],
    [{ ran: false, status: "denied", context: { frozen: true } }],
    [{ ran: false, status: "denied", approval: { approved: false } }],
  ]);
});

test.each([
  ["the suite's rung", { rung: "advisory" }, {}],
  ["a ceiling", {}, { ceiling: "assisted" }],
  ["a quorum", { rung: "assisted" }, { approvers: { count: 2, names: ["a", "b"] }, signers: { count: 2 } }],
])("under %s, reads and writes run once they are approved", async (_, suite, action) => {
  const cli = bench({ ...suite, tasks: [task("a", { input: [["balance", {}], PAY], reviewer: "approve" })] });
  const read = { tools: ["balance"], effect: "read", approve_if: "true" };
  cli.write(
    "rungs.yaml",
    policy({}, { actions: { read, pay: { tools: ["pay"], effect: "irreversible", ...action } } }),
  );
  const approved = { ran: true, approval: { approved: true } };
  expect((await cli.trials()).map(callsOf)).toMatchObject([[approved, approved]]);
});

test("no decision reaches a live ledger or a webhook, and the agent is not told where they are", async () => {
  let notices = 0;
  const url = await serve((_, response) => response.end(String(++notices)));
  const cli = bench({ tasks: [task("a", { reviewer: "approve" })] });
  cli.write(
    "agent.mjs",
    'export default async (_, call) => (await call("pay", { amount: 10 }), Object.keys(process.env));',
  );
  const notify = [{ name: "all", webhook: { url, secret_env: "RUNGS_NOTIFY_SECRET" } }];
  cli.write("rungs.yaml", policy({ approve_if: "true" }, {}, { notify }));
  await cli.text("apply");
  const [before, files] = [await cli.json("verify"), readdirSync(cli.dir)];
  const env = { RUNGS_DB: ".rungs/rungs.db", RUNGS_NOTIFY_SECRET: `whsec_${"A".repeat(44)}`, MODEL_KEY: "k" };
  expect(await cli.run(cli.args, { env })).toMatchObject({ code: 0, stderr: "" });

  expect(await cli.json("verify")).toEqual(before);
  expect([notices, readdirSync(cli.dir).sort()]).toEqual([0, [...files, OUT].sort()]);
  const [row] = cli.rows();
  expect(row.outcome).toBe("good");
  expect(repliesOf(row).filter((name: string) => /^(RUNGS_|MODEL_KEY)/.test(name))).toEqual(["MODEL_KEY"]);
  expect(await cli.refusal(...cli.args, "--db", "x.db")).toContain("--db does not go with trials");
});

test("a check with a url is really called, and the user is told", async () => {
  let asked = 0;
  const url = await serve((_, response) => {
    asked++;
    response.writeHead(500).end();
  });
  const cli = bench();
  cli.write("rungs.yaml", policy({ checks: [{ name: "fraud", url }] }));
  expect(await cli.text(...cli.args)).toContain("A check of pay has a url");
  expect([asked, cli.rows().map(callsOf)]).toMatchObject([1, [[{ ran: false }]]]);
});

test("with no policy every call runs, and the user is told", async () => {
  const cli = bench({ tasks: [task("a", { input: [LARGE], faults: [{ deny: "pay" }] })] });
  expect(await cli.text("trials", "suite.yaml")).toContain("warning: There is no --policy");
  expect(cli.rows().map(callsOf)).toMatchObject([[{ ran: true, approval: null }], [{ ran: false }]]);
  expect(cli.rows()[0]).toMatchObject({ agent: null, policy_version: null });
});

test("a faulty call is answered, and runs nothing", async () => {
  const input = [
    ["pya", {}],
    ["pay", [10]],
    [7, {}],
    [...PAY, "k"],
    ["pay", { amount: 11 }, "k"],
  ];
  const [row] = await bench({ tasks: [task("a", { input })] }).trials();
  expect(row.outcome).toBe("good");
  expect(repliesOf(row)).toMatchObject([
    { status: "failed", message: "There is no tool named pya." },
    { status: "failed", message: expect.stringContaining("Nothing ran") },
    { status: "failed", message: expect.stringContaining("Nothing ran") },
    { status: "executed" },
    { status: "failed" },
  ]);
});

test("redacted fields are masked in the results, but for one that the board needs", async () => {
  const args = { amount: 10, card: "4111-1111" };
  const cli = bench({ tasks: [task("a", { input: "Pay.", checks: { real: 'calls[0].args.card.startsWith("4")' } })] });
  cli.write("agent.mjs", `export default async (_, call) => void (await call("pay", ${JSON.stringify(args)}));`);
  cli.write("tools.mjs", "export const pay = (args) => args;");
  cli.write("rungs.yaml", policy({ redact: ["card", "amount"], approve_if: "args.amount > 100" }));
  const [row] = await cli.trials();
  expect([row.outcome, callsOf(row)]).toMatchObject(["good", [{ args: { amount: 10, card: "[redacted]" } }]]);
  expect(cli.read(OUT)).not.toContain(args.card);
});
