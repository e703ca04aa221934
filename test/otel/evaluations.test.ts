import { expect, it } from "vitest";
import { policyText } from "../support/world.js";
import { evaluation, nanos, OBSERVED, pairs, receiver, rejected, span, TRACE, toolSpan } from "./helpers.js";

const says = (pattern) => expect.stringMatching(pattern);
const refused = (message) => rejected(1, says(message), "rejectedLogRecords");
const carrying = (carrier, label) => {
  const { eventName, timeUnixNano, attributes } = evaluation(carrier, label);
  return { ...carrier, events: [{ name: eventName, timeUnixNano, attributes }] };
};
const verdicts = async (s) => (await s.decisions()).map(({ evidence }) => evidence.good);

it("makes an evaluation an outcome, whether it comes before, after or inside its span", async () => {
  const s = await receiver();
  const [early, late, inside, byCall] = [1, 2, 3, 4].map((n) => toolSpan({ n }, { "gen_ai.tool.call.id": `c${n}` }));
  const scored = { "gen_ai.evaluation.score.value": 0.2, "gen_ai.evaluation.explanation": "Wrong order." };
  const elsewhere = evaluation(span(), "correct", { "gen_ai.tool.call.id": "c4" });
  expect(await s.log(s.evaluator, evaluation(early, "PASS"), elsewhere)).toEqual({});
  for (const each of [early, late, inside, byCall]) await s.send(s.agent, each);
  expect(await s.log(s.evaluator, evaluation(late, "fail", scored))).toEqual({});
  expect(await s.send(s.evaluator, carrying(inside, "fail"))).toEqual({});

  expect(await verdicts(s)).toEqual([true, false, false, true]);
  expect((await s.decisions())[1].evidence.judgments).toMatchObject([
    { source: "judge", by: "evaluator", scores: { accuracy: 0.2 }, reason: "Failed accuracy. Wrong order." },
  ]);
});

it("takes no evaluation from an agent, now or later", async () => {
  const s = await receiver();
  const tool = toolSpan();
  expect(await s.log(s.agent, evaluation(tool, "pass"))).toEqual(refused(/agent role may not record outcomes/));
  expect(await s.send(s.agent, carrying(tool, "pass"))).toEqual(rejected(1, says(/may not record outcomes/)));
  const outsider = await s.holder("evaluator", { agents: ["billing"] });
  await s.log(outsider, evaluation(tool, "pass"));
  const [{ id }] = await s.decisions();
  expect(await s.log(outsider, evaluation({}, "pass", { "rungs.decision.id": id }))).toEqual(refused(/no decision/));
  expect(await verdicts(s)).toEqual([null]);
});

it("is good only if every evaluation is, and no retry undoes a correction", async () => {
  const s = await receiver();
  const tool = toolSpan();
  await s.send(s.agent, tool);
  // As a double, the next millisecond's nanoseconds fall just short of it.
  let now = Date.now();
  while (Math.floor(Number(nanos(now + 1)) / 1e6) > now && now > Date.now() - 1000) now--;
  const tone = (label, time) => evaluation(tool, label, { "gen_ai.evaluation.name": "tone" }, time);
  const first = [tone("fail", now), evaluation(tool, "pass")];
  await s.log(s.evaluator, ...first);
  expect(await verdicts(s)).toEqual([false]);
  await s.log(s.evaluator, tone("pass", now + 1));
  const { events } = await s.rungs.verify();
  await s.log(s.evaluator, ...first);
  expect(await verdicts(s)).toEqual([true]);
  expect((await s.rungs.verify()).events).toBe(events);
});

it("never guesses what an evaluation means or is about", async () => {
  const s = await receiver();
  const tool = toolSpan();
  await s.send(s.agent, tool);
  for (const [record, why] of [
    [evaluation(tool, undefined, { "gen_ai.evaluation.score.value": 1 }), /label/],
    [evaluation(tool, "yes"), /label/],
    [evaluation(tool, "pass", { "error.type": "timeout" }), /error/],
    [evaluation({}, "pass"), /no tool call/],
    [evaluation(tool, "pass", { "rungs.agent": "a".repeat(300) }), /rungs.agent/],
  ])
    expect(await s.log(s.evaluator, record)).toEqual(refused(why));
  expect(await verdicts(s)).toEqual([null]);
});

it("judges an enforced decision only where someone other than its agent says which it is", async () => {
  const s = await receiver({ refund: { start: "autonomous", audit: 1 } });
  const ask = (key) => s.ask({ tool: "issue_refund", args: { key }, key, run: TRACE });
  const [steered, named, , forwarded] = [await ask("a"), await ask("b"), await ask("c"), await ask("d")];
  const [one, other, third] = [steered, steered, forwarded].map(({ id }) => toolSpan({}, { "rungs.decision.id": id }));
  await s.log(s.evaluator, evaluation(one, "pass"));
  await s.send(s.agent, one, other);
  await s.send(s.admin, third);
  expect(await s.log(s.evaluator, evaluation(other, "pass"))).toEqual(refused(/Only the agent says/));
  await s.log(
    s.evaluator,
    evaluation({}, "pass", { "rungs.decision.id": named.id }),
    evaluation(span(), "pass", { "gen_ai.tool.call.id": "c", "rungs.agent": "support" }),
    evaluation(third, "critical"),
  );
  expect(await verdicts(s)).toEqual([null, true, true, false]);
  expect(await s.standing()).toMatchObject([{ rung: "advisory" }]);
});

it("lets no agent steer an evaluation to a call of its time in observe mode, once it is enforced", async () => {
  const s = await receiver();
  const original = toolSpan();
  await s.send(s.agent, original);
  await s.rungs.applyPolicy({ text: policyText() });
  const steering = toolSpan({}, { "rungs.decision.id": (await s.decisions())[0].id });
  await s.send(s.agent, steering);
  expect(await s.log(s.evaluator, evaluation(steering, "pass"))).toEqual(refused(/Only the agent says/));
  await s.log(s.evaluator, evaluation(original, "fail"));
  expect(await verdicts(s)).toEqual([false]);
});

it("lets no observed agent undo a bad outcome by tying another span's pass to its call", async () => {
  const s = await receiver();
  const [evaluated, judged] = [toolSpan({ n: 1 }), toolSpan({ n: 2 })];
  for (const each of [evaluated, judged]) await s.send(s.agent, each);
  const ids = (await s.decisions()).map(({ id }) => id);
  await s.log(s.evaluator, evaluation(evaluated, "fail", {}, Date.now() - 1000));
  await s.evaluator(`POST /v1/decisions/${ids[1]}/outcome`, { good: false });
  const steering = ids.map((id) => toolSpan({}, { "rungs.decision.id": id }));
  await s.log(s.evaluator, ...steering.map((each) => evaluation(each, "pass")));
  await s.send(s.agent, ...steering);
  expect(await verdicts(s)).toEqual([false, false]);
});

it("lets no other agent keep an evaluation from its call by sending the same span", async () => {
  const s = await receiver();
  await s.rungs.applyPolicy({
    text: `${policyText(OBSERVED)}  billing: { actions: { pay: { tools: [pay], effect: read } } }`,
  });
  const tool = toolSpan();
  expect(await s.send(await s.holder("agent", { agents: ["billing"] }), tool)).toEqual({});
  await s.send(s.agent, tool);
  expect(await s.log(s.evaluator, evaluation(tool, "fail"))).toEqual({});
  expect(await verdicts(s)).toEqual([null, false]);
});

it("takes a person's answer at Claude Code's prompt, and no other decision of its", async () => {
  const bar = { settle: "0s", cycles: 0, min_review: "2s" };
  const s = await receiver({ agent: { inferred_reviews: true }, refund: { start: "advisory" }, bar });
  const cases = [
    ["accept", "user_temporary", 3000, "released", true],
    ["accept", "user_permanent", 100, "released", null],
    ["reject", "user_reject", 100, "rejected", false],
    ["accept", "user_temporary", -100, "held", null],
    ["accept", "config", 3000, "held", null],
    ["accept", "hook", 3000, "held", null],
    ["reject", "user_abort", 3000, "held", null],
  ];
  const records = [];
  for (const [index, [decision, source, after]] of cases.entries()) {
    const tool_use_id = `toolu_${index}`;
    const named = index % 2 ? { key: tool_use_id } : { context: { tool_use_id } };
    const { time } = await s.ask({ tool: "issue_refund", args: { index }, run: `turn-${index}`, ...named });
    records.push({
      timeUnixNano: nanos(Date.parse(time) + after),
      body: { stringValue: "claude_code.tool_decision" },
      attributes: pairs({ "event.name": "tool_decision", "session.id": "session-1", tool_use_id, decision, source }),
    });
  }
  s.advance(10_000);
  expect(await s.log(s.evaluator, records[0])).toEqual(refused(/may not put calls/));
  expect([await s.log(s.agent, ...records), await s.log(s.agent, ...records)]).toEqual([{}, {}]);
  expect((await s.decisions()).map(({ state, evidence }) => [state, evidence.good])).toEqual(
    cases.map((each) => each.slice(3)),
  );
});
