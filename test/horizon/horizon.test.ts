import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SaxesParser } from "saxes";
import { describe, expect, it } from "vitest";
import { fitFalling } from "../../src/features/horizon/fit.js";
import { measureHorizons } from "../../src/features/horizon/horizon.js";
import { horizonPlot } from "../../src/features/horizon/plot.js";
import { readRuns } from "../../src/features/horizon/read-files.js";
import { ledgerRuns } from "../../src/features/horizon/read-ledger.js";
import { horizonText } from "../../src/features/horizon/wording.js";
import { LOGISTIC } from "../../src/stats/failure-curve.js";
import { jsonLines, refusalOf, save } from "../formats/files.js";
import { workspace } from "../support/cli.js";
import { sharedData, WITHOUT_DATA } from "../support/shared-data.js";
import { world } from "../support/world.js";

/** For each length, its outcomes as a string of 1 and 0. Every run is a task of its own. */
const rows = (agent, outcomes) =>
  Object.entries(outcomes).flatMap(([minutes, marks]) =>
    [...marks].map((mark, index) => `${agent},t${minutes}-${index},${minutes},${mark}`),
  );
const csv = (lines, header = "agent,task,human_minutes,outcome") => [header, ...lines].join("\n");
const measure = async (texts, options = {}) =>
  measureHorizons({ agents: await readRuns([texts].flat().map(save)) }, { draws: 200, ...options });
const first = async (texts, options = {}) => (await measure(texts, options)).agents[0];

/** Two lengths fix both curves, so that their horizons can be worked out by hand: 80% at 4 and 20% at 64. */
const STEADY = rows("steady", { 4: "11110".repeat(12), 64: "00001".repeat(12) });

describe("the fit", () => {
  it("matches scikit-learn on the oracle's runs", async ({ skip }) => {
    const [runs, values] = ["oracle/horizon-synthetic.csv", "oracle/values.json"].map(sharedData);
    skip(!runs, WITHOUT_DATA);
    const { agents } = measureHorizons({ agents: await readRuns([runs]) }, { draws: 100 });
    const { horizon } = JSON.parse(readFileSync(values, "utf8"));
    expect(agents.map(({ agent }) => agent)).toEqual(horizon.map(({ agent }) => agent));
    for (const [index, right] of horizon.entries())
      for (const name of ["p50", "p80"])
        expect(Math.abs(agents[index][name].minutes / right[name] - 1)).toBeLessThan(0.005);
  });

  it("gives both curves' horizons, and flags those beyond the data", async () => {
    const agent = await first(csv(STEADY));
    expect(agent.p50.minutes).toBeCloseTo(16, 6);
    expect(agent.p80.minutes).toBeCloseTo(4, 6);
    expect(agent.p99.minutes).toBeCloseTo(16 / 99, 6);
    const shape = Math.log(Math.log(0.2) / Math.log(0.8)) / Math.log(16);
    expect(agent.weibull.shape).toBeCloseTo(shape, 6);
    expect(agent.weibull.p99.minutes).toBeCloseTo(4 * (Math.log(0.99) / Math.log(0.8)) ** (1 / shape), 6);
    expect(agent.p50.beyond_data).toEqual({ minutes: false, low: false, high: false });
    expect(agent.p80.beyond_data).toMatchObject({ low: true, high: false });
    expect(agent.weibull.p99.beyond_data).toEqual({ minutes: true, low: true, high: true });
  });

  it("counts a task once, and a family as the root of its tasks", async () => {
    // At each length: one family of four tasks, which weighs 2, against one task that was run three times.
    const lines = [2, 32].flatMap((minutes) => [
      ...[1, 2, 3, 4].map((task) => `a,${task},${minutes},${minutes === 2},many${minutes}`),
      ...Array(3).fill(`a,1,${minutes},${minutes !== 2},one${minutes}`),
    ]);
    const agent = await first(csv(lines, "agent,task,human_minutes,outcome,family"));
    expect(agent).toMatchObject({ tasks: 10, families: 4, slope: expect.closeTo(-Math.log(4) / 4, 6) });
    expect(agent.observed.map(({ success }) => success)).toEqual([expect.closeTo(2 / 3), expect.closeTo(1 / 3)]);
  });

  const UNFIT = [
    ["only_failures", { 1: "00", 8: "0" }, /Every run failed/],
    ["only_successes", { 1: "11", 8: "1" }, /Every run succeeded/],
    ["one_length", { 5: "1010" }, /same length/],
    ["separated", { 1: "11", 8: "00" }, /separates/],
    ["separated", { 1: "11", 4: "10", 8: "00" }, /separates/],
    ["rising", { 1: "00", 8: "11" }, /rises/],
    ["rising", { 1: "001", 8: "110" }, /rises/],
    ["flat", { 1: "110", 8: "110" }, /does not fall/],
    ["flat", { 1: "10", 8: "10" }, /does not fall/],
  ];
  it.each(UNFIT)("names the cause %s, gives no number, and reports the others", async (cause, outcomes, message) => {
    const { agents } = await measure(csv([...rows("odd", outcomes), ...STEADY]), { draws: 100 });
    expect(agents[0]).toMatchObject({ unfitted: { cause }, p50: null, p80: null, weibull: null });
    expect(agents[1].p50.minutes).toBeCloseTo(16);
    expect((await refusalOf(measure(csv(rows("odd", outcomes))))).message).toMatch(message);
  });
});

describe("the interval", () => {
  it("depends on the seed, and not on the order of rows or on other agents", async () => {
    const { p50 } = await first(csv(STEADY));
    const crowded = await measure(csv([...rows("other", { 1: "110", 9: "100" }), ...STEADY.toReversed()]));
    expect(crowded.agents[1].p50).toEqual(p50);
    expect((await first(csv(STEADY), { seed: 2 })).p50.low).not.toBe(p50.low);
  });

  it("is as wide as the delta method says", async () => {
    const { p50 } = await first(csv(rows("a", { 4: "11110".repeat(60), 64: "00001".repeat(60) })), { draws: 1000 });
    const doublings = (2 * 1.96 * Math.sqrt(1 / (600 * 0.16))) / Math.LN2;
    expect(Math.abs(Math.log2(p50.high / p50.low) / doublings - 1)).toBeLessThan(0.1);
  });

  it("is not narrowed by repeating the same tasks, or by near copies in one family", async () => {
    const width = async (...table) => first(csv(...table)).then(({ p50 }) => p50.high / p50.low);
    const copies = (spell) => STEADY.flatMap((line) => [1, 2, 3, 4, 5].map((copy) => spell(line, copy)));
    const once = await width(STEADY);
    expect(await width(copies((line) => line))).toBeGreaterThan(once * 0.8);
    const siblings = copies((line, copy) => `${line},${copy}`);
    expect(await width(siblings, "agent,family,human_minutes,outcome,task")).toBeGreaterThan(once * 0.8);
  });

  it("has no bound where many draws fit no curve, and says so", async () => {
    const agent = await first(csv(rows("a", { 1: "110", 8: "100" })));
    expect(agent.p50).toMatchObject({ low: null, high: null, beyond_data: { minutes: false, low: true, high: true } });
    expect(agent.notes.join()).toContain(`No curve fits ${agent.unfitted_draws} of 200 draws`);
  });

  it("lets a separated draw stand for all of its gap", async () => {
    const agent = await first(csv(rows("a", { 1: "1".repeat(12), 4: "0", 8: "1", 64: "0".repeat(12) })));
    expect(agent.p50).toMatchObject({ low: expect.closeTo(1), high: expect.closeTo(64) });
    expect(agent.p80.low).toBeNull();
  });

  it("takes no bound from a length that has both outcomes", () => {
    const points = { x: Float64Array.of(0, 2, 4), weights: Float64Array.of(0, 9, 0, 9, 1, 8) };
    expect(fitFalling(LOGISTIC, points)).toEqual({ cause: "separated", low: 2, high: Infinity });
  });
});

describe("reading", () => {
  it("takes METR's runs, several files and a spreadsheet's numbers alike", async () => {
    const cells = STEADY.map((line) => line.split(","));
    const metr = cells.map(([alias, task_id, minutes, score]) => {
      return { alias, model: "m", task_id, task_family: task_id, human_minutes: +minutes, score_binarized: +score };
    });
    const sheet = cells.map(([agent, task, minutes, score]) => `${agent};${task};${minutes},00 min;${score}`);
    const right = await measure(csv(STEADY));
    expect(await measure(jsonLines(metr))).toEqual(right);
    expect(await measure([csv(STEADY.slice(0, 7)), csv(STEADY.slice(7))])).toEqual(right);
    expect(await measure(csv(sheet, "Agent;Task;Human Minutes;Outcome"))).toEqual(right);
  });

  it("counts a run with no result as failed", async () => {
    const agent = await first(csv(STEADY.map((line) => line.replace(/,4,0$/, ",4,").replace(/,0$/, ",timeout"))));
    expect(agent).toMatchObject({ errored: 60, p50: { minutes: expect.closeTo(16) } });
  });

  it.each([
    [csv(["a,t,0,1"]), /:2: human_minutes is "0", and must be above 0/],
    [csv(["a,t,-3,1"]), /must be above 0/],
    [csv(["a,t,,1"]), /no human_minutes/],
    [csv(["a,t,Infinity,1"]), /not a number/],
    [csv(['a,t,"1,234",1']), /thousands or a fraction/],
    [csv(["a,t,3,0.5"]), /not an outcome/],
    [csv(["a,,3,1"]), /no task/],
    [csv(["a,t,1"], "agent,task,outcome"), /no column human_minutes/],
    [csv([]), /no rows/],
    [csv(["a,t,1,", "a,u,2,"]), /2 runs had no result.*Every run failed/],
  ])("refuses %j", async (text, message) => {
    expect((await refusalOf(measure(text))).message).toMatch(message);
  });

  it("refuses an agent that no row has, and a file named twice", async () => {
    const file = save(csv(STEADY));
    expect((await refusalOf(readRuns([file], "stedy"))).message).toContain('There are: "steady"');
    expect((await refusalOf(readRuns([file, file]))).message).toContain("named twice");
  });

  it("takes the ledger's runs that have minutes, and counts the others", async () => {
    const { rungs, calls } = await world();
    const outcomes = [
      ...[..."11110"].map((mark) => ({ good: mark === "1", human_minutes: 4 })),
      ...[..."00001"].map((mark) => ({ good: mark === "1", human_minutes: 64 })),
      ...[{ good: true }, { good: true, human_minutes: 0 }, null, { good: true, human_minutes: 900 }],
    ];
    const empty = ledgerRuns(rungs).then(measureHorizons);
    expect((await refusalOf(empty)).message).toContain("No run in the ledger");
    for (const [index, outcome] of outcomes.entries()) {
      await calls(1, { run: `r${index}` });
      if (outcome) await rungs.recordRunOutcome(`r${index}`, { agent: "support", ...outcome });
    }
    // Short pages, with the last run marked as a revealed canary's is.
    const listRuns = async (query) => {
      const page = await rungs.listRuns({ ...query, limit: 5 });
      return { ...page, items: page.items.map((run) => (run.run === "r13" ? { ...run, canary: {} } : run)) };
    };
    expect(measureHorizons(await ledgerRuns({ listRuns }), { draws: 100 })).toMatchObject({
      left_out: { canary: 1, no_outcome: 1, no_minutes: 1, zero_minutes: 1 },
      agents: [{ agent: "support", runs: 10, p50: { minutes: expect.closeTo(16) } }],
    });
  });

  it("keeps a run whose outcome was corrected, and counts one that a person finished as failed", async () => {
    const { rungs, agent, calls } = await world();
    const outcome = (run, more) => rungs.recordRunOutcome(run, { agent: "support", good: true, ...more });
    await calls(1, { run: "corrected" });
    await outcome("corrected", { human_minutes: 4 });
    await outcome("corrected", { good: false });
    const segments = [{ name: "count", done: "It adds up", work: () => 1, check: () => "One is missing" }];
    await agent.runCheckpointed({ run: "handed", done: "All is counted", state: 0, tries: 1, segments });
    await outcome("handed", { human_minutes: 60 });
    expect((await ledgerRuns(rungs)).agents[0].runs).toMatchObject([
      { task: "corrected", minutes: 4, outcome: "bad" },
      { task: "handed", minutes: 60, outcome: "bad" },
    ]);
    await expect(outcome("corrected", { action: "refund", human_minutes: 9 })).rejects.toThrow("whole task");
  });
});

it("plots a hostile name as text", async () => {
  const name = "</text><script>alert(1)</script>&\u202e\u0001";
  const lines = [...rows(name, { 1: "110", 8: "100" }), ...rows("\uffff]]>", { 1: "00" })];
  const svg = horizonPlot(await measure(csv(lines)));
  const [tags, texts] = [[], []];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => tags.push(tag.name));
  parser.on("text", (text) => texts.push(text));
  parser.write(svg).close();
  expect(tags).not.toContain("script");
  expect(tags.filter((tag) => tag === "polyline")).toHaveLength(2);
  expect(texts).toEqual(expect.arrayContaining(["</text><script>alert(1)</script>&\\u202e\\u0001", "\\uffff]]>"]));
  expect(svg).not.toMatch(/NaN|Infinity|href|url\(/);
});

it("prints the horizons and writes the plot, or exits 2 when nothing fits", async () => {
  const { write, text, refusal, dir } = workspace();
  const shown = await text("horizon", write("runs.csv", csv([...STEADY, "weak,t,1,0"])), "--plot", "runs.svg");
  expect(shown).toMatch(/^50% +16 min \(/m);
  expect(shown).toMatch(/^99% +9\.7 s\* \(/m);
  expect(shown).toContain("Every run failed");
  expect(readFileSync(join(dir, "runs.svg"), "utf8")).toContain("50%: 16 min");
  expect(await refusal("horizon", write("weak.csv", csv(["weak,t,1,0"])), "--json")).toContain("Every run failed");
});

it("gives no digits for a bound that a nearly flat curve puts out of all reach", () => {
  const beyond_data = { minutes: false, low: true, high: true };
  expect(horizonText({ minutes: 5, low: 1e-13, high: 1e28, beyond_data })).toBe(
    "5 min (under 1 ms* to over 100,000 h*)",
  );
});
