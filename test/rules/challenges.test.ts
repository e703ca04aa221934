import { describe, expect, it } from "vitest";
import { ChallengesAudit } from "../../src/ladder/challenges/audit.js";
import { attemptAfter, followChallenge, openedChallenge } from "../../src/ladder/challenges/state.js";
import { takeOverOf } from "../../src/ladder/challenges/take-over.js";
import { challengeEvidence, pairsNeeded } from "../../src/ladder/challenges/test.js";
import { seededPick } from "../../src/stats/seeded.js";
import { actionWith, BAR, event, standingAt } from "./helpers.js";

const REF = { agent: "support", action: "refund", version: "v2", challenge: "c1" };
const TERMS = {
  ...REF,
  challenger: "v2",
  incumbent: "v1",
  rung: "assisted",
  success: 0.9,
  margin: 0.3,
  confidence: 0.95,
  attempt: 1,
};
const OPENED = openedChallenge(event("challenge.opened", TERMS));
const after = (events, state = OPENED) =>
  events.reduce((each, [type, facts]) => followChallenge(each, event(type, facts)), state);
const verdict = (mark, position) => ({ position, challenger: "GW".includes(mark), incumbent: "GL".includes(mark) });
const ERRORS = { false_pass: 0.2, false_fail: 0.1 };

describe("a challenge's pairs", () => {
  it.each([
    [null, "GWLB"],
    ["incumbent", "GGLL"],
    ["challenger", "LBLB"],
    ["both", "LLLL"],
  ])("never favour the challenger for a missing side: %s", (missing, marks) => {
    const judged = [..."GWLB"].map((mark) =>
      after([
        ["pair.added", { missing }],
        ["pair.judged", verdict(mark, 0)],
      ]),
    );
    expect(judged.map((state) => state.marks).join("")).toBe(marks);
  });

  it.each([
    ["lb", 0, "W", "Wb"],
    ["Gl", 1, "W", "GW"],
    ["gl", 1, "W", "gL"],
    ["gw", 1, "B", "gB"],
    ["g?", 1, "W", "gW"],
    ["G", 1, "W", "G"],
  ])("%s take a person's verdict on pair %i, %s, as %s", (marks, position, mark, expected) => {
    expect(after([["pair.judged", verdict(mark, position)]], { ...OPENED, marks }).marks).toBe(expected);
  });

  it("take scorers' verdicts only where there is none, with their worst errors", () => {
    const scored = (errors) => ["challenge.scored", { errors, verdicts: [..."WWW"].map(verdict) }];
    const state = after([scored(ERRORS), scored({ false_pass: 0, false_fail: 0 })], { ...OPENED, marks: "?L-" });
    expect(state).toMatchObject({ marks: "wL-", errors: ERRORS });
  });

  it("pass when some prefix does, and need the clean pairs that adding them one at a time takes", () => {
    const count = (marks, kinds) => [...marks].filter((mark) => kinds.includes(mark)).length;
    const passes = (marks) =>
      [...marks].some((_, end) => {
        const prefix = marks.slice(0, end + 1);
        const [good, lost] = [count(prefix, "GW"), count(marks, "L!") + count(prefix, "?-")];
        const wealth = (stake) =>
          (1 - stake + stake / 0.35) ** count(prefix, "W") *
          (1 - stake + stake / 0.7) ** count(prefix, "GB") *
          (1 - stake) ** lost;
        const total = [1 / 8, 1 / 4, 1 / 2, 3 / 4, 15 / 16].reduce((sum, stake) => sum + wealth(stake), 0);
        return total / 5 >= 25 && 10 * good >= 6 * (good + lost + count(marks, "B"));
      });
    const pick = seededPick(2);
    for (let round = 0; round < 60; round++) {
      const marks = Array.from({ length: pick(24) }, () => "GGGGWWWWWBBB??-L!"[pick(17)]).join("");
      let needed = 0;
      for (let hoped = marks; !passes(hoped); needed++) hoped = `${hoped}?`.replace(/[?-]/, "G");
      expect([challengeEvidence({ ...OPENED, marks }) !== null, pairsNeeded({ ...OPENED, marks })], marks).toEqual([
        needed === 0,
        needed,
      ]);
    }
  });

  it("face a narrower margin and a higher floor while any rests on scorers", () => {
    const evidence = (marks) => challengeEvidence({ ...OPENED, errors: ERRORS, marks });
    const near = (value) => expect.closeTo(value, 9);
    expect(evidence("WWWWWWWWww?")).toMatchObject({
      kind: "challenge",
      margin: near(0.21),
      floor: near(0.68),
      pairs: 11,
      by_scorers: 2,
      wins: 10,
      rate: 1,
    });
    expect(evidence("W".repeat(10))).toMatchObject({ margin: 0.3, floor: near(0.6), by_scorers: 0 });
    expect(challengeEvidence({ ...OPENED, success: 0.2, marks: "B".repeat(40) })).toBeNull();
  });
});

const voided = (words) => ({ status: "void", why: expect.stringContaining(words) });

it.each([
  ["challenge.withdrawn", { by: "ana" }, { status: "withdrawn", why: "by ana" }],
  ["attempt.started", { cause: "bar" }, voided("bar changed")],
  ["attempt.started", { cause: "covers" }, voided("other calls")],
  ["attempt.started", { cause: "tool" }, voided("its tool")],
  ["attempt.started", { cause: "cusum" }, voided("declined")],
  ["attempt.started", { cause: "critical" }, voided("critical")],
  ["attempt.started", { cause: "target" }, null],
  ["rung.changed", { cause: "challenge", evidence: {}, receipt: "r1" }, { status: "won", receipt: "r1" }],
  ["rung.changed", { cause: "challenge", evidence: null, from: "advisory", to: "shadow" }, null],
  ["rung.changed", { cause: "order", from: "advisory", to: "shadow" }, voided("demoted")],
  ["rung.changed", { cause: "grant", from: "shadow", to: "advisory" }, null],
])("ends a challenge, or not, by %s with %j", (type, facts, end) => {
  expect(
    after([
      [type, facts],
      ["pair.added", { missing: null }],
    ]),
  ).toMatchObject({ end, marks: end ? "" : "?" });
});

it.each([
  [{ challenger: "v3" }, 4],
  [{ incumbent: "v3" }, 4],
  [{ challenger: "v3", incumbent: "v4" }, 1],
  [{ end: {} }, 1],
  [{ end: {}, marks: "?" }, 4],
])("numbers a challenge after a third one with %j", (earlier, attempt) => {
  expect(attemptAfter([{ ...OPENED, attempt: 3, ...earlier }], TERMS)).toBe(attempt);
});

const SCORED = { action: actionWith({ bar: { ...BAR, scores: [] } }) };
const UNCAUGHT = { action: actionWith({ known_failures: [{ name: "twice" }] }) };

it.each([
  [{}, { vouching: false, recent: [{ passed: false }] }, ""],
  [{}, { ...UNCAUGHT, ...SCORED }, ""],
  [
    {},
    { challenger: standingAt("assisted") },
    "incumbent: the challenger is no lower than assisted, the rung to be had",
  ],
  [{ marks: "g" }, {}, ""],
  [{ marks: "g" }, { vouching: false }, "scorers: its scorers may no longer vouch, so people must judge their pairs"],
  [{}, { evals: { fault: "no board" } }, "evals: no board"],
  [{}, { ...SCORED, recent: [{ passed: false }, {}, { passed: true }] }, ""],
  [
    {},
    { ...SCORED, recent: [{ passed: false, cycle: "x", summary: "abandoned" }] },
    "scores: the challenger's cycle x was abandoned",
  ],
  [{}, UNCAUGHT, ""],
  [{ rung: "autonomous" }, UNCAUGHT, "known_failures: its checks miss 1 of 1 known failure: twice"],
])("holds take-over %#, or not, whatever its pairs show", (state, given, expected) => {
  const standings = { challenger: standingAt("shadow"), incumbent: standingAt("autonomous") };
  const around = { action: actionWith(), ...standings, evals: null, recent: [], caught: [], vouching: true, ...given };
  const { blockers } = takeOverOf({ ...OPENED, ...state }, around);
  expect(blockers.map(({ code, message }) => `${code}: ${message}`).join()).toBe(expected);
});

const opened = (terms) => ["challenge.opened", { ...TERMS, ...terms }];
const added = (input, challenge = "c1") => ["pair.added", { challenge, input, missing: null }];
const scored = (errors) => ["challenge.scored", { verdicts: [], errors: { ...ERRORS, ...errors } }];
const WON = ["rung.changed", { cause: "challenge", evidence: {} }];
const AGAIN = [opened({ challenge: "c2", attempt: 2 }), added("a", "c2")];

it.each([
  [[opened(), added("a"), added("b"), scored({ false_pass: 0.2 - 1e-7, false_fail: 0.1 - 1e-7 })], /^$/],
  [[opened(), added("a"), added("a")], /one input twice/],
  [[opened(), added("a"), WON, ...AGAIN], /one input twice/],
  [[opened(), added("a"), ["challenge.withdrawn", {}], ...AGAIN], /^$/],
  [[opened({ challenger: "v3" }), added("a"), [WON[0], { ...WON[1], version: "v3" }], ...AGAIN], /^$/],
  [[opened(), scored({ false_pass: 0.19 })], /more trust/],
  [[opened(), scored({ false_fail: 0.09 })], /more trust/],
  [[opened({ attempt: 2 })], /wrong number/],
  [[opened({ incumbent: "v9" })], /not the incumbent's/],
  [[opened({ confidence: 0.9 })], /not the policy's/],
  [[opened({ success: 0.8 })], /not the policy's/],
  [[opened(), ["attempt.started", { cause: "bar" }]], /^ended$/],
])("audits challenge %#", (events, expected) => {
  const standing = ({ version }) => (version === "v1" ? standingAt("assisted") : undefined);
  const audit = new ChallengesAudit({ action: () => actionWith(), standing, errors: () => ERRORS });
  for (const [type, facts] of events) audit.observe(event(type, { ...REF, ...facts }));
  expect([...(audit.openFor(REF)?.problems ?? ["ended"])].join()).toMatch(expected);
});
