import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { answer } from "../../src/adapters/hook/answer.js";
import { claudeCode } from "../../src/adapters/hook/hosts/claude-code.js";
import { readOptions } from "../../src/adapters/hook/options.js";
import { settingOf } from "../../src/adapters/hook/setting.js";
import { presetPolicy } from "../../src/policy/presets/preset.js";
import { COMMAND } from "../support/cli.js";
import { POLICY, scratch, session } from "./session.js";

/** Turns of five `npm test` prompts each, in this process, since hundreds of processes would take a minute. */
async function developer(approves) {
  const dev = await session("claude-code", { policy: presetPolicy("claude-code", "dev") });
  for (const [name, value] of Object.entries(dev.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const setting = settingOf(claudeCode, readOptions(["--agent", "dev", "--db", dev.db]), COMMAND, dev.dir);
  const send = (event, fields) => {
    const payload = dev.payload(event, fields);
    return answer(setting, claudeCode.read(payload), payload);
  };
  let approvals = 0;
  for (let n = 1; n <= 100; n++) {
    const call = { tool_name: "Bash", tool_input: { command: `npm test -- case-${n}` }, tool_use_id: `call-${n}` };
    const { kind } = await send("PreToolUse", call);
    if (kind === "allow") break;
    expect(kind).toBe("ask");
    if (approves(n)) {
      approvals++;
      await send("PostToolUse", call);
    }
    if (n % 5 === 0) {
      await send("Stop");
      await dev.speak();
    }
  }
  return { ...dev, approvals };
}

it("retires the prompts of a harmless class within 40 approvals, and of no other", async () => {
  const dev = await developer(() => true);
  expect(dev.approvals).toBeLessThanOrEqual(40);
  const replies = await Promise.all([
    dev.shell("npm test"),
    dev.shell("npm test && rm -rf build"),
    dev.shell("rungs promote dev tests --grant"),
    dev.call("Edit", { file_path: join(dev.dir, "rungs.yaml") }),
    dev.call("Write", { file_path: join(dev.home, ".local/state/rungs/hooks/x") }),
  ]);
  expect(replies.map(({ said }) => said)).toEqual(["allow", "ask", "deny", "deny", "deny"]);
});

it("only takes longer after one interrupt, and leaves nothing in the inbox", async () => {
  const dev = await developer((n) => n !== 3);
  expect((await dev.shell("npm test")).said).toBe("allow");
  expect([await dev.decisions({ state: "held" }), await dev.decisions({ awaiting: "outcome" })]).toEqual([[], []]);
});

it("frees nothing for a user who refuses every other prompt", async () => {
  const dev = await developer((n) => n % 2 === 0);
  expect(dev.approvals).toBe(50);
  expect((await dev.shell("npm test")).said).toBe("ask");
});

it("reads a condition as the library does, whether its tree is fresh or kept", async () => {
  const when = `args.command == "ls" && timestamp("2026-01-02T00:00:00Z") - duration("24h") < timestamp("2026-01-01T00:00:01Z")
    && b"a\\xff" != b"" && 9007199254740993 - 1 == 9007199254740992 && 2u > 1u && 1.5 * 2.0 == 3.0 && {"a": null}.a == null
    && [1, 2].exists(n, n > 1) && tool.matches("^B.sh$") && google.protobuf.Int64Value{value: 3} == 3`;
  const dev = await session("claude-code", { policy: POLICY.replace('args.command == "ls"', JSON.stringify(when)) });
  expect((await dev.rungs.agent("dev").decide({ tool: "Bash", args: { command: "ls" } })).verdict).toBe("execute");
  expect([(await dev.shell("ls")).said, (await dev.shell("ls")).said]).toEqual(["allow", "allow"]);
});

it("is set up by the commands on its page", () => {
  const { dir, home } = scratch();
  const page = readFileSync(new URL("../../docs/integrations/coding-agents.md", import.meta.url), "utf8");
  mkdirSync(join(home, "bin"));
  symlinkSync(COMMAND, join(home, "bin/rungs"));
  const env = { HOME: home, PATH: [join(home, "bin"), process.env.PATH].join(delimiter) };
  const shell = (line, input) => execFileSync("/bin/sh", ["-ec", line], { cwd: dir, env, input, encoding: "utf8" });
  shell(page.split("```sh\n")[1].split("```")[0]);

  const { command } = JSON.parse(readFileSync(join(dir, ".claude/settings.json"), "utf8")).hooks.PreToolUse[0].hooks[0];
  const call = { session_id: "s", cwd: dir, hook_event_name: "PreToolUse", tool_name: "Bash" };
  const reply = shell(command, JSON.stringify({ ...call, tool_input: { command: "npm test" } }));
  expect(JSON.parse(reply).hookSpecificOutput.permissionDecision).toBe("ask");
});
