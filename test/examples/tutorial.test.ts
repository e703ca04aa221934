import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { marked } from "marked";
import { expect, test } from "vitest";
import { COMMAND, workspace } from "../support/cli.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const parts = readFileSync(join(ROOT, "docs/tutorial.md"), "utf8").split(/^## /m).slice(1);

/** An empty project with Rungs installed, and a shell whose `npx rungs` is the built command. */
function project() {
  const cli = workspace();
  mkdirSync(join(cli.dir, "node_modules"));
  symlinkSync(ROOT, join(cli.dir, "node_modules/rungs"), "junction");
  chmodSync(cli.write("node_modules/npx", `#!/bin/sh\nshift\nexec node "${COMMAND}" "$@"\n`), 0o755);
  const home = join(cli.dir, "home");
  const env = { PATH: `${join(cli.dir, "node_modules")}:${process.env.PATH}`, HOME: home };
  return { ...cli, shell: (line) => spawnSync("sh", ["-c", `${line} 2>&1`], { cwd: cli.dir, env, encoding: "utf8" }) };
}

/** `…` stands for anything. The output may go on after what is shown. */
const asPattern = (shown) =>
  new RegExp(
    `^${shown
      .split(/\n?…\n?/)
      .map((text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"))
      .join("[^]*")}`,
  );

test.each(parts.map((part) => [part.split("\n")[0], part]))("the tutorial does what it shows: %s", (_, part) => {
  const { write, shell } = project();
  let commands = 0;
  for (const { lang = "", text } of marked.lexer(part).filter(({ type }) => type === "code")) {
    const [language, file] = lang.split(" ");
    if (file) write(file, `${text}\n`);
    if (language !== "console") continue;
    for (const step of text.split(/^\$ /m).slice(1)) {
      const [line, ...shown] = step.trimEnd().split("\n");
      const [command, exit = "0"] = line.split(/ +# exits /);
      const { status, stdout } = shell(command);
      expect(stdout, command).toMatch(asPattern(shown.join("\n")));
      expect(status, command).toBe(Number(exit));
      commands++;
    }
  }
  expect(commands).toBeGreaterThan(2);
});
