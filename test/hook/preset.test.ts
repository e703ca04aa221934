import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it } from "vitest";
import { presetPolicy } from "../../src/policy/presets/preset.js";
import { COMMAND } from "../support/cli.js";
import { POLICY, scratch, session } from "./session.js";

/** Turns of five `npm test` prompts each. */
async function developer(approves) {
  const dev = await session("claude-code", { policy: presetPolicy("claude-code", "dev") });
  let approvals = 0;
  for (let n = 1; n <= 100; n++) {
    const { said, ran } = await dev.shell(`npm test -- case-${n}`);
    if (said === "allow") break;
    expect(said).toBe("ask");
    if (approves(n)) {
      approvals++;
      await ran();
    }
    if (n % 5 === 0) {
      await dev.stop();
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

it("lets an interrupted test be run again, though nobody knows how it ended", async () => {
  const dev = await session("claude-code", { policy: presetPolicy("claude-code", "dev") });
  await (await dev.shell("npm test")).ran({ is_interrupt: true }, "PostToolUseFailure");
  await dev.shell("ls");
  await dev.speak();
  expect([(await dev.shell("npm test")).said, (await dev.shell("ls")).said]).toEqual(["ask", "allow"]);
  expect(await dev.decisions({ state: "unknown" })).toHaveLength(2);
});

it("reads a condition as the library does, whether its tree is fresh or kept", async () => {
  const when = `args.command == "ls" && timestamp("2026-01-02T00:00:00Z") - duration("24h") < timestamp("2026-01-01T00:00:01Z")
    && b"a\\xff" != b"" && 9007199254740993 - 1 == 9007199254740992 && 2u > 1u && 1.5 * 2.0 == 3.0 && {"a": null}.a == null
    && [1, 2].exists(n, n > 1) && tool.matches("^B.sh$") && google.protobuf.Int64Value{value: 3} == 3`;
  const dev = await session("claude-code", {
    policy: POLICY.replace('args.command == "ls"', JSON.stringify(when)),
    spawn: true,
  });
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
