import { describe, expect, it } from "vitest";
import { DAY_LABEL } from "../../src/ladder/cycles.js";
import {
  attemptAlarm,
  coverageAlarm,
  declineAlarm,
  declineLevel,
  incidentAlarm,
  poolAlarm,
  withAuditDue,
} from "../../src/ladder/demotion.js";
import { demotionOutlook, nextRung } from "../../src/ladder/outlook.js";
import { emptyPoolOf, poolWithBad, poolWithUnit } from "../../src/ladder/pools.js";
import { earnedPromotion, mayPass, shortfall, stillPasses } from "../../src/ladder/promotion.js";
import { restartAttempt, withDiscount } from "../../src/ladder/standing.js";
import { describeReceipt, describeStanding } from "../../src/ladder/wording.js";
import { chartFor } from "../../src/stats/cusum.js";
import { seededPick } from "../../src/stats/seeded.js";
import { actionWith, DAY, eValue, marksOf, standingAt, termsAt } from "./helpers.js";

const count = (record, marks) => [...record].filter((mark) => marks.includes(mark)).length;
const good = (units) => "g".repeat(units);

function records(alphabet, longest) {
  const pick = seededPick(1);
  return Array.from({ length: 120 }, () =>
    Array.from({ length: pick(longest) }, () => alphabet[pick(alphabet.length)]).join(""),
  );
}

describe("the test for promotion", () => {
  const bar = { success: { advisory: 0.5 } };
  const readings = (record) =>
    Array.from({ length: record.length + 1 }, (_, end) => record.slice(0, end)).map((prefix) =>
      eValue(0.5, count(prefix, "g"), count(record, "br") + count(prefix, ".s")),
    );
  const passes = (record) => Math.max(...readings(record)) >= 25;

  it("agrees with reading every prefix, and with judging one unit at a time", () => {
    for (const record of records("ggggggggg...sbrw", 24)) {
      const [state, marks] = [standingAt("shadow", record, bar), marksOf(record)];
      const best = passes(record) ? expect.closeTo(Math.log(Math.max(...readings(record))), 9) : undefined;
      expect(earnedPromotion(state, marks, 0)?.log_e, record).toEqual(best);
      expect(mayPass(state), record).toBe(eValue(0.5, count(record, "g"), count(record, "br")) >= 25);
      expect(stillPasses({ units: record.length, alpha: 0.04, success: 0.5 }, 2, marksOf(`bb${record}b`))).toBe(
        passes(record),
      );
      let reviews = 0;
      for (let hoped = record.replaceAll("s", "g"); !passes(hoped); reviews++) hoped = `${hoped}.`.replace(".", "g");
      expect(shortfall(state, marks, 0.5, 0.04), record).toMatchObject({ reviews, passes: passes(record) });
    }
  });

  it("quotes its figures, and reads only the units of its attempt", () => {
    const record = `bbg.${good(40)}..`;
    const state = withDiscount(standingAt("shadow", record, { cycles: 2 }), 0.1);
    const attempt = { ...state.attempt, from: 2, bad: 0 };
    const earned = (changes, cycles) =>
      earnedPromotion({ ...state, attempt: { ...attempt, ...changes } }, marksOf(record), cycles);
    expect(earned({}, 2)).toEqual({
      ...{
        kind: "test",
        success: expect.closeTo(0.82, 9),
        false_pass: 0.1,
        attempt: 1,
        alpha: expect.closeTo(0.04, 9),
      },
      ...{
        units: 44,
        good: 41,
        bad: 0,
        unjudged: 1,
        cycles: 2,
        log_e: expect.closeTo(Math.log(eValue(0.82, 41, 1)), 9),
      },
    });
    expect([earned({}, 1), earned({ number: null }, 2), earned({ target: null }, 2)]).toEqual([null, null, null]);
  });
});

describe("demotion", () => {
  it("alarms where a chart that is run from the start first does, whichever unit was judged last", () => {
    const { threshold } = chartFor(0.9, 50);
    for (const drawn of records("ggggggss.wbr", 30)) {
      let [value, from, record] = [0, 0, ""];
      for (const mark of drawn) {
        record += mark;
        value = Math.max(0, value + count(mark, "br") * Math.log(3) + count(mark, "gs") * Math.log(7 / 9));
        if (value === 0) from = record.length;
        if (value >= threshold) break;
      }
      const climb = record.slice(from);
      const alarm = { kind: "cusum", success: 0.9, threshold, value: expect.closeTo(value, 9) };
      const expected = value < threshold ? null : { ...alarm, good: count(climb, "gs"), bad: count(climb, "br") };
      const [state, marks] = [standingAt("assisted", `${record}.`), marksOf(record)];
      state.stint.judged_through = record.length;
      for (const at of [from, record.length - 1])
        expect(declineAlarm(state, marks, { from: at, to: at + 1 }), record).toEqual(expected);
      if (!expected) expect(declineLevel(state, marks).value, record).toBeCloseTo(value, 9);
    }
  });

  it("starts a new attempt on the attempt's own units, at the next rung's bar", () => {
    const alarm = (state) => attemptAlarm(state, marksOf("bbbb"), { from: 0, to: 4 });
    const state = standingAt("advisory", "bbbb");
    expect(alarm(state).success).toBe(0.9);
    expect(alarm(restartAttempt(state, termsAt("advisory"), { seq: 2, time: 0 }))).toBeNull();
    expect(alarm(standingAt("autonomous", "bbbb"))).toBeNull();
  });

  it("counts as incidents the unpicked bad units, and broken rules that the chart has not reached", () => {
    const alarm = (cycle) =>
      incidentAlarm(standingAt("assisted", "rgr.rr"), marksOf("rgr.rr"), { label: "x", picked: null, ...cycle });
    const found = { kind: "incidents", success: 0.9, cycle: "x", incidents: 3, units: 29 };
    expect(alarm({ unpicked_bad: 1, units: 29, picked: { from: 0, to: 5 } })).toEqual(found);
    expect(alarm({ unpicked_bad: 3, units: 29, label: `${DAY_LABEL}x` })).toEqual({ ...found, pooled: "labels" });
    expect([alarm({ unpicked_bad: 3, units: 30 }), alarm({ unpicked_bad: 2, units: 2 })]).toEqual([null, null]);
  });

  it("pools the bad units of two or more versions, and reads the picked ones apart", () => {
    const [picked, unpicked] = [0, null].map((position) => ({ pool: "assisted", day: "x", position }));
    const busy = [...Array(40).fill(unpicked), ...Array(4).fill(picked)].reduce(poolWithUnit, emptyPoolOf(picked));
    const poolOf = (versions) =>
      [...versions].reduce((pool, version) => poolWithBad(pool, picked, 1, { version, seq: 1 }), busy);
    const state = standingAt("assisted");
    expect(poolAlarm(state, poolOf("aab"))).toMatchObject({ incidents: 3, units: 4, pooled: "versions" });
    expect(poolAlarm(state, poolOf("abcde"))).toMatchObject({ incidents: 5, units: 44 });
    expect(poolOf("abc").versions).toEqual(["a", "b"]);
    expect(poolAlarm(state, poolOf("aaa"))).toBeNull();
    expect(poolAlarm(state, poolWithBad(poolOf("aaaa"), picked, -1, { version: "b", seq: 2 }))).toBeNull();
    expect(poolAlarm(standingAt("autonomous"), poolOf("aab"))).toBeNull();
    expect(poolAlarm({ ...state, first_stint: 2 }, poolOf("aab"))).toBeNull();
    expect([emptyPoolOf({ day: "x" }), emptyPoolOf({ pool: "assisted" })]).toEqual([null, null]);
  });

  it.each([
    [9, 0, null],
    [10, 5, null],
    [10, 4, { kind: "coverage", due: 10, judged: 4 }],
    [60, 34, { kind: "coverage", due: 50, judged: 24 }],
  ])("holds the last 50 of %i audits due, %i judged, to the coverage", (due, judged, alarm) => {
    const state = [...Array(due).keys()].reduce(withAuditDue, standingAt("autonomous"));
    expect(coverageAlarm(state, marksOf(good(judged)))).toEqual(alarm);
  });
});

describe("the outlook", () => {
  /** A quarter into the attempt's third day. */
  const position = (record, { rung = "shadow", bar = {}, keys = {}, ...more } = {}) => ({
    ...{ action: actionWith(keys), state: standingAt(rung, record, bar), marks: marksOf(record), number: 1 },
    ...{ cycles: 0, evals: null, holds: { blockers: [] }, now: 2.25 * DAY, ...more },
  });
  const scores = { holds: { blockers: [{ code: "scores", message: "no cycle" }] } };
  const evals = { evals: { result: "brd", fault: "no board" } };

  it.each([
    ["", {}, null, "evidence", "19 more clean reviews to advisory"],
    [good(9), {}, 2.5, "evidence", "10 more clean reviews to advisory, about 3 days"],
    [good(10), { now: 1000 }, 0.9, "evidence", "9 more clean reviews to advisory, about 1 day"],
    ["gggsb", {}, null, "evidence settling", "27 more clean reviews to advisory"],
    [
      `${good(18)}.`,
      { keys: { audit: 0 } },
      0.2,
      "evidence unjudged",
      "1 more clean review (1 waiting to be judged) to advisory, about 1 day",
    ],
    [`.${good(19)}`, {}, 0.2, "unjudged", "1 more clean review (1 waiting to be judged) to advisory, about 1 day"],
    [
      "",
      { keys: { audit: 0 }, ...scores },
      null,
      "evidence no_audit scores",
      "19 more clean reviews to advisory; no cycle",
    ],
    [
      `${good(18)}s`,
      { bar: { settle_ms: 2 * DAY } },
      2,
      "settling",
      "Enough reviews for advisory, but their runs must end and settle, about 2 days",
    ],
    [
      good(19),
      { bar: { cycles: 3, settle_ms: 9 * DAY }, cycles: 1 },
      1.8,
      "cycles",
      "Enough reviews for advisory, but 2 more cycles must end, about 2 days",
    ],
    [
      good(19),
      { bar: { cycles: 1, cycle: "labelled" }, ...evals },
      null,
      "cycles evals",
      "Enough reviews for advisory, but 1 more cycle must end; no board",
    ],
    [good(19), { ...evals, ...scores }, 0, "evals scores", "Enough reviews for advisory, but no board; no cycle"],
    [good(19), scores, 0, "scores", "Enough reviews for advisory, but no cycle"],
    [`${good(19)}s.`, { bar: { cycle: "labelled" }, cycles: 1 }, 0, "signoff", "Ready to sign for advisory"],
  ])("of case %# names what is left, and how long it will take", (record, given, days, codes, sentence) => {
    const next = nextRung(position(record, given));
    expect([next.days_needed, next.blockers.map(({ code }) => code).join(" ")]).toEqual([days, codes]);
    expect(describeStanding({ next, demotion: null, attempt: { unjudged: count(record, ".") } })).toBe(`${sentence}.`);
  });

  it("words each blocker", () => {
    const next = nextRung(position("gggsb..", { bar: { cycles: 2, settle_ms: 1 }, ...evals }));
    expect(next).toMatchObject({ progress: 4 / 31, board_result: "brd", cycles_needed: 2 });
    expect(next.blockers.map(({ message }) => message)).toEqual([
      "4 of the 31 good units needed, with 1 bad",
      "2 picked units not judged, and counted as bad until then: judge the oldest first",
      "1 good unit waiting for a run to end or for `settle` to pass",
      "0 of 2 cycles ended with a judged unit",
      "no board",
    ]);
    expect(nextRung(position("s")).blockers[1].message).toBe("1 good unit waiting for a run to end");
    expect(nextRung(position(good(19)))).toMatchObject({
      progress: 1,
      blockers: [{ message: expect.stringContaining("signature") }],
    });
  });

  it("says how soon a fall to four times the failures would demote", () => {
    const summary = (keys) => {
      const given = position("", { rung: "autonomous", keys });
      return describeStanding({ next: nextRung(given), demotion: demotionOutlook(given) });
    };
    const { to, detection } = demotionOutlook(position("", { rung: "autonomous" }));
    expect([to, detection.rate, detection.total]).toEqual(["assisted", 0.8, detection.judged * 10]);
    expect(demotionOutlook(position("", { rung: "advisory" })).detection.rate).toBe(0.4);
    expect(demotionOutlook(position(""))).toBeNull();
    expect(summary({})).toBe("At its ceiling; 2 bad in a row would demote.");
    expect(summary({ audit: 0 })).toBe("At its ceiling; not audited, so only incidents would demote.");
  });
});

const TEST = { kind: "test", good: 40, bad: 2, unjudged: 1, success: 0.8125 };
const INCIDENTS = { kind: "incidents", incidents: 3, units: 9 };
const PAIRS = {
  kind: "challenge",
  incumbent: "v1",
  margin: 0.05,
  wins: 16,
  losses: 2,
  both_good: 8,
  both_bad: 4,
  unjudged: 1,
};

it.each([
  [{ evidence: TEST }, "40 good of 43 units passed the bar of 81.25%, signed by ana"],
  [
    { evidence: { ...TEST, false_pass: 0.1, board_result: "brd" }, by: null },
    "40 good of 43 units passed the bar of 81.25% (raised for judges' false passes) with board result brd, automatically",
  ],
  [{ evidence: { ...TEST, kind: "cusum" } }, "2 bad of 42 judged units, a decline from the bar of 81.25%"],
  [{ evidence: INCIDENTS }, "3 incidents in 9 units of one cycle"],
  [{ evidence: { ...INCIDENTS, pooled: "labels" } }, "3 incidents in 9 units of one day"],
  [
    { evidence: { ...INCIDENTS, pooled: "versions" } },
    "3 incidents in 9 units of one day, over the unregistered versions",
  ],
  [{ evidence: { kind: "coverage", due: 10, judged: 4 } }, "only 4 of the last 10 audits that fell due were judged"],
  [{ evidence: { kind: "scores", cycle: "c1", missed: ["a", "b"] } }, "cycle c1 missed the threshold for a, b"],
  [{ evidence: { kind: "critical", decision: "d1" } }, "a critical outcome on d1"],
  [{ evidence: { kind: "other_version", version: "v1" } }, "it is not registered, and version v1 was demoted"],
  [{ evidence: PAIRS }, "it came within 5% of version v1 on 31 blind pairs (16 won, 3 lost), signed by ana"],
  [{ evidence: PAIRS, by: null }, "it came within 5% of version v1 on 31 blind pairs (16 won, 3 lost), automatically"],
  [{ cause: "challenge" }, "ana opened a challenge, which it runs in shadow"],
  [{ cause: "start", from: null }, "granted by the policy's `start`"],
  [{ cause: "new_version" }, "granted to a new version, from the earlier ones"],
  [{ cause: "ceiling" }, "the policy's ceiling was lowered"],
  [{ cause: "grant" }, "granted by ana, without evidence"],
  [{ cause: "order" }, "ordered by ana"],
])("sums up receipt %#", (receipt, words) => {
  const move = receipt.from === null ? "Opened at advisory" : "shadow → advisory";
  expect(describeReceipt({ from: "shadow", to: "advisory", by: "ana", evidence: null, ...receipt })).toBe(
    `${move}: ${words}.`,
  );
});
