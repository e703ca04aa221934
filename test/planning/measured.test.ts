import { describe, expect, it } from "vitest";
import { measureSteps } from "../../src/features/planning/measure.js";
import { ledgerSteps } from "../../src/features/planning/read-ledger.js";
import { tableSteps } from "../../src/features/planning/read-table.js";
import { clopperPearson } from "../../src/stats/binomial.js";
import { seededPick } from "../../src/stats/seeded.js";
import { refusalOf, save } from "../formats/files.js";
import { workspace } from "../support/cli.js";
import { world } from "../support/world.js";

const marks = (text) => [...text].map((mark) => mark === "1");
const measure = (runs) => measureSteps({ runs: runs.map(marks), left_out: {}, notes: [] });
const CLUSTERED = [...Array(27).fill("1111111111"), ...Array(3).fill("1100000000")];

describe("independence", () => {
  it("is rejected where failures cluster, and the step rate's interval widens", () => {
    const { step_success, run_success, independence } = measure(CLUSTERED);
    expect(run_success).toMatchObject({ count: 27, of: 30 });
    expect(independence).toMatchObject({
      verdict: "dependent",
      predicted_run_success: expect.closeTo(0.92 ** 10),
      failure_after_failure: { count: 21, of: 21 },
      failure_after_success: { count: 3, of: 249 },
    });
    expect(step_success.low).toBeLessThan(clopperPearson(276, 300).low - 0.05);
  });

  it("widens nothing for a single run, whose rate is not exact in binary", () => {
    const { design_effect, step_success } = measure(["1".repeat(15) + "0".repeat(7)]);
    expect(design_effect).toBe(1);
    expect(step_success).toMatchObject(clopperPearson(15, 22));
  });

  it("is seldom rejected where it holds, and the interval holds the true rate", () => {
    const pick = seededPick(1);
    const run = () => Array.from({ length: 10 }, () => Number(pick(10) > 0)).join("");
    const found = Array.from({ length: 200 }, () => measure(Array.from({ length: 30 }, run)));
    expect(found.filter(({ independence }) => independence.verdict !== "not_shown").length).toBeLessThanOrEqual(10);
    expect(found.filter(({ step_success: { low, high } }) => low > 0.9 || high < 0.9).length).toBeLessThanOrEqual(10);
  });

  it.each([[["110", "0", "1111"]], [["111", "11"]], [["00"]]])("is untested on %j", (runs) => {
    const { independence, step_success } = measure(runs);
    expect(independence).toMatchObject({ verdict: "untested", predicted_run_success: null });
    expect(step_success.high - step_success.low).toBeGreaterThan(0.5);
  });
});

describe("a table of steps", () => {
  it.each([
    "run,outcome\na,good\nb,good\na,error\na,\na,bad",
    "run,step,outcome\na,10,bad\nb,1,good\na,2,good\na,9,bad\na,11,",
    "run,time,outcome\na,04/03/2026,0\nb,25/03/2026,1\na,05/02/2026,1\na,03/04/2026,0\na,,",
  ])("is put in order: %j", async (text) => {
    expect(await tableSteps(save(text))).toMatchObject({ runs: ["100", "1"].map(marks), left_out: { unjudged: 1 } });
  });

  it("is read for one agent", async () => {
    const file = save("agent,run,outcome\nx,a,1\ny,a,0");
    expect((await tableSteps(file, { agent: "y" })).runs).toEqual([[false]]);
    expect((await refusalOf(tableSteps(file))).message).toContain("several agents");
  });

  it.each([
    ["step,outcome\n1,good", /no column run/],
    ["run,outcome\na,", /No row has an outcome/],
    ["run,outcome\n,good", /:2: The row has no run/],
    ["run,step,outcome\na,1,good\na,1,bad", /:3: .*step 1 twice/],
    ["run,step,outcome\na,1,good\na,,bad", /Some rows have a step/],
    ["run,step,outcome\na,fetch,good", /not a number/],
  ])("is refused: %j", async (text, message) => {
    expect((await refusalOf(tableSteps(save(text)))).message).toMatch(message);
  });
});

it("takes from the ledger only calls that were picked, and judged one by one", async () => {
  const actions = { look: { tools: ["get_order"], effect: "read" } };
  const { rungs, agent, calls, judge } = await world({ actions });
  const query = { agent: "support" };
  const [one, two, three] = await calls(4, { run: "a" });
  expect((await refusalOf(ledgerSteps(rungs, query))).message).toContain("Left out: 4 not judged");
  await judge([one, three], true);
  await judge([two, (await agent.decide({ tool: "get_order", args: {}, run: "a" })).id], false);
  await judge((await calls(3, { run: "b" })).slice(0, 1), true);
  await rungs.recordRunOutcome("b", { ...query, good: false });
  await judge(await calls(1), true);
  expect(await ledgerSteps(rungs, query)).toMatchObject({
    runs: ["101", "1"].map(marks),
    left_out: { unjudged: 1, not_picked: 1, run_outcome_only: 2, no_run: 1 },
    notes: [expect.stringContaining("Only judged calls")],
  });
});

it("carries a measured interval to the answer, and refuses a rate above 1", async () => {
  const { write, text, refusal } = workspace();
  const rows = CLUSTERED.flatMap((run, index) => [...run].map((mark) => `${index},${mark}`));
  const file = write("steps.csv", ["run,outcome", ...rows].join("\n"));
  const shown = await text("plan", "chain", "--steps", "2", "--from", file);
  const { low, high } = measure(CLUSTERED).step_success;
  const [from, to] = [low, high].map((p) => Number((100 * p ** 2).toFixed(2)));
  expect(shown).toContain(`84.64% (${from}% to ${to}%)`);
  expect(shown).toMatch(/not independent.*Assumptions/s);
  expect(await refusal("plan", "chain", "--steps", "2", "--rate", "1.2")).toContain("from 0 to 1");
});
