import { expect, it } from "vitest";
import { challengeWorld, outputs } from "../evals/challenge-helpers.js";
import { evalWorld } from "../evals/ledger-helpers.js";
import { refused } from "../gate/helpers.js";
import { everything, MINUTE, QUICK_BAR, world } from "../support/world.js";

const ASSISTED = { start: "assisted" };
const contest = async (refund = {}, terms = {}) =>
  challengeWorld(await world({ refund: { ...ASSISTED, ...refund } }), terms);
const codes = ({ blockers }) => blockers.map(({ code }) => code);

it("hands over the rung on the last signature, with a receipt that recomputes", async () => {
  const c = await contest({ signers: 2 });
  const { rungs, id } = c;
  expect(c.opened).toMatchObject({ incumbent: "default", rung: "assisted", margin: 0.25, attempt: 1, status: "open" });
  expect([await c.rung(), await c.rung("v2")]).toEqual(["assisted", "shadow"]);
  const needed = c.opened.pairs_needed;

  await c.add(outputs(needed - 1));
  expect(await c.judgeAll()).toMatchObject({ status: "open", pairs_needed: 1 });
  await refused(rungs.signChallenge(id), "not_earned", /1 more clean pair/);
  await c.add(outputs(1));
  expect(await c.judgeAll()).toMatchObject({ status: "ready", blockers: [] });

  await refused(rungs.as({ name: "risk", role: "reviewer" }).signChallenge(id), "forbidden");
  const owner = rungs.as({ name: "owner", role: "admin" });
  await owner.signChallenge(id);
  expect(await owner.signChallenge(id)).toMatchObject({ status: "ready", signed_by: ["owner"] });
  const won = await rungs.signChallenge(id, { reason: "as good" });
  expect(won).toMatchObject({ status: "won", signed_by: ["owner", "lead"] });
  expect([await c.rung(), await c.rung("v2")]).toEqual(["assisted", "assisted"]);
  expect(await rungs.getReceipt(won.receipt)).toMatchObject({
    ...{ version: "v2", from: "shadow", to: "assisted", cause: "challenge", basis: "granted", reason: "as good" },
    evidence: { challenge: id, both_good: needed, losses: 0, margin: 0.25, alpha: expect.closeTo(0.04) },
  });
  expect(await rungs.recomputeReceipt(won.receipt)).toMatchObject({ ok: true, problems: [] });
  await refused(c.add(outputs(1)), "conflict", /took over/);
});

it("holds a worse challenger, and one that is only as bad as the incumbent", async () => {
  const c = await contest({ promotion: "auto" });
  await c.add([...outputs(8, "good", "bad"), ...outputs(20)]);
  expect(await c.judgeAll()).toMatchObject({ status: "open", pairs: { losses: 8, both_good: 20 } });

  const alike = await challengeWorld(c, { challenger: "v3", incumbent: "default" });
  await alike.add([...outputs(15, "bad", "bad"), ...outputs(10)]);
  expect(codes(await alike.judgeAll())).toEqual(["evidence"]);
  expect([await c.rung("v2"), await c.rung("v3")]).toEqual(["shadow", "shadow"]);
});

it("says when the pairs that it needs would not fit", async () => {
  const c = await contest({}, { margin: 0.005 });
  expect(c.opened.summary).not.toMatch(/room/);
  expect((await c.add(outputs(60, "good", null))).challenge.summary).toMatch(/more than it has room for/);
});

it("shows nothing that tells the sides apart until a person has judged them", async () => {
  const c = await contest({ redact: ["card.number"] });
  const side = (text, model) => ({ text, model, card: { number: "4111" } });
  const reordered = (fields) => Object.fromEntries(Object.entries(fields).reverse());
  await c.add(
    outputs(30).map(({ input }) => ({ input, incumbent: side("old", "m1"), challenger: reordered(side("new", "m2")) })),
  );
  const pairs = await c.pairs();
  expect(JSON.stringify(pairs)).not.toMatch(/"m1"|"m2"|"4111"|challenger|incumbent/);
  expect(new Set(pairs.map(({ a }) => a.text))).toEqual(new Set(["old", "new"]));
  expect(new Set(pairs.map(({ a }) => Object.keys(a).join())).size).toBe(1);
  const added = (await everything(c.rungs.listEvents)).filter(({ type }) => type === "pair.added");
  expect(added).toHaveLength(30);
  expect(JSON.stringify(added)).not.toMatch(/:"[ab]"/);

  const reviewer = c.rungs.as({ name: "risk", role: "reviewer" });
  const { id, a } = pairs[0];
  const { judgment } = await reviewer.judgeChallengePair(id, { a: a.text === "new", b: a.text === "old" });
  expect(judgment).toMatchObject({ challenger: a.text === "new" ? "a" : "b", by: "risk" });
  expect((await c.now()).pairs).toMatchObject({ wins: 1, unjudged: 29 });
  await refused(reviewer.judgeChallengePair(id, { a: true, b: true }), "conflict", /judged by risk/);
  const evaluator = c.rungs.as({ name: "robot", role: "evaluator" });
  await refused(evaluator.judgeChallengePair(pairs[1].id, { a: true, b: true }), "forbidden");
  await refused(evaluator.scoreChallengePairs(c.id, { scorers: [], verdicts: [] }), "conflict", /people must judge/);
  await refused(reviewer.addChallengePairs(c.id, outputs(1)), "forbidden");
});

it("shows the whole input and every argument of a call, whatever they are named", async () => {
  const c = await contest();
  const [args, context] = [{ agent: "sales", version: "4.2" }, { model: "X200" }];
  const { id } = await c.rungs.agent("support").decide({ tool: "issue_refund", args, context });
  await c.add([{ decision: id, challenger: { agent: "nobody", version: "0.1" } }]);
  const [{ input, a, b }] = await c.pairs();
  expect(input).toEqual(context);
  expect([a, b]).toEqual(expect.arrayContaining([args, { agent: "nobody", version: "0.1" }]));
});

it("counts a skipped pair and a missing output as losses, and an input once", async () => {
  const c = await contest({ promotion: "auto" });
  const given = outputs(c.opened.pairs_needed + 1);
  expect(await c.add([...given, { ...given[0], challenger: "bad" }])).toMatchObject({ repeated: 1 });
  const [skipped, ...rest] = await c.pairs();
  expect(await c.judgeAll(rest)).toMatchObject({ status: "open", pairs_needed: 1 });
  const won = await c.judgeAll([skipped]);
  expect(await c.rungs.getReceipt(won.receipt)).toMatchObject({ to: "assisted", by: null });

  const silent = await challengeWorld(c, { challenger: "v3", incumbent: "default" });
  const { challenge } = await silent.add([...outputs(1, "good", null), ...outputs(1, null, null)]);
  expect(challenge.pairs).toMatchObject({ losses: 2, unjudged: 0 });
  const [shown] = await silent.pairs({ awaiting: "person" });
  await c.rungs.judgeChallengePair(shown.id, { a: true, b: true });
  expect((await silent.now()).pairs).toMatchObject({ losses: 2 });
});

it("asks more of each attempt that follows one with pairs", async () => {
  const c = await contest();
  const open = () => c.rungs.openChallenge(c.terms);
  await refused(open(), "conflict", /Withdraw it first/);
  await c.rungs.withdrawChallenge(c.id);
  const again = await open();
  expect(again).toMatchObject({ attempt: 1, pairs_needed: c.opened.pairs_needed });
  await c.rungs.addChallengePairs(again.id, outputs(1, "good", "bad"));
  expect(await c.rungs.withdrawChallenge(again.id)).toMatchObject({ status: "withdrawn" });
  const second = await challengeWorld(c);
  expect(second.opened.attempt).toBe(2);
  expect(second.opened.pairs_needed).toBeGreaterThan(c.opened.pairs_needed);
  expect((await c.rungs.listChallenges({ open: true })).items.map(({ id }) => id)).toEqual([second.id]);
  await second.add(outputs(second.opened.pairs_needed));
  await second.judgeAll();
  expect((await c.rungs.signChallenge(second.id)).status).toBe("won");
});

it("gives a new name no fresh attempt on the same incumbent, side by side or in turn", async () => {
  const c = await contest();
  const beside = await challengeWorld(c, { challenger: "v3" });
  expect(beside.opened.attempt).toBe(2);
  await beside.add(outputs(beside.opened.pairs_needed));
  await beside.judgeAll();
  const { receipt } = await c.rungs.signChallenge(beside.id);
  expect(await c.rungs.recomputeReceipt(receipt)).toMatchObject({ ok: true });
  const attempt = async (challenger, incumbent) =>
    (await c.rungs.openChallenge({ ...c.terms, challenger, incumbent })).attempt;
  expect([await attempt("v4", "default"), await attempt("v5", "v3")]).toEqual([3, 1]);
});

it("does not undo a demotion with the pairs that won the rung", async () => {
  const c = await contest({ promotion: "auto" });
  const { id: decision } = await c.rungs.agent("support").decide({ tool: "issue_refund", args: {}, context: { n: 1 } });
  const given = [{ decision, challenger: "good" }, ...outputs(c.opened.pairs_needed - 1)];
  await c.add(given);
  for (const { id } of await c.pairs()) await c.rungs.judgeChallengePair(id, { a: true, b: true });
  await c.rungs.demote({ agent: "support", action: "refund", version: "v2" });
  const again = await challengeWorld(c);
  expect((await c.rungs.listChallengeCalls(again.id)).items).toEqual([]);
  expect(await again.add([...given, ...outputs(1)])).toMatchObject({ added: 1, repeated: given.length });
});

it("is void after a new bar or a critical outcome, and gives no more than the incumbent still has", async () => {
  const c = await contest({ start: "autonomous" });
  await c.apply({ refund: { start: "autonomous" }, bar: { ...QUICK_BAR, confidence: 0.9 } });
  expect(await c.now()).toMatchObject({ status: "void", summary: expect.stringMatching(/bar changed/) });

  const next = await challengeWorld(c);
  await next.add(outputs(next.opened.pairs_needed));
  await next.judgeAll();
  await c.rungs.demote({ agent: "support", action: "refund", version: "default" });
  expect((await c.rungs.signChallenge(next.id)).status).toBe("won");
  expect(await c.rung("v2")).toBe("assisted");

  const last = await challengeWorld(c, { challenger: "v3", incumbent: "v2" });
  const [call] = await c.calls(1);
  await c.rungs.recordOutcome(call, { good: false, critical: true });
  expect(await last.now()).toMatchObject({ status: "void", summary: expect.stringMatching(/critical/) });
});

it("pairs shadow calls by context, and erases a pair with its call", async () => {
  const c = await contest({ start: "autonomous" });
  const ask = async (version, ticket) => {
    const agent = c.rungs.agent("support", { version });
    const call = await agent.decide({ tool: "issue_refund", args: { note: `secret ${ticket}` }, context: { ticket } });
    if (call.verdict === "execute") await agent.reportResult(call.id, { status: "succeeded" });
    return call;
  };
  const stored = await ask("default", 0);
  const first = await ask("default", 1);
  expect((await ask("v2", 1)).verdict).toBe("shadow");
  await ask("default", 2);
  await ask("default", 3);
  await ask("v2", 3);
  expect((await c.rungs.pairChallengeCalls(c.id)).added).toBe(1);
  c.advance(11 * MINUTE);
  expect((await c.rungs.pairChallengeCalls(c.id)).challenge.pairs).toMatchObject({ total: 3, losses: 1 });
  expect((await c.rungs.listChallengeCalls(c.id)).items).toEqual([{ decision: stored.id, input: { ticket: 0 } }]);
  await refused(c.add([{ decisions: { incumbent: stored.id, challenger: first.id } }]), "invalid_input");

  await c.rungs.judgeChallengePair((await c.pairs())[2].id, { a: true, b: true, reason: "secret reason" });
  await c.rungs.erase({ decision: first.id });
  expect((await c.pairs()).map(({ erased }) => erased)).toEqual([true, false, false]);
  await c.rungs.eraseChallengePairs(c.id);
  const pairs = await c.pairs();
  expect(JSON.stringify(pairs)).not.toMatch(/secret|ticket/);
  expect((await c.now()).pairs).toMatchObject({ both_good: 1, losses: 1, unjudged: 1 });
  await c.rungs.rebuild();
  expect(await c.pairs()).toEqual(pairs);
});

/** A challenge whose pairs the scorers judge as each side says. */
async function scoredContest() {
  const w = await evalWorld({ refund: ASSISTED });
  await w.labelled();
  await w.labelled();
  const c = await challengeWorld(w);
  const score = async (list) => {
    await c.add(list);
    const waiting = await c.pairs({ awaiting: "scorers" });
    const verdicts = waiting.map(({ id, a, b }) => ({ pair: id, a: a === "good", b: b === "good" }));
    return w.rungs.scoreChallengePairs(c.id, { scorers: c.opened.scorers, verdicts });
  };
  return { ...c, score };
}

it("lets earned scorers judge against a narrower margin, and waits out a degraded cycle", async () => {
  const c = await scoredContest();
  const { scorers, pairs_needed } = c.opened;
  expect(scorers).toEqual(["groundedness"]);
  const score = (count) => c.score(outputs(count));
  await refused(c.rungs.scoreChallengePairs(c.id, { scorers: ["structure"], verdicts: [] }), "conflict");
  const short = await score(pairs_needed);
  expect(short).toMatchObject({ status: "open", pairs: { by_scorers: pairs_needed } });
  expect((await score(short.pairs_needed)).status).toBe("ready");

  const [overruled] = await c.pairs({ awaiting: "person" });
  await c.rungs.judgeChallengePair(overruled.id, { a: false, b: false });
  expect((await c.now()).pairs.both_bad).toBe(1);
  await c.cycle({ groundedness: 0.5 }, "poor", "v2");
  expect(codes(await c.now())).toEqual(["scores"]);
  await c.cycle({}, "mended", "v2");
  const { evidence } = await c.rungs.getReceipt((await c.rungs.signChallenge(c.id)).receipt);
  expect(evidence.margin).toBeLessThan(0.2);
});

it("lets a person overrule scorers for the challenger only in the pairs' order, and against it anywhere", async () => {
  const c = await scoredContest();
  await c.score([...outputs(2, "good", "bad"), ...outputs(1, "bad", "good")]);
  const [first, second, win] = await c.pairs();
  const bothGood = async ({ id }) => {
    await c.rungs.judgeChallengePair(id, { a: true, b: true });
    return (await c.now()).pairs;
  };
  expect(await bothGood(second)).toMatchObject({ losses: 2, both_good: 0, wins: 1 });
  expect(await bothGood(win)).toMatchObject({ losses: 2, both_good: 1, wins: 0 });
  expect(await bothGood(first)).toMatchObject({ losses: 1, both_good: 2, by_scorers: 0 });
});

it("holds a take-over that rests on scorers who have since lost their standing, until people have judged", async () => {
  const c = await scoredContest();
  const short = await c.score(outputs(1));
  expect((await c.score(outputs(short.pairs_needed))).status).toBe("ready");
  await c.cycle({ caught: false });
  expect(codes(await c.now())).toEqual(["scorers"]);
  await refused(c.rungs.signChallenge(c.id), "not_earned", /no longer vouch/);
  await c.judgeAll(await c.pairs({ awaiting: "person" }));
  const { receipt } = await c.rungs.signChallenge(c.id);
  expect(await c.rungs.recomputeReceipt(receipt)).toMatchObject({ ok: true });
});

it("gives no autonomy while the action's checks miss a known failure", async () => {
  const c = await contest({ start: "autonomous", known_failures: [{ name: "huge", args: { amount: 1e6 } }] });
  await c.add(outputs(c.opened.pairs_needed));
  expect(codes(await c.judgeAll())).toEqual(["known_failures"]);
  await refused(c.rungs.signChallenge(c.id), "not_earned", /huge/);
});
