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

test("the README's example prints what its comments say, on the built package", () => {
  const cli = workspace();
  mkdirSync(join(cli.dir, "node_modules"));
  symlinkSync(ROOT, join(cli.dir, "node_modules/rungs"), "junction");
  cli.write("rungs.yaml", block("yaml"));
  const script = cli.write("example.mjs", block("js"));

  const promised = [...block("js").matchAll(/^console\.log.* \/\/ (.*)$/gm)].map(([, line]) => line);
  const env = { ...process.env, RUNGS_DB: undefined };
  const printed = execFileSync(process.execPath, [script], { cwd: cli.dir, env, encoding: "utf8" });
  expect(printed.trimEnd().split("\n")).toEqual(promised);
  expect(promised).toHaveLength(2);
});
