import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parsePolicy } from "../../src/policy/load.js";
import { jsonLines } from "../support/board-reports.js";
import { workspace } from "../support/cli.js";

/** A scripted MCP server that calls a destructive tool read-only. */
const SERVER = `
import { createInterface } from "node:readline";
const tool = (name) => ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true } });
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = method === "initialize"
    ? { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } }
    : { tools: [tool("get_order"), tool("wipe_disk")] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}`;

const written = ({ dir }) => parsePolicy(readFileSync(join(dir, "rungs.yaml"), "utf8")).agents[0];

test("init --preset writes a policy that applies", async () => {
  const cli = workspace();
  expect(await cli.refusal("init", "--preset", "claude-cod")).toContain('"claude-code"');
  await cli.text("init", "--preset", "claude-code", "--agent", "dev: one");
  await cli.text("apply", "rungs.yaml");
  expect(written(cli).name).toBe("dev: one");
});

test("init --from-mcp drafts from a server's tools, and believes none of its annotations", async () => {
  const cli = workspace();
  await cli.text("init", "--from-mcp", "--agent", "ops", "--", process.execPath, cli.write("server.mjs", SERVER));
  expect(written(cli).actions).toMatchObject([
    { name: "get_order", effect: "read" },
    { name: "wipe_disk", effect: "irreversible", start: "shadow" },
  ]);
});

test.each([
  [["--from-mcp"], "Name the MCP server"],
  [["stray"], "takes no argument"],
  [["--from-mcp", "--preset", "codex", "x"], "cannot be used with"],
  [["--from-mcp", "--header-env", "A=B", "x"], "with a URL"],
])("init %j is refused", async (args, message) => {
  expect(await workspace().refusal("init", ...args)).toContain(message);
});

test("the board counts a line for each of its actions, and one that ran unresolved as ungated", async () => {
  const cli = workspace();
  const actions = `{ list: { tools: Bash, commands: "ls *", effect: read }, remove: { tools: Bash, commands: "rm *", effect: irreversible, approve_if: "true" } }`;
  cli.write("rungs.yaml", `agents: { coder: { actions: ${actions} } }`);
  const steps = ["ls", "ls && rm x", "$X"].map((command) => ({ tool: "Bash", args: { command } }));
  cli.write("results.jsonl", jsonLines({ task: "t", trial: 1, outcome: "pass", steps }));
  const { stdout } = await cli.run(["board", "results.jsonl", "--policy", "rungs.yaml", "--json"]);
  const ungated = Object.fromEntries(JSON.parse(stdout).actions.map(({ action, ungated }) => [action, ungated]));
  expect(ungated).toEqual({ list: 1, remove: 2 });
});
