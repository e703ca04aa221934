import { json } from "node:stream/consumers";
import { expect, test } from "vitest";
import { MAX_LINE_LENGTH } from "../../src/formats/lines.js";
import { bench, callsOf, eventually, expectEnded, OUT, serve, task } from "./helpers.js";

const PAYMENT = { method: "POST", body: JSON.stringify({ tool: "pay", args: { amount: 10 } }) };
const ANYTHING = [task("a", { checks: { any: "true" } })];

/** Notes its own process and a child's, neither of which heeds a polite signal. */
const STUBBORN = 'trap "" INT TERM HUP; sleep 100 & printf "%s\\n%s\\n" $$ $! >> pids';

type Request = { tools_url: string; trial: number; conversation: string };

test("an endpoint gets a conversation for each trial, and a dead URL once it is cut off", async () => {
  const requests: (Request & { token?: string })[] = [];
  const url = await serve(async (request, response) => {
    const body = (await json(request)) as Request;
    const resumed = requests.find((each) => each.conversation === body.conversation);
    requests.push({ ...body, token: request.headers.authorization });
    await fetch((resumed ?? body).tools_url, PAYMENT).catch(() => null);
    response.end("Paid.");
  });
  const cli = bench({
    agent: { url, token_env: "AGENT_TOKEN" },
    tasks: [task("a", { faults: [{ interrupt: "pay" }] })],
  });
  expect(await cli.refusal(...cli.args)).toMatch(/suite\.yaml:3.*The variable is not set/);
  await cli.run([...cli.args, "--concurrency", "1"], { env: { AGENT_TOKEN: "letmein" } });

  const rows = cli.rows();
  expect(rows.map((row) => [row.outcome, callsOf(row).length, row.steps.at(-1).text])).toEqual([
    ["good", 1, "Paid."],
    ["good", 1, "Paid."],
  ]);
  expect(requests.map((each) => each.conversation)).toEqual([0, 1, 1].map((index) => rows[index].trace_id));
  expect(requests[0]).toMatchObject({ token: "Bearer letmein", trial: 1, tools: ["balance", "pay"] });
  expect(cli.read(OUT)).not.toContain("letmein");
});

test("an endpoint that fails, hangs up, floods or stays silent gives an error row", async () => {
  const url = await serve(async (request, response) => {
    const { trial } = (await json(request)) as Request;
    if (trial === 1) response.writeHead(503).end("overloaded");
    if (trial === 2) response.destroy();
    if (trial === 3) response.end("x".repeat(2e6));
  });
  const cli = bench({ agent: { url }, tasks: ANYTHING });
  await cli.trials("--k", "3");
  expect(
    (await cli.trials("--k", "4", "--resume", "--timeout", "100ms")).map((row) => [row.outcome, row.note]),
  ).toEqual([
    ["error", "The agent's endpoint answered 503: overloaded"],
    ["error", expect.stringContaining("gave no reply")],
    ["error", "The agent's reply is over the limit of 1 MiB."],
    ["error", "The trial timed out after 100ms."],
  ]);
});

test("--concurrency is how many trials are under way", async () => {
  const waiting: (() => void)[] = [];
  let most = 0;
  const url = await serve((_, response) => {
    most = Math.max(
      most,
      waiting.push(() => response.end()),
    );
    if (waiting.length === 2) setTimeout(() => waiting.splice(0).map((answer) => answer()), 200);
  });
  const rows = await bench({ agent: { url }, tasks: ANYTHING, k: 4 }).trials("--concurrency", "2");
  expect([rows.length, most]).toEqual([4, 2]);
});

test("progress is drawn on a terminal, and cleared at the end", async () => {
  const cli = bench({ agent: { command: "sleep 0.2" }, tasks: ANYTHING, k: 2 });
  cli.write("terminal.cjs", "process.stderr.isTTY = true;");
  const env = { NODE_OPTIONS: "--require ./terminal.cjs", TERM: "xterm", NO_COLOR: "1" };
  const { stderr } = await cli.run([...cli.args, "--concurrency", "1"], { env });
  expect(stderr).toMatch(/Running trials .* 50%.*100%/s);
  expect(stderr.endsWith("\r\x1b[K")).toBe(true);
});

test("a time-out kills the whole process group", async () => {
  const cli = bench({ agent: { command: `${STUBBORN}; wait` }, tasks: ANYTHING, timeout: "2s" });
  expect(await cli.trials()).toMatchObject([{ outcome: "error", note: "The trial timed out after 2s." }]);
  await expectEnded(cli.lines("pids"));
});

test("a time-out ends a tool that never answers", async () => {
  const cli = bench({ timeout: "2s" });
  cli.write(
    "tools.mjs",
    'import fs from "node:fs"; fs.appendFileSync("pids", process.pid + "\\n"); export function pay() { for (;;); }',
  );
  expect(await cli.trials()).toMatchObject([{ outcome: "error", note: "The trial timed out after 2s." }]);
  await expectEnded(cli.lines("pids"));
});

test("what an agent leaves in the background ends with its trial", async () => {
  const cli = bench({ agent: { command: `${STUBBORN}; echo Done.` }, tasks: ANYTHING });
  expect(await cli.trials()).toMatchObject([{ outcome: "good", steps: [{}, { role: "assistant", text: "Done." }] }]);
  await expectEnded(cli.lines("pids"));
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGKILL", null],
] as const)("%s leaves nothing running, and --resume finishes the run", async (signal, code) => {
  const command = `test -e go || grep -q '"trial":1,' || { ${STUBBORN}; wait; }`;
  const cli = bench({ agent: { command }, tasks: ANYTHING, k: 3 });
  const { child, finished } = cli.start(cli.args);
  await eventually(() => expect([cli.lines("pids").length, cli.lines(OUT).length]).toEqual([4, 1]));
  child.kill(signal);
  const ended = await finished;
  expect(ended).toMatchObject({ code, stderr: "" });
  if (code !== null) expect(ended.stdout).toContain("Stopped with 2 trials to go.");
  await expectEnded(cli.lines("pids"));

  const [first] = cli.rows();
  cli.write("go", "");
  expect(await cli.trials("--resume")).toMatchObject([
    first,
    { trial: 2, outcome: "good" },
    { trial: 3, outcome: "good" },
  ]);
});

test.each([
  ["no-such-agent", /exited with code 127: .*not found/],
  ["kill -s KILL $$", /^The agent was killed by SIGKILL\.$/],
  ["yes", /^The agent's reply is over the limit of 1 MiB\.$/],
  ["yes | head -c 5000000 >&2; echo last words >&2; exit 1", /^[\s\S]{1,2100}last words$/],
])("the command %s gives an error row", async (command, note) => {
  const rows = await bench({ agent: { command }, tasks: ANYTHING }).trials();
  expect(rows).toMatchObject([{ outcome: "error", note: expect.stringMatching(note) }]);
});

test("calls are bounded, and every row fits the board's reader", async () => {
  const cli = bench({ tasks: ANYTHING, k: 3 });
  cli.write("tools.mjs", 'export const balance = () => "\\u0001".repeat(9000);');
  cli.write(
    "agent.mjs",
    `export default async ({ trial }, call) => {
      console.log("A log line is not the reply.");
      if (trial === 1) for (;;) await call("balance", {});
      if (trial === 2) for (;;) await call("balance", { text: "x".repeat(200_000) });
      return "Done.";
    };`,
  );
  const rows = await cli.trials();
  expect(rows.map((row) => [row.note, callsOf(row).length])).toEqual([
    ["The agent made more than the limit of 200 calls.", 200],
    [expect.stringContaining("over the limit of 512 KiB"), 2],
    [null, 0],
  ]);
  expect(rows[2].steps.at(-1).text).toBe("Done.");
  expect(Math.max(...cli.lines(OUT).map((line) => line.length))).toBeLessThanOrEqual(MAX_LINE_LENGTH);
});

test("an agent's text stays text in the terminal, and an input stays out of the shell", async () => {
  const command = "printf '\\033[2Jwiped' >&2; exit 1";
  const cli = bench({ agent: { command }, tasks: [task("a", { input: "$(echo x > ran)" })] });
  const printed = await cli.text(...cli.args);
  expect(printed).toContain("wiped");
  expect(printed).not.toContain("\x1b");
  expect(cli.read("ran")).toBe("");
});
