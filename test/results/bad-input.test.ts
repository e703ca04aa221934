import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { DEFLATE, lines, read, readPaths, refusalOf, written, ZSTANDARD, zip } from "./files.js";
import * as samples from "./samples.js";

const MIB = 1024 * 1024;
const UNDERSTOOD = "Rungs reads τ-bench, τ²-bench, Inspect";
const ROW = { task: "t", trial: 1, outcome: "good" };
const header = ["header.json", samples.inspectHeader()];

const WHOLE = {
  "τ-bench": JSON.stringify([samples.tauRun(1, 0, 1), samples.tauRun(1, 1, 1)]),
  "τ²-bench": JSON.stringify(samples.tau2([samples.simulation(0, 1)])),
  "Inspect JSON": JSON.stringify(samples.inspectJson([samples.sample(1, "C")])),
  "an Inspect archive": samples.inspectEval([samples.sample(1, "C")]),
  promptfoo: JSON.stringify(samples.promptfoo([samples.promptfooResult(true)])),
  "Terminal-Bench": JSON.stringify(samples.terminalBench("a", true, true)),
  JUnit: samples.junit('<testcase name="a"/><testcase name="b"/>').trim(),
  "JSON Lines": JSON.stringify(ROW),
  OTLP: JSON.stringify(samples.otlp(samples.toolSpan("a", {}))),
};

it.each(Object.entries(WHOLE))("refuses %s wherever it is cut, and even beside a whole file", async (_, whole) => {
  const beside = lines([{ ...ROW, task: "other" }]);
  expect((await read(beside, whole)).files).toHaveLength(2);
  const bytes = Buffer.from(whole);
  for (let length = bytes.length - 1; length >= 0; length -= Math.ceil(bytes.length / 25)) {
    const message = await refusalOf(beside, bytes.subarray(0, length));
    expect(message).toContain("file-2");
    expect(message).toContain(UNDERSTOOD);
  }
});

it("exits 2 with the file, the place and the formats understood", async () => {
  const { refusal, write } = workspace();
  write("cut.json", '[\n{"task_id": 1, "reward": 1,\n"traj": [{"role": "us');
  const message = await refusal("board", "cut.json");
  expect(message).toMatch(/^cut\.json:3: .*cut short at byte 51, in \[0\]\.traj\[0\]\.role/);
  expect(message).toContain(UNDERSTOOD);
});

it.each([
  ["", "The file is empty"],
  [" \n", "The file is empty"],
  ["\nDear team,\n", ":2: This is not a known format"],
  ['{"name": "a package"}', "holds no results in a known format"],
  ["[]", "holds no results in a known format"],
  ["task,trial,outcome\n", "The file holds no trials"],
  ["<testsuites/>", "The file holds no trials"],
  [samples.inspectJson([]), "The file holds no trials"],
  [gzipSync("task,trial,outcome\n"), "binary, compressed"],
  [Buffer.from('<testsuite name="é"/>', "latin1"), "not UTF-8"],
  [zip([["sheet.xml", "{}"]]), "no Inspect log"],
  [zip([header, ["samples/1.json", '{"id": 1']]), "(samples/1.json):1: The JSON is cut short"],
  [zip([header], 14), "The member header.json is damaged"],
  [[samples.tauRun(1, 0, "high")], "The value at [0].reward is not as τ-bench writes it"],
])("says what is wrong with bad file %#", async (content, cause) => {
  const message = await refusalOf(content);
  expect(message).toContain(cause);
  expect(message).toContain(UNDERSTOOD);
});

it("refuses a file given twice, under one name or two", async () => {
  const [path] = written(lines([ROW]));
  await expect(readPaths(path, path)).rejects.toThrow("The file is given twice");
  expect(await refusalOf(lines([ROW]), lines([ROW]))).toMatch(/file-2: The file has the same bytes as .*file-1/);
});

it("notices a changed byte in an archive", async () => {
  const archive = samples.inspectEval([samples.sample(1, "I")], ZSTANDARD);
  archive.write("C", archive.indexOf('"I"') + 1);
  expect(await refusalOf(archive)).toContain("samples/1_epoch_1.json is damaged (wrong checksum)");
});

describe("limits", () => {
  it("refuses an archive by its directory, before it inflates anything", async () => {
    const members = [1, 2, 3, 4, 5].map((id) => [`samples/${id}.json`, "{}", 60 * MIB]);
    expect(await refusalOf(zip([header, ...members]))).toContain("inflates to 300 MiB, past the limit of 256 MiB");
    expect(await refusalOf(zip([header, ["samples/1.json", "{}", 65 * MIB]]))).toContain("limit of 64 MiB");
  });

  it.each([DEFLATE, ZSTANDARD])("stops a member of method %i at the size that it states", async (method) => {
    const archive = zip([header, ["samples/1.json", `{"id": 1${" ".repeat(MIB)}}`, 100]], method);
    expect(await refusalOf(archive)).toContain("The member samples/1.json is damaged");
  });

  it.each([
    ["JSON", `[{"task_id": 1, "reward": 1, "info": ${"[".repeat(100_000)}`],
    ["XML", "<testsuite>".repeat(100_000)],
    ["a row", `${lines([ROW])}{"steps": ${"[".repeat(201)}${"]".repeat(201)}}\n`],
  ])("refuses deep nesting in %s", async (_, content) => {
    expect(await refusalOf(content)).toContain("deeper than the limit of 200 levels");
  });

  it.each([
    ["JSON", '[{"task_id": 1, "reward": 1, "info": "'],
    ["XML", "<testsuite><testcase><system-out>"],
  ])("refuses a trial of more than 64 MiB in %s", async (_, start) => {
    expect(await refusalOf(start + "x".repeat(65 * MIB))).toContain("larger than the limit of 64 MiB");
  });

  it("refuses a sample that its attachments blow up", async () => {
    const messages = Array.from({ length: 700 }, () => ({ role: "user", content: "attachment://a" }));
    const sample = samples.sample(1, "C", { messages, attachments: { a: "x".repeat(100_000) } });
    expect(await refusalOf(samples.inspectJson([sample]))).toContain("With its attachments, the sample at samples[0]");
  });
});
