import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { calibrate } from "rungs/evals";
import { describe, expect, it } from "vitest";
import { calibrateOutcomes } from "../../src/features/evals/calibrate/decisions.js";
import { cohenKappa } from "../../src/stats/kappa.js";
import { workspace } from "../support/cli.js";
import { sharedData } from "../support/shared-data.js";
import { scratchFolder, world } from "../support/world.js";

const times = (count, row) => Array(count).fill(row);
const csv = (rows, header = "human,judge") => [header, ...rows].join("\n");
function of(text, options = {}) {
  const file = join(scratchFolder(), "labels.csv");
  writeFileSync(file, text);
  return calibrate({ file, ...options });
}

/** Agreement .7 against .5 by chance. */
const VERDICTS = [
  ...times(20, "pass,pass"),
  ...times(5, "pass,fail"),
  ...times(10, "fail,pass"),
  ...times(15, "fail,fail"),
];

describe("verdicts", () => {
  it("gives kappa, and each rate over what people said", async () => {
    const result = await of(csv(VERDICTS));
    expect(result).toMatchObject({ pairs: 50, false_pass: { count: 10, of: 25 }, false_fail: { count: 5, of: 25 } });
    expect(result.kappa).toBeCloseTo(0.4, 12);
  });

  it("reads every spelling of a verdict alike", async () => {
    const spelt = VERDICTS.map((row) =>
      row.replace(/^pass/, "TRUE").replace(/^fail/, " No.").replace("pass", "1.0").replace("fail", "0"),
    );
    expect(await of(csv(spelt, "Human,JUDGE"))).toEqual(await of(csv(VERDICTS)));
  });

  it("counts rows that lack a side, and takes none for agreement", async () => {
    const rows = [...VERDICTS, "pass,", "pass,N/A", ",fail", "NaN,nan"];
    expect(await of(csv(rows))).toEqual({ ...(await of(csv(VERDICTS))), missing: { human: 1, judge: 2, both: 1 } });
  });

  it("says why there is no kappa", async () => {
    expect(await of(csv(VERDICTS.slice(10, 29)))).toMatchObject({
      pairs: 19,
      kappa: null,
      note: expect.stringMatching(/19 of the 20/),
    });
    expect((await of(csv(VERDICTS.slice(10, 30)))).kappa).not.toBeNull();
    expect((await of(csv(times(30, "pass,pass")))).note).toMatch(/both passed every item/);
  });
});

describe("scores and categories", () => {
  const SCORES = [...times(10, "1,1"), ...times(5, "1,2"), ...times(10, "5,5"), ...times(5, "2,5")];

  it("weighs a miss by its distance, though nobody gave the scores between", async () => {
    const { quadratic, false_pass } = await of(csv(SCORES));
    // Mean squared distance: 50/30 observed, and 6,450/900 by chance.
    expect(quadratic.kappa).toBeCloseTo(1 - 50 / 30 / (6450 / 900), 12);
    expect(false_pass).toBeNull();
  });

  it("turns scores into verdicts at the pass mark, and leaves a column of 1 and 0 as it is", async () => {
    expect(await of(csv(SCORES), { pass: 4 })).toMatchObject({
      false_pass: { count: 5, of: 20 },
      false_fail: { count: 0, of: 10 },
    });
    const mixed = VERDICTS.map((row) =>
      row.replace(/^pass/, "1").replace(/^fail/, "0").replace("pass", "4.5").replace("fail", "1"),
    );
    expect(await of(csv(mixed), { pass: 4 })).toEqual(await of(csv(VERDICTS)));
  });

  it("compares other categories in any letter case", async () => {
    const result = await of(
      csv(VERDICTS.map((row) => row.replaceAll("pass", "Left").replace("Left", "left").replaceAll("fail", "tie"))),
    );
    expect(result.categories).toEqual(["left", "tie"]);
    expect(result.kappa).toBeCloseTo(0.4, 12);
  });

  it("refuses labels that cannot be compared", async () => {
    await expect(of(csv(["pass,4", "fail,2"]))).rejects.toThrow(/share no label.*--pass/);
    await expect(of(csv(["4,4", "2,error", "3,5"]))).rejects.toThrow(/:3: The column judge has both numbers and words/);
    await expect(of(csv(Array.from({ length: 200 }, (_, n) => `2,${n / 7}`)))).rejects.toThrow(/more than 101/);
    await expect(of(csv(VERDICTS), { group_by: "team" })).rejects.toThrow(/team/);
  });
});

it("has an interval that covers the true kappa about 95 times in 100", () => {
  let state = 7;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const coverages = [];
  for (const pairs of [20, 50, 200]) {
    for (const [good, error] of [
      [0.5, 0.2],
      [0.5, 0.05],
      [0.8, 0.1],
      [0.9, 0.05],
      [0.9, 0.2],
    ]) {
      const passed = good * (1 - error) + (1 - good) * error;
      const truth = 1 - error / (good * (1 - passed) + (1 - good) * passed);
      const intervals = Array.from({ length: 1000 }, () => {
        const table = [
          [0, 0],
          [0, 0],
        ];
        for (let pair = 0; pair < pairs; pair++) {
          const person = Number(random() < good);
          table[person][random() < error ? 1 - person : person]++;
        }
        return cohenKappa(table);
      }).filter(Boolean);
      coverages.push(intervals.filter(({ low, high }) => low <= truth && truth <= high).length / intervals.length);
    }
  }
  expect(Math.min(...coverages)).toBeGreaterThan(0.92);
});

it("sets evaluators' outcomes in the ledger against people's", async () => {
  const { rungs, calls, judge } = await world();
  const ids = await calls(24);
  const evaluator = rungs.as({ name: "model", role: "evaluator" });
  await evaluator.recordOutcomes(ids.slice(0, 22).map((id, index) => ({ id, good: index < 12 })));
  await judge(ids.slice(0, 10), true);
  await judge(ids.slice(10, 20), false);
  expect(await calibrateOutcomes(rungs, { agent: "support" })).toMatchObject({
    pairs: 20,
    kappa: expect.closeTo(0.8),
    false_pass: { count: 2, of: 10 },
    missing: { human: 2, judge: 0, both: 2 },
    groups: [{ group: "refund", pairs: 20 }],
  });
});

it("prints the figures, and exits 0 with too few pairs", async () => {
  const { write, text, json, refusal } = workspace();
  const file = write("labels.csv", csv([...VERDICTS.map((row) => `${row},desk`), "pass,,night"], "human,judge,team"));
  const shown = await text("calibrate", file, "--group-by", "team");
  expect(shown).toMatch(/Kappa\s+0\.400 \(/);
  expect(shown).toMatch(/Left out\s+1 row without the judge's/);
  expect(shown).toMatch(/night\s+0\s+none/);
  expect(await refusal("calibrate", file, "--by", "team")).toContain("use --group-by");
  expect(await json("calibrate", write("few.csv", csv(["pass,pass"])))).toMatchObject({ pairs: 1, kappa: null });
});

describe("public data", () => {
  const [devai, oracle] = ["judges/devai-human-vs-judge.jsonl", "oracle/values.json"].map(sharedData);

  it.skipIf(!devai)("has the kappas of the DevAI labels", async () => {
    const { pairs, kappa, groups } = await calibrate({ file: devai, group_by: "agent" });
    expect([pairs, kappa.toFixed(4)]).toEqual([1098, "0.7777"]);
    expect(Object.fromEntries(groups.map(({ group, kappa }) => [group, kappa.toFixed(4)]))).toEqual({
      MetaGPT: "0.7751",
      "GPT-Pilot": "0.7301",
      OpenHands: "0.7995",
    });
  });

  it.skipIf(!oracle)("has scikit-learn's kappas", async () => {
    const { a, b, unweighted, quadratic } = JSON.parse(readFileSync(oracle, "utf8")).kappa;
    const rows = a.map((score, index) => `${score},${b[index]}`);
    // Twelve pairs are too few, and kappa is the same for each row twice.
    const result = await of(csv([...rows, ...rows]));
    expect(result.kappa).toBeCloseTo(unweighted, 12);
    expect(result.quadratic.kappa).toBeCloseTo(quadratic, 12);
  });
});
