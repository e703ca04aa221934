import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parsePolicy } from "../../src/policy/load.js";
import { coverageOf } from "../../src/policy/match.js";
import { matchAction } from "../../src/policy/match-action.js";
import { scriptsOf } from "../../src/policy/shell/scripts.js";

function agentWith(...actions) {
  const entries = actions.map((keys, at) => [`a${at}`, { tools: ["Bash"], effect: "read", ...keys }]);
  return parsePolicy(stringify({ agents: { coder: { actions: Object.fromEntries(entries) } } })).agents[0];
}

function reading(agent, command) {
  const { action, parts } = matchAction(agent, { tool: "Bash", args: { command }, context: {} });
  return action ? "covered" : parts.unresolved ? "unresolved" : "unmatched";
}

test.each([
  [["npm test *"], "npm test", "covered"],
  [["npm test *"], "npm test $FLAGS", "covered"],
  [["npm test *"], ["npm", "test", "; rm x"], "covered"],
  [["npm test *"], "npm testx", "unmatched"],
  [["npm test *"], "'npm test'", "unmatched"],
  [["npm test *"], "npm test > out", "unmatched"],
  [["npm test *"], "sudo npm test", "unmatched"],
  [["npm test *"], "./npm test", "unmatched"],
  [["npm test *"], "cd x && npm test", "unmatched"],
  [["npm test *"], "PORT=1 npm test", "unmatched"],
  [["npm test *"], "# nothing", "unmatched"],
  [["npm test *"], "npm $VERB", "unresolved"],
  [["npm test *"], "npm t*", "unresolved"],
  [["npm test *"], "npm test\r", "unresolved"],
  [["npm test *"], 7, "unresolved"],
  [["npm test *"], ["npm", "test", 7], "unresolved"],
  [["npm test *", "PORT=*", "> *.log"], "PORT=1 npm test >> a.log", "covered"],
  [["npm test"], "npm test x", "unmatched"],
  [["npm test"], "npm test $X", "unresolved"],
  [["cat ?"], 'cat "$X"', "covered"],
  [["cat ?"], "cat $X", "unresolved"],
  [["cat ?"], "cat *.ts", "unresolved"],
  [["cat ?"], 'cat "$@"', "unresolved"],
  [["find *", "!find * -delete *"], "find src/* -name x", "covered"],
  [["find *", "!find * -delete *"], "find . -delete", "unmatched"],
  [["find *", "!find * -delete *"], "find . -exec rm {} +", "unmatched"],
  [["find *", "grep *"], "find . -exec grep x {} +", "covered"],
  [["grep *"], "ls | xargs grep x", "unmatched"],
  [["grep *", "ls"], "ls | xargs grep x", "covered"],
  [["npx vitest *"], "npx vitest run", "covered"],
  [["npx *"], "npx rimraf x", "unmatched"],
  [["./scripts/* *"], "./scripts/../../evil", "unresolved"],
  [["ls", "f"], "f() { ls; }; f", "covered"],
  [["ls"], `${"ls;".repeat(200)}`, "covered"],
])("%j reads %j as %s", (commands, line, expected) => {
  expect(reading(agentWith({ commands }), line)).toBe(expected);
});

test.each([
  ["many characters", `echo ${"a".repeat(100_000)}`],
  ["many commands", "echo;".repeat(201)],
  ["many words", `echo${" a".repeat(5000)}`],
  ["many nested substitutions", `${"echo $(".repeat(5000)}echo${")".repeat(5000)}`],
  ["many nested subshells", `${"( ".repeat(20_000)}echo${" )".repeat(20_000)}`],
  ["many nested wrappers", `${"eval ".repeat(5000)}echo`],
  ["many nested defaults", `echo ${"${a:-".repeat(10_000)}${"}".repeat(10_000)}`],
])("a line with too %s is unresolved", (_, line) => {
  expect(reading(agentWith({ commands: ["echo *"] }), line)).toBe("unresolved");
});

test("whatever an expansion turns out to be, a covered line stays covered", () => {
  const words = ["a", "b", "-x", "ab"];
  const some = (...more) => fc.array(fc.constantFrom(...words, ...more), { maxLength: 3 });
  const pattern = some("*", "?", "a*", "a|b").map((rest) => ["p", ...rest].join(" "));
  const line = some("$MANY", '"$ONE"', "a*");
  fc.assert(
    fc.property(pattern, pattern, line, some(), fc.constantFrom(...words), (named, except, written, many, one) => {
      const agent = agentWith({ commands: [named, `!${except}`] });
      const before = reading(agent, ["p", ...written].join(" "));
      const expanded = written.flatMap((word) => ({ $MANY: many, '"$ONE"': [one], "a*": ["a", "ab"] })[word] ?? word);
      if (before !== "unresolved") expect(reading(agent, ["p", ...expanded])).toBe(before);
    }),
    { seed: 6, numRuns: 600 },
  );
});

test("any text gets a reading, and none throws", () => {
  const agent = agentWith({ commands: ["echo *", "* <outside> *"] });
  const pieces = [
    ..."$(){}[]<>|&;'\"`\\\n #*=~!",
    "<<",
    "echo",
    "env",
    "cd",
    "bash -c",
    "xargs",
    "find",
    "-exec",
    "-I",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20 }), (text) => {
      expect(reading(agent, text.join(""))).toMatch(/covered|unresolved|unmatched/);
    }),
    { seed: 6, numRuns: 2000 },
  );
});

test.each([
  [[], "names no command"],
  [["!rm *"], "names no command"],
  [[" "], "is empty"],
  [["npm test && ls"], "spans more than one command"],
  [["echo * > out"], "spans more than one command"],
  [['git commit -m "x"'], "has quotes"],
  [["CI=1 npm test"], "starts with a variable"],
  [["cat <outsde>"], "unknown placeholder"],
  [["git log|"], "empty choice"],
])("commands: %j is refused", (commands, message) => {
  expect(() => agentWith({ commands })).toThrow(message);
});

test("paths are single words, and part of coverage", () => {
  expect(() => agentWith({ paths: ["a b"] })).toThrow("has a space");
  expect(() => agentWith({ paths: ["!**/a"] })).toThrow("names no file");
  const agent = agentWith({ paths: ["**/a"] }, {});
  expect(coverageOf(agent, agent.actions[1]).earlier).toEqual([{ tool: "Bash", when: null, paths: ["**/a"] }]);
});

test("coverage follows an action's own commands and earlier ones, and is as it was without them", () => {
  const coverage = (...lists) => {
    const agent = agentWith(...lists.map((commands) => (commands ? { commands } : {})));
    return coverageOf(agent, agent.actions.at(-1));
  };
  expect(coverage(["ls *", "pwd"])).toEqual(coverage(["pwd", "ls  *"]));
  expect(coverage(["ls *"])).not.toEqual(coverage(["ls"]));
  expect(coverage(["rm *"], null)).not.toEqual(coverage(["mv *"], null));
  expect(coverage(null)).toStrictEqual({ tools: ["Bash"], when: null, scope: null, effect: "read", earlier: [] });
  expect(JSON.stringify(agentWith({}))).not.toMatch(/commands|denials/);
});

test.each([
  ["sh deploy.sh prod", ["deploy.sh"]],
  ["bash -eo pipefail ci/run", ["ci/run"]],
  ["./x && source y; . z", ["./x", "y", "z"]],
  ["sudo env A=/b /usr/bin/python3 -u x.py a.txt", ["x.py"]],
  ["echo $(node --require r.js x.js)", ["x.js"]],
  ["bash -c 'npx tsx x.ts'", ["x.ts"]],
  ["./a; cd tools && ./b", ["./a", "./b", "tools/b"]],
  ["sh < x.sh", ["x.sh"]],
  [".venv/bin/python x.py", [".venv/bin/python", "x.py"]],
  ["python -m pytest x.py; node -e 1; cat x.sh; sh $X; /bin/ls", []],
])("the scripts of %j are %j", (line, scripts) => {
  expect(scriptsOf(line)).toEqual(scripts);
});
