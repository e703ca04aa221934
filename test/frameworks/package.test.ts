import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { policyText } from "../support/world.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

/** A project with a copy of the built package, which can therefore reach only the packages that are named. */
function project(packages) {
  const { dir, write } = workspace({ fresh: true });
  const place = (name) => join(dir, "node_modules", name);
  const filter = (path) => !/dist[\\/](console|chunks)/.test(path);
  for (const name of ["package.json", "dist"])
    cpSync(join(ROOT, name), place(`rungs/${name}`), { recursive: true, filter });
  for (const name of [...Object.keys(dependencies), ...packages]) {
    mkdirSync(dirname(place(name)), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), place(name), "junction");
  }
  write("package.json", '{"type":"module"}');
  write("rungs.yaml", policyText({ refund: { start: "advisory" } }));
  const env = { ...process.env, RUNGS_DB: undefined };
  const run = (code) => execFileSync(process.execPath, [write("main.js", code)], { cwd: dir, env, encoding: "utf8" });
  return { dir, write, run };
}

it.each([
  ["ai-sdk", "ai", ["ai"]],
  ["openai-agents", "openai-agents", ["@openai/agents"]],
  ["langchain", "langchain", ["langchain", "@langchain/core", "@langchain/langgraph"]],
])("the snippet in %s.md prints what its comments say, with no other framework installed", (page, driver, packages) => {
  const snippet = readFileSync(join(ROOT, `docs/integrations/${page}.md`), "utf8")
    .split("```js\n")[1]
    .split("```")[0];
  const { write, run } = project(packages);
  write(
    "model.js",
    `import { scriptedModel } from "${new URL(`drivers/${driver}.js`, import.meta.url)}";
    export const model = scriptedModel([[{ id: "call_1", args: { amount: 40 } }]]);`,
  );
  const promised = [...snippet.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map(([, line]) => line);
  expect(promised).toHaveLength(2);
  expect(run(snippet).trimEnd().split("\n")).toEqual(promised);
});

it("opens a ledger with no peer installed", () => {
  const code = `import { open } from "rungs";
    import "rungs/client";
    const rungs = await open({ policy: "rungs.yaml" });
    console.log((await rungs.agent("support").decide({ tool: "issue_refund", args: {} })).verdict);
    await rungs.close();`;
  expect(project([]).run(code)).toBe("hold\n");
});

it("has users install only what the library imports", () => {
  const folders = ["dist", "dist/lib", "dist/adapters"].map((name) => join(ROOT, name));
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const code = files
    .filter((file) => file.endsWith(".js"))
    .map((file) => readFileSync(file, "utf8"))
    .join("\n");
  expect(Object.keys(dependencies).filter((name) => !new RegExp(`(from |import\\()"${name}["/]`).test(code))).toEqual(
    [],
  );
});

it("keeps the types of a user's tools", () => {
  const { dir, write } = project(Object.keys(peerDependencies));
  write("consumer.mts", readFileSync(new URL("consumer.mts", import.meta.url), "utf8"));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "NodeNext",
    target: "ES2022",
    types: [],
  };
  write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["consumer.mts"] }));
  const tsc = spawnSync(join(ROOT, "node_modules/.bin/tsc"), ["-p", dir], { encoding: "utf8" });
  expect({ status: tsc.status, output: tsc.stdout + tsc.stderr }).toEqual({ status: 0, output: "" });
});
