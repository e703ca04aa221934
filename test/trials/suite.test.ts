import { expect, test } from "vitest";
import { loadSuite } from "../../src/features/trials/load.js";
import { bench, OUT } from "./helpers.js";

const SUITE = `agent:
  command: ./agent
tools: tools.mjs
tasks:
  - name: a
    input: Pay.
    expects: [pay]
    checks:
      paid: state.paid == 10
    faults:
      - down: pay
`;

test.each([
  ["command:", "comand:", 2, /Did you mean "?command/],
  ["./agent", "./agent\n  module: agent.mjs", 3, /Both command and module/],
  ["command: ./agent", "module: agnet.mjs", 2, /no such file/],
  ["command: ./agent", "url: localhost:8000", 2, /http or https URL/],
  ["./agent", "./agent\n  token_env: TOKEN", 3, /applies only to url/],
  ["tools.mjs", "tool.mjs", 3, /no such file/],
  ["tools.mjs", "rungs.yaml", 3, /tools cannot be loaded/],
  ["tasks:", "timeout: 30\ntasks:", 4, /Add a unit: 30s/],
  ["tasks:", "state: [1]\ntasks:", 4, /state must be keys and values/],
  ["input: Pay.", "input:", 6, /input is empty/],
  ["[pay]", "[pya]", 7, /Unknown tool "pya".*Did you mean "?pay/s],
  ["state.paid ==", "stat.paid ==", 9, /Unknown variable "stat".*Did you mean "?state/s],
  ["state.paid == 10", 'reply.contains("done")', 9, /The variables are state, calls/],
  ["== 10", "= 10", 9, /==/],
  ["      paid: state.paid == 10\n", "", 8, /checks is empty/],
  ["down: pay", "down: pay\n        expects: [balanse]", 12, /Unknown tool "balanse"/],
  ["down: pay", "stale: pay", 11, /changes nothing/],
  ["down: pay", "interrupt: pay\n        times: 2", 12, /times applies only/],
  ["down: pay", "down: pay\n      - down: pay", 12, /Two tasks are named "a\/down:pay"/],
])("%j written as %j is a fault at line %i", async (right, wrong, line, message) => {
  const file = bench().write("suite.yaml", SUITE.replace(right, wrong));
  const error = await loadSuite(file, new AbortController().signal).catch((thrown) => thrown);
  expect(error.message).toContain(`suite.yaml:${line}:`);
  expect(error.message).toMatch(message);
});

test("bad usage is exit 2, before anything is run or written", async () => {
  const cli = bench();
  expect(await cli.refusal("trials", "missing.yaml")).toContain("There is no such file");
  expect(await cli.refusal(...cli.args, "--task", "b")).toContain('The suite has no task "b"');
  expect(await cli.refusal(...cli.args, "--k", "1001")).toContain("The most is 1000");
  expect(await cli.refusal(...cli.args, "--output", "-")).toContain("regular file");
  cli.writeSuite({ agent: { name: "clark", module: "agent.mjs" } });
  expect(await cli.refusal(...cli.args)).toContain("set name to clerk");
  cli.write("suite.yaml", SUITE.replace("expects", "expect").replace("state.", "stat."));
  expect(await cli.refusal(...cli.args)).toMatch(/suite\.yaml:7:.*suite\.yaml:9:/s);
  expect(cli.read(OUT)).toBe("");
});
