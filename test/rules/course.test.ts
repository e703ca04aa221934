import { expect, it } from "vitest";
import {
  claimed,
  finished,
  isOver,
  overBudget,
  plannedCourse,
  saved,
  spent,
  workedMs,
  workedUntil,
} from "../../src/gate/checkpoints/course.js";
import { causeToGiveUp, failed, timesSeen } from "../../src/gate/checkpoints/failures.js";
import { describeCourse } from "../../src/gate/checkpoints/wording.js";

const PLANNED = plannedCourse(
  { segments: 2, tries: 3, budget: { steps: 4, cost: 0.3, seconds: 5 } },
  { seq: 7, time: 100 },
);
const RUNNING = claimed(PLANNED, { lease: 1, lost_at: null }, 1000);

it("counts only the time for which a worker had the run, and crashes until it moves on", () => {
  expect(PLANNED).toMatchObject({ started_at: 100, plan_seq: 7, called: false, pause: { cause: "interrupted" } });
  expect([workedMs(PLANNED, 900), workedMs(RUNNING, 900), workedMs(RUNNING, 1200)]).toEqual([0, 0, 200]);
  expect(workedMs({ ...RUNNING, ended_at: 1000 }, 1200)).toBe(0);
  expect(RUNNING.crashes).toBe(0);
  const again = claimed(workedUntil(RUNNING, 1200), { lease: 2, lost_at: 1500 }, 9000);
  expect(again).toMatchObject({ lease: 2, crashes: 1, failing_since: 1500, used: { steps: 0, ms: 500 } });
  expect(claimed(again, { lease: 3, lost_at: 9000 }, 9500)).toMatchObject({ crashes: 2, failing_since: 1500 });
  expect(workedUntil(again, 9100)).toMatchObject({ crashes: 0, last_at: 9100, used: { ms: 600 } });
});

it("moves through its segments, and times each recovery", () => {
  const deferred = saved({ ...RUNNING, attempt: 2, called: true, failing_since: 1500 }, 1, { seq: 9, time: 2000 });
  expect(deferred).toMatchObject({ stage: "deferred", segment: 1, saved: 1, attempt: 1, state_seq: 9 });
  const second = finished(deferred, 3000);
  expect(second).toMatchObject({ stage: "work", segment: 2, called: false, recoveries_ms: [500], ended_at: null });
  const done = saved(second, 0, { seq: 11, time: 4000 });
  expect(done).toMatchObject({ stage: "completed", saved: 2, ended_at: 4000 });
  expect([second, done, { stage: "gave_up" }].map(isOver)).toEqual([false, true, true]);
});

it("is over budget only past a limit, and only while it works", () => {
  const full = spent(spent(RUNNING, 1, 0.1), 3, 0.2);
  expect([overBudget(full, 5999), overBudget(full, 6000), overBudget(full, 0, 1)]).toEqual([null, "seconds", "steps"]);
  expect(overBudget(spent(full, 0, 0.01), 0)).toBe("cost");
  expect(overBudget({ ...full, stage: "deferred" }, 6000, 1)).toBeNull();
  expect(overBudget({ ...full, budget: { steps: 4, cost: null, seconds: null } }, 6000)).toBeNull();
});

const failing = (course, failures) =>
  failures.reduce((each, failure, at) => {
    const [source, signature = null] = failure.split(" ");
    return failed(each, { source, signature }, { seq: at, time: 2000 + at });
  }, course);

it.each([
  [[], [], 0, [null, null]],
  [["check", "check"], ["slip", "slip"], 1, [null, null]],
  [["check a", "error a", "check b"], ["slip", "slip", "slip"], 1, ["tries", "tries"]],
  [["check a", "check a"], ["repeated", "repeated"], 2, [null, "repeated"]],
  [["check a", "check b", "check a"], ["repeated", "slip", "repeated"], 2, ["repeated", "repeated"]],
  [["check a", "check a", "check a"], ["repeated", "repeated", "repeated"], 3, ["repeated", "repeated"]],
  [["invariant a", "invariant a"], ["drift", "drift"], 2, [null, "repeated"]],
  [["accept a"], ["silent_success"], 1, [null, null]],
])("sorts the failures %j, and gives up with or without fresh grounding", (failures, kinds, seen, causes) => {
  const course = failing(RUNNING, failures);
  expect(course.latest_failures.map(({ kind }) => kind)).toEqual(kinds);
  for (const kind of ["slip", "repeated", "drift", "silent_success"])
    expect(course.failures[kind]).toBe(kinds.filter((each) => each === kind).length);
  expect([timesSeen(course), causeToGiveUp(course, true), causeToGiveUp(course, false)]).toEqual([seen, ...causes]);
});

it("holds no failure against the next segment, and keeps the last twenty", () => {
  const next = finished(failing(RUNNING, ["check a", "check b"]), 2500);
  expect([timesSeen(next), timesSeen(failing(next, ["check a"])), next.recoveries_ms]).toEqual([0, 1, [500]]);
  const long = failing({ ...RUNNING, tries: 99 }, Array(21).fill("check a"));
  expect([long.latest_failures.length, causeToGiveUp(long, true)]).toEqual([20, "repeated"]);
});

it.each([
  ["completed", {}, "Every segment passed"],
  ["running", {}, "It is at segment 1 of 2. A worker has it."],
  ["interrupted", { cause: "steps" }, "It is giving up at segment 1 of 2: its budget of steps (4) is spent. No worker"],
  ["unknown", { pause: { decision: "d1" } }, "Nobody knows whether d1 took effect."],
  ["held", { pause: { cause: "stopped" } }, "A stop is in force."],
  ["held", { pause: { cause: "held", decision: "d1" } }, "d1 is held for a person."],
  ["gave_up", { cause: "tries" }, "It gave up at segment 1 of 2: all 3 attempts failed."],
  ["gave_up", { cause: "tries", tries: 1 }, "its only attempt failed"],
  ["gave_up", { cause: "repeated" }, "the same failure came back"],
  ["gave_up", { cause: "seconds" }, "seconds (5)"],
  ["gave_up", { cause: "cost" }, "cost (0.3)"],
  ["gave_up", { cause: "crashes" }, "10 workers in a row"],
  ["gave_up", { cause: "undo" }, "could not be undone"],
  ["gave_up", { cause: "erased" }, "was erased"],
])("says where a run stands that is %s with %j", (status, changes, words) => {
  expect(describeCourse({ ...RUNNING, ...changes }, status)).toContain(words);
});

it("names a segment that has a name", () => {
  expect(describeCourse(RUNNING, "running", "copy")).toContain("segment 1 of 2 (copy).");
});
