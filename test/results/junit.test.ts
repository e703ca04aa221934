import { expect, it } from "vitest";
import { outcomesOf, read, refusalOf } from "./files.js";
import { junit } from "./samples.js";

const test = (inner = "", attributes = "") =>
  `<testcase classname="Refunds" name="small" ${attributes}>${inner}</testcase>`;

it("takes each case of one name for a trial, and passes none that did not run", async () => {
  const { trials, files } = await read(
    junit(
      [
        test("<system-out>failure</system-out>", 'time="1.5"'),
        test('<failure type="AssertionError" message="Paid &lt;twice&gt;"/>'),
        test("<error><![CDATA[No <connection>]]></error>"),
        test("<skipped/>"),
        test("", 'status="notrun"'),
      ].join("\n"),
    ),
  );
  expect(files).toMatchObject([{ format: "junit" }]);
  expect(trials).toMatchObject([
    { suite: "evals", task: "Refunds.small", trial: "1", outcome: "good", latency_ms: 1500 },
    { trial: "2", outcome: "bad", defect: "AssertionError", note: "Paid <twice>" },
    { outcome: "error", note: "No <connection>" },
    { outcome: "error", defect: "skipped" },
    { outcome: "error", defect: "skipped" },
  ]);
});

it("counts the failed attempts of a test that passed on a retry", async () => {
  const { trials } = await read(junit(test("<flakyFailure/><flakyError/>") + test("<failure/><rerunFailure/>")));
  expect(outcomesOf(trials)).toEqual(["bad", "error", "good", "bad", "bad"]);
});

it("keeps apart tests of one name in other suites, and counts a suite that broke", async () => {
  const { trials } = await read(
    `<testsuite name="a">${test()}<testsuite name="b">${test()}<error message="No database"/></testsuite></testsuite>`,
  );
  expect(trials).toMatchObject([
    { suite: "a", trial: "1" },
    { suite: "a / b", trial: "1" },
    { task: "b", outcome: "error", note: "No database" },
  ]);
});

it("reads properties of the suite and of the case", async () => {
  const properties = (values) =>
    `<properties>${Object.entries(values)
      .map(([name, value]) => `<property name="${name}" value="${value}"/>`)
      .join("")}</properties>`;
  const own = properties({ task: "t-1", action: "refund", severity: "high", trace_id: "abc" });
  const { trials } = await read(junit(properties({ model: "model-a" }) + test(own) + test()));
  expect(trials).toMatchObject([
    { system: { model: "model-a" }, task: "t-1", actions: [{ action: "refund" }], severity: "high", trace_id: "abc" },
    { system: { model: "model-a" }, task: "Refunds.small", actions: [], trace_id: null },
  ]);
});

it("pools runs, and refuses one run in two reports", async () => {
  const run = (second) => junit(test(), `timestamp="2026-01-02T03:04:${second}"`);
  expect((await read(run("05.123"), run("06.123"))).trials).toHaveLength(2);
  expect(await refusalOf(run("05.123"), `${run("05.123")}<!-- merged -->`)).toContain("is also at line 4 of");
});

it("expands no entity, and refuses other XML", async () => {
  const declared = `<!DOCTYPE testsuite [<!ENTITY big "words">]>\n<testsuite>${test("&big;")}</testsuite>`;
  expect(await refusalOf(declared)).toMatch(/file-1:2: The XML is damaged at column \d+ \(undefined entity\)/);
  expect(await refusalOf("<html></html>")).toContain('This XML is no JUnit report: its root is "html"');
});
