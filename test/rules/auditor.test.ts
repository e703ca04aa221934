import { describe, expect, it } from "vitest";
import { Auditor } from "../../src/ladder/auditor.js";
import { setupOf } from "../../src/ladder/evals/setup.js";
import { actionWith, agentWith, BAR, changeTo, DAY, event, FLAWLESS, termsAt } from "./helpers.js";

const REF = { agent: "support", action: "refund", version: "default" };
const NO_RULE = "the recorded calls and outcomes do not meet the rule";
const FIGURES = "its figures differ from the recomputed ones";
const SIGNATURES = "it lacks the signatures that the policy asked for";

/** Tells an auditor events that no honest ledger need hold. The standing's first stint is event 2. */
function audit(start = "shadow", { bar = {}, ...keys } = {}) {
  const auditor = new Auditor();
  let [seq, time, calls, picked] = [0, 0, 0, 0];
  const tell = (type, facts = {}) => auditor.observe(event(type, { ...REF, ...facts }, time, ++seq));
  const apply = (more) => {
    const action = actionWith({ start, bar: { ...BAR, ...bar }, ...keys, ...more });
    tell("policy.applied", { policy: { agents: [agentWith({ actions: [action] })] } });
  };
  const change = (from, to, cause, more = {}) => {
    const facts = { ...changeTo(to, cause === "evidence" ? "earned" : "granted", bar), from, cause };
    return tell("rung.changed", { ...facts, by: "ana", evidence: null, ...more });
  };
  const judge = (unit, good, more = {}) =>
    tell("decision.judged", { id: unit.name, unit, source: "person", good, ...more });
  const settle = (unit, mark = "g") => tell("unit.marked", { unit, mark });
  function call({ version = "default", rule = "rung", ...place } = {}) {
    const position = place.position === undefined ? picked++ : place.position;
    const unit = {
      name: `d${calls++}`,
      stint: 2,
      cycle: { label: "x", ends_at: DAY },
      opens: true,
      position,
      ...place,
    };
    tell("decision.made", { id: unit.name, unit, rule, version });
    return unit;
  }
  function units(count, good, place = {}) {
    return Array.from({ length: count }, () => {
      const unit = call(place);
      judge(unit, good, { version: place.version ?? "default" });
      if (good) settle(unit);
      return unit;
    });
  }
  apply({});
  const opening = change(null, start, "start");
  const wait = (ms) => (time += ms);
  return { auditor, opening, tell, apply, change, call, judge, settle, units, wait };
}

const EVALS = { k: 8, lower_bound: null, ungated: null, max_age_ms: DAY };
const VOUCHED = "ana signed it, and had signed the evaluator e1";

function recordResult({ tell }, version = "default") {
  const setup = setupOf({ policy: {}, agent: agentWith(), action: actionWith() });
  const actions = [{ action: "refund", figures: FLAWLESS, setup }];
  tell("board.recorded", { version, result: "r1", model: null, tested_at: 0, files: [], evaluator: "e1", actions });
  tell("evaluator.signed", { evaluator: "e1", by: "ana" });
}

function earned(keys) {
  const a = audit("shadow", keys);
  const units = a.units(19, true);
  a.tell("attempt.numbered", { number: 1 });
  return { ...a, last: units[18], all: units, promote: (more) => a.change("shadow", "advisory", "evidence", more) };
}
const { evidence: EARNED } = earned().promote();

describe("a promotion", () => {
  const ONLY_EVIDENCE = { evidence: EARNED };

  it.each([
    [{}, []],
    [{ evidence: { ...EARNED, log_e: EARNED.log_e + 1e-7 } }, []],
    [{ evidence: { ...EARNED, log_e: EARNED.log_e - 1e-5 } }, [FIGURES]],
    [{ evidence: { ...EARNED, good: "19" } }, [FIGURES]],
    [{ evidence: { ...EARNED, kind: "cusum" } }, [FIGURES]],
    [{ from: "assisted" }, ["the action stood at shadow, not assisted"]],
    [{ to: "assisted", terms: termsAt("assisted") }, ["the rules give advisory, not assisted"]],
    [{ basis: "granted" }, ["the rung is earned, not granted"]],
    [{ terms: termsAt("advisory", { cycles: 1 }) }, ["the bar that it froze is not the policy's"]],
    [{ terms: termsAt("advisory", { name: "other" }) }, []],
    [{ terms: termsAt("assisted") }, ["the next rung that it froze is not the policy's"]],
    [{ by: null }, ["nobody signed it"]],
    [{ cosigners: ["bo"] }, [SIGNATURES]],
    [{ action: "other" }, ["the policy in force has no such action"]],
    [{ agent: "other" }, ["the policy in force has no such action"]],
  ])("is held to the rules when it claims %j", (claims, problems) => {
    expect(earned().promote({ evidence: EARNED, ...claims }).problems).toEqual(problems);
  });

  it("needs no signature where it is automatic, and every signature where there is a quorum", () => {
    expect(EARNED).toMatchObject({ kind: "test", good: 19, units: 19 });
    expect(earned({ promotion: "auto" }).promote({ evidence: EARNED, by: null }).problems).toEqual([]);
    const signed = (grant, cosigners) => {
      const a = earned({ signers: { count: 2 } });
      a.tell("promotion.signed", { by: "bo", to: "advisory", grant });
      return a.promote({ evidence: EARNED, cosigners }).problems;
    };
    expect([signed(false, ["bo"]), signed(true, ["bo"]), signed(false)]).toEqual([[], [SIGNATURES], [SIGNATURES]]);
  });

  it.each([
    ["a unit turned bad", (a) => a.judge(a.last, false)],
    ["a unit was bad, and has not settled since", (a) => [false, true].map((good) => a.judge(a.last, good))],
    ["a unit is still settling", (a) => a.settle(a.last, "s")],
    ["a unit has a further call", (a) => a.call({ ...a.last, opens: false })],
    ["the attempt started again", (a) => a.tell("attempt.started", { cause: "tool", terms: termsAt("shadow") })],
    ["judges may have passed bad units", (a) => a.tell("attempt.discounted", { false_pass: 0.1 })],
  ])("is refused after %s", (_, happen) => {
    const a = earned();
    happen(a);
    expect(a.promote(ONLY_EVIDENCE).problems).toEqual([NO_RULE]);
  });

  it("is unmoved by events of other stints and versions, and by calls that are no evidence", () => {
    const a = earned();
    a.judge(a.call({ stint: 1, position: 0 }), false);
    a.settle({ ...a.last, stint: 1 }, "s");
    for (const type of ["decision.made", "decision.resumed", "decision.judged"])
      for (const facts of [{ unit: null }, { unit: a.last, version: "v9" }]) a.tell(type, facts);
    for (const type of [
      "attempt.started",
      "attempt.numbered",
      "attempt.discounted",
      "promotion.signed",
      "cycle.ended",
      "unit.marked",
      "unit.carried",
      "audit.fell_due",
    ])
      a.tell(type, { version: "v9", unit: a.last });
    a.tell("decision.resumed", { unit: a.last });
    a.judge(a.last, true);
    expect(a.promote(ONLY_EVIDENCE).problems).toEqual([]);
  });

  it("gains nothing from a missed call that was not owed", () => {
    const a = earned();
    a.units(1, true, { rule: "missed" });
    expect(a.promote().evidence).toMatchObject({ units: 20, good: 19 });
  });

  it.each([
    ["nothing", () => undefined, true],
    ["an outcome", (a) => a.judge(a.last, true), true],
    ["a review", (a) => a.judge(a.last, true, { source: "review" }), false],
    ["a release", (a) => a.tell("decision.resumed", { unit: a.last }), false],
  ])("waits for `settle`, from the call or from %s", (_, happen, passes) => {
    const a = earned({ bar: { settle_ms: 10 } });
    a.wait(1);
    happen(a);
    a.wait(9);
    for (const unit of a.all) a.settle(unit);
    expect(a.promote().evidence !== null).toBe(passes);
  });

  it("counts a cycle that is said to have ended only once its time is up", () => {
    const after = (ms, stint = 2) => {
      const a = earned({ bar: { cycles: 1 } });
      a.wait(ms);
      for (const label of ["unknown", "x"]) a.tell("cycle.ended", { stint, label });
      return a.promote().evidence?.cycles;
    };
    expect([after(DAY - 1), after(DAY), after(DAY, 1)]).toEqual([undefined, 1, undefined]);
  });

  it.each([
    [false, 1, true],
    [false, 2, false],
    [true, 1, false],
  ])("continues other versions' attempts unless it is registered: %s, number %i", (registered, number, wrong) => {
    const a = audit();
    a.change(null, "shadow", "new_version", { version: "v2" });
    a.tell("attempt.numbered", { version: "v2", number: 1 });
    a.tell("attempt.numbered", { number, registered });
    expect(a.change("shadow", "advisory", "evidence").problems.includes("its attempt had the wrong number")).toBe(
      wrong,
    );
  });

  it("names the board result and the cycle that it rests on, and is not signed by who vouched for them", () => {
    const a = earned({ bar: { scores: [], evals: EVALS } });
    recordResult(a);
    a.tell("eval.opened", { id: "c1", thresholds: [], scorers: [], calls: null });
    a.tell("eval.scored", { id: "c1", items: 1, scores: [] });
    const evidence = { ...EARNED, board_result: "r1", eval_cycle: "c1" };
    expect(a.promote({ evidence })).toEqual({ evidence, problems: [VOUCHED] });
  });

  it("waits for the bar's scores and board result, which a grant does not", () => {
    const keys = { bar: { scores: [], evals: { k: 8 } } };
    expect(earned(keys).promote(ONLY_EVIDENCE).problems).toEqual([
      "no board result is recorded for version default",
      "0 of 1 scored cycle in a row passed",
    ]);
    expect(earned(keys).change("shadow", "advisory", "grant").problems).toEqual([]);
  });
});

it.each([
  ["grant", "autonomous", {}, []],
  ["grant", "autonomous", { by: null }, ["nobody signed it"]],
  ["grant", "advisory", {}, ["the rules give no change, not advisory"]],
  ["order", "shadow", {}, []],
  ["order", "shadow", { by: null }, ["nobody signed it"]],
  ["order", "autonomous", {}, ["the rules give no change, not autonomous"]],
  ["start", "shadow", {}, ["the rules give no change, not shadow"]],
  ["ceiling", "advisory", { by: null }, ["the rules give no change, not advisory"]],
  ["challenge", "shadow", {}, ["the rules give no change, not shadow"]],
  ["challenge", "shadow", { evidence: { kind: "challenge" } }, ["the rules give no change, not shadow", NO_RULE]],
  ["scores", "advisory", { by: null }, [NO_RULE]],
  ["cusum", "advisory", {}, [NO_RULE]],
  ["critical", "advisory", { evidence: { kind: "critical", decision: "d0" } }, [NO_RULE]],
  ["incidents", "advisory", { evidence: { kind: "incidents", cycle: "x" } }, [NO_RULE]],
  ["incidents", "advisory", { evidence: { kind: "incidents", cycle: "x", pooled: "versions" } }, [NO_RULE]],
  ["other_version", "advisory", { evidence: { kind: "other_version", version: "v9", rung: "advisory" } }, [NO_RULE]],
  ["other_version", "advisory", {}, ["the rules give no change, not advisory", NO_RULE]],
])("checks a change by %s from assisted to %s, with %j and no calls", (cause, to, claims, problems) => {
  expect(audit("assisted").change("assisted", to, cause, claims).problems).toEqual(problems);
});

it("follows the ceiling, and the rungs that new versions inherit", () => {
  const a = audit("autonomous");
  expect(a.opening.problems).toEqual([]);
  a.tell("standing.named", { version: "v1" });
  a.wait(10 * DAY);
  expect(a.change(null, "assisted", "new_version", { version: "v2" }).problems).toEqual([]);
  a.change("autonomous", "shadow", "order", { version: "v1" });
  expect(a.change(null, "assisted", "new_version", { version: "v3" }).problems).toEqual([]);
  expect(a.change(null, "shadow", "new_version", { version: "v4", retired: ["v2", "v3"] }).problems).toEqual([]);
  a.wait(10 * DAY);
  a.tell("decision.made", { version: "v2", unit: null, rule: "rung" });
  a.tell("decision.made", { version: "v1", unit: null, rule: "missed" });
  expect(a.change(null, "assisted", "new_version", { version: "v5" }).problems).toEqual([]);
  a.apply({ ceiling: "advisory" });
  const terms = termsAt("autonomous");
  expect(a.change("assisted", "advisory", "ceiling", { version: "v2", terms }).problems).toEqual([]);
  expect(a.change("advisory", "assisted", "grant", { version: "v2", terms }).problems).toEqual([
    "assisted is above the ceiling",
  ]);
  expect([...a.auditor.rungs().values()]).toEqual(["shadow", "assisted", "assisted", "shadow", "assisted"]);
});

describe("a demotion", () => {
  const UNPICKED = { position: null };
  const INCIDENTS = { kind: "incidents", success: 0.9, cycle: "x", incidents: 3, units: 3 };
  const newBar = (a, bar) => a.tell("attempt.started", { cause: "bar", terms: termsAt("assisted", bar) });
  function demoted(happen, evidence) {
    const a = audit("assisted");
    happen(a);
    return a.change("assisted", "advisory", evidence.kind, { evidence, by: null });
  }

  it.each([
    [INCIDENTS, (a) => a.units(3, false, UNPICKED)],
    [INCIDENTS, (a) => [0, 1, 2].map(() => a.judge(a.call(), false, { source: "rule" }))],
    [
      { ...INCIDENTS, pooled: "labels" },
      (a) => [..."abc"].map((label) => a.units(1, false, { ...UNPICKED, day: "x", cycle: { label, ends_at: null } })),
    ],
    [
      { kind: "coverage", due: 10, judged: 0 },
      (a) => Array.from({ length: 10 }, () => a.tell("audit.fell_due", { unit: a.call() })),
    ],
    [{ kind: "critical", decision: "d0" }, (a) => a.judge(a.call(), false, { critical: true })],
    [
      { kind: "other_version", version: "v2", rung: "advisory" },
      (a) => a.change(null, "advisory", "order", { version: "v2" }),
    ],
  ])("recomputes %j", (evidence, happen) => expect(demoted(happen, evidence)).toEqual({ evidence, problems: [] }));

  it("takes no bad outcome for a critical one, and no incident that was taken back", () => {
    expect(demoted((a) => a.units(1, false), { kind: "critical", decision: "d0" }).evidence).toBeNull();
    expect(demoted((a) => a.judge(a.units(3, false, UNPICKED)[0], true), INCIDENTS).evidence).toBeNull();
    expect(demoted((a) => a.units(3, false), INCIDENTS).evidence).toBeNull();
  });

  it("pools a day's units over versions", () => {
    const pooled = { ...UNPICKED, pool: "assisted", day: "x" };
    const evidence = { ...INCIDENTS, pooled: "versions" };
    const happen = (a) => {
      a.change(null, "assisted", "new_version", { version: "v2" });
      a.call({ ...a.units(2, false, pooled)[0], opens: false });
      a.units(1, false, { ...pooled, version: "v2", stint: 3 });
    };
    expect(demoted(happen, evidence)).toEqual({ evidence, problems: [] });
  });

  it("counts a unit once however many calls it has, and none from before the rung was taken", () => {
    const twice = (a) => a.units(3, false, UNPICKED).map((unit) => a.call({ ...unit, opens: false }));
    expect(demoted(twice, INCIDENTS).problems).toEqual([]);
    const earlier = (a) => [a.units(3, false, UNPICKED), a.judge(a.call({ ...UNPICKED, stint: 1 }), false)];
    expect(demoted(earlier, INCIDENTS).problems).toEqual([]);
    const ended = (a) => {
      const old = [a.call(), a.call(), a.call(), a.call()];
      newBar(a, { unit: "decision" });
      for (const unit of old) a.judge(unit, false);
    };
    expect(demoted(ended, { kind: "cusum" }).evidence).toBeNull();
  });

  it("keeps its chart under a new bar unless the marks change their meaning", () => {
    const under = (bar) => demoted((a) => [a.units(4, false), newBar(a, bar)], { kind: "cusum" }).evidence;
    expect([under({ confidence: 0.99 })?.kind, under({ unit: "decision" })]).toEqual(["cusum", null]);
  });

  it("counts once each unit that was carried out of an ended stint, whether it turns bad before or after", () => {
    const happen = (a) => {
      const old = [a.call(), a.call(), a.call()];
      a.judge(old[0], false);
      newBar(a, { unit: "decision" });
      for (const unit of [...old, ...old]) a.tell("unit.carried", { unit, into: { stint: 7, cycle: unit.cycle } });
      for (const unit of old) a.judge(unit, false);
    };
    expect(demoted(happen, INCIDENTS)).toEqual({ evidence: INCIDENTS, problems: [] });
  });
});

describe("a take-over", () => {
  const V2 = { version: "v2", challenge: "c1" };
  const TERMS = {
    challenger: "v2",
    incumbent: "default",
    rung: "assisted",
    success: 0.9,
    margin: 0.3,
    confidence: 0.95,
  };

  function takeOver({ wins = 10, keys = {}, claims = {}, happen = () => undefined }) {
    const a = audit("assisted", keys);
    a.change(null, "assisted", "new_version", V2);
    a.tell("challenge.opened", { ...V2, ...TERMS, attempt: 1 });
    expect(a.change("assisted", "shadow", "challenge", V2).problems).toEqual([]);
    for (let position = 0; position < wins; position++) {
      a.tell("pair.added", { ...V2, input: position, missing: null });
      a.tell("pair.judged", { ...V2, position, challenger: true, incumbent: false });
    }
    happen(a);
    const { problems } = a.change("shadow", "assisted", "challenge", { ...V2, evidence: {}, ...claims });
    return problems.filter((problem) => problem !== FIGURES);
  }
  const signed = (a) => a.tell("challenge.signed", { ...V2, to: "assisted", by: "bo" });
  const scored = (a) => {
    a.tell("pair.added", { ...V2, input: "last", missing: null });
    a.tell("challenge.scored", { ...V2, errors: { false_pass: 0, false_fail: 0 }, verdicts: [{ position: 10 }] });
  };

  it.each([
    [{}, []],
    [{ wins: 2 }, [NO_RULE]],
    [{ claims: { by: null } }, ["nobody signed it"]],
    [{ keys: { signers: { count: 2 } }, claims: { cosigners: ["bo"] } }, [SIGNATURES]],
    [{ keys: { signers: { count: 2 } }, claims: { cosigners: ["bo"] }, happen: signed }, []],
    [{ happen: (a) => a.change("assisted", "advisory", "order") }, ["the rules give advisory, not assisted"]],
    [{ keys: { bar: { evals: EVALS } } }, ["no board result is recorded for version v2"]],
    [{ keys: { bar: { evals: EVALS } }, happen: (a) => recordResult(a, "v2") }, [VOUCHED]],
    [{ happen: scored }, [expect.stringContaining("more trust"), expect.stringContaining("may no longer vouch")]],
  ])("is held to its challenge in case %#", (given, problems) => expect(takeOver(given)).toEqual(problems));
});

it("holds a grant to the signatures for a grant", () => {
  const granted = (grant) => {
    const a = audit("shadow", { promotion: "auto", signers: { count: 2 } });
    a.tell("promotion.signed", { by: "bo", to: "assisted", grant });
    return a.change("shadow", "assisted", "grant", { cosigners: ["bo"] }).problems;
  };
  expect([granted(true), granted(false)]).toEqual([[], [SIGNATURES]]);
  expect(audit("shadow", { promotion: "auto" }).change("shadow", "assisted", "grant", { by: null }).problems).toEqual([
    "nobody signed it",
  ]);
});
