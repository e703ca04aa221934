import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, it, onTestFinished } from "vitest";
import { COMMAND } from "../support/cli.js";
import { POLICY, session } from "./session.js";

const FILES = fileURLToPath(
  new URL("../../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", import.meta.url),
);
const PROXY = ["mcp", "--agent", "dev", "--wait", "0", "--"];

it("leaves one decision, the proxy's, for a call that passes both", async () => {
  const dev = await session("claude-code", { policy: POLICY.replace("[mcp_*]", "[mcp_*, write_file]") });
  const files = { command: process.execPath, args: [COMMAND, ...PROXY, process.execPath, FILES, dev.dir] };
  dev.write(".mcp.json", JSON.stringify({ mcpServers: { files } }));
  const client = new Client({ name: "scripted-host", version: "1" });
  await client.connect(new StdioClientTransport({ ...files, cwd: dev.dir, env: { HOME: dev.home }, stderr: "ignore" }));
  onTestFinished(() => client.close());

  const args = { path: join(dev.dir, "note.txt"), content: "hello" };
  const use = async () => {
    const hook = await dev.call("mcp__files__write_file", args, { mcp_server: { name: "files", source: "project" } });
    expect(hook).toMatchObject({ code: 0, stdout: "" });
    await client.callTool({ name: "write_file", arguments: args });
    expect((await hook.ran()).code).toBe(0);
  };
  await use();
  expect(existsSync(args.path)).toBe(false);
  await dev.rungs.review((await dev.decisions())[0].id, { answer: "approve" });
  await use();
  expect(readFileSync(args.path, "utf8")).toBe("hello");
  expect(await dev.decisions()).toMatchObject([{ tool: "write_file", state: "succeeded" }]);
});

it("stands aside for no look-alike", async () => {
  const env = {};
  const dev = await session("claude-code", { env, flags: ["--proxied", "remote"] });
  for (const folder of ["bin", "other"]) mkdirSync(join(dev.dir, folder));
  symlinkSync(COMMAND, join(dev.dir, "bin/rungs"));
  env.PATH = [join(dev.dir, "bin"), process.env.PATH].join(delimiter);
  writeFileSync(join(dev.dir, "other/rungs"), "#!/bin/sh");
  const mcpServers = {
    genuine: { command: "rungs", args: PROXY },
    namesake: { command: "other/rungs", args: PROXY },
    mention: { command: "echo", args: [COMMAND, ...PROXY] },
    elsewhere: { command: "rungs", args: ["--db=other.db", ...PROXY] },
    preloaded: { command: "rungs", args: PROXY, env: { NODE_OPTIONS: "--require ./other.js" } },
  };
  dev.write(".mcp.json", JSON.stringify({ mcpServers }));
  const said = async (name, fields) => (await dev.call(`mcp__${name}__write`, {}, fields)).said;

  const names = [...Object.keys(mcpServers), "remote", "remote__other"];
  const answers = await Promise.all(names.map((name) => said(name)));
  expect(names.filter((_, at) => answers[at] !== "ask")).toEqual(["genuine", "remote"]);
  expect(await said("genuine", { mcp_server: { name: "genuine", source: "plugin" } })).toBe("ask");
});

it("knows the proxy from Codex's configuration and from what Gemini CLI says of it", async () => {
  const [codex, gemini] = [await session("codex"), await session("gemini")];
  const launch = { command: process.execPath, args: [COMMAND, ...PROXY] };
  mkdirSync(join(codex.dir, ".codex"));
  const fields = Object.entries(launch).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  codex.write(".codex/config.toml", ["[mcp_servers.files]", ...fields].join("\n"));
  expect(await codex.call("mcp__files__write", {})).toMatchObject({ code: 0, stdout: "" });
  const mcp_context = { server_name: "files", tool_name: "write", ...launch };
  expect(await gemini.call("mcp_files_write", {}, { mcp_context })).toMatchObject({ code: 0, stdout: "" });
  expect([await codex.decisions(), await gemini.decisions()]).toEqual([[], []]);
});

it("keeps the host's own prompt for a proxy that only observes", async () => {
  const policy = POLICY.replace("inferred_reviews: true", "mode: observe");
  const dev = await session("claude-code", { policy, flags: ["--proxied", "files"] });
  expect(await dev.call("mcp__files__write", {})).toMatchObject({ code: 0, stdout: "" });
});
