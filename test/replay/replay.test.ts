import { describe, expect, test } from "vitest";
import { replayHistory } from "../../src/features/replay/replay.js";
import { readTools } from "../../src/formats/tools.js";
import { draftPolicy } from "../../src/policy/draft.js";
import { parsePolicy } from "../../src/policy/load.js";
import { jsonLines, refusalOf, save } from "../formats/files.js";

const HOUR = 3_600_000;
const MONDAY = Date.UTC(2026, 2, 2);
const COLUMNS = ["time", "agent", "action", "outcome", "run", "cycle", "version"] as const;
type Row = Partial<Record<(typeof COLUMNS)[number], string>>;

function policyWith(action: object = {}, bar: object = {}) {
  const actions = {
    "refund.issue": { tools: ["refund"], effect: "irreversible", ...action },
    "email.send": { tools: ["email"], effect: "irreversible" },
  };
  return parsePolicy(JSON.stringify({ version: 1, bars: { default: bar }, agents: { support: { actions } } }));
}

const repeat = (count: number, row: Row): Row[] => Array.from({ length: count }, () => row);
const good = (count: number, row: Row = {}) => repeat(count, { outcome: "good", ...row });
const bad = (count: number, row: Row = {}) => repeat(count, { outcome: "bad", ...row });

/** Ten rows a day, from a Monday. */
function dated(...parts: Row[][]): Row[] {
  return parts.flat().map((row, index) => ({
    time: new Date(MONDAY + (Math.floor(index / 10) * 24 + (index % 10)) * HOUR).toISOString(),
    agent: "support",
    action: "refund.issue",
    ...row,
  }));
}

function csv(rows: Row[]): string {
  return [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => row[column] ?? ""))].join("\n");
}

async function replay(rows: Row[], action: object = {}, bar: object = {}) {
  const report = await replayHistory(save(csv(rows)), policyWith(action, bar));
  const first = report.actions[0] ?? expect.unreachable();
  return { report, ...first, moves: first.changes.map(({ row, to, cause }) => `${row} ${to} ${cause}`) };
}

describe("160 good rows and then 4 bad, ten a day", () => {
  const rows = dated(good(160), bad(4));
  const change = (row: number, from: string, to: string, cause: string) => ({
    row,
    time: rows[row - 1]?.time,
    version: "default",
    from,
    to,
    cause,
  });

  test("promote at rows 21, 60 and 140, and demote at 164", async () => {
    const { report } = await replay(rows);
    expect(report).toEqual({
      rows: 164,
      unpicked: 0,
      unpicked_share: 0,
      evals_ignored: [],
      actions: [
        {
          agent: "support",
          action: "refund.issue",
          version: "default",
          rung: "assisted",
          basis: "earned",
          good: 160,
          bad: 4,
          unpicked: 0,
          // The second attempt at autonomous has a smaller share of the error allowance than the first one's 80.
          reviews_needed: expect.toSatisfy((reviews: number) => reviews > 80),
          changes: [
            change(21, "shadow", "advisory", "evidence"),
            change(60, "advisory", "assisted", "evidence"),
            change(140, "assisted", "autonomous", "evidence"),
            change(164, "autonomous", "assisted", "cusum"),
          ],
        },
      ],
    });
  });

  test("JSON Lines and a spreadsheet's export give the same report", async () => {
    const { report } = await replay(rows);
    const sheet = rows.map(({ time = "", outcome }) => {
      const [year, month, day, hour] = time.split(/[-T:]/);
      return `${day}.${month}.${year} ${hour}:00; Support ;REFUND.ISSUE;${outcome === "good" ? "Yes" : "No"}\r\n;;;\r\n`;
    });
    const files = [
      jsonLines(rows.map((row) => ({ ...row, outcome: row.outcome === "good" }))),
      `\uFEFFRefunds\r\n\r\nTime;Agent;Action;Outcome\r\n${sheet.join("")}`,
    ];
    for (const file of files) expect(await replayHistory(save(file), policyWith())).toEqual(report);
  });

  test("newest first, the same things happen, at the file's own row numbers", async () => {
    const { changes } = await replay(rows.toReversed());
    expect(changes.map(({ row }) => row)).toEqual([21, 60, 140, 164].map((row) => 165 - row));
  });

  test("skip goes from advisory to autonomous, and back", async () => {
    const { moves } = await replay(rows, { skip: ["assisted"] });
    expect(moves).toEqual(["21 advisory evidence", "101 autonomous evidence", "164 advisory cusum"]);
  });
});

test("rows of one instant keep the file's order", async () => {
  const rows = dated(bad(1, { time: "2026-04-01" }), good(19, { time: "2026-03-01" }), bad(1, { time: "2026-03-01" }));
  expect((await replay(rows, {}, { cycles: 0 })).moves).toEqual(["20 advisory evidence"]);
});

test("nothing rises above the ceiling", async () => {
  const result = await replay(dated(good(300)), { ceiling: "assisted" });
  expect(result).toMatchObject({ rung: "assisted", reviews_needed: null });
  expect(result.moves).toEqual(["21 advisory evidence", "60 assisted evidence"]);
});

test("nothing falls below the floor", async () => {
  const result = await replay(dated(bad(50)), { start: "autonomous", floor: "assisted" });
  expect(result).toMatchObject({ moves: ["4 assisted cusum"], basis: "granted" });
});

test("rows without an outcome are no evidence, and their share is reported", async () => {
  const { report, ...action } = await replay(dated(good(10), repeat(90, {})));
  expect(report).toMatchObject({ rows: 100, unpicked: 90, unpicked_share: 0.9 });
  expect(action).toMatchObject({ rung: "shadow", good: 10, unpicked: 90, reviews_needed: 9, moves: [] });
});

test("each action has its own ladder, and one that the file never names is left out", async () => {
  const mixed = Array.from({ length: 19 }, () => [...bad(1, { action: "email.send" }), ...good(1)]);
  const { report } = await replay(dated(...mixed), {}, { cycles: 0 });
  expect(report.actions).toMatchObject([
    { action: "refund.issue", rung: "advisory", good: 19, bad: 0, changes: [{ row: 38 }] },
    { action: "email.send", rung: "shadow", good: 0, bad: 19, changes: [] },
  ]);
  const empty = await replayHistory(save(csv([])), policyWith());
  expect(empty).toEqual({ rows: 0, unpicked: 0, unpicked_share: 0, evals_ignored: [], actions: [] });
});

test("a policy drafted from a history replays it, even where two actions share a tool", async () => {
  const file = save(`time,agent,action,tool,outcome
2026-03-04,support,refund.small,refund,good
2026-03-04,Support,refund.large,refund,bad
2026-03-05,ops,Deploy,,good
2026-03-05,ops,deploy,,
`);
  const agents = (await readTools(file)).map(({ name, tools }) => ({ name: `${name}`, tools }));
  const { actions } = await replayHistory(file, parsePolicy(draftPolicy(agents)));
  expect(actions.map(({ action }) => action)).toEqual(["refund.small", "refund.large", "Deploy"]);
});

describe("runs", () => {
  const runs = Array.from({ length: 19 }, (_, index) => [...good(2, { run: `r${index}` }), { run: `r${index}` }]);

  test("a run counts once, at its last row", async () => {
    expect(await replay(dated(...runs), {}, { cycles: 0 })).toMatchObject({
      good: 19,
      unpicked: 0,
      moves: ["57 advisory evidence"],
    });
  });

  test("with unit: decision, each row counts", async () => {
    const result = await replay(dated(...runs), {}, { cycles: 0, unit: "decision" });
    expect(result).toMatchObject({ good: 38, unpicked: 19, moves: ["28 advisory evidence"] });
  });

  test("thousands of overlapping runs are each told apart", async () => {
    const ids = Array.from({ length: 5000 }, (_, index) => index);
    const first = ids.map((id) => ({ run: `r${id}`, outcome: id % 5 === 0 ? "bad" : "" }));
    const second = ids.map((id) => ({ run: `r${id}`, outcome: id % 2 === 0 ? "good" : "" }));
    expect(await replay(dated(first, second))).toMatchObject({ bad: 1000, good: 2000, unpicked: 2000 });
  });

  test("it is bad if any row is, unpicked if all are, and apart for each action and version", async () => {
    const rows = dated(
      bad(1, { run: "a" }),
      repeat(2, { run: "b" }),
      good(2, { run: "a" }),
      good(1, { run: "a", version: "v2" }),
      good(1, { run: "a", action: "email.send" }),
    );
    expect((await replay(rows)).report.actions).toMatchObject([
      { good: 1, bad: 1, unpicked: 1 },
      { good: 1, bad: 0, unpicked: 0 },
    ]);
  });
});

describe("versions", () => {
  test("a new one inherits up to new_version, as granted, and earns the rest itself", async () => {
    const first = good(150, { version: "v1" });
    const inherited = await replay(dated(first, good(1, { version: "v2" })));
    expect(inherited).toMatchObject({ version: "v2", rung: "assisted", basis: "granted", reviews_needed: 79 });
    const { moves } = await replay(dated(first, good(80, { version: "v2" })));
    expect(moves.slice(3)).toEqual(["151 assisted new_version", "230 autonomous evidence"]);
  });

  test("the report speaks of the one used last", async () => {
    const rows = dated(good(150, { version: "v1" }), good(1, { version: "v2" }), good(1, { version: "v1" }));
    expect(await replay(rows)).toMatchObject({ version: "v1", rung: "autonomous", basis: "earned", good: 152 });
  });
});

describe("a critical outcome", () => {
  const high = { start: "autonomous", floor: "assisted" };

  test("acts at its own row, whatever the floor, and its run counts once as bad", async () => {
    const result = await replay(dated(good(1), [{ outcome: "critical", run: "a" }], good(3, { run: "a" })), high);
    expect(result).toMatchObject({ moves: ["2 advisory critical"], good: 1, bad: 1 });
  });

  test("caps every version", async () => {
    const rows = dated(good(1, { version: "v1" }), good(1, { version: "v2" }), [
      { outcome: "critical", version: "v2" },
    ]);
    expect((await replay(rows, high)).changes.slice(1)).toMatchObject([
      { row: 3, version: "v1", from: "autonomous", to: "advisory" },
      { row: 3, version: "v2", from: "assisted", to: "advisory" },
    ]);
  });
});

describe("cycles", () => {
  test("weeks end on Sunday", async () => {
    expect((await replay(dated(good(150)), {}, { cycle: "week" })).moves).toEqual(["141 advisory evidence"]);
  });

  test("labels are ordered by first appearance, so a straggler ends nothing", async () => {
    const rows = dated(good(5, { cycle: "z" }), good(30, { cycle: "m" }), good(1, { cycle: "z" }), [{ cycle: "a" }]);
    expect((await replay(rows, {}, { cycle: "labelled" })).moves).toEqual(["37 advisory evidence"]);
  });

  test("a label that another action of the agent begins ends the one before", async () => {
    const rows = dated(
      good(20, { cycle: "1" }),
      good(1, { cycle: "2", action: "email.send" }),
      good(1, { cycle: "1" }),
    );
    expect((await replay(rows, {}, { cycle: "labelled", cycles: 1 })).moves).toEqual(["22 advisory evidence"]);
  });

  test("a labelled bar needs the cycle column", async () => {
    const file = save("time,agent,action,outcome\n2026-03-04,support,refund.issue,good\n");
    const { message } = await refusalOf(replayHistory(file, policyWith({}, { cycle: "labelled" })));
    expect(message).toMatch(/:2: The row has no cycle.*column called cycle/);
  });
});

describe("a row that cannot be replayed is refused with its line", () => {
  test.each<[Row, RegExp]>([
    [{ action: "refund.isue" }, /no action "refund.isue". Did you mean "refund.issue"\?/],
    [{ action: "deploy" }, /Add it to the policy, which has "refund.issue", "email.send"/],
    [{ agent: "suport" }, /no agent "suport". Did you mean "support"\?/],
    [{ agent: "" }, /names no agent/],
    [{ outcome: "okay" }, /"okay" is not an outcome/],
    [{ time: "04/03/2026" }, /ambiguous/],
    [{ time: "2026-02-30" }, /exists/],
  ])("%j", async (row, cause) => {
    const file = save(csv(dated(good(2), good(1, row), good(1))));
    const { message, problems } = await refusalOf(replayHistory(file, policyWith()));
    expect(message).toMatch(cause);
    expect(problems).toMatchObject([{ file, line: 4 }]);
  });

  test("a name that two of the policy's match but for letter case", async () => {
    const tools = ["refund.issue", "Refund.Issue"].map((name) => ({ name }));
    const policy = parsePolicy(draftPolicy([{ name: "support", tools }]));
    const exact = await replayHistory(save(csv(dated(good(1, { action: "Refund.Issue" })))), policy);
    expect(exact.actions).toMatchObject([{ action: "Refund.Issue" }]);
    const loose = replayHistory(save(csv(dated(good(1, { action: "REFUND.ISSUE" })))), policy);
    expect((await refusalOf(loose)).message).toMatch(/could be "refund.issue" or "Refund.Issue"/);
  });
});
