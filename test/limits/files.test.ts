import { expect, test } from "vitest";
import { parse } from "yaml";
import { readPublicKey } from "../../src/features/audit/files.js";
import { calibrate } from "../../src/features/evals/calibrate/calibrate.js";
import { readPairFile } from "../../src/features/evals/challenges/pair-file.js";
import { readCase } from "../../src/features/evals/doctor/casebook.js";
import { readSettings } from "../../src/features/evals/doctor/settings.js";
import { phraseFinder } from "../../src/features/evals/run/phrases.js";
import { compileSchema } from "../../src/features/evals/run/schema.js";
import { readHelped } from "../../src/features/horizon/help-levels.js";
import { readRuns } from "../../src/features/horizon/read-files.js";
import { ByAgent } from "../../src/features/horizon/runs.js";
import { tableSteps } from "../../src/features/planning/read-table.js";
import { readHistory } from "../../src/features/replay/history.js";
import { tableScorecard } from "../../src/features/scorecard/table/scorecard.js";
import { loadSuite } from "../../src/features/trials/load.js";
import { listItems } from "../../src/formats/items.js";
import { foldName } from "../../src/formats/names.js";
import { readResults } from "../../src/formats/results/read.js";
import { readTools } from "../../src/formats/tools.js";
import { parsePolicy } from "../../src/policy/load.js";
import { presetPolicy } from "../../src/policy/presets/preset.js";
import { save } from "../formats/files.js";
import { workspace } from "../support/cli.js";
import { policyText } from "../support/world.js";

const MIB = 1024 * 1024;
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const table = (header, count, row) => save(`${header}\n${many(count, row).join("\n")}\n`);
const over = (bytes) => save(`#${"x".repeat(bytes)}`);
const UNDATED = `agent,outcome,time\n${"a,1,4/3/2026\n".repeat(2)}a,1,25/3/2026\n`;
const MODEL = "model: { provider: openai, model: gpt-4.1 }";

const history = (count, maxRows?) => {
  const file = table("time,agent,action,outcome,version", count, (n) => `1772616600,support,refund,good,v${n}`);
  return readHistory(file, parsePolicy(policyText()), {}, maxRows);
};
const runs = (count, row, query = {}, maxRuns?) =>
  tableScorecard(table("agent,outcome,run,version", count, row), query, {}, maxRuns);

// A limit of 100,000 rows or more is given as 2, since a file past it would take seconds to read.
test.each([
  [/no header in the first 100 lines/, () => tableSteps(save(`${"title\n".repeat(100)}run,outcome\n`))],
  [/:4: .*more than 2 rows/, () => history(3, 2)],
  [/:10002: .*more than 10,000 versions/, () => history(10_001)],
  [
    /:4: .*more than 2 steps/,
    () =>
      tableSteps(
        table("run,outcome", 3, () => "r,good"),
        {},
        2,
      ),
  ],
  [/:4: .*more than 2 runs/, () => runs(3, (n) => `a,good,r${n}`, {}, { named: 2 })],
  [/:1002: .*more than 1,000 pairs of agent and action/, () => runs(1001, (n) => `a${n},good`)],
  [/:2: The date .* is ambiguous/, () => tableScorecard(save(UNDATED), { group_by: ["week"] }, {}, { undated: 2 })],
  [/over 1,000 groups/, () => runs(1001, (n) => `a,good,,v${n}`, { group_by: ["version"] })],
  [/:2: agent has more than 256 characters/, () => runs(1, () => `${"a".repeat(257)},good`)],
  [
    /:1002: .*more than 1,000 agents/,
    () => readRuns([table("agent,task,human_minutes,outcome", 1001, (n) => `a${n},t,1,1`)]),
  ],
  [/:102: .*more than 100 levels/, () => readHelped([table("agent,task,help,outcome", 101, (n) => `a,t,${n},1`)], {})],
  [
    /:1002: .*more than 1,000 groups/,
    () => calibrate({ file: table("human,judge,by", 1001, (n) => `1,1,${n}`), group_by: "by" }),
  ],
  [
    /more than 2 trials/,
    () => readResults([table("task,trial,outcome", 3, (n) => `t,${n},1`)], () => {}, { maxTrials: 2 }),
  ],
  [
    /more than 2 trials/,
    () => readResults([save(`<testsuite>${"<testcase/>".repeat(3)}</testsuite>`)], () => {}, { maxTrials: 2 }),
  ],
  [/more than 10,000 pairs/, () => readPairFile(table("", 10_001, () => '{"input":1,"incumbent":1,"challenger":1}'))],
  [/more than 1,000,000 items/, async () => listItems(Array(1_000_001)).next()],
  [/limit of 16 MiB/, () => readTools(table("[", 17, () => " ".repeat(MIB)))],
  [/limit of 8 MiB/, () => loadSuite(over(8 * MIB), new AbortController().signal)],
  [/1 to 1,?000/, () => loadSuite(save("k: 1001"), new AbortController().signal)],
  [/limit of 256 KiB/, () => readSettings(over(256 * 1024))],
  [/more than 20 entries/, () => readSettings(save(`${MODEL}\nfiles: [${many(21, (n) => `f${n}`)}]`))],
  [/1 to 50 entries/, () => readSettings(save(`${MODEL}\ncauses: { ${many(51, (n) => `c${n}: x`)} }`))],
  [/limit of 512 KiB/, () => readCase(over(512 * 1024), "real")],
  [/more than 64 levels/, () => readCase(save("[".repeat(100_000)), "real")],
  [/limit of 64 KiB/, () => readPublicKey(over(64 * 1024))],
])("a file is refused: %s", async (cause, read) => {
  await expect(read()).rejects.toMatchObject({ name: "RungsError", message: expect.stringMatching(cause) });
});

test("a horizon takes 1,000,000 runs and no more", () => {
  const found = new ByAgent();
  for (let run = 0; run < 1_000_000; run++) found.add("a", run);
  expect(() => found.add("a", 0)).toThrow("more than 1,000,000 runs");
});

const TARGET = "agents: { a: {} }\nnotify: [{ slack: { channel: C0123 } }]";
const FAULT = policyText({ refund: { canaries: { share: 0.1, faults: [{}] } } });

/** The policy, with the first list or map that `key` names grown to `count` copies of its first entry. */
function grown(text, key, count) {
  let done = false;
  return JSON.stringify(parse(text, { merge: true }), (name, value) => {
    if (name !== key || done) return value;
    done = true;
    const [first] = Object.values(value);
    if (Array.isArray(value)) return many(count, (n) => ({ ...first, name: `n${n}` }));
    return Object.fromEntries(many(count, (n) => [`n${n}`, first]));
  });
}

test.each([
  ["more than 50 targets", () => grown(TARGET, "notify", 51)],
  ["more than 200 entries", () => grown(presetPolicy("pipeline"), "known_failures", 201)],
  ["1 to 20 entries", () => grown(FAULT, "faults", 21)],
  ["at most 7 judges", () => grown(presetPolicy("pipeline"), "judges", 8)],
  ["1 to 30", () => grown(presetPolicy("pipeline"), "checks", 31)],
  ["200", () => policyText({ actions: { ["a".repeat(201)]: { tools: ["a"], effect: "read" } } })],
  ["3650d", () => "retention: 3651d\nagents: { a: {} }"],
  [
    "aliases are nested more than 64",
    () => `a0: &a0 x\n${many(70, (n) => `a${n + 1}: &a${n + 1} [*a${n}]\n`).join("")}`,
  ],
  ["more than 3,000,000 YAML tokens", () => "\n".repeat(3_000_001)],
])("a policy is refused: %s", (cause, text) => {
  expect(() => parsePolicy(text())).toThrow(cause);
});

// Sorted as one run, these marks would take longer than a test may.
test("millions of combining marks do not stall a name or a search for phrases", () => {
  const text = `A${"\u0301\u0323".repeat(1_000_000)} Refund`;
  expect([foldName(text).slice(-6), phraseFinder(["refund"])([text])]).toEqual(["refund", "refund"]);
});

test("a schema's pattern that backtracks without end fails that item alone", async () => {
  const check = await compileSchema("shape", { properties: { text: { pattern: "^(a+)+$" } } }, 500);
  expect(check({ text: `${"a".repeat(60)}!` })).toContain("took over 500 ms");
  expect([check({ text: "aa" }), check({ text: "b" })]).toEqual([null, expect.stringContaining("must match")]);
});

test.each([
  [["check"], "larger than 8 MiB"],
  [["import-spans"], "limit of 64 MiB"],
  [["gateway", "--agent", "support"], "not UTF-8 text"],
])("rungs %s stops reading a file with no end", async (command, cause) => {
  const cli = workspace();
  cli.write("rungs.yaml", policyText());
  await cli.text("apply");
  expect(await cli.run([...command, "/dev/zero"])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});

test.each([
  [["gateway", "large", "--agent", "support"], "limit of 1 MiB"],
  [["trials", "suite.yaml", "--concurrency", "65"], "The most is 64"],
  [["board", "results.csv", "--record", "--queue", "1001"], "at most 1000"],
  [["plan", "trials", "--claim", "0.9", "--failures", "10001"], "10,000"],
])("rungs %j is refused", async (command, cause) => {
  const cli = workspace();
  cli.write("large", " ".repeat(MIB + 1));
  expect(await cli.run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
