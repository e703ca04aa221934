import { expect, it } from "vitest";
import { holdCauses } from "../../src/ladder/board-verdict.js";
import { EvalsAudit } from "../../src/ladder/evals/audit.js";
import { barredFor } from "../../src/ladder/evals/rule.js";
import { equipmentOf, setupOf } from "../../src/ladder/evals/setup.js";
import { actionWith, agentWith, BAR, DAY, event, FLAWLESS } from "./helpers.js";

const FAILED = { failed: 3, failed_tasks: 2 };
const READ = "77 of 80 trials passed, and 8 of 10 tasks passed every one.";

// 0.025 ^ (1 / n) reaches 0.7 at 11 tasks, and 0.9 at 36.
it.each([
  [{ ungated: null }, []],
  [{ ...FAILED, lower_bound: 0.69 }, []],
  [
    { ungated: 2, tasks: 0, unplaced: 1 },
    [
      "ungated: Fix the gate: 2 calls ran ungated.",
      "no_tasks: Add tasks: none of those that count calls or expects this action.",
    ],
  ],
  [FAILED, [`failed: Read 3 failed traces: ${READ}`]],
  [
    { ...FAILED, errored: 1, lower_bound: 0.6, pass_hat_k: null },
    [`failed: Read 3 failed traces (1 errored): ${READ}`],
  ],
  [
    { ...FAILED, lower_bound: 0.7 },
    [
      `failed: Read 3 failed traces: ${READ} pass^8 may be as low as 0.690, and the bar is 0.7.`,
      "more_tasks: Add 1 more task: 10 flawless tasks cannot show that pass^8 is at least 0.7.",
    ],
  ],
  [{ lower_bound: 0.9 }, ["more_tasks: Add 26 more tasks: 10 flawless tasks cannot show that pass^8 is at least 0.9."]],
  [
    { lower_bound: 0.7, tasks: 11 },
    ["more_tasks: Add 1 more task: 11 flawless tasks cannot show that pass^8 is at least 0.7."],
  ],
  [
    { lower_bound: 0.7, tasks: 11, short_tasks: 1, missing_trials: 2 },
    ["more_trials: Run 2 more trials: 1 task has fewer than 8."],
  ],
  [{ short_tasks: 2, missing_trials: 2 }, ["more_trials: Run 2 more trials: 2 tasks have fewer than 8."]],
  [
    { unplaced: 1, unrun_tasks: 2 },
    [
      "unplaced: Read 1 trace under (no action): their tasks show no action, and may have been for this one.",
      "unfinished: Finish the run: 2 planned tasks never ran.",
    ],
  ],
])("holds the figures %j", (figures, causes) => {
  expect(holdCauses({ ...FLAWLESS, ...figures }).map(({ code, message }) => `${code}: ${message}`)).toEqual(causes);
});

function tested({ bar = {}, keys = {}, agent = {}, board } = {}) {
  const action = actionWith({
    bar: { ...BAR, evals: { k: 8, lower_bound: null, ungated: 0, max_age_ms: DAY, ...bar } },
    ...keys,
  });
  return { policy: { board }, agent: agentWith({ actions: [action], ...agent }), action };
}
const recorded = ({ figures = {}, action = "refund", ...facts } = {}) => [
  "board.recorded",
  {
    ...{
      result: "r1",
      model: "m1",
      tested_at: DAY,
      files: [{ sha256: "f1" }],
      evaluator: "e1",
      earlier_evaluators: ["e0"],
    },
    ...{ actions: [{ action, figures: { ...FLAWLESS, ...figures }, setup: setupOf(tested()) }], ...facts },
  },
];
const reviewed = (facts) => [
  "trace.reviewed",
  { by: "bo", trace: "t1", sha256: "f1", evaluator: "e1", overturns: ["refund"], ...facts },
];
const acted = (act, evaluator = "e1") => [`evaluator.${act}`, { evaluator, by: act }];

function check(events, { now = 2 * DAY, ...given } = {}) {
  const audit = new EvalsAudit();
  for (const [type, facts] of [recorded(), ...events])
    audit.observe(event(type, { agent: "support", version: "v1", ...facts }));
  return audit.check(tested(given), "v1", now);
}
const SIGNED_ONLY = { board: { signed_evaluator: true, holdout: null } };
const OVERTURNED = "holds. Fix the scoring and run again: bo overturned the pass t1";

it.each([
  [[], {}, null],
  [[], { now: 2 * DAY + 1 }, "is stale: it is older than 24h"],
  [
    [],
    { agent: { depends_on: ["x"] }, board: { holdout: { share: 1 } } },
    "is stale: the policy has changed `depends_on` and the holdout",
  ],
  [[], { keys: { tools: ["x"] } }, "is stale: the policy has changed the agent's tools and the action's rules"],
  [
    [recorded({ action: "other", model: "m2" })],
    {},
    "is stale: it tested m1, and a later result of this version tested m2",
  ],
  [[recorded({ action: "other", model: null, figures: FAILED })], {}, null],
  [[recorded({ model: null })], {}, null],
  [[], { bar: { k: 9 } }, "is for k = 8, and the bar asks for 9"],
  [
    [],
    { bar: { lower_bound: 0.7 } },
    "holds. Add 1 more task: 10 flawless tasks cannot show that pass^8 is at least 0.7",
  ],
  [
    [recorded({ figures: { ...FAILED, ungated: 1 } })],
    { bar: { k: 9, lower_bound: 0.5 } },
    `holds. Fix the gate: 1 call ran ungated. Read 3 failed traces: ${READ.slice(0, -1)}`,
  ],
  [[recorded({ figures: { ungated: null } })], {}, "did not measure ungated calls, which the bar asks for"],
  [[recorded({ figures: { ungated: null } })], { bar: { ungated: null } }, null],
  [[reviewed({ sha256: "f2" })], {}, OVERTURNED],
  [[reviewed({ evaluator: "e2" })], {}, OVERTURNED],
  [[reviewed({ evaluator: "e2", sha256: "f2" })], {}, null],
  [[reviewed(), reviewed({ by: "Bo", overturns: [] })], {}, null],
  [[reviewed(), reviewed({ by: "cy", overturns: [] }), reviewed({ trace: "t2", overturns: [] })], {}, OVERTURNED],
  [[], SIGNED_ONLY, "does not count: its evaluator e1 is unsigned"],
  [[acted("signed")], SIGNED_ONLY, null],
  [[acted("revoked"), acted("signed")], SIGNED_ONLY, null],
  [[acted("signed"), acted("revoked")], {}, "does not count: its evaluator e1 is revoked"],
  [[acted("signed", "e0")], {}, null],
  [
    [acted("revoked", "e0"), acted("signed", "e0")],
    {},
    "does not count: its evaluator e1 is unsigned, and it has a file that was recorded under e0, which was revoked",
  ],
])("holds record %# to a bar's evals", (events, given, fault) => {
  expect(check(events, given)).toMatchObject({ result: "r1", fault: fault && `board result r1 ${fault}` });
});

it("bars from signing whoever signed the evaluator or reviewed one of the result's traces", () => {
  const found = check([acted("signed"), acted("revoked"), reviewed(), reviewed({ by: "cy", sha256: "f2" })]);
  const did = ["signed", "revoked", "BO", "cy"].map((name) => barredFor(found, name));
  expect(did).toEqual(["signed the evaluator e1", undefined, "reviewed the trace t1", undefined]);
  expect(barredFor(null, "bo")).toBeUndefined();
});

it("digests an agent's tools and dependencies in any order", () => {
  const [one, reordered, other] = [
    ["ab", "xy"],
    ["ba", "yx"],
    ["ab", "xz"],
  ].map(([tools, names]) => tested({ keys: { tools: [...tools], depends_on: [...names] } }));
  expect([setupOf(reordered), equipmentOf(reordered.agent)]).toEqual([setupOf(one), equipmentOf(one.agent)]);
  expect(equipmentOf(other.agent)).not.toBe(equipmentOf(one.agent));
});
