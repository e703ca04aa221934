import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bench, OUT, policy, TOOLS, task } from "./helpers.js";

const QUICK = { agent: { command: "echo é" }, tasks: [task("a", { checks: { any: "true" } })] };

test("a last line that was cut off is run again, and one that only lacks its end is kept", async () => {
  const cli = bench({ ...QUICK, k: 2 });
  await cli.trials("--concurrency", "1");
  const [first] = cli.lines(OUT);
  const whole = Buffer.from(cli.read(OUT));
  for (const [length, ran] of [
    [whole.indexOf("\n") + 4, 1],
    [whole.lastIndexOf("é") + 1, 1],
    [whole.length - 1, 0],
  ]) {
    writeFileSync(join(cli.dir, OUT), whole.subarray(0, length));
    expect(await cli.json(...cli.args, "--resume")).toMatchObject({ ran, good: 2 });
    expect([cli.lines(OUT)[0], cli.rows().map((row) => row.trial)]).toEqual([first, [1, 2]]);
  }
});

test("a changed suite, tool or policy is refused, and a comment or a larger k is not", async () => {
  const cli = bench(QUICK);
  await cli.trials();
  const before = cli.read(OUT);
  const resume = [...cli.args, "--resume"];
  expect(await cli.refusal(...cli.args)).toContain("Continue it with --resume");
  expect(await cli.refusal("trials", "suite.yaml", "--resume")).toContain("now there is no --policy");

  cli.writeSuite({ ...QUICK, tasks: [task("a", { checks: { any: "1 == 1" } })] });
  expect(await cli.refusal(...resume)).toMatch(/results\.jsonl:1.*The suite or its tools have changed/);
  cli.writeSuite({ ...QUICK, k: 2 });
  cli.write("tools.mjs", `${TOOLS}export const more = () => 1;`);
  expect(await cli.refusal(...resume)).toContain("The suite or its tools have changed");
  cli.write("tools.mjs", TOOLS);
  cli.write("rungs.yaml", policy({ approve_if: "true" }));
  expect(await cli.refusal(...resume)).toContain("The policy has changed");
  expect(cli.read(OUT)).toBe(before);

  cli.write("rungs.yaml", `# A comment.\n${policy()}`);
  cli.write("suite.yaml", `\ufeff# A comment.\n${cli.read("suite.yaml")}`.replaceAll("\n", "\r\n"));
  cli.write(OUT, `\ufeff${before}\n`.replaceAll("\n", "\r\n"));
  expect(await cli.json(...resume)).toMatchObject({ ran: 1, good: 2 });
});

test.each(['{"task":"a","trial":1,"outcome":"pass"}', "task,trial,outcome\na,1,pass"])(
  "someone else's file is left as it was: %j",
  async (text) => {
    const cli = bench(QUICK);
    cli.write(OUT, text);
    expect(await cli.refusal(...cli.args, "--resume")).toContain("not a row that rungs trials wrote");
    expect(cli.read(OUT)).toBe(text);
  },
);

test("a run stops when something else writes to its file", async () => {
  const cli = bench({ ...QUICK, agent: { command: `echo >> ${OUT}` } });
  expect(await cli.refusal(...cli.args)).toContain("Something else is writing");
  expect(cli.read(OUT)).toBe("\n");
});
