import { describe, expect, test } from "vitest";
import { parseGatewayConfig } from "../../src/adapters/gateway/config.js";
import { calibrate } from "../../src/features/evals/calibrate/calibrate.js";
import { readPairFile } from "../../src/features/evals/challenges/pair-file.js";
import { readCase } from "../../src/features/evals/doctor/casebook.js";
import { readSettings } from "../../src/features/evals/doctor/settings.js";
import { readHelped } from "../../src/features/horizon/help-levels.js";
import { readRuns } from "../../src/features/horizon/read-files.js";
import { tableSteps } from "../../src/features/planning/read-table.js";
import { replayHistory } from "../../src/features/replay/replay.js";
import { tableScorecard } from "../../src/features/scorecard/table/scorecard.js";
import { readItems } from "../../src/formats/items.js";
import { readWhole } from "../../src/formats/lines.js";
import { readOutcomes } from "../../src/formats/outcomes.js";
import { readResults } from "../../src/formats/results/read.js";
import { readTools } from "../../src/formats/tools.js";
import { parsePolicy, readPolicy } from "../../src/policy/load.js";
import * as samples from "../results/samples.js";
import { policyText } from "../support/world.js";
import { jsonLines, refusalOf, save } from "./files.js";

const POLICY = policyText();

async function trialsIn(file) {
  const trials = [];
  await readResults([file], (trial) => trials.push(trial));
  return trials;
}

async function everything(batches) {
  const all = [];
  for await (const batch of await batches) all.push(...batch);
  return all;
}

/** A cell's type says how it is spelt: a boolean is an outcome, and a Date a time. */
const ROWS = [
  { good: true, figure: 1.125, time: new Date("2026-03-04T09:30:00Z") },
  { good: false, figure: 12.5, time: new Date("2026-03-05T15:00:00Z") },
  { good: true, figure: 1234.5, time: new Date("2026-03-25T08:05:00Z") },
];

const TABLES = [
  {
    name: "a history",
    row: ({ good, time }) => ({ agent: "support", action: "refund", time, outcome: good }),
    read: (file) => replayHistory(file, parsePolicy(POLICY)),
  },
  {
    name: "a history of tools",
    row: (_, n) => ({ agent: "support", tool: `tool_${n}` }),
    read: readTools,
  },
  {
    name: "outcomes",
    row: ({ good }, n) => ({ id: `dec_${n}`, outcome: good }),
    read: async (file) => (await readOutcomes(file)).outcomes.map(({ id, good }) => [id, good]),
  },
  {
    name: "results",
    row: ({ good, figure, time }, n) => ({ task: `t${n}`, trial: 1, outcome: good, latency_ms: figure, time }),
    read: trialsIn,
  },
  {
    name: "labels",
    row: ({ good, figure }, n) => ({ item: `i${n}`, human: good, judge: figure }),
    read: (file) => calibrate({ file, pass: 10 }),
  },
  {
    name: "a scorecard's runs",
    row: ({ good, figure, time }) => ({ agent: "support", outcome: good, cost: figure, time }),
    read: (file) => tableScorecard(file, { group_by: ["week"] }),
  },
  {
    name: "timed runs",
    row: ({ good, figure }, n) => ({ agent: "a", task: `t${n}`, human_minutes: figure, outcome: good }),
    read: (file) => readRuns([file]),
  },
  {
    name: "assisted trials",
    row: ({ good, figure }) => ({ agent: "a", task: "t", help: figure, outcome: good }),
    read: (file) => readHelped([file], {}),
  },
  {
    name: "steps",
    row: ({ good, time }, n) => ({ run: "r", time: new Date(time.getTime() - n * 2 * 86_400_000), outcome: good }),
    read: tableSteps,
  },
];

const british = (time) => time.toLocaleString("en-GB", { timeZone: "UTC" }).replace(",", "");
const same = (value) => value;

function spelt(rows, style) {
  const { separator = ",", header = same, text = same, number = String, words = ["good", "bad"] } = style;
  const { date = (time) => time.toISOString(), lines = same } = style;
  const cell = (value) => {
    if (typeof value === "boolean") return words[value ? 0 : 1];
    if (typeof value === "number") return number(value);
    return value instanceof Date ? date(value) : value;
  };
  const quote = (each) => (each.includes(separator) ? `"${each}"` : text(each));
  const grid = [Object.keys(rows[0]).map(header), ...rows.map((row) => Object.values(row).map(cell))];
  return `${lines(grid.map((cells) => cells.map(quote).join(separator))).join("\n")}\n`;
}

const STYLES = {
  semicolons: { separator: ";" },
  tabs: { separator: "\t" },
  pipes: { separator: "|" },
  "decimal commas": { separator: ";", number: (n) => n.toLocaleString("de-DE") },
  "decimal commas in quotes": { number: (n) => String(n).replace(".", ",") },
  "commas for thousands": { number: (n) => n.toLocaleString("en-US") },
  "spaces for thousands": { separator: ";", number: (n) => n.toLocaleString("fr-FR") },
  "a header in capitals, with spaces": { header: (name) => name.toUpperCase().replaceAll("_", " ") },
  "TRUE and FALSE": { words: ["TRUE", "FALSE"] },
  "Yes and No": { words: ["Yes", "No"] },
  "Passed and Failed": { words: ["Passed", "Failed"] },
  padding: { text: (each) => ` ${each}\u00a0` },
  "quotes everywhere": { text: (each) => `"${each}"` },
  "the day first": { date: british },
  "the month first": { date: (time) => time.toLocaleString("en-US", { timeZone: "UTC" }) },
  "months by name": { date: (time) => time.toUTCString() },
  "blank rows": { lines: (lines) => lines.flatMap((line) => ["", line, ",,"]) },
  "a title": { lines: (lines) => ["Report, March", "", ...lines] },
  "a repeated header": { lines: (lines) => [...lines.slice(0, 2), lines[0], ...lines.slice(2)] },
};

const SAVINGS = {
  "a BOM": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "no last line end": (text) => text.trimEnd(),
  "blank lines at the end": (text) => `${text}\n \n`,
};

const ENCODINGS = {
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16 with no BOM": (text) => Buffer.from(text, "utf16le"),
};

describe.each(TABLES)("$name", ({ row, read }) => {
  const rows = ROWS.map(row);
  const clean = spelt(rows, {});

  test("gives the same result however it is spelt or saved", async () => {
    const expected = await read(save(clean));
    for (const [name, style] of Object.entries(STYLES))
      expect(await read(save(spelt(rows, style))), name).toEqual(expected);
    for (const [name, saved] of Object.entries(SAVINGS)) {
      expect(await read(save(saved(clean))), name).toEqual(expected);
      expect(await read(save(saved(jsonLines(rows)))), `JSON Lines with ${name}`).toEqual(expected);
    }
  });

  test("is refused, with the cause, where it could be misread", async () => {
    const columns = Object.keys(rows[0]);
    const has = (test) => Object.values(rows[0]).some(test);
    const cases = [
      ...Object.values(ENCODINGS).map((encoded) => [encoded(clean), /UTF-8/]),
      [`${clean}Total${",3".repeat(columns.length - 1)}\n`, /:5: The row "Total" looks like a total/],
      [`${clean}Grand total:\n`, /:5: .* looks like a total/],
      [spelt(rows, { lines: (lines) => lines.map((line) => `${line},${line}`) }), /:1: Two columns are named/],
    ];
    if (has((value) => typeof value === "boolean" && !("human" in rows[0])))
      cases.push([spelt(rows, { words: ["Approve", "Reject"] }), /:2: "Approve" is not an outcome/]);
    if (has((value) => value instanceof Date)) cases.push([spelt([rows[0]], { date: british }), /:2: .* is ambiguous/]);
    if (has((value) => value === ROWS[0].figure)) {
      const doubt = /:2: \w+ "1[.,]125" could be thousands or a fraction/;
      cases.push(
        [spelt([rows[0]], { separator: ";" }), doubt],
        [spelt([rows[0]], STYLES["decimal commas"]), doubt],
        [spelt(rows, { separator: "\t" }).replace("12.5", "12,5"), doubt],
        [
          spelt(rows, { lines: ([top, ...rest]) => [`${top},note`, ...rest.map((line) => `${line},`)] }).replace(
            "12.5",
            "12,5",
          ),
          /:3: .*Put quotes/,
        ],
      );
    }
    for (const [content, cause] of cases) expect((await refusalOf(read(save(content)))).message).toMatch(cause);
  });
});

const pretty = (value) => `${JSON.stringify(value, null, 1)}\n`;
const GATEWAY =
  "upstreams:\n  a:\n    url: http://127.0.0.1\n    secret_env: S\n    routes: [{ tool: t, method: GET, path: /t }]\n";

test.each([
  ["a policy", POLICY, async (file) => (await readPolicy(file)).policy],
  ["the doctor's settings", "model:\n  provider: openai\n  model: gpt-4.1\n", readSettings],
  ["a case", "origin: real\ncontext:\n  log: |-\n    one\n    two\n", (file) => readCase(file, "real")],
  ["a gateway", GATEWAY, async (file) => parseGatewayConfig(await readWhole(file, 1024, ""), file, { S: "12345678" })],
  ["items", jsonLines([{ id: 1 }, { id: 2 }]), (file) => everything(readItems(file))],
  ["pairs", jsonLines([{ input: 1, incumbent: 2, challenger: 3 }]), (file) => everything(readPairFile(file))],
  ["a list of tools", pretty([{ name: "a" }, { name: "b" }]), readTools],
  ["τ-bench", pretty([samples.tauRun(1, 0, 1)]), trialsIn],
  ["τ²-bench", pretty(samples.tau2([samples.simulation(0, 1)])), trialsIn],
  ["Inspect", pretty(samples.inspectJson([samples.sample(1, "C")])), trialsIn],
  ["promptfoo", pretty(samples.promptfoo([samples.promptfooResult(true)])), trialsIn],
  ["Terminal-Bench", pretty(samples.terminalBench("run", true, false)), trialsIn],
  ["JUnit", samples.junit('<testcase name="a" time="1.5"/>'), trialsIn],
])("%s is the same however it is saved, and is refused in another encoding", async (_, clean, read) => {
  const expected = await read(save(clean));
  for (const [name, saved] of Object.entries(SAVINGS)) expect(await read(save(saved(clean))), name).toEqual(expected);
  const latin = Buffer.from(clean.replace(/(?<=[a-z])(?=[":\n])/, "é"), "latin1");
  for (const content of [latin, ...Object.values(ENCODINGS).map((encoded) => encoded(clean))])
    await expect(read(save(content))).rejects.toThrow("UTF-8");
});

test.each([
  [",", ['"2,944"', '"1,511.5"'], [2944, 1511.5]],
  [";", ["2.944", "1.511,5"], [2944, 1511.5]],
  [";", ["2.944", "1.000.000"], [2944, 1_000_000]],
  [";", ["2,944", "0,5"], [2.944, 0.5]],
  [";", ["2.944", "0.5"], [2.944, 0.5]],
])("other numbers show whether a mark sets off thousands: %s %j", async (separator, cells, minutes) => {
  const rows = [["agent", "task", "outcome", "human_minutes"], ...cells.map((cell) => ["a", "t", 1, cell])];
  const lines = rows.map((row) => `${row.join(separator)}\n`);
  const [{ runs }] = await readRuns([save(lines.join(""))]);
  expect(runs.map((run) => run.minutes)).toEqual(minutes);

  const later = ["0.5", '"0,5"'].map((cell) => `${["a", "t", 1, cell].join(separator)}\n`);
  const contradicted = [...lines, "\n".repeat(200_000), ...later].join("");
  expect((await refusalOf(readRuns([save(contradicted)]))).message).toMatch(/:2: .*thousands or a fraction/);
});

test("JUnit times may be written in a locale", async () => {
  const cases = ["1,250", "1,250.5", "1.250,5"].map((time, n) => `<testcase name="t${n}" time="${time}"/>`);
  const trials = await trialsIn(save(samples.junit(cases.join(""))));
  expect(trials.map(({ latency_ms }) => latency_ms)).toEqual([1250, 1_250_500, 1_250_500]);
});
