import { mkdirSync, readdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { logs, pairs } from "../otel/helpers.js";
import { newPostgresDb } from "../support/postgres.js";
import { openOverHttp } from "../support/server.js";
import { POLICY, session } from "./session.js";

const states = async (dev) => (await dev.decisions()).map(({ state }) => state);

describe("a verdict", () => {
  it("runs the same command again and again, and records each result", async () => {
    const dev = await session("claude-code", { spawn: true });
    const [first, second] = await Promise.all([dev.shell("ls"), dev.shell("ls")]);
    expect([first, second]).toMatchObject(Array(2).fill({ code: 0, said: "allow", stderr: "" }));
    await first.ran({ tool_response: { stdout: `a\0${"b".repeat(2e6)}` } });
    await second.ran({ error: "Exit code 1" }, "PostToolUseFailure");
    const results = (await dev.decisions()).map(({ result }) => result);
    expect(results).toContainEqual(expect.objectContaining({ status: "failed", output: "Exit code 1" }));
    expect(results.find(({ status }) => status === "succeeded").output.stdout).toMatch(/^a\uFFFDb{1998} \[cut short]$/);
  });

  it("blocks a shadowed call and says that it did not run", async () => {
    const dev = await session();
    const stderr = expect.stringContaining("Write did NOT run");
    expect(await dev.call("Write", { file_path: "a" })).toMatchObject({ code: 2, said: "deny", stderr });
  });

  it("abstains in observe mode, where only a stop blocks", async () => {
    const dev = await session("claude-code", { policy: POLICY.replace("inferred_reviews: true", "mode: observe") });
    expect(await dev.shell("make")).toMatchObject({ code: 0, stdout: "" });
    await dev.rungs.stop({ agent: "dev" });
    expect(await dev.shell("ls")).toMatchObject({ code: 2, said: "deny" });
  });

  it("is lowered by denials only until the user speaks again", async () => {
    const dev = await session();
    await Promise.all([1, 2, 3].map((n) => dev.call("Unknown", { n })));
    expect((await dev.shell("ls")).said).toBe("ask");
    await dev.speak();
    expect((await dev.shell("ls")).said).toBe("allow");
  });

  it("is given the files that a tool names, with links followed, and those to protect", async () => {
    const dev = await session("codex");
    mkdirSync(join(dev.dir, "src"));
    symlinkSync("../.rungs/new.db", join(dev.dir, "src/link"));
    const command =
      "*** Begin Patch\n*** Update File: a.ts\n*** Move to: link\n@@\n+x\n*** Delete File: ../b\r\n*** End Patch";
    await dev.call("apply_patch", { command }, { cwd: join(dev.dir, "src") });
    await dev.shell("ls");
    const [patch, shell] = await dev.decisions();
    expect(patch).toMatchObject({ tool: "apply_patch", args: { command } });
    const paths = ["src/a.ts", ".rungs/new.db", "b"].map((path) => join(dev.dir, path));
    expect(patch.context).toMatchObject({ host: "codex", cwd: join(dev.dir, "src"), project: dev.dir, paths });
    expect(shell.context.paths).toEqual([]);
    const own = [".rungs", "rungs.yaml", ".codex/hooks.json"].map((path) => join(dev.dir, path));
    const users = [".codex/hooks.json", ".local/state/rungs"].map((path) => join(dev.home, path));
    expect(shell.context.protected).toEqual(expect.arrayContaining([...own, ...users]));
  });
});

it("takes a command's folder only from a field that its host obeys", async () => {
  for (const [host, tool, folder] of [
    ["claude-code", "Bash", ""],
    ["gemini", "run_shell_command", "a"],
    ["codex", "Bash", "b"],
  ]) {
    const dev = await session(host);
    await dev.call(tool, { command: "ls", dir_path: "a", workdir: "b" });
    expect(await dev.decisions()).toMatchObject([{ context: { cwd: join(dev.dir, folder) } }]);
  }
});

describe("the host's own prompt", () => {
  it.each(["claude-code", "gemini"])("makes evidence of a refusal and of a later approval in %s", async (host) => {
    const dev = await session(host);
    await dev.speak();
    expect(await dev.shell("make")).toMatchObject({ code: 0, said: "ask" });
    await dev.speak();
    const again = await dev.shell("make");
    expect(again.said).toBe("ask");
    expect(await again.ran()).toMatchObject({ code: 0, stdout: "", stderr: "" });
    await dev.stop();
    expect(await dev.decisions()).toMatchObject([
      { state: "rejected", review: { inferred: true }, evidence: { good: false } },
      { state: "succeeded", rule: "own_prompt", review: { inferred: true }, evidence: { good: true } },
    ]);
    expect((await dev.rungs.listRuns()).items.map(({ ended_at }) => ended_at)).toEqual(
      Array(2).fill(expect.any(String)),
    );
  });

  it("does not count the tool's own time as time spent reading", async () => {
    const dev = await session("claude-code", { policy: POLICY.replace("min_review: 0s", "min_review: 1s") });
    await (await dev.shell("make")).ran({ duration_ms: 600_000 });
    expect(await dev.decisions()).toMatchObject([{ review: { seconds: 0 }, evidence: { good: null } }]);
  });

  it("takes a call that was changed at the prompt for no approval", async () => {
    const dev = await session();
    await (await dev.shell("make clean")).ran({ tool_input: { command: "make" } });
    expect(await dev.decisions()).toMatchObject([{ evidence: { good: false } }]);
  });

  it("leaves a subagent's prompt open until that subagent stops", async () => {
    const dev = await session();
    await dev.shell("make", { agent_id: "a1" });
    await dev.stop();
    expect(await states(dev)).toEqual(["held"]);
    await dev.send("SubagentStop", { agent_id: "a1" });
    expect(await states(dev)).toEqual(["rejected"]);
  });

  it("closes the prompts of a session whose host went away", async () => {
    const dev = await session();
    await dev.shell("make");
    const state = join(dev.home, ".local/state/rungs/hooks");
    for (const name of readdirSync(state, { recursive: true })) utimesSync(join(state, name), 0, 0);
    await dev.stop({ session_id: "s2" });
    expect(await states(dev)).toEqual(["rejected"]);
  });

  it("leaves a call that was cut short unknown, and says how to get past it", async () => {
    const dev = await session();
    await dev.shell("ls");
    await dev.call("Read", { file_path: "a" });
    await dev.speak();
    expect((await dev.call("Read", { file_path: "a" })).said).toBe("allow");
    const { said, stderr } = await dev.shell("ls");
    expect([said, ...(await states(dev))]).toEqual(["deny", "unknown", "unknown", "released", "denied"]);
    const [, id, status] = stderr.match(/`rungs settle (\w+) (\w+)`/);
    await dev.rungs.settle(id, { status });
    expect((await dev.shell("ls")).said).toBe("allow");
  });

  it("is not refused by the end of a subagent that has no name", async () => {
    const dev = await session();
    await dev.shell("make");
    await dev.send("SubagentStop");
    expect(await states(dev)).toEqual(["held"]);
  });

  it("counts each of several identical calls with no id that end together", async () => {
    const dev = await session("gemini");
    const calls = [await dev.shell("make"), await dev.shell("make"), await dev.shell("make")];
    await Promise.all(calls.map(({ ran }) => ran()));
    await dev.stop();
    expect(await states(dev)).toEqual(Array(3).fill("succeeded"));
  });

  it("forgets an old session even if the host never tells of a turn's end", async () => {
    const dev = await session();
    await dev.shell("make", { prompt_id: undefined });
    const state = join(dev.home, ".local/state/rungs/hooks");
    const names = () => readdirSync(state, { recursive: true });
    for (const name of names()) utimesSync(join(state, name), 0, 0);
    await dev.shell("make", { prompt_id: undefined, session_id: "s2" });
    expect(names().filter((name) => name.endsWith(".json"))).toHaveLength(1);
  });

  it("is not used where nobody would be asked, or where named people must approve", async () => {
    const dev = await session();
    const modes = ["bypassPermissions", "auto", "dontAsk"];
    const replies = await Promise.all([
      ...modes.map((permission_mode) => dev.shell(`make ${permission_mode}`, { permission_mode })),
      dev.shell("make", {}, ["--no-prompt"]),
      dev.shell("deploy"),
    ]);
    const stderr = expect.stringMatching(/has NOT run: it is waiting for a person.*rungs review dec_/);
    expect(replies).toMatchObject(Array(5).fill({ code: 2, said: "deny", stderr }));
  });
});

describe("a hold with no prompt", () => {
  it("passes once, edited, after an approval elsewhere, in a later turn and in other words", async () => {
    const dev = await session("codex");
    const make = (description) => dev.call("Bash", { command: "make all", description });
    expect(await make("Build")).toMatchObject({ code: 2, said: "deny" });
    await dev.stop();
    await dev.speak();
    const [held] = await dev.decisions();
    await dev.rungs.review(held.id, { answer: "approve", args: { command: "make lib" } });
    const passed = await make("Build it again");
    expect(passed.output.hookSpecificOutput).toMatchObject({
      permissionDecision: "allow",
      updatedInput: { command: "make lib" },
    });
    await passed.ran({ tool_input: { command: "make lib" } });
    expect((await make("Build")).said).toBe("deny");
    expect(await states(dev)).toEqual(["succeeded", "held"]);
  });

  it("gives the reviewer's reason for the rest of the turn, and is put to a person again in the next", async () => {
    const dev = await session("codex");
    await dev.shell("make");
    await dev.rungs.review((await dev.decisions())[0].id, { answer: "reject", reason: "Not today" });
    await dev.speak();
    expect((await dev.shell("make")).stderr).toContain("Not today");
    expect((await dev.shell("make")).stderr).toContain("Not today");
    await dev.speak();
    await dev.shell("make");
    expect(await states(dev)).toEqual(["rejected", "held"]);
  });

  it("loses its approval when the script that it runs has changed", async () => {
    const dev = await session("codex");
    dev.write("deploy.sh", "echo staging");
    await dev.shell("sh deploy.sh");
    await dev.rungs.review((await dev.decisions())[0].id, { answer: "approve" });
    dev.write("deploy.sh", "echo production");
    expect((await dev.shell("sh deploy.sh", { tool_use_id: "use-1" })).said).toBe("deny");
    expect(await states(dev)).toEqual(["approved", "held"]);
  });

  it("is not released if the script changes while the hook waits", async () => {
    const dev = await session("codex");
    dev.write("deploy.sh", "echo staging");
    const waiting = dev.shell("sh deploy.sh", {}, ["--wait", "100"]);
    const [held] = await vi.waitUntil(async () => (await dev.decisions()).length && dev.decisions(), 60_000);
    dev.write("deploy.sh", "echo production");
    await dev.rungs.review(held.id, { answer: "approve" });
    expect(await waiting).toMatchObject({ code: 2, stderr: expect.stringContaining("no longer applies") });
  });

  it("waits for an answer", async () => {
    const dev = await session("codex");
    const waiting = dev.shell("make", {}, ["--wait", "100"]);
    const [held] = await vi.waitUntil(async () => (await dev.decisions()).length && dev.decisions(), 60_000);
    await dev.rungs.review(held.id, { answer: "approve" });
    expect(await waiting).toMatchObject({ code: 0, stdout: "" });
    expect(await states(dev)).toEqual(["released"]);
  });

  it("is not released with an edit that Gemini CLI would undo", async () => {
    const dev = await session("gemini", { flags: ["--no-prompt"] });
    const make = () => dev.call("run_shell_command", { command: "make", dir_path: "/" });
    await make();
    await dev.rungs.review((await dev.decisions())[0].id, { answer: "approve", args: { command: "make" } });
    expect(await make()).toMatchObject({ code: 2, stderr: expect.stringContaining("took dir_path out") });
  });
});

it("works on PostgreSQL", async () => {
  const db = newPostgresDb();
  const dev = await session("claude-code", { db, flags: ["--db", db], spawn: true });
  await (await dev.shell("make")).ran();
  expect(await states(dev)).toEqual(["succeeded"]);
});

it("records one answer when Claude Code's log tells of it too, before or after the hook", async () => {
  const env = {};
  const dev = await session("claude-code", { env });
  const rungs = await openOverHttp({ policy: join(dev.dir, "rungs.yaml"), identity: { name: "ana", role: "admin" } });
  const { token } = await rungs.createToken({ name: "laptop", role: "agent", agents: ["dev"] });
  Object.assign(env, { RUNGS_URL: rungs.url, RUNGS_TOKEN: token });
  const log = async (tool_use_id, decision, source) => {
    const attributes = pairs({ "event.name": "tool_decision", tool_use_id, decision, source });
    const body = JSON.stringify(logs({ body: { stringValue: "claude_code.tool_decision" }, attributes }));
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    expect(await (await fetch(`${rungs.url}/v1/logs`, { method: "POST", headers, body })).json()).toEqual({});
  };
  const seen = async () => (await rungs.listDecisions()).items.map(({ state, evidence }) => [state, evidence.good]);
  const calls = {};
  for (const name of ["ran", "refused", "cut", "changed", "late"]) {
    calls[name] = await dev.shell(`make ${name}`, { tool_use_id: name });
  }
  for (const name of ["ran", "cut", "changed"]) await log(name, "accept", "user_temporary");
  await log("refused", "reject", "user_reject");
  expect((await seen()).map(([state]) => state)).toEqual(["released", "rejected", "released", "released", "held"]);

  const ends = [
    await calls.ran.ran(),
    await calls.changed.ran({ tool_input: { command: "make" } }),
    await calls.late.ran(),
    await dev.stop(),
  ];
  await log("late", "accept", "user_temporary");
  expect(ends).toMatchObject(Array(4).fill({ code: 0, stderr: "" }));
  const ran = ["succeeded", true];
  expect(await seen()).toEqual([ran, ["rejected", false], ["unknown", true], ran, ran]);
  expect((await rungs.listEvents()).items.filter(({ type }) => type === "decision.reviewed")).toHaveLength(5);
});

it("works against a server, and keeps an approval that it could not report at once", async () => {
  const local = await session();
  const rungs = await openOverHttp({ policy: join(local.dir, "rungs.yaml"), identity: { name: "ana", role: "admin" } });
  const { token } = await rungs.createToken({ name: "laptop", role: "agent", agents: ["dev"] });
  const env = { RUNGS_TOKEN: token };
  const dev = await session("claude-code", { flags: ["--url", rungs.url, "--version", "v2"], env, spawn: true });
  await (await dev.shell("ls")).ran();
  const asked = await dev.shell("make");
  env.RUNGS_TOKEN = "wrong";
  expect(await asked.ran()).toMatchObject({ code: 2, stderr: expect.stringContaining("The tool ran, but") });
  env.RUNGS_TOKEN = token;
  await dev.stop();
  expect((await rungs.listDecisions()).items).toMatchObject([
    { state: "succeeded", version: "v2", requested_by: "laptop" },
    { state: "succeeded", evidence: { good: true } },
  ]);
  expect(await dev.decisions()).toEqual([]);
});
