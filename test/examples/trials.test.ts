import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";

const MANUAL = readFileSync(new URL("../../docs/trials.md", import.meta.url), "utf8");

function block(language: string) {
  return MANUAL.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
}

function example() {
  const cli = workspace({ fresh: true });
  cpSync(new URL("../../examples/trials", import.meta.url), cli.dir, { recursive: true });
  return cli;
}

test("the example runs as its manual says, from trials to verdicts and traces", async () => {
  const cli = example();
  const [trials, board] = [...block("sh").matchAll(/^npx rungs (.*)$/gm)].map(([, line]) => line.split(" "));
  expect(await cli.text(...trials)).toBe(block("text"));

  const { overall, actions, systems } = await cli.json(...board);
  expect(actions).toMatchObject([
    { action: "order.lookup", verdict: "hold", ungated: 0 },
    { action: "refund.issue", verdict: "hold", ungated: 0, failed: [{ task: "partial-refund", trial: "4" }] },
    { action: "ticket.escalate", verdict: "promote", ungated: 0, tasks: 3 },
  ]);
  expect(Object.values(overall.carries)).toMatchObject(Array(6).fill({ count: 56, of: 56 }));
  expect(new Set(systems[0].queue.map(({ flag }) => flag))).toEqual(new Set(["failed", "sample"]));

  // The failed trace, and a passing one of the same task.
  const page = readFileSync(join(cli.dir, "board.html"), "utf8").replaceAll(/&quot;|&#34;/g, '"');
  expect(page).toContain("One item of order A1 is missing.");
  expect(page).toMatch(/"refunded": ?40/);
  expect(page).toMatch(/"refunded": ?15/);
}, 300_000);

test("the manual's suite, tools and agent work together", async () => {
  const cli = workspace({ fresh: true });
  const [tools, agent] = [...MANUAL.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  cli.write("suite.yaml", block("yaml"));
  cli.write("tools.mjs", tools);
  cli.write("agent.mjs", agent);
  const { stdout } = await cli.run(["trials", "suite.yaml", "--k", "2", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ good: 4, bad: 0, errored: 0 });
});
