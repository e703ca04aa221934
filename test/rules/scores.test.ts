import { describe, expect, it } from "vitest";
import { pairScorers } from "../../src/ladder/challenges/test.js";
import { agreementOf } from "../../src/ladder/scores/agreement.js";
import { ScoresAudit } from "../../src/ladder/scores/audit.js";
import { knownFailuresOf, scorerDigest } from "../../src/ladder/scores/digests.js";
import { catchOf, checkRecall, holdsOn } from "../../src/ladder/scores/holds.js";
import { trustIn, vouching } from "../../src/ladder/scores/trust.js";
import { emptyTrust, scorerState, withLabel, withLevel, withRecall } from "../../src/ladder/scores/trust-book.js";
import { heldTo, verdictOf } from "../../src/ladder/scores/verdict.js";
import { actionWith, event, standingAt } from "./helpers.js";

const REF = { agent: "support", action: "refund", version: "v1" };
const [TONE, FORM] = ["tone", "form"].map((name) => ({ name, kind: "expr", expr: "true" }));
const EVAL = {
  ...{ ...REF, item: "args", text: null, hide: [], panel: [], checks: [FORM, TONE], dials: [], label: 20 },
  trust: { kappa: 0.6, cycles: 2, recall: 0.5, false_pass: 0.2 },
  known_failures: [
    { name: "rude", item: { n: 1 }, fails: ["tone"] },
    { name: "curt", item: { n: 2 }, fails: ["tone"] },
  ],
};
const [scorer, other] = [TONE, FORM].map((check) => scorerDigest(EVAL, check));
const recall = (...missed) => ({ scorer, recall: { list: knownFailuresOf(EVAL, "tone").list, of: 2, missed } });

/** g and b are items on which the scorer agrees with the person. p is a false pass, and f a false fail. */
const labels = (cycle, letters, scorers = [scorer]) =>
  [...letters].map((letter) => {
    const [person, judge] = ["gf".includes(letter), "gp".includes(letter)];
    return { cycle, good: person, verdicts: scorers.map((each) => ({ scorer: each, person, judge })) };
  });
const agreed = (pairs) => "gb".repeat(pairs / 2);
const level = (to, digest = scorer) => ({ scorer: digest, to });
const TRUSTED = [recall(), ...labels("1", agreed(20)), ...labels("2", agreed(20))];

const bookOf = (steps) =>
  steps.reduce((book, step, index) => {
    if (step.recall) return withRecall(book, step);
    return step.to ? withLevel(book, step, { seq: index + 1, time: index }) : withLabel(book, step, index + 1);
  }, emptyTrust(REF));

describe("trust in a scorer", () => {
  const NO_FAILURES = { known_failures: [] };
  const NO_LABELS = ["20 more labels from new cycles", "labels in 2 more cycles"];
  const both = (letters) => [...labels("3", letters), ...labels("4", letters)];

  it.each([
    [[], {}, [...NO_LABELS, "a cycle that measures its recall on the known failures"]],
    [[], { label: 0, ...NO_FAILURES }, ["labels, and its eval asks people for none"]],
    [
      [recall("a", "b"), ...labels("1", agreed(20), [other])],
      {},
      [...NO_LABELS, "a recall of 50%: it missed 2 of 2 known failures"],
    ],
    [[...labels("1", agreed(14)), ...labels("2", "ggggg")], NO_FAILURES, ["1 more label from new cycles"]],
    [[...labels("1", agreed(40)), ...labels("2", "gggg")], NO_FAILURES, ["labels in 1 more cycle"]],
    [
      both("g".repeat(10)),
      NO_FAILURES,
      ["a kappa that is surely 0.6 or more: both passed every item, which shows no agreement beyond chance"],
    ],
    [both("ggggbbbbpf"), NO_FAILURES, [expect.stringContaining("or more: it has kappa 0.60 (0.")]],
    [
      [...TRUSTED, level("counting")],
      NO_FAILURES,
      [...NO_LABELS, "a known failure that names it, to measure its recall"],
    ],
    [[...TRUSTED, level("blocking")], {}, []],
    [[...TRUSTED, level("blocking"), recall("a", "b")], { known_failures: EVAL.known_failures.slice(1) }, []],
    [[level("blocking"), ...labels("1", `${"g".repeat(30)}pf`)], {}, []],
    [[level("blocking"), ...labels("1", "ppp")], {}, []],
  ])("stays as it is in case %#, and says what the next level takes", (steps, definition, needs) => {
    expect(trustIn(bookOf(steps), { ...EVAL, ...definition }, TONE)).toMatchObject({ needs, due: null });
  });

  it.each([
    [[...TRUSTED, recall("a")], "counting", /^kappa 1.00 \(0.\d\d to 1.00\) over 40 labels$/],
    [[...labels("0", "pf".repeat(20)), level("report_only"), ...TRUSTED], "counting", /over 40 labels/],
    [[...TRUSTED, level("counting"), ...both(agreed(10))], "blocking", /over 60 labels/],
    [
      [...TRUSTED, level("counting"), { scorer, recall: { ...recall("a", "b").recall, of: 3 } }],
      "report_only",
      /missed 2 of 3/,
    ],
    [[...TRUSTED, level("counting"), recall("a", "b")], "report_only", /missed 2 of 2/],
    [
      [level("counting"), ...labels("1", `${"g".repeat(50)}ppf`)],
      "report_only",
      /^agreement fell to kappa -0.03 .* latest 53 labels$/,
    ],
    [
      [level("counting"), ...labels("1", agreed(160) + "gbpf".repeat(10))],
      "report_only",
      /kappa 0.00 .* latest 40 labels/,
    ],
  ])("changes in case %#", (steps, to, why) => {
    expect(trustIn(bookOf(steps), EVAL, TONE).due).toEqual({ to, why: expect.stringMatching(why) });
  });

  it("keeps its latest 200 labels and 10 changes", () => {
    const book = bookOf([
      ...labels("2", "b"),
      ...labels("1", "g".repeat(200)),
      ...labels("3", "b", []),
      ...Array(11).fill(level("counting")),
    ]);
    expect(book.labels.map(({ cycle }) => cycle)).toEqual(Array(200).fill("1"));
    const { history, after_cycle } = scorerState(book, scorer);
    expect([history.length, history[9], after_cycle]).toEqual([10, { time: 212, to: "counting" }, "1"]);
  });

  // With no false pass in n, the interval ends at 1 − 0.025 ^ (1 / n).
  it.each([
    [labels("1", agreed(40)), null, "No check or dial counts yet."],
    [[level("counting"), ...labels("1", "g".repeat(20))], null, "Too few labels of bad items"],
    [[level("counting"), level("counting", other), ...labels("1", agreed(40))], null, "Too few labels of bad items"],
    [
      [level("counting"), ...labels("1", agreed(20))],
      null,
      "passed 0 of 10 bad items, so up to 30.85% may pass. Their verdicts count once that is at most 20%.",
    ],
    [
      [level("counting"), ...labels("1", agreed(40), [scorer, other])],
      expect.closeTo(0.168433, 5),
      "Their verdicts count, against",
    ],
  ])("lets it vouch only on few false passes, in case %#", (steps, false_pass, note) => {
    expect(vouching(bookOf(steps), EVAL)).toMatchObject({ false_pass, note: expect.stringContaining(note) });
  });

  it("counts an item as passed only if every scorer that counts passed it", () => {
    const verdicts = [scorer, other].map((each) => ({ scorer: each, judge: each === scorer }));
    const book = bookOf([level("counting"), level("counting", other), ...Array(20).fill({ good: false, verdicts })]);
    expect(vouching(book, EVAL).agreement.false_pass).toMatchObject({ count: 0, of: 20 });
  });

  it("lets it judge pairs only if it also fails few good items", () => {
    const judging = (letters) => pairScorers(bookOf([level("counting"), ...labels("1", letters)]), EVAL);
    const high = expect.closeTo(0.168433, 5);
    expect(judging(agreed(40))).toEqual({ names: ["tone"], errors: { false_pass: high, false_fail: high } });
    expect([judging(agreed(20)), judging("b".repeat(20)), judging(`${"b".repeat(20)}gggg`)]).toEqual([
      null,
      null,
      null,
    ]);
  });

  it("measures each kind of error against the person's verdicts", () => {
    expect(agreementOf({ both_pass: 20, false_fail: 5, false_pass: 10, both_fail: 15 })).toMatchObject({
      ...{ pairs: 50, kappa: expect.closeTo(0.4, 9), note: null },
      ...{ false_pass: { of: 25, value: 0.4 }, false_fail: { of: 25, value: 0.2 } },
    });
    const allBad = (both_fail) => agreementOf({ both_pass: 0, false_fail: 0, false_pass: 0, both_fail }).note;
    expect([allBad(19), allBad(20)]).toEqual([
      expect.stringMatching(/^19 of the 20/),
      expect.stringMatching(/^both failed/),
    ]);
  });

  it("starts afresh for whatever could change its verdicts, and for nothing else", () => {
    const dial = { name: "tone", pass: 3 };
    const [a, b] = ["a", "b"].map((model) => ({ provider: "openai", model, url: null }));
    const digest = (changes, of = dial) => scorerDigest({ ...EVAL, panel: [a, b], hide: ["x", "y"], ...changes }, of);
    expect(digest({ panel: [b, { ...a, retries: 9 }], hide: ["y", "x"] })).toBe(digest({}));
    expect(digest({ text: "body" }, { ...TONE, timeout_ms: 1 })).toBe(scorer);
    expect(new Set([{}, { text: "body" }, { panel: [a, a] }].map((changes) => digest(changes))).size).toBe(3);
    const reversed = { known_failures: EVAL.known_failures.toReversed() };
    expect(knownFailuresOf(reversed, "tone")).toEqual({ names: ["curt", "rude"], list: recall().recall.list });
    expect(knownFailuresOf(EVAL, "form").names).toEqual([]);
  });
});

const limit = (keys) => ({ name: "tone", mean: null, share: null, count: null, ...keys });
/** With its two missing scores at their worst and best: a mean of 3.4 to 4.2, a share of 0.6 to 0.8, 2 to 4 failed. */
const TALLY = {
  name: "tone",
  scorer,
  of: 10,
  scored: 8,
  failed: 2,
  mean: 4,
  share: 0.75,
  missing: 0.2,
  range: { low: 1, high: 5 },
  set_aside: null,
};

it.each([
  ["mean", [3.4, 3.41, 4.2, 4.21]],
  ["share", [0.6, 0.61, 0.8, 0.81]],
  ["count", [4, 3, 2, 1]],
])("decides a %s only where the missing scores could not", (key, limits) => {
  const results = limits.map((value) => heldTo({ thresholds: [limit({ [key]: value })], scorers: [] }, TALLY).result);
  expect(results).toEqual(["met", "unmeasured", "unmeasured", "missed"]);
});

it.each([
  [{ range: null }, { result: "met", level: "counting", set_aside: null }],
  [{ range: null, scored: 0 }, { result: "unmeasured" }],
  [{ range: null, mean: null }, { result: "unmeasured" }],
  [
    { range: null, scorer: other },
    { result: "unmeasured", set_aside: "changed" },
  ],
  [{ name: "form" }, { result: null, threshold: null, level: "report_only" }],
])("holds the score %j to what its cycle froze", (score, expected) => {
  const opened = { thresholds: [limit({ mean: 4 })], scorers: [{ name: "tone", scorer, level: "counting" }] };
  expect(heldTo(opened, { ...TALLY, ...score })).toMatchObject(expected);
});

it("sums up a cycle", () => {
  const met = { name: "a", result: "met", level: "blocking" };
  const missed = { name: "b", result: "missed", level: "counting" };
  const unmeasured = { name: "c", result: "unmeasured", level: "blocking" };
  const of = (items, ...scores) => Object.values(verdictOf({ items, scores }));
  expect(of(1, met)).toEqual(["passed", false, false, "passed"]);
  expect(of(1, met, missed)).toEqual(["degraded", false, false, "degraded: b"]);
  expect(of(1, missed, unmeasured)).toEqual(["degraded", true, true, "degraded: b, c (not measured)"]);
  expect(of(0, { ...unmeasured, set_aside: "known_failures" })).toEqual([
    "degraded",
    true,
    false,
    "degraded: no items",
  ]);
});

describe("the audit of scored cycles", () => {
  const thresholds = [limit({ mean: 3 })];
  const STATE = standingAt("advisory", "", { scores: thresholds, cycles: 2 });
  const open = (id, to = 10, more = {}) => [
    "eval.opened",
    { id, cycle: id, thresholds, scorers: [{ name: "tone", scorer, level: "blocking" }], calls: { to }, ...more },
  ];
  const score = (id, mean, name = "tone") => ["eval.scored", { id, items: 10, scores: [{ ...TALLY, mean, name }] }];
  const cycle = (id, mean, ...more) => [open(id, ...more), score(id, mean)];
  const typed = (step) => [step.recall ? "scorer.tested" : step.to ? "scorer.changed" : "item.labelled", step];
  const BLOCKING = [
    ...TRUSTED,
    level("counting"),
    ...labels("3", agreed(10)),
    ...labels("4", agreed(10)),
    level("blocking"),
  ].map(typed);
  function audited(events) {
    const audit = new ScoresAudit();
    for (const [seq, [type, facts]] of events.entries())
      audit.observe(event(type, { ...REF, ...facts }, 0, seq + 1), { evals: [EVAL] });
    return audit;
  }

  it.each([
    [[...cycle("a", 1), ...cycle("b", 5), ...cycle("c", 5, 10)], "c", null],
    [[...cycle("a", 5, 0), ...cycle("b", 5, 0, { calls: null })], "b", null],
    [
      [...cycle("b", 1), ...cycle("a", 5)],
      "b",
      "0 of 2 scored cycles in a row passed since cycle b was degraded: tone",
    ],
    [
      [...cycle("a", 1, 20), ...cycle("b", 5)],
      "a",
      "0 of 2 scored cycles in a row passed since cycle a was degraded: tone",
    ],
    [[...cycle("a", 1, -2), ...cycle("b", 5, -1), ...cycle("c", 5)], "c", "1 of 2 scored cycles in a row passed"],
    [
      [...cycle("a", 5, 10, { thresholds: [limit({ mean: 2 })] }), ...cycle("b", 5)],
      "b",
      "1 of 2 scored cycles in a row passed",
    ],
    [
      [...cycle("a", 5, 0), open("b", 0), score("b", 5, "form"), score("z", 5)],
      "a",
      "0 of 2 scored cycles in a row passed since cycle b was left open",
    ],
    [
      [open("a"), ...cycle("b", 5), ["eval.abandoned", { id: "a" }], score("a", 5)],
      "b",
      "1 of 2 scored cycles in a row passed since cycle a was abandoned",
    ],
  ])("counts the passes in a row, in the order of their work, in case %#", (events, id, message) => {
    const blockers = message ? [{ code: "scores", message }] : [];
    expect(audited(events).holds(REF, actionWith(), STATE)).toMatchObject({ blockers, cycle: { id } });
  });

  it("calls for a demotion only by a scorer that earned its level and still has it", () => {
    const alarm = (events, ref = REF, rung_since = 10) => audited(events).alarm(ref, { rung_since });
    const missed = [...BLOCKING, ...cycle("a", 1)];
    expect(alarm(missed)).toEqual({ kind: "scores", eval_cycle: "a", cycle: "a", missed: ["tone"] });
    expect([
      alarm(missed, { ...REF, version: "v2" }),
      alarm(missed, REF, 11),
      alarm([...BLOCKING, ...cycle("a", 5)]),
      alarm([...[...TRUSTED, level("blocking"), level("blocking", "unknown")].map(typed), ...cycle("a", 1)]),
      alarm([open("a"), ...BLOCKING, score("a", 1)]),
      alarm([...BLOCKING, open("a"), typed(level("report_only")), score("a", 1)]),
    ]).toEqual(Array(6).fill(null));
  });
});

it("keeps an action from autonomous until its checks catch every known failure", () => {
  const failures = [{ amount: 9 }, { amount: 1 }, {}].map((args, name) => ({ name, tool: "pay", args, context: {} }));
  const service = { name: "service", url: "http://127.0.0.1/check", timeout_ms: 1 };
  const action = actionWith({
    known_failures: failures,
    checks: [{ name: "small", expr: "args.amount < 5" }, service],
  });
  const caught = [
    catchOf(failures[1], { ...service, timeout_ms: 2 }),
    catchOf(failures[2], { ...service, url: "old" }),
  ];
  expect(checkRecall(action, caught).map(({ caught_by }) => caught_by)).toEqual(["small", "service", null]);
  const message = "its checks miss 1 of 3 known failures: 2 (`rungs test-checks` asks those with a URL)";
  const holds = (rung, keys = {}) => holdsOn({ ...action, ...keys }, standingAt(rung), [], caught);
  const clear = { blockers: [], ahead: null, cycle: null };
  expect(holds("assisted")).toEqual({ ...clear, blockers: [{ code: "known_failures", message }] });
  expect(holds("shadow")).toEqual({ ...clear, ahead: message });
  expect([
    holds("autonomous"),
    holds("shadow", { ceiling: "assisted" }),
    holds("assisted", { known_failures: undefined }),
  ]).toEqual([clear, clear, clear]);
});
