import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { scratch, session } from "./session.js";

const read = (file) => fs.readFileSync(file, "utf8");
const put = (file, text) => {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return file;
};

it.each([
  ["claude-code", ".claude/settings.json", "PreToolUse", "Bash", { timeout: 30, onFailure: "block" }],
  ["codex", ".codex/hooks.json", "PreToolUse", "Bash", { timeout: 30 }],
  ["gemini", ".gemini/settings.json", "BeforeTool", "run_shell_command", { timeout: 30_000 }],
])(
  "installs for %s a line that a shell runs from anywhere, and leaves no trace",
  async (host, name, event, tool, fields) => {
    const dev = await session(host);
    const version = "it's $HOME; `x`";
    expect((await dev.run(["hook", "install", host, "--agent", "dev", "--version", version])).code).toBe(0);
    const [handler] = JSON.parse(read(join(dev.dir, name))).hooks[event][0].hooks;
    expect(handler).toMatchObject({ type: "command", ...fields });

    const input = JSON.stringify(dev.payload(event, { tool_name: tool, tool_input: { command: "ls" } }));
    const shell = (line) =>
      spawnSync("/bin/sh", ["-c", line], { cwd: dev.home, env: { HOME: dev.home }, input }).status;
    expect(shell(handler.command)).toBe(0);
    expect(await dev.decisions()).toMatchObject([{ version, verdict: "execute" }]);
    expect(shell(handler.command.replace(process.execPath, join(dev.dir, "no-node")))).toBe(2);

    await dev.run(["hook", "uninstall", host]);
    expect(fs.existsSync(dirname(join(dev.dir, name)))).toBe(false);
  },
);

const THEIRS = '\ufeff{\r\n\t"model": "x",  "hooks": {"Stop": [], "PreToolUse": [{"hooks": [{"command": "lint"}]}]}}';

it("merges into linked settings once, and undoes that to the byte", async () => {
  const { run, home } = scratch();
  const file = put(join(home, "dotfiles/claude.json"), THEIRS);
  fs.chmodSync(file, 0o640);
  fs.mkdirSync(join(home, ".claude"));
  fs.symlinkSync(file, join(home, ".claude/settings.json"));
  const install = (...more) => run(["hook", "install", "claude-code", "--scope", "user", "--json", ...more]);

  expect((await install("--agent", "old")).stderr).toContain("There is no ledger");
  await install("--agent", "dev");
  const installed = read(file);
  expect(JSON.parse((await install("--agent", "dev")).stdout)).toEqual({ file, changed: false });
  expect(read(file)).toBe(installed);
  const ours = { hooks: [{ command: expect.stringContaining("--agent 'dev'") }] };
  expect(JSON.parse(installed)).toMatchObject({
    model: "x",
    hooks: { PreToolUse: [{ hooks: [{ command: "lint" }] }, ours] },
  });

  await run(["hook", "uninstall", "claude-code", "--scope", "user"]);
  expect(read(file)).toBe(THEIRS);
  expect(fs.statSync(file).mode & 0o777).toBe(0o640);
  expect(fs.readdirSync(dirname(file))).toEqual(["claude.json"]);
});

it("warns of a hook in another scope, and of hooks that are switched off", async () => {
  const { run, dir, home } = scratch();
  const hooks = { Stop: [{ hooks: [{ command: "rungs hook claude-code # rungs hook" }] }] };
  const user = put(join(home, ".claude/settings.json"), JSON.stringify({ hooks }));
  const local = put(join(dir, ".claude/settings.local.json"), '{"disableAllHooks": true}');
  const { stdout } = await run(["hook", "install", "claude-code", "--agent", "dev"]);
  expect(stdout).toContain(`${user} has the hook too`);
  expect(stdout).toContain(`${local} sets disableAllHooks`);
});

it("keeps what was added since, and writes no token", async () => {
  const { run, dir } = scratch();
  const env = { RUNGS_TOKEN: "rungs_secret", RUNGS_URL: "https://rungs.example.com" };
  await run(["hook", "install", "gemini", "--agent", "dev"], { env });
  const file = join(dir, ".gemini/settings.json");
  expect(read(file)).toContain("--url 'https://rungs.example.com'");
  expect(read(file)).not.toContain("secret");
  const settings = JSON.parse(read(file));
  settings.hooks.AfterTool[0].hooks.push({ command: "mine" });
  put(file, JSON.stringify({ ...settings, theme: "dark" }));
  await run(["hook", "uninstall", "gemini"]);
  expect(JSON.parse(read(file))).toEqual({ theme: "dark", hooks: { AfterTool: [{ hooks: [{ command: "mine" }] }] } });
});

it.each([
  ['{ // mine\n"a": 1 }', [], /left as it is: it is not plain JSON/],
  ['{"hooks": {"Stop": {}}}', [], /"hooks.Stop" is not a list/],
  ["{}", ["--db", "postgres://me:secret@db.example.com/rungs"], /password/],
])("leaves %j alone, given %j", async (text, flags, why) => {
  const { run, dir } = scratch();
  const file = put(join(dir, ".codex/hooks.json"), text);
  const { code, stderr } = await run(["hook", "install", "codex", "--agent", "dev", ...flags]);
  expect({ code, stderr, text: read(file) }).toEqual({ code: 2, stderr: expect.stringMatching(why), text });
});
