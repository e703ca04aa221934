import { describe, expect, it } from "vitest";
import {
  countedCycles,
  cycleWithMark,
  cycleWithUnit,
  DAY_LABEL,
  emptyCycle,
  incidentCycles,
  placeAt,
} from "../../src/ladder/cycles.js";
import { assess, EMPTY_GROUP, markFor } from "../../src/ladder/judgments.js";
import { auditShare, rungAbove, rungBelow } from "../../src/ladder/rungs.js";
import { signersOf, withSignature } from "../../src/ladder/signatures.js";
import { Simulation } from "../../src/ladder/simulation.js";
import {
  attemptNumber,
  basisAfterDemotion,
  changeRung,
  needsNumber,
  openLadder,
  refreeze,
  restartAttempt,
  stepForRun,
  successToShow,
  termsOf,
  unjudgedUnits,
  withDiscount,
  withMark,
  withNumber,
  withPick,
} from "../../src/ladder/standing.js";
import { countsAsUse, inheritance } from "../../src/ladder/versions.js";
import { actionWith, BAR, changeTo, DAY, marksOf, standingAt, termsAt } from "./helpers.js";

const at = (seq) => ({ seq, time: seq * 1000 });
const climbed = (...changes) =>
  changes.reduce((state, [seq, ...change]) => changeRung(state, changeTo(...change), at(seq)), standingAt("shadow"));

describe("a standing", () => {
  const top = climbed([10, "advisory", "earned"], [20, "assisted", "granted"], [30, "autonomous", "earned"]);

  it("gives a run the rung that it began on, unless that has been lost since", () => {
    const rungs = (state) => [0, 10, 11, 30, 31].map((started) => stepForRun(state, started).rung).join(" ");
    expect(rungs(top)).toBe("autonomous shadow advisory assisted autonomous");
    expect(rungs(changeRung(top, changeTo("advisory"), at(40)))).toBe("advisory shadow advisory advisory advisory");
    expect(["advisory", "assisted"].map((to) => basisAfterDemotion(top, to))).toEqual(["earned", "granted"]);
  });

  it("gives a new version the lowest rung in use, held since the latest of their promotions", () => {
    const used = (state, days, retired = false) => ({ state, used_at: days * DAY, retired });
    const inherited = (...versions) => inheritance(actionWith(), versions, 10 * DAY);
    const low = standingAt("advisory");
    expect(inherited(used(top, 9), used(low, 3)).to).toBe("advisory");
    expect(inherited(used(top, 9), used(low, 2.9)).to).toBe("assisted");
    expect(inherited(used(top, 1), used(low, 2)).to).toBe("advisory");
    expect(inherited(used(top, 9, true), used(low, 1)).to).toBe("advisory");
    expect(inherited(used(top, 1), used(low, 9, true)).to).toBe("advisory");
    const { climb } = inherited(used(top, 9), used(climbed([25, "assisted"]), 9));
    expect(climb).toEqual([
      { rung: "shadow", since: 0 },
      { rung: "assisted", since: 25 },
    ]);
    const heir = openLadder({ ...changeTo("assisted"), climb: inherited(used(top, 9)).climb }, at(50));
    expect([5, 15, 25].map((started) => stepForRun(heir, started).rung)).toEqual(["shadow", "advisory", "assisted"]);
    expect(["rung", "missed", "version_retired"].map((rule) => countsAsUse({ rule }))).toEqual([true, false, false]);
  });

  it("counts the marks of its attempt, and keeps the stint when the attempt starts again", () => {
    const state = standingAt("advisory", "ggsb.rw.");
    expect(state.attempt).toMatchObject({ good: 2, settling: 1, bad: 2, withdrawn: 1 });
    expect([unjudgedUnits(state), state.stint.judged_through]).toEqual([2, 4]);
    expect(termsOf(state)).toEqual(termsAt("advisory"));
    const again = withMark(withPick(restartAttempt(state, termsOf(state), at(9))), 7, ".", "b");
    expect([again.attempt.bad, unjudgedUnits(again), needsNumber(again)]).toEqual([0, 1, false]);
    expect([..."gsbw"].map((mark) => needsNumber(withMark(again, 8, ".", mark)))).toEqual([true, true, true, false]);
    expect(needsNumber(state)).toBe(false);
    expect(attemptNumber(state, [withNumber(state, 5)])).toBe(1);
    expect([attemptNumber(again, []), attemptNumber(again, [withNumber(state, 5), top])]).toEqual([2, 6]);
    expect([attemptNumber(top, []), standingAt("autonomous").spent]).toEqual([1, {}]);
  });

  it.each([
    [{ confidence: 0.99 }, 2],
    [{ success: { ...BAR.success, assisted: 0.99 } }, 2],
    [{ success: { ...BAR.success, advisory: 0.7 } }, 0],
    [{ unit: "decision" }, 0],
  ])("under the new bar %j keeps %i marks", (bar, picked) => {
    const { stint, attempt } = refreeze(standingAt("advisory", "gg"), termsAt("advisory", bar), at(9));
    expect([stint, attempt]).toMatchObject([
      { picked, bar, since: 9000, fallen_due: [] },
      { from: picked, good: 0 },
    ]);
  });

  it("takes back the mark that a unit had before", () => {
    expect(withMark(standingAt("shadow", "gg"), 0, "g", "b").attempt).toMatchObject({ good: 1, bad: 1 });
  });

  it("raises its bar by the worst judge's false passes", () => {
    const state = withMark(withDiscount(withDiscount(standingAt("shadow", "."), 0.25), 0.1), 0, ".", "g");
    expect(successToShow(state, "advisory")).toBeCloseTo(0.85, 12);
  });
});

it("steps over skipped rungs, between the floor and the ceiling", () => {
  const action = actionWith({ skip: ["advisory"], ceiling: "assisted" });
  expect([rungAbove(action, "shadow"), rungAbove(action, "assisted")]).toEqual(["assisted", null]);
  expect(["autonomous", "assisted", "shadow"].map((rung) => rungBelow(action, rung))).toEqual([
    "assisted",
    "shadow",
    null,
  ]);
});

it.each([
  ["shadow", {}, false, 1],
  ["shadow", { audit: 0.3 }, false, 0.3],
  ["advisory", { audit: 0.3 }, true, 1],
  ["assisted", {}, undefined, 1],
  ["assisted", {}, true, 0.1],
  ["assisted", { veto_ms: 9 }, false, 0.1],
  ["autonomous", { effect: "read" }, false, 0],
])("picks its share of units at %s with %j, planned: %s", (rung, keys, planned, share) => {
  expect(auditShare(actionWith(keys), rung, planned)).toBe(share);
});

it.each([
  [{}, "unjudged"],
  [{ rule: false }, "bad_by_rule"],
  [{ rule: false, person: true }, "bad"],
  [{ review: false, person: true }, "bad"],
  [{ review: true }, "good"],
  [{ review: true, run_judge: false }, "bad"],
  [{ judge: false, run_person: true }, "good"],
  [{ person: true, run_person: false }, "bad"],
  [{ person: false, run_person: true }, "bad"],
])("takes the judgments %j for %s", (judgments, assessment) => {
  expect(assess(judgments, false)).toBe(assessment);
});

it("never takes a missed call for a good one", () => {
  expect([true, false].map((person) => assess({ person }, true))).toEqual(["withdrawn", "bad"]);
});

it("marks a unit by the worst of its calls", () => {
  const worstFirst = ["bad", "bad_by_rule", "unjudged", "good", "withdrawn"];
  const from = (index) => ({ ...EMPTY_GROUP, ...Object.fromEntries(worstFirst.slice(index).map((each) => [each, 1])) });
  expect([0, 1, 2, 3, 4, 5].map((index) => markFor(from(index), true)).join("")).toBe("br.gw.");
  expect(markFor(from(3), false)).toBe("s");
});

it("counts a signature for a week, for the very promotion that it was last given to", () => {
  const signed = (by, to, grant) => ({ by, to, grant, time: DAY });
  const all = [signed("ana", "assisted", false), signed("bo", "assisted", false), signed("cy", "autonomous", false)];
  const signatures = withSignature(all, signed("bo", "assisted", true));
  const signers = (grant, now) => signersOf(signatures, { to: "assisted", grant }, now);
  expect([signers(false, 8 * DAY - 1), signers(true, DAY), signers(false, 8 * DAY)]).toEqual([["ana"], ["bo"], []]);
});

describe("cycles", () => {
  const sunday = Date.parse("2026-03-08T23:59:59Z");
  const place = (cycle, label = null) => placeAt({ id: 4, bar: { cycle } }, sunday, label);

  it("are UTC days, weeks from Monday, or labels beside which incidents go by the day", () => {
    expect(place("day", "x")).toEqual({ stint: 4, cycle: { label: "2026-03-08", ends_at: sunday + 1000 } });
    expect(place("week").cycle).toEqual({ label: "2026-03-02", ends_at: sunday + 1000 });
    expect(incidentCycles(place("labelled")).map(({ label }) => label)).toEqual(["", "\u001f2026-03-08"]);
    expect(incidentCycles({ ...place("week"), day: "2026-03-08" })).toHaveLength(1);
    expect(DAY_LABEL).toMatch(/^\p{Cc}/u);
  });

  it("count once they have ended with a unit of the attempt that is still judged", () => {
    const opened = [2, null, 3, 4].reduce(cycleWithUnit, emptyCycle({ label: "x" }));
    expect(opened).toMatchObject({ units: 4, picked: { from: 2, to: 5 } });
    const cycle = cycleWithMark(cycleWithMark(cycleWithMark(opened, 3, "g"), 2, "b"), 4, "r");
    const counted = (from, record, ended = true) => countedCycles([{ ...cycle, ended }], from, marksOf(record));
    expect([cycle.judged_through, cycleWithMark(cycle, 4, "g").judged_through, cycle.ended]).toEqual([4, 5, false]);
    expect([counted(0, "..b"), counted(3, "...g"), counted(3, "..b"), counted(0, "gg..g")]).toEqual([1, 1, 0, 0]);
    expect(counted(0, "..gg", false)).toBe(0);
  });
});

describe("the simulation", () => {
  /** Each word is a version's letter and an outcome's. A cycle is ten steps long. */
  function simulate(keys, script) {
    const simulation = new Simulation(actionWith(keys));
    const changes = script
      .trim()
      .split(" ")
      .flatMap(([version, letter], time) => {
        const outcome = { g: "good", b: "bad", c: "critical" }[letter] ?? null;
        const cycle = Math.floor(time / 10);
        const step = simulation.step({ version, time, cycle, latest_cycle: cycle, outcome });
        return step.map((change) => `${time + 1}: ${change.version} ${change.from} > ${change.to} by ${change.cause}`);
      });
    return { changes, ...simulation.standing() };
  }

  it("promotes on the 19th good unit, or once its cycles have ended", () => {
    expect(new Simulation(actionWith()).standing()).toBeUndefined();
    const changes = ["19: a shadow > advisory by evidence"];
    const standing = { version: "a", rung: "advisory", basis: "earned", reviews_needed: 38 };
    expect(simulate({}, "ag ".repeat(20))).toEqual({ changes, ...standing });
    const slow = simulate({ bar: { ...BAR, cycles: 2 } }, `${"ag ".repeat(19)}a- a-`);
    expect(slow.changes).toEqual(["21: a shadow > advisory by evidence"]);
  });

  it("demotes on a decline, and at the floor starts a second attempt, which needs 29", () => {
    const fall = simulate({ start: "advisory" }, "ab ab ab");
    expect(fall).toMatchObject({
      changes: [expect.stringContaining("a advisory > shadow by cusum")],
      basis: "granted",
    });
    expect(simulate({}, "ab ab ab").reviews_needed).toBe(29);
    expect(simulate({}, "ab").reviews_needed).toBe(31);
  });

  it("starts a new version lower, and caps every version after a critical outcome", () => {
    expect(simulate({ start: "autonomous" }, "ag bg cg ag")).toMatchObject({
      changes: ["2: b autonomous > assisted by new_version"],
      reviews_needed: null,
    });
    expect(simulate({ start: "autonomous" }, "ag bc").changes).toEqual([
      "2: b autonomous > advisory by critical",
      "2: a autonomous > advisory by critical",
    ]);
    expect(simulate({}, "ag ac")).toMatchObject({ changes: [], basis: "granted", reviews_needed: 29 });
  });
});
