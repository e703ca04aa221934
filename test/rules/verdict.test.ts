import { describe, expect, it } from "vitest";
import { isQuick, NO_HABIT, reflexOf, reviewMs, withAnswer } from "../../src/gate/reflex.js";
import { CLEAN_CONDUCT, describeLowering, loweringOf, withRelease, withVerdict } from "../../src/gate/run.js";
import { afterOthers, strictestOf } from "../../src/gate/strictest.js";
import { asObserved, RAN_AT_OWN_PROMPT, refusalOf, rulingOf, rulingOnResume } from "../../src/gate/verdict.js";
import { actionWith, agentWith } from "./helpers.js";

const on = (rung, keys = {}) => ({ matched: { rung, action: actionWith(keys) } });
const SITUATION = {
  ...{ variables: { tool: "pay", args: { amount: 5 }, context: {} }, agent_name: "support", has_policy: true },
  ...{ agent: agentWith(), ...on("autonomous"), match_error: null, unresolved: null, stop: null, rejection: null },
  ...{ breach: null, retired: false, unknown: null, edited_before: false, run: undefined, plan: null },
};
const ratchet = (kind) => ({
  agent: agentWith({ ratchet: [{ after: "fetch", deny: [], hold: [], [kind]: ["refund"] }] }),
  run: withRelease(withRelease(CLEAN_CONDUCT, "d0", "other"), "d1", "fetch"),
});
const LOWERED = { run: { ...CLEAN_CONDUCT, lowered: { cause: "denials" } } };
const OFF_PLAN = { plan: { inside: false, reason: "Off plan." } };
const IN_PLAN = { plan: { inside: true, approved_by: "ana" } };
const told = ({ verdict, rule, evidence, reason }) => `${verdict} ${rule}${evidence ? " (evidence)" : ""}: ${reason}`;

it.each([
  [{ stop: "Stopped.", agent: undefined }, "deny stopped: Stopped."],
  [{ agent: undefined }, "deny no_policy: The policy has no agent named support"],
  [{ agent: undefined, has_policy: false }, "deny no_policy: No policy has been applied"],
  [{ retired: true }, "deny version_retired: This version"],
  [{ match_error: "No field." }, "deny condition_error: No field."],
  [{ rejection: "Rejected." }, "deny rejected: Rejected."],
  [{ unknown: "d1" }, "deny unknown_outcome: An identical call, d1,"],
  [{ matched: null }, "deny unmatched: No action covers this call of pay."],
  [{ matched: null, agent: agentWith({ unmatched: "hold" }) }, "hold unmatched: No action covers this call of pay, so"],
  [
    { matched: null, unresolved: "eval" },
    "hold unresolved: A person decides, because the line cannot be resolved: eval",
  ],
  [ratchet("deny"), "deny ratchet: refund is denied for the rest of a run once fetch has run."],
  [ratchet("hold"), "hold ratchet: A person must approve refund once fetch has run."],
  [{ ...ratchet("deny"), run: undefined }, "execute rung"],
  [{ ...ratchet("deny"), run: withRelease(CLEAN_CONDUCT, "d0", "other") }, "execute rung"],
  [on("autonomous", { scope: "false" }), "deny scope: The policy allows no call of refund"],
  [on("autonomous", { scope: "args.amount > 5" }), "deny scope: It is outside the scope of refund"],
  [on("autonomous", { scope: "args.lost" }), "deny condition_error: The scope `args.lost`"],
  [{ ...on("shadow", { scope: "args.amount == 5" }), breach: "Spent." }, "deny limit: Spent."],
  [on("shadow", { approve_if: "args.lost" }), "deny condition_error: approve_if `args.lost`"],
  [on("shadow"), "shadow rung (evidence): refund is in shadow"],
  [{ checks: ["passed", "unavailable", "failed"] }, "deny check (evidence): The check 2 failed."],
  [{ checks: ["passed", "unavailable"] }, "deny check (evidence): The check 1 could not be run."],
  [{ ...on("advisory"), ...IN_PLAN, checks: ["failed"] }, "hold rung (evidence): refund is advisory: a person"],
  [{ ...on("advisory"), ...OFF_PLAN }, "hold rung (evidence)"],
  [on("assisted"), "hold rung (evidence): refund is assisted: a person"],
  [on("assisted", { veto_ms: 9 }), "hold rung (evidence): refund is assisted: the call proceeds"],
  [{ ...on("assisted"), ...OFF_PLAN }, "hold off_plan (evidence): Off plan."],
  [{ ...on("assisted"), ...IN_PLAN }, "execute plan (evidence): It is inside the plan that ana approved."],
  [{ ...on("assisted"), plan: { inside: true, approved_by: null } }, "hold rung (evidence)"],
  [on("autonomous", { approve_if: "args.amount == 5" }), "hold approve_if: A person must approve when"],
  [on("autonomous", { approve_if: "args.amount == 6" }), "execute rung (evidence): refund is autonomous."],
  [LOWERED, "hold run_lowered: The rest of this run's writes go to a person, because 20 calls were denied."],
  [{ ...on("autonomous", { effect: "read" }), ...LOWERED, ...OFF_PLAN }, "execute rung"],
  [{ ...on("assisted", { effect: "read", veto_ms: 9 }), ...OFF_PLAN }, "hold off_plan (evidence)"],
  [OFF_PLAN, "hold off_plan (evidence)"],
  [{ edited_before: true }, "hold edited_before: A reviewer edited"],
])("rules on situation %#", ({ checks = [], ...changes }, expected) => {
  const situation = { ...SITUATION, ...changes };
  const results = checks.map((status, name) => ({ name, status }));
  expect(told(refusalOf(situation) ?? rulingOf(situation, results))).toContain(expected);
});

const ruled = (verdict, veto_ms = null, rule = "rung") => ({ verdict, rule, reason: "Fresh.", veto_ms });
const APPROVED = { approved_by: "ana", edited: false, enough: true };

it.each([
  [ruled("deny"), APPROVED, "deny rung: Fresh."],
  [ruled("shadow"), APPROVED, "shadow rung: Fresh."],
  [ruled("hold"), APPROVED, "execute approval: Approved by ana."],
  [ruled("hold"), { ...APPROVED, edited: true }, "execute approval: Approved by ana, with edited arguments."],
  [ruled("hold"), { ...APPROVED, enough: false }, "deny approvers: The policy has changed"],
  [ruled("hold", 9), "silence", "execute veto_passed: Nobody stopped it"],
  [ruled("execute"), "silence", "execute veto_passed"],
  [ruled("hold"), "silence", "hold rung: Fresh."],
  [ruled("execute"), null, "hold rung: Fresh."],
])("resumes %j, given %j", (fresh, leave, expected) => {
  expect(told(rulingOnResume(fresh, leave))).toContain(expected);
});

it("lets all but a stopped call run in observe mode", () => {
  expect(told(asObserved(ruled("hold", 9)))).toMatch(/^execute observe: Unprotected.* would be hold. Fresh.$/);
  expect(told(asObserved(ruled("deny", null, "stopped")))).toBe("deny stopped: Fresh.");
  expect(told(RAN_AT_OWN_PROMPT)).toBe("execute own_prompt: Approved at the agent's own prompt.");
});

describe("a run", () => {
  /** d is a denial, f a failed check, and a dot any other verdict. Each call's id is its position. */
  const after = (calls) =>
    [...calls].reduce((run, call, id) => withVerdict(run, id, call === "d", call === "f"), CLEAN_CONDUCT);

  it.each([
    ["dd.dd.f", undefined, null],
    ["d.ddd", undefined, { cause: "denials_in_a_row", evidence: [2, 3, 4] }],
    ["d.dd", 2, { cause: "denials_in_a_row", evidence: [2, 3] }],
    ["f.f.f", undefined, { cause: "failed_checks", evidence: [2, 4] }],
    ["d".repeat(19), 99, null],
    ["d".repeat(20), 99, { cause: "denials", evidence: Array.from({ length: 20 }, (_, id) => id) }],
    ["d".repeat(21), 99, { cause: "denials", evidence: Array.from({ length: 20 }, (_, id) => id + 1) }],
  ])("of %s is lowered by its verdicts alone", (calls, denials_in_a_row, expected) => {
    expect(loweringOf(after(calls), denials_in_a_row && agentWith({ denials_in_a_row }))).toEqual(expected);
  });

  it("is lowered by an unknown outcome, and by the first release under a ratchet that names no action", () => {
    const unknown = { ...CLEAN_CONDUCT, unknown: "d1" };
    expect(loweringOf(unknown, undefined)).toEqual({ cause: "unknown_outcome", evidence: ["d1"] });
    const run = ["a", null, "b", "b"].reduce((each, action, id) => withRelease(each, id, action), CLEAN_CONDUCT);
    expect(run.ran.map(({ id }) => id)).toEqual([0, 2]);
    const blanket = (name) => ({ after: name, deny: [], hold: [] });
    const agent = agentWith({ ratchet: [{ after: "a", deny: ["x"], hold: ["y"] }, blanket("c"), blanket("b")] });
    expect(loweringOf(run, agent)).toEqual({ cause: "ratchet", evidence: [2] });
    expect(afterOthers(undefined, agent, [{ name: "b" }]).lowered.cause).toBe("ratchet");
    expect(afterOthers(undefined, agent, [{ name: "a" }]).lowered).toBeNull();
    expect(afterOthers(LOWERED.run, agent, [{ name: "b" }]).lowered.cause).toBe("denials");
  });

  it.each([
    ["failed_checks", "failed their checks"],
    ["denials_in_a_row", "in a row"],
    ["unknown_outcome", "nobody knows"],
    ["ratchet", "narrows"],
    ["gave_up", "could not be finished"],
  ])("says that it was lowered by %s", (cause, words) => expect(describeLowering(cause)).toContain(words));
});

describe("a shell line", () => {
  const part = (name, ruling, keys = {}, rung = "assisted") => ({
    matched: { action: actionWith({ name, effect: "reversible", ...keys }), step: { rung } },
    ruling,
  });
  const two = { approvers: { count: 2 } };

  it("belongs to its strictest part, in either order", () => {
    const rising = [
      part("a", ruled("execute"), { effect: "read" }),
      part("b", ruled("execute"), two, "autonomous"),
      part("c", ruled("execute")),
      part("d", ruled("execute"), { effect: "irreversible" }),
      part("e", ruled("hold", 5)),
      part("f", ruled("hold", 9)),
      part("g", ruled("hold"), { effect: "irreversible" }),
      { matched: null, ruling: ruled("hold") },
      part("h", ruled("hold"), two),
      part("i", ruled("shadow")),
      part("j", ruled("deny")),
      part("k", ruled("deny", null, "stopped")),
    ];
    for (const [index, owner] of rising.entries())
      for (const milder of rising.slice(0, index)) {
        expect(strictestOf([milder, owner], undefined).owner).toBe(owner);
        expect(strictestOf([owner, milder], undefined).ruling).toBe(owner.ruling);
      }
  });

  it("keeps a waiting call's action unless a graver one needs a person, and then waits out no other's veto", () => {
    const kept = part("a", ruled("execute"));
    const beside = (other) => strictestOf([kept, other], "a");
    expect(beside(part("b", ruled("hold", 9)))).toEqual({ owner: kept, ruling: ruled("hold") });
    expect(beside(part("b", ruled("deny"), { effect: "irreversible" }))).toEqual({
      owner: kept,
      ruling: ruled("deny"),
    });
    expect(beside(part("b", ruled("hold"), { effect: "irreversible" })).owner).not.toBe(kept);
    expect(told(beside(part("b", ruled("hold"), two)).ruling)).toContain("deny approvers: b has approvers of its own");
  });
});

it("sees reflex in 18 quick approvals of the last 20, by age or by the pace of four answers", () => {
  const habit = (answers) =>
    [...answers].reduce((each, quick, at) => withAnswer(each, at * 1000, quick === "q"), NO_HABIT);
  expect(reflexOf(habit(`q...${"q".repeat(17)}`))).toBeNull();
  expect(reflexOf(habit(`...${"q".repeat(18)}`))).toEqual({ count: 18, of: 20 });
  expect(reflexOf(habit("q".repeat(18)))).toEqual({ count: 18, of: 18 });
  expect(habit("......").times).toEqual([2000, 3000, 4000, 5000]);
  expect([9999, 10_000].map((now) => isQuick(habit("......"), 60_000, now, 2000))).toEqual([true, false]);
  expect([1999, 2000].map((age) => isQuick(habit("..."), age, 2001, 2000))).toEqual([true, false]);
  expect([reviewMs(5000), reviewMs(5000, 1.2344), reviewMs(5000, 9)]).toEqual([5000, 1234, 5000]);
});
