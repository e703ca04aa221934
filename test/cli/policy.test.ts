import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { POLICY } from "./shop.js";

describe("init", () => {
  test("writes a policy that passes check, and overwrites only when forced", async () => {
    const cli = workspace();
    expect(await cli.text("init", "--agent", "helper")).toContain("Wrote rungs.yaml");
    expect(await cli.text("check")).toMatch(/rungs.yaml is valid.*\nhelper /s);

    const path = cli.write("rungs.yaml", "mine");
    expect(await cli.refusal("init")).toContain("--force");
    expect(readFileSync(path, "utf8")).toBe("mine");
    expect(await cli.json("init", "--force")).toEqual({ file: "rungs.yaml" });
    expect(readFileSync(path, "utf8")).toContain("agents:");
  });

  test("drafts from a history, for the agent that is named", async () => {
    const cli = workspace();
    cli.write("calls.csv", "agent,tool\nsupport,issue_refund\nops,restart_server\n");
    await cli.text("init", "--from", "calls.csv", "--agent", "ops", "--output", "ops.yaml");
    const checked = await cli.text("check", "ops.yaml");
    expect(checked).toContain("restart_server");
    expect(checked).not.toContain("issue_refund");
    expect(await cli.refusal("init", "--from", "calls.csv", "--agent", "sales")).toContain("support, ops");
  });
});

describe("check", () => {
  test("shows every fault with its place, source line and fix", async () => {
    const cli = workspace();
    cli.write("rungs.yaml", POLICY.replace("effect: read", "effect: raed").replace("rollback:", "rolback:"));
    const message = await cli.refusal("check");
    expect(message).toContain("rungs.yaml:12:17: error:");
    expect(message).toContain("  12 |         effect: raed\n     |                 ^\n");
    expect(message).toMatch(/fix: .*rollback/);

    const { code, stdout } = await cli.run(["check", "--json"]);
    expect(code).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject({ ok: false, problems: [{ line: 12 }, { line: 21 }] });
  });

  test("names a file that is missing", async () => {
    expect(await workspace().refusal("check", "nowhere.yaml")).toContain("nowhere.yaml");
  });
});

describe("apply", () => {
  test("creates the ledger, and says when nothing changed", async () => {
    const cli = workspace();
    cli.write("rungs.yaml", POLICY);
    expect(await cli.json("apply")).toMatchObject({ policy_version: 1, changed: true });
    expect(await cli.text("apply")).toContain("Nothing changed");
    cli.write("rungs.yaml", POLICY.replace("    actions:", "    mode: observe\n    actions:"));
    expect(await cli.text("apply")).toMatch(/policy version 2.*unprotected/s);
  });

  test("shows rungs, removals and warnings, and `policy` prints what is in force", async () => {
    const cli = workspace();
    cli.write("rungs.yaml", POLICY);
    expect(await cli.text("apply")).toMatch(/CHANGE\n.*order.lookup +default +started at autonomous/);
    await cli.text("demote", "support", "order.cancel", "--to", "advisory");
    const renamed = POLICY.replace("order.cancel", "order.void");
    cli.write("rungs.yaml", renamed);
    const shown = await cli.text("apply", "--by", "lead");
    expect(shown).toMatch(/order.cancel +default +removed; it was advisory/);
    expect(shown).toMatch(/warning: support order.void takes tools of the removed support order.cancel/);
    const [heading, ...lines] = (await cli.text("policy")).split("\n");
    expect(heading).toMatch(/^# Policy version 2, applied by lead at \d{4}-/);
    expect(lines.join("\n")).toBe(renamed);
  });

  test("leaves no ledger behind when the policy is faulty", async () => {
    const cli = workspace();
    cli.write("rungs.yaml", "agents: [");
    await cli.refusal("apply");
    expect(existsSync(join(cli.dir, ".rungs"))).toBe(false);
  });
});

describe("replay", () => {
  const policy =
    "version: 1\nagents: { support: { actions: { refund: { tools: [refund], effect: irreversible } } } }\n";
  const rows = Array.from({ length: 164 }, (_, row) => {
    const time = new Date(Date.UTC(2026, 0, 1 + Math.floor(row / 10), row % 10)).toISOString();
    return `${time},support,refund,${row < 160 ? "good" : "bad"}\n`;
  });

  test("reports each rung change, and stores nothing", async () => {
    const cli = workspace();
    cli.write("try.yaml", policy);
    cli.write("history.csv", `time,agent,action,outcome\n${rows.join("")}`);
    const report = await cli.json("replay", "history.csv", "--policy", "try.yaml");
    expect(report.rows).toBe(164);
    expect(report.actions[0].changes).toMatchObject([{ row: 21 }, { row: 60 }, { row: 140 }, { row: 164 }]);
    expect(await cli.text("replay", "history.csv", "--policy", "try.yaml")).toMatch(/164 .* autonomous → assisted/);
    expect(existsSync(join(cli.dir, ".rungs"))).toBe(false);
  });

  test("reads standard input for -", async () => {
    const cli = workspace();
    cli.write("rungs.yaml", policy);
    const { stdout } = await cli.run(["replay", "-", "--json"], {
      input: `time,agent,action,outcome\n${rows.join("")}`,
    });
    expect(JSON.parse(stdout).rows).toBe(164);
  });

  test("refuses a malformed row with its line", async () => {
    const cli = workspace();
    cli.write("rungs.yaml", policy);
    cli.write("history.csv", `time,agent,action,outcome\n${rows[0]}2026-01-02,support,refund,maybe\n`);
    expect(await cli.refusal("replay", "history.csv")).toMatch(/history.csv:3: .*maybe/);
  });
});
