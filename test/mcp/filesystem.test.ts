import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { open } from "rungs";
import { expect, onTestFinished, test } from "vitest";
import { listTools } from "../../src/adapters/mcp/list-tools.js";
import { COMMAND, workspace } from "../support/cli.js";
import { server } from "../support/server.js";
import { desk, eventually, FILESYSTEM, textOf } from "./helpers.js";

test.each([
  { name: "v1 client, embedded", Client: ClientV1, Stdio: StdioV1, remote: false },
  { name: "v2 client, against a server", Client: ClientV2, Stdio: StdioV2, remote: true },
])("server-filesystem writes only with leave: $name", async ({ Client, Stdio, remote }) => {
  const { rungs, db, files, launch, decisions } = await desk();
  const door = remote ? ["--url", (await server({ db })).url] : [];
  const { token } = await rungs.createToken({ role: "agent", name: "proxy", agents: ["coder"] });
  const proxy = launch(...door, "--wait", "0", "--", process.execPath, FILESYSTEM, files);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new Stdio({ ...proxy, env: { ...proxy.env, RUNGS_TOKEN: token }, stderr: "ignore" }));
  onTestFinished(() => client.close());
  // The client now checks each result against its tool's output schema.
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("write_file");
  const path = join(files, "note.txt");
  const write = (content, run) =>
    client.callTool({ name: "write_file", arguments: { path, content }, _meta: { "rungs/run": run } });
  const edit = { agent: "coder", action: "edit", reason: "test" };

  const shadowed = await write("one", "earlier");
  expect(shadowed).toMatchObject({ isError: true, _meta: { "rungs/decision": { verdict: "shadow" } } });
  expect(textOf(shadowed)).toContain("did NOT run");
  expect(existsSync(path)).toBe(false);

  await rungs.promote({ ...edit, grant: true, to: "advisory" });
  const { id, verdict } = (await write("two"))._meta["rungs/decision"];
  expect([verdict, existsSync(path)]).toEqual(["hold", false]);
  await rungs.review(id, { answer: "approve" });
  expect((await write("two")).isError).toBeUndefined();
  expect(readFileSync(path, "utf8")).toBe("two");
  rmSync(path);
  expect((await write("two"))._meta["rungs/decision"].verdict).toBe("hold");
  expect(existsSync(path)).toBe(false);

  await rungs.promote({ ...edit, grant: true, to: "autonomous" });
  await write("three", "later");
  await rungs.demote({ ...edit, to: "shadow" });
  expect((await write("four", "later")).isError).toBe(true);
  expect(textOf(await client.callTool({ name: "read_text_file", arguments: { path } }))).toBe("three");
  expect((await decisions({ action: "edit" })).map(({ state }) => state)).toEqual([
    "shadowed",
    "succeeded",
    "held",
    "succeeded",
    "shadowed",
  ]);
});

test("lists a server's tools for a draft, and says why it cannot", async () => {
  const files = workspace().dir;
  expect(await listTools({ command: [process.execPath, FILESYSTEM, files] })).toContainEqual({
    name: "write_file",
    description: expect.stringContaining("overwrite"),
  });
  await expect(listTools({ command: [join(files, "absent")] })).rejects.toThrow(/could not be started/);
  await expect(listTools({ url: "file:///tmp" })).rejects.toThrow(/must be http/);
});

test("the configuration in the docs lets reads run and has writes wait for a review", async () => {
  const { cli, files, launch } = await desk();
  const page = readFileSync(new URL("../../docs/integrations/mcp.md", import.meta.url), "utf8");
  const block = (language) => page.split(`\`\`\`${language}\n`)[1].split("```")[0];
  cli.write("rungs.yaml", block("yaml"));
  const args = JSON.parse(block("json")).mcpServers.files.args.map((word) => word.replace(/^\/project/, cli.dir));
  // The installed copy stands in for the one that npx would fetch.
  args.splice(args.indexOf("npx"), 3, process.execPath, FILESYSTEM);
  const client = new ClientV2({ name: "test", version: "1" });
  await client.connect(new StdioV2({ ...launch(), args: [COMMAND, ...args], stderr: "ignore" }));
  onTestFinished(() => client.close());
  const rungs = await open({ db: join(cli.dir, ".rungs/rungs.db") });
  onTestFinished(() => rungs.close());

  const written = client.callTool({ name: "write_file", arguments: { path: join(files, "a.txt"), content: "a" } });
  const list = async () => textOf(await client.callTool({ name: "list_directory", arguments: { path: files } }));
  const id = await eventually(async () => (await rungs.listDecisions({ state: "held" })).items[0].id);
  expect(await list()).toBe("");
  await rungs.review(id, { answer: "approve" });
  await written;
  expect(await list()).toContain("a.txt");
});
