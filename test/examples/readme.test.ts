import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

function block(language: string) {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  return readme.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
}

function project() {
  const cli = workspace({ fresh: true });
  mkdirSync(join(cli.dir, "node_modules"));
  symlinkSync(ROOT, join(cli.dir, "node_modules/rungs"), "junction");
  const script = cli.write("example.mjs", block("js"));
  const env = { ...process.env, RUNGS_DB: undefined };
  const runExample = () => execFileSync(process.execPath, [script], { cwd: cli.dir, env, encoding: "utf8" });
  return { ...cli, runExample };
}

test("the README's example prints what its comments say, on the built package", async () => {
  const cli = project();
  cli.write("rungs.yaml", block("yaml"));
  const promised = [...block("js").matchAll(/^ *console\.log.* \/\/ (.*)$/gm)].map(([, line]) => line);
  expect(cli.runExample().trimEnd().split("\n")).toEqual(promised);
  expect(promised).toHaveLength(2);
  const [{ id }] = (await cli.json("decisions")).items;
  expect(await cli.text("decisions", id)).toContain("too quick to count");
  expect(cli.runExample()).toBe("denied\n");
});

test("under the policy that init writes, the example's call is shadowed", async () => {
  const cli = project();
  await cli.text("init");
  expect(cli.runExample()).toBe("shadowed\n");
});
