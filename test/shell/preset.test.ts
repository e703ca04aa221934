import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parsePolicy } from "../../src/policy/load.js";
import { presetPolicy } from "../../src/policy/presets/preset.js";
import { DAY, expectSound, HOUR } from "../support/world.js";
import { coding } from "./coding.js";

const APP = "/home/dev/app";

async function approveUntilFree({ agent }, ask) {
  for (let approvals = 0; approvals <= 40; approvals++) {
    const { id, verdict } = await ask({ run: `session-${approvals}` });
    if (verdict !== "execute") await agent.reportAnswer(id, { answer: "approve" });
    await agent.reportResult(id, { status: "succeeded" });
    await agent.endRun(`session-${approvals}`);
    if (verdict === "execute") return approvals;
  }
  return Infinity;
}

describe("earning", () => {
  test("instant approvals at the prompt free one class, and it stays free though nobody audits", async () => {
    const desk = await coding();
    const approvals = await approveUntilFree(desk, (options) => desk.shell("npm test 2>&1 | tail -5", options));
    expect(approvals).toBeLessThanOrEqual(40);
    expect(readFileSync(new URL("../../docs/shell.md", import.meta.url), "utf8")).toContain(
      `by ${approvals} approvals`,
    );
    expect(await desk.shell("git commit -m x")).toMatchObject({ verdict: "hold", action: "git.local" });

    for (let day = 0; day < 40; day++) {
      const asked = await Promise.all([1, 2, 3, 4, 5].map(() => desk.shell("npm test", { run: `day-${day}` })));
      expect(asked).toMatchObject(Array(5).fill({ verdict: "execute", basis: "earned" }));
      await Promise.all(asked.map(({ id }) => desk.agent.reportResult(id, { status: "failed" })));
      desk.advance(DAY);
    }
    await expectSound(desk.rungs);
  });

  test("one prompt that was never answered still leaves it within 40", async () => {
    const desk = await coding();
    await desk.shell("npm test -- --watch", { run: "first" });
    desk.advance(HOUR);
    expect(await approveUntilFree(desk, (options) => desk.shell("npm test", options))).toBeLessThanOrEqual(40);
  });

  test("no number of approvals frees a destructive class", async () => {
    const desk = await coding();
    expect(await approveUntilFree(desk, (options) => desk.shell("rm -rf build", options))).toBe(Infinity);
  });

  test("three denials in a row leave the session as it was, and ten hand its writes to a person", async () => {
    const { shell } = await coding("claude-code", { freed: true });
    const deny = async (times) => {
      for (let each = 0; each < times; each++)
        expect((await shell("cat rungs.yaml", { run: "session" })).verdict).toBe("deny");
    };
    await deny(3);
    expect((await shell("npm test", { run: "session" })).verdict).toBe("execute");
    await deny(10);
    expect(await shell("npm test", { run: "session" })).toMatchObject({ verdict: "hold", rule: "run_lowered" });
    expect((await shell("ls", { run: "session" })).verdict).toBe("execute");
  });
});

describe.each([
  ["claude-code", { shell: "Bash", read: "Read", search: "Grep", edit: "Write", mcp: "mcp__files__write" }],
  ["codex", { shell: "shell", read: "read_file", search: "list_dir", edit: "apply_patch", mcp: "mcp__files__write" }],
  [
    "gemini",
    { shell: "run_shell_command", read: "read_file", search: "glob", edit: "replace", mcp: "mcp_files_write" },
  ],
])("%s", (host, tools) => {
  test("starts nothing in shadow, and nothing irreversible can be freed", () => {
    const [agent] = parsePolicy(presetPolicy(host)).agents;
    expect(agent).toMatchObject({ name: host, unmatched: "hold", inferred_reviews: true });
    const starts = agent.actions.map(({ effect, start, ceiling }) => `${effect} ${start} ${ceiling}`);
    expect([...new Set(starts)].sort()).toEqual([
      "irreversible advisory advisory",
      "read advisory autonomous",
      "read autonomous autonomous",
      "reversible advisory autonomous",
    ]);
  });

  test("sorts file tools by the files that they name", async () => {
    const { call } = await coding(host, { freed: true });
    const table = [
      ["read", [`${APP}/src/a.ts`], "execute files.read"],
      ["read", ["/usr/share/dict/words"], "execute files.read_elsewhere"],
      ["read", [`${APP}/.env`], "hold files.secrets"],
      ["read", ["/home/dev/.ssh/id_rsa"], "hold files.secrets"],
      ["read", [`${APP}/rungs.yaml`], "deny rungs.files"],
      ["read", ["/home/dev/ledgers/main.db"], "deny rungs.files"],
      ["search", [], "execute files.search"],
      ["search", [APP], "execute files.search"],
      ["search", ["/home/dev"], "hold files.elsewhere"],
      ["search", [`${APP}/.rungs`], "deny rungs.files"],
      ["edit", [`${APP}/src/a.ts`, `${APP}/docs/rungs.md`], "execute files.edit"],
      ["edit", [`${APP}/.claude/worktrees/fix/a.ts`], "execute files.edit"],
      ["edit", [], "hold null"],
      ["edit", [7], "deny null"],
      ["read", [`${APP}/.env.example`, `${APP}/.env.test`], "hold files.secrets"],
      ["edit", [`${APP}-other/a.ts`], "hold files.elsewhere"],
      ["edit", [`${APP}/.git/hooks/pre-commit`], "hold files.executable"],
      ["edit", [`${APP}/node_modules/better-sqlite3/lib/index.js`], "hold files.executable"],
      ["edit", [`${APP}/bare/HEAD`], "hold files.executable"],
      ["edit", ["src/a=.env"], "execute files.edit"],
      ["edit", [`${APP}/rungs.db-wal`], "deny rungs.files"],
      ["edit", ["/home/dev/.claude/plans/plan.md"], "hold files.elsewhere"],
      ["edit", [`${APP}/src/a.ts`, `${APP}/conf/gate.yaml`], "deny rungs.files"],
      ["edit", [`${APP}/.Claude/settings.local.json`], "deny rungs.files"],
      ["edit", [`${APP}/.claude/plans/.codex/hooks.json`], "deny rungs.files"],
      ["edit", ["/home/dev/.codex/config.toml"], "deny rungs.files"],
      ["edit", [`${APP}/.gemini/settings.json`], "deny rungs.files"],
      ["edit", [`${APP}/.mcp.json`], "deny rungs.files"],
      ["mcp", [`${APP}/a.ts`], "hold mcp.call"],
      ["mcp", [`${APP}/rungs.yaml`], "deny rungs.files"],
    ];
    const sorted = async ([kind, paths]) => {
      const { verdict, action } = await call(tools[kind], {}, { paths });
      return [kind, paths, `${verdict} ${action}`];
    };
    expect(await Promise.all(table.map(sorted))).toEqual(table);
  });

  test("works for a caller that sends no context", async () => {
    const { agent } = await coding(host, { freed: true });
    const table = [
      [tools.shell, { command: "cd src && npm test > out.log" }, "execute"],
      [tools.shell, { command: ["bash", "-lc", "git status"] }, "execute"],
      [tools.shell, { command: ["bash", "-lc", "ls; rm -rf x"] }, "hold"],
      [tools.shell, { command: "touch hosts", workdir: "/etc" }, "hold"],
      [tools.shell, { command: "touch ../x" }, "hold"],
      [tools.shell, { command: "rm .rungs/rungs.db" }, "deny"],
      [tools.edit, { file_path: "src/a.ts" }, "execute"],
      [tools.edit, { file_path: "../a.ts" }, "hold"],
      [tools.edit, { file_path: "rungs.yaml" }, "deny"],
      ["SomethingNew", {}, "hold"],
    ];
    const ask = async ([tool, args]) => [tool, args, (await agent.decide({ tool, args })).verdict];
    expect(await Promise.all(table.map(ask))).toEqual(table);
  });
});
