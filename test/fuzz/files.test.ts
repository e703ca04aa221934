import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { RungsError } from "../../src/api/errors.js";
import { parseDecimal } from "../../src/formats/decimal.js";
import { readResults } from "../../src/formats/results/read.js";
import { readTable } from "../../src/formats/table.js";
import { readTools } from "../../src/formats/tools.js";
import { parsePolicy } from "../../src/policy/load.js";
import { save } from "../formats/files.js";
import { ZSTANDARD } from "../results/files.js";
import * as samples from "../results/samples.js";
import { damaged, holds, misshapen, orRefusal, soup } from "./support.js";

const file = save("");
const separators = fc.constantFrom(",", ";", "\t", "|");
const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;

async function rowsIn(text, columns) {
  writeFileSync(file, text);
  const rows = [];
  await readTable(file, columns, (cells) => rows.push(cells));
  return rows;
}

test("the separator is found, whichever others stand in the title, the header and the cells", () => {
  const text = fc.string({ unit: fc.constantFrom("x", ",", ";", "\t", "|", '"', " ") });
  const cell = text.map((inner) => `<${inner}>`);
  const rows = fc.array(fc.record({ one: cell, two: cell }), { minLength: 1, maxLength: 3 });
  return holds(
    fc.asyncProperty(separators, text, cell, rows, async (separator, title, extra, expected) => {
      const grid = [["one", quoted(extra), "two"], ...expected.map(({ one, two }) => [quoted(one), "", quoted(two)])];
      const table = [title, ...grid.map((cells) => cells.join(separator))].join("\n");
      expect(await rowsIn(table, { required: ["one", "two"] })).toEqual(expected);
    }),
    100,
  );
});

test("a spreadsheet's numbers are read rightly in any locale, or refused", () => {
  const numbers = fc.array(fc.tuple(fc.integer({ min: -2e6, max: 2e6 }), fc.constantFrom(1, 10, 1000)), {
    maxLength: 4,
  });
  const locales = fc.constantFrom(
    ["en-US", ","],
    ["en-US", "\t"],
    ["de-DE", ";"],
    ["fr-FR", ";"],
    ["de-CH", ";"],
    ["sv-SE", ";"],
  );
  return holds(
    fc.asyncProperty(numbers, locales, async (pairs, [locale, separator]) => {
      const values = pairs.map(([whole, divisor]) => whole / divisor);
      const table = [`id${separator}n`, ...values.map((value) => `a${separator}"${value.toLocaleString(locale)}"`)];
      const read = await orRefusal(async () => {
        const rows = await rowsIn(table.join("\n"), { required: ["id", "n"], numbers: ["n"] });
        return rows.map(({ n }) => parseDecimal("n", n));
      });
      if (read instanceof RungsError) expect(read.message).toContain("thousands or a fraction");
      else expect(read).toEqual(values);
    }),
    100,
  );
});

/** A refusal must name the file. */
async function survives(content, read) {
  writeFileSync(file, content);
  const result = await orRefusal(read);
  if (result instanceof RungsError) expect(result.message).toContain(file);
}

const asResults = () => readResults([file], () => {});

test("any text is a table, or is refused", () => {
  const start = fc.constantFrom("", "task,trial,outcome,steps,time\n", '{"task":1,"trial":1,"outcome":1,"tool":"a"}\n');
  const pieces = [
    "task",
    "tool",
    "a,1,good",
    ",",
    ";",
    '"',
    "\n",
    "{",
    "}",
    "[",
    "]",
    '"task":',
    "null",
    "1",
    "```",
    "NaN",
  ];
  return holds(
    fc.asyncProperty(start, soup(pieces), async (head, rest) => {
      await survives(head + rest, asResults);
      await survives(head + rest, () => readTools(file));
    }),
    60,
  );
});

const JSON_RESULTS = {
  "τ-bench": [samples.tauRun(1, 0, 1), samples.tauRun(1, 1, 0)],
  "τ²-bench": samples.tau2([samples.simulation(0, 1)]),
  Inspect: samples.inspectJson([samples.sample(1, "C")]),
  promptfoo: samples.promptfoo([samples.promptfooResult(false)]),
  "Terminal-Bench": samples.terminalBench("run", true, null),
};

test.each(Object.entries(JSON_RESULTS))("damaged results of %s are read or refused", (_, sound) => {
  const contents = fc.oneof(damaged(JSON.stringify(sound)), misshapen(sound).map(JSON.stringify));
  return holds(
    fc.asyncProperty(contents, (content) => survives(content, asResults)),
    30,
  );
});

test("a damaged archive is read or refused", () => {
  const archives = [undefined, ZSTANDARD].map((method) =>
    damaged(samples.inspectEval([samples.sample(1, "C")], method)),
  );
  return holds(
    fc.asyncProperty(fc.oneof(...archives), (content) => survives(content, asResults)),
    40,
  );
});

test("JUnit of any shape is read or refused", () => {
  const name = fc.constantFrom("testsuite", "testcase", "failure", "flakyError", "skipped", "property", "system-out");
  const value = soup(["task", "1", ",", ".", "234", "e999", "2026-01-02T03:04:05.6", "notrun", "&amp;", "&#0;"], 3);
  const attributes = fc
    .dictionary(fc.constantFrom("name", "classname", "time", "timestamp", "value", "status"), value, { maxKeys: 2 })
    .map((all) =>
      Object.entries(all)
        .map(([key, text]) => ` ${key}="${text}"`)
        .join(""),
    );
  const { element } = fc.letrec((tie) => ({
    element: fc
      .tuple(name, attributes, fc.oneof({ maxDepth: 3 }, value, fc.array(tie("element"), { maxLength: 3 })))
      .map(([tag, rest, inner]) => `<${tag}${rest}>${[inner].flat().join("")}</${tag}>`),
  }));
  const reports = fc.oneof(
    element.map((body) => samples.junit(body)),
    damaged(samples.junit('<testcase name="a"/>')),
  );
  return holds(
    fc.asyncProperty(reports, (content) => survives(content, asResults)),
    60,
  );
});

test("a policy with any value in any place loads, or is refused at a line", () => {
  const sound = parse(readFileSync(new URL("../policy/every-key.yaml", import.meta.url), "utf8"), { merge: true });
  return holds(
    fc.asyncProperty(misshapen(sound), async (policy) => {
      const result = await orRefusal(() => parsePolicy(JSON.stringify(policy)));
      return result instanceof RungsError
        ? result.problems.every(({ line }) => line === 1)
        : Array.isArray(result.agents);
    }),
    30,
  );
});
