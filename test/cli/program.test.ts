import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { COMMAND, workspace } from "../support/cli.js";
import { POLICY, shop } from "./shop.js";

test("prints its version and its help", async () => {
  const cli = workspace({ fresh: true });
  expect(await cli.text("--version")).toBe(`${manifest.version}\n`);
  expect(await cli.text("--help")).toContain("Answer and judge calls:");
});

test("a mistake in usage is exit 2", async () => {
  const cli = workspace({ fresh: true });
  expect(await cli.refusal("stauts")).toContain("Did you mean status?");
  expect(await cli.refusal("decisions", "--state", "waiting")).toContain("held");
  expect(await cli.refusal("decisions", "--limit", "0")).toContain("whole number");
  expect(await cli.refusal()).toContain("Usage: rungs");
});

test("only apply creates a ledger", async () => {
  const cli = workspace({ fresh: true });
  expect(await cli.refusal("status")).toContain("rungs apply");
  expect(existsSync(join(cli.dir, ".rungs"))).toBe(false);
});

test("--db stands before or after the command, and wins over RUNGS_DB", async () => {
  const cli = workspace({ fresh: true });
  cli.write("rungs.yaml", POLICY);
  await cli.text("--db", "other.db", "apply");
  expect(JSON.parse(await cli.text("--json", "version", "list", "--db", "other.db")).next).toBeNull();
  expect((await cli.run(["verify"], { env: { RUNGS_DB: "other.db" } })).code).toBe(0);
  expect((await cli.run(["verify", "--db", "missing.db"], { env: { RUNGS_DB: "other.db" } })).code).toBe(2);
});

test("large output arrives whole, and a reader that leaves early causes no noise", async () => {
  const cli = await shop();
  const text = "x".repeat(400_000);
  await Promise.all([1, 2, 3].map((index) => cli.call("add_note", { index, text })));
  const { items } = await cli.json("decisions");
  expect(items.map((item: { args: { text: string } }) => item.args.text)).toEqual([text, text, text]);

  const { child, finished } = cli.start(["decisions", "--json"]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await finished).toMatchObject({ code: 0, stderr: "" });
});

test("the build keeps the licences of what it bundles", () => {
  const notices = readFileSync(join(COMMAND, "../THIRD-PARTY-NOTICES.txt"), "utf8");
  expect(notices).toMatch(/^commander .*\(MIT\)\n\n.*Permission is hereby granted/ms);
  // It has no licence file.
  expect(notices).toMatch(/^@bufbuild\/protobuf .*Copyright 2008 Google/ms);
});

test("a stack trace names the command's files, though they run from V8's cache", async () => {
  const cli = workspace({ fresh: true });
  const broken = cli.write("broken.cjs", 'process.stdout.write = () => { throw new Error("Broken"); };');
  const { stderr } = await cli.run(["--version"], { env: { NODE_OPTIONS: `--require "${broken}"` } });
  expect(stderr).toMatch(/This is a bug.*\bat .*chunks.[\w-]+\.js:\d+/s);
});
