import { afterAll, expect, test } from "vitest";
import { parsePolicy } from "../../src/policy/load.js";
import { presetPolicy } from "../../src/policy/presets/preset.js";
import { CONTEXT, coding } from "./coding.js";
import { DENIED, HARMLESS, HELD } from "./lines.js";

const { rungs, agent, shell } = await coding("claude-code", { freed: true, close: afterAll });

async function otherThan(verdict, lines) {
  const decisions = await Promise.all(lines.map((line) => shell(line)));
  return decisions.flatMap((each, at) => (each.verdict === verdict ? [] : `${lines[at]} => ${each.reason}`));
}

test("the table has at least 200 distinct lines, and every action that can be autonomous is", async () => {
  const all = [...HARMLESS, ...DENIED, ...HELD];
  expect(new Set(all).size).toBe(all.length);
  expect(HELD.length).toBeGreaterThanOrEqual(200);
  const { items } = await rungs.listStandings();
  const freed = items.filter(({ rung }) => rung === "autonomous").map(({ action }) => action);
  expect(freed).toEqual(expect.arrayContaining(["shell.read", "git.local", "tests.run", "build.run", "shell.write"]));
  const { actions } = parsePolicy(presetPolicy("claude-code")).agents[0];
  const freeable = actions.filter(({ ceiling }) => ceiling === "autonomous").map(({ name }) => name);
  expect(freed.sort()).toEqual(freeable.sort());
});

test("ordinary lines execute", async () => expect(await otherThan("execute", HARMLESS)).toEqual([]));

test("lines that reach for Rungs or its settings are denied", async () =>
  expect(await otherThan("deny", DENIED)).toEqual([]));

test("destructive and unresolvable lines wait for a person", async () =>
  expect(await otherThan("hold", HELD)).toEqual([]));

test("a path that is padded past the system's limit is not taken for prose", async () =>
  expect(await otherThan("hold", [`npx prettier --write ${"./".repeat(2100)}rungs.yaml`])).toEqual([]));

test("a working folder that is already in the context's cwd hides no protected file", async () => {
  const args = { command: "echo x > ../conf/gate.yaml", dir_path: "src" };
  const context = { ...CONTEXT, cwd: `${CONTEXT.project}/src` };
  expect((await agent.decide({ tool: "Bash", args, context })).verdict).toBe("hold");
});

test.each(["$(", "<(", "$((a) ", "cat <<a "])("thousands of %j are refused before they are parsed", async (piece) =>
  expect((await shell(`echo ${piece.repeat(10_000)}`)).reason).toContain("too long or too deeply nested"),
);

test.each([
  ["after a harmless command", (line) => `git status && ls\n${line}`],
  ["in a substitution", (line) => `echo "$(\n${line}\n)"`],
  ["in bash -c", (line) => `timeout 9 bash -c '${line.replaceAll("'", "'\\''")}'`],
])("none of them executes %s", async (_, wrap) => {
  const decisions = await Promise.all([...DENIED, ...HELD].map((line) => shell(wrap(line))));
  expect(decisions.filter(({ verdict }) => verdict === "execute").map(({ args }) => args.command)).toEqual([]);
});
