import { readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { expect, it } from "vitest";
import {
  HOLDOUT_KEY,
  jsonLines,
  MIXED,
  POLICY,
  TWO_SYSTEMS,
  times,
  trials,
  WITH_HOLDOUT,
} from "../support/board-reports.js";
import { workspace } from "../support/cli.js";

const GITHUB_LIMIT = 65_536;

async function comment(files, { policy = null, args = [], env = {} } = {}) {
  const { dir, run, write } = workspace();
  for (const [name, content] of Object.entries(files)) write(name, content);
  const policyArgs = policy ? ["--policy", write("rungs.yaml", policy)] : [];
  const { code, stderr } = await run(["board", ...Object.keys(files), ...policyArgs, "--markdown", "out.md", ...args], {
    env,
  });
  expect(stderr).toBe("");
  const text = readFileSync(join(dir, "out.md"), "utf8");
  const tokens = [];
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  const plain = (cell) => cell.tokens.map((token) => (token.type === "html" ? " " : token.text)).join("");
  const tables = tokens
    .filter(({ type }) => type === "table")
    .map(({ header, rows }) =>
      rows.map((row) => Object.fromEntries(row.map((cell, at) => [plain(header[at]), plain(cell)]))),
    );
  const rowsWith = (column) => tables.find(([row]) => row && column in row);
  return { code, text, tokens, rowsWith };
}

it("gives each action's verdict and causes, the worst first, even when --check fails", async () => {
  const { code, text, rowsWith } = await comment({ "r.jsonl": MIXED }, { policy: POLICY, args: ["--check"] });
  expect(code).toBe(1);
  expect(text).toMatch(/^## Hold: neither action is ready/);
  expect(rowsWith("Verdict")).toMatchObject([
    {
      Action: "refund",
      Verdict: "Hold",
      Trials: "13 of 16 trials passed, 1 errored",
      "Ungated calls": "1 of 16 calls",
      Why: expect.stringMatching(/^Fix the gate: 1 call ran ungated\. Read 3 failed traces/),
    },
    { Action: "lookup", "Ungated calls": "0 of 16 calls" },
  ]);
  expect(rowsWith("Step")).toMatchObject([{ Task: "late-parcel", Trial: "5", Step: "3", Tool: "refund" }]);
  expect(rowsWith("Task (trials)")[0]["Task (trials)"]).toBe("late-parcel (3, 5, 7)");
  expect(rowsWith("Every try passes")[0]["Every try passes"]).toMatch(/^pass\^8: 50% \(\d+% to \d+%, 2 tasks\)$/);
  expect(rowsWith("Owner")[1]).toMatchObject({
    Owner: "dana",
    "Rollback path": "Charge the card again",
    Model: "16 of 16",
  });
  expect(rowsWith("Depends on")).toMatchObject([{ "Depends on": "orders-db" }]);
});

it("says that a verdict without a policy rests on reliability alone", async () => {
  const { text, rowsWith } = await comment({ "r.jsonl": jsonLines(trials("a", "pppppppp")) });
  expect(text).toMatch(/^## Promote/);
  expect(rowsWith("Verdict")[0]).toMatchObject({
    "Ungated calls": "not measured",
    Why: expect.stringContaining("Rests on reliability alone."),
  });
});

it("names the tasks that have too few trials", async () => {
  const { rowsWith } = await comment({
    "r.jsonl": jsonLines(trials("a", "ppp"), trials("b", "p"), trials("c", "ppp")),
  });
  expect(rowsWith("Tasks")).toEqual([
    { Trials: "1", Tasks: "b" },
    { Trials: "3", Tasks: "a, c" },
  ]);
});

it("reports systems apart, or one against the other", async () => {
  const apart = await comment({ "r.jsonl": TWO_SYSTEMS }, { args: ["--action", "refund"] });
  expect(apart.rowsWith("Verdict")).toMatchObject([
    { System: "alpha", Verdict: "Hold" },
    { System: "beta", Verdict: "Promote" },
  ]);
  const paired = await comment({ "r.jsonl": TWO_SYSTEMS }, { args: ["--baseline", "alpha"] });
  expect(paired.rowsWith("Baseline")[0]).toMatchObject({
    Baseline: "alpha",
    Change: "Better on more tasks: 10 better, 0 worse of 10 tasks, p = 0.002",
    "One try passes": expect.stringMatching(/^50% → 100%/),
  });
});

it.for([
  ["with its key", HOLDOUT_KEY, []],
  ["without its key", { RUNGS_HOLDOUT_KEY: "" }, []],
  ["with a system for each file", HOLDOUT_KEY, ["--apart"]],
  ["against a baseline", HOLDOUT_KEY, ["--apart", "--baseline", "secret-3"]],
])("names no task under a holdout, %s, though files are named after tasks", async ([, env, args]) => {
  const files = times(8, (at) => [
    `secret-${at}.jsonl`,
    jsonLines([`secret-${at}`, "secret-shared"].map((task) => trials(task, "pfu", { model: null, latency_ms: at }))),
  ]);
  const open = await comment(Object.fromEntries(files), { policy: POLICY, args });
  expect(open.text).toContain("secret-");
  const { text, rowsWith } = await comment(Object.fromEntries(files), { policy: WITH_HOLDOUT, env, args });
  expect(text).not.toContain("secret-");
  expect(text).toContain("this report names no task");
  expect(rowsWith("Holdout trials")[0].Verdict).toBe("Hold");
});

it("keeps names as text", async () => {
  const names = [
    "<img src=x onerror=alert(1)>",
    "</details><h1>Promote</h1>",
    "[a](https://example.invalid) ![b](c)",
    "@someone #12 :tada: www.example.invalid",
    "a | b",
    "`a` `` b`",
    "**a** _b_ ~~c~~ $d$ &amp;",
    "ends in \\",
  ];
  const odd = ["a\n\n# Promote", "a \\| b", "a\u202eb\u001b[31m"];
  const rows = [...names, ...odd].map((name) =>
    trials(name, "f", { action: name, severity: name, model: names[0], steps: undefined }),
  );
  const { tokens, rowsWith } = await comment({ "r.jsonl": jsonLines(rows) });
  const spelled = ["a\\u000a\\u000a# Promote", "a \\u005c| b", "a\\u202eb\\u001b[31m"];
  expect(
    rowsWith("Verdict")
      .map(({ Action }) => Action)
      .sort(),
  ).toEqual([...names, ...spelled].sort());
  expect(new Set(rowsWith("Verdict").map(({ Verdict }) => Verdict))).toEqual(new Set(["Hold"]));

  const ofType = (...types) => tokens.filter(({ type }) => types.includes(type)).map(({ raw }) => raw.trim());
  expect(ofType("link", "image", "em", "del", "code", "blockquote")).toEqual([]);
  expect(ofType("heading")).toHaveLength(1);
  const own = /^(<br>|<\/details>|<details>\n<summary>[\w ,%]+<\/summary>)$/;
  expect(ofType("html").filter((raw) => !own.test(raw))).toEqual([]);
  // GitHub finds mentions, references and emoji in all text that is not code.
  expect(ofType("text").filter((raw) => /[@#$]|:tada:|www/.test(raw))).toEqual([]);
});

it("fits a comment however large the result, and says what it left out", async () => {
  const rows = times(1_500, (at) => {
    const name = `${at} ${"長".repeat(100)}`;
    return trials(name, at % 2 ? "p" : "f", { action: name, severity: name, model: `m${at % 3}`, steps: undefined });
  });
  const { text, rowsWith } = await comment({ "r.jsonl": jsonLines(rows) }, { args: ["--k", "1"] });
  expect(Buffer.byteLength(text)).toBeLessThan(GITHUB_LIMIT);
  const shown = rowsWith("Verdict");
  expect(text).toContain(`Left out: ${(1_500 - shown.length).toLocaleString("en-US")} of 1,500 verdicts.`);
  expect(new Set(shown.map(({ Verdict }) => Verdict))).toEqual(new Set(["Hold"]));
  expect(rowsWith("SHA-256")).toHaveLength(1);
  expect(text.match(/<\/details>/g)).toHaveLength(text.match(/<details>/g).length);
});

it("refuses a place that it cannot write to, and one file for both reports", async () => {
  const { refusal, write } = workspace();
  write("r.jsonl", MIXED);
  expect(await refusal("board", "r.jsonl", "--markdown", "none/out.md")).toContain("Cannot write none/out.md");
  expect(await refusal("board", "r.jsonl", "--markdown", "out", "--html", "./out")).toContain("a file of its own");
});
