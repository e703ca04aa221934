import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { serverInToml } from "../../src/adapters/hook/hosts/codex-config.js";
import { pathsOf } from "../../src/adapters/hook/paths.js";
import { scratch } from "./session.js";

it.each([
  ["Edit", { file_path: "a.ts", old_string: "/etc/x" }, ["a.ts"]],
  ["NotebookEdit", { notebook_path: "deep/n.ipynb" }, ["real/inner/n.ipynb"]],
  ["Write", { file_path: "deep/../x" }, ["real/x", "x"]],
  ["mcp__fs__move", { source: "a", destination: "b", edits: [{ filePath: "c" }], paths: ["d"] }, ["a", "b", "c", "d"]],
  ["mcp__run__code", { source: "one\ntwo", file: "https://example.com/a" }, []],
  ["Glob", { pattern: "../.rungs/**/*.db", path: "real" }, ["real", ".rungs"]],
  ["read_many_files", { include: ["*.md", "real/a.txt"] }, [".", "real/a.txt"]],
])("finds the files of %s %j", (tool, input, files) => {
  const { dir } = scratch();
  mkdirSync(join(dir, "real/inner"), { recursive: true });
  symlinkSync(join(dir, "real/inner"), join(dir, "deep"));
  expect(pathsOf(tool, input, dir)).toEqual(files.map((file) => join(dir, file)));
});

it("refuses a loop of links", () => {
  const { dir } = scratch();
  symlinkSync("loop", join(dir, "loop"));
  expect(() => pathsOf("Read", { file_path: "loop" }, dir)).toThrow(/loop of links/);
});

it.each([
  `[mcp_servers.files]\ncommand = "rungs" # ours\nargs = [\n  "mcp", 'a]#b',\n]\nstartup_timeout_sec = 1.5\n[mcp_servers.files.env]\nA = "1"`,
  `[[x]]\nn = 1\n[mcp_servers]\n"files" = { command = 'rungs', args = ["mcp", "a]#b"], env = { A = "1" } }\n`,
  `mcp_servers.files.command = "rungs"\r\nmcp_servers.files.args = ["mcp", "a]\\u0023b"]\r\nmcp_servers.files.env.A = "1"`,
])("reads a server of Codex from %j", (text) => {
  expect(serverInToml(text, "files")).toMatchObject({ command: "rungs", args: ["mcp", "a]#b"], env: { A: "1" } });
});

it("takes no server from a comment, from inside a string or from a broken file", () => {
  const table = '[mcp_servers.files]\ncommand = "rungs"';
  expect(serverInToml(`${table}\ncommand = "other"`, "files")).toBeUndefined();
  expect(serverInToml(`note = """\n${table}\n"""\n# [mcp_servers.files]\ncommand = "rungs"`, "files")).toBeUndefined();
});
