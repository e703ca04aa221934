import { chmodSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { expect, it, onTestFinished } from "vitest";
import { session } from "./session.js";

const blocked = (why) => ({ code: 2, said: "deny", stderr: expect.stringMatching(why) });

it.each([
  ["claude-code", "", /not a JSON object/],
  ["codex", '{"hook_event_name":', /not a JSON object/],
  ["gemini", '{"hook_event_name":"PreToolUse"}', /does not know PreToolUse/],
  ["claude-code", '{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash"}', /tool_input/],
  ["codex", "oversized", /over 32 MiB/],
])("blocks in the form of %s on the input %s", async (host, text, why) => {
  const dev = await session(host);
  const input = text === "oversized" ? " ".repeat(33 * 2 ** 20) : text;
  const { code, stdout, stderr } = await dev.feed(input);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(why) });
  const reason = stderr.trim();
  const claudes = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
  expect(JSON.parse(stdout)).toEqual(
    host === "gemini" ? { decision: "deny", reason } : { hookSpecificOutput: claudes },
  );
  expect(await dev.decisions()).toEqual([]);
});

it("blocks on a mistake in its options, on arguments past the limit and without a ledger", async () => {
  const dev = await session();
  expect(await dev.shell("ls", {}, ["--wiat", "3"])).toMatchObject(blocked(/--wiat/));
  expect(await dev.shell("ls", {}, ["--db", "none.db"])).toMatchObject(blocked(/no ledger/));
  expect(await dev.shell("x".repeat(2 ** 20))).toMatchObject(blocked(/1 MiB/));
  expect(await dev.run(["hook", "cursor", "--agent", "dev"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Name the host"),
  });
});

it("only warns at the end of a turn, where a block would set the agent going again", async () => {
  const dev = await session();
  expect(await dev.send("Stop", {}, ["--wiat"])).toMatchObject({ code: 1, stdout: "" });
});

it("blocks at its deadline when the ledger is locked, or its input never ends", async () => {
  const dev = await session("claude-code", { spawn: true });
  const other = new DatabaseSync(dev.db);
  onTestFinished(() => other.close());
  other.exec("BEGIN IMMEDIATE");
  const silent = dev.start(["hook", "codex", "--agent", "dev", "--timeout", "0.5"]).finished;
  expect(await dev.shell("ls", {}, ["--timeout", "0.5"])).toMatchObject(blocked(/no answer in 0.5 seconds/));
  expect((await silent).code).toBe(2);
});

it("blocks when the server is not Rungs, or is gone", async () => {
  const other = createServer((_, response) => response.end('{"verdict":"execute"}'));
  await new Promise((done) => other.listen(0, "127.0.0.1", done));
  const flags = ["--url", `http://127.0.0.1:${other.address().port}`];
  const dev = await session("gemini", { flags, env: { RUNGS_TOKEN: "token" } });
  const wrong = await dev.shell("ls");
  await new Promise((done) => other.close(done));
  expect(wrong).toMatchObject(blocked(/not as Rungs does/));
  expect(await dev.shell("ls")).toMatchObject(blocked(/cannot be reached/));
});

it("blocks on a crash", async () => {
  const env = {};
  const dev = await session("claude-code", { env, spawn: true });
  const crash = 'process.stdin.on("end", () => setImmediate(() => { throw new Error("scripted crash"); }));';
  env.NODE_OPTIONS = `--require ${dev.write("crash.cjs", crash)}`;
  expect(await dev.shell("ls")).toMatchObject(blocked(/scripted crash/));
});

it("keeps a private code cache, and replaces one that is damaged or that others can write", async () => {
  const dev = await session("claude-code", { coldCache: true, spawn: true });
  await dev.shell("ls");
  const folder = join(dev.home, ".local/state/rungs/code");
  const cache = join(folder, readdirSync(folder)[0]);
  const replaced = async () => {
    const before = statSync(cache).ino;
    expect((await dev.shell("ls")).said).toBe("allow");
    expect(statSync(cache).mode & 0o777).toBe(0o600);
    return statSync(cache).ino !== before;
  };
  expect(await replaced()).toBe(false);
  writeFileSync(cache, readFileSync(cache).fill(7, 5000, 50_000));
  expect(await replaced()).toBe(true);
  chmodSync(cache, 0o666);
  writeFileSync(join(folder, "of-an-old-install"), "");
  utimesSync(join(folder, "of-an-old-install"), 0, 0);
  expect(await replaced()).toBe(true);
  expect(readdirSync(folder)).toHaveLength(1);
});
