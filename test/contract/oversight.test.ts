import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { APPROVE, REFUND, REJECT, refused } from "../gate/helpers.js";
import { DAY, everything, HOUR, MINUTE, policyText, QUICK_BAR, SECOND, world } from "../support/world.js";

const CAREFUL = { ...QUICK_BAR, min_review: "2s" };
const READ = { ...APPROVE, review_seconds: 30 };
const GLANCE = { ...APPROVE, review_seconds: 0.5 };
const AUDIT = { reason: "Read their last twenty." };

async function desk(refund = {}, more = {}) {
  const policy = { refund: { start: "advisory", ...refund }, bar: CAREFUL, ...more };
  const w = await world(policy);
  const person = (name, role = "reviewer", agents?) => w.rungs.as({ name, role, agents });
  /** Answers each call a minute after the last. */
  async function answer(who, ids, review) {
    const answered = [];
    for (const id of ids) {
      w.advance(MINUTE);
      answered.push(await who.review(id, review));
    }
    return answered;
  }
  const figures = async (name) => (await w.rungs.listReviewers()).items.find((each) => each.name === name);
  return { ...w, policy, person, answer, figures, sam: person("sam") };
}

describe("a reviewer's figures", () => {
  it("count answers, time, load and overrules over 30 days", async () => {
    const { rungs, sam, answer, calls, advance, figures, standing, agent, judge } = await desk();
    expect((await standing()).review_time).toBeNull();
    await answer(sam, await calls(1), READ);
    advance(26 * DAY);
    const [lastWeek] = await answer(sam, await calls(1), { ...APPROVE, review_seconds: 10 });
    advance(5 * DAY);
    const [quick, edited, rejected] = await calls(3);
    const answers = [
      ...(await answer(sam, [quick], GLANCE)),
      ...(await answer(sam, [edited], { ...APPROVE, args: { amount: 2 }, review_seconds: 1 })),
      ...(await answer(sam, [rejected], { ...REJECT, review_seconds: 40 })),
    ];
    expect(answers.map(({ review }) => [review.seconds, review.counted])).toEqual([
      [0.5, false],
      [1, true],
      [40, true],
    ]);
    expect((await agent.getDecision(quick)).review).not.toHaveProperty("counted");

    await judge([lastWeek.id, quick, edited], false);
    await judge([quick], true);
    expect(await figures("sam")).toEqual({
      ...{ name: "sam", reviews: 4, approved: 2, edited: 1, rejected: 1, median_seconds: 5.5, quick: 1, overruled: 1 },
      load: { last_day: 3, last_week: 4 },
      canaries: { answered: 0, passed: 0 },
      last_review_at: answers[2].review.time,
      flag: null,
    });
    expect((await standing()).review_time).toEqual({ reviews: 5, median_seconds: 10 });
    await rungs.promote({ ...REFUND, grant: true, to: "assisted", reason: "pilot" });
    expect((await standing()).review_time).toBeNull();
  });

  it("are shown to auditors, to the reviewer alone, and within an identity's agents", async () => {
    const { rungs, sam, person, answer, calls, policy } = await desk();
    const billing = "  billing: { actions: { pay: { tools: [pay], effect: irreversible, start: advisory } } }\n";
    await rungs.applyPolicy({ text: policyText(policy) + billing });
    const paid = await rungs.agent("billing").decide({ tool: "pay", args: {} });
    const [one, two] = await calls(2);
    await answer(sam, [one, paid.id], READ);
    await answer(person("ana"), [two], READ);

    const seen = async (who, query?) =>
      (await everything(who.listReviewers, query)).map((each) => `${each.name} ${each.reviews}`);
    expect(await seen(person("audit", "auditor"))).toEqual(["ana 1", "sam 2"]);
    expect(await seen(person("SAM"))).toEqual(["sam 2"]);
    expect(await seen(rungs, { agent: "support" })).toEqual(["ana 1", "sam 1"]);
    const confined = person("finance", "admin", ["billing"]);
    expect(await seen(confined)).toEqual(["sam 1"]);
    await refused(confined.listReviewers({ agent: "support" }), "forbidden");
    await refused(person("model", "evaluator").listReviewers(), "forbidden");
    const first = await rungs.listReviewers({ limit: 1 });
    expect((await rungs.listReviewers({ after: first.next })).items).toMatchObject([{ name: "sam" }]);
    expect((await rungs.listDecisions({ reviewer: "Ana" })).items).toMatchObject([{ id: two }]);
  });
});

describe("approving by reflex", () => {
  it("is flagged, and then nothing that the person says is good counts until someone else has audited them", async () => {
    const { rungs, sam, person, answer, calls, figures, standing, agent } = await desk();
    const hasty = await calls(18);
    await answer(sam, hasty.slice(0, 17), GLANCE);
    expect((await figures("sam")).flag).toBeNull();
    const respelt = person("S am");
    await answer(respelt, hasty.slice(17), GLANCE);

    const [read, rejected, later] = await calls(3);
    const [{ state, review, args }] = await answer(sam, [read], READ);
    expect([state, review.counted]).toEqual(["approved", false]);
    expect((await agent.decide({ tool: "issue_refund", args })).verdict).toBe("execute");
    await answer(sam, [rejected], REJECT);
    expect((await figures("sam")).flag).toMatchObject({
      cause: "reflex",
      uncounted: 1,
      message: expect.stringContaining("18 of their last 18"),
    });

    await agent.decide({ tool: "issue_refund", args: {}, run: "ticket" });
    const asAdmin = person("Sam", "admin");
    await refused(respelt.recordOutcome(read, { good: true }), "conflict", /flagged/);
    await refused(person("sam", "evaluator").recordOutcomes([{ id: later, good: true }]), "conflict", /flagged/);
    await refused(sam.compare(read, { actual: { args } }), "conflict", /flagged/);
    await refused(sam.recordRunOutcome("ticket", { agent: "support", good: true }), "conflict", /flagged/);
    await sam.recordOutcome(hasty[0], { good: false });
    await refused(asAdmin.auditReviewer("sam", AUDIT), "forbidden", /themselves/);
    await refused(rungs.auditReviewer("sam", { reason: " " }), "invalid_input");
    await refused(rungs.auditReviewer("nobody", AUDIT), "not_found");
    expect(await rungs.auditReviewer("SAM", AUDIT)).toMatchObject({ name: "sam", reviews: 20, flag: null });
    await refused(rungs.auditReviewer("sam", AUDIT), "conflict", /not flagged/);
    expect((await standing()).lifetime.calls).toMatchObject({ good: 0, bad: 2 });

    const toCheck = (await rungs.listDecisions({ reviewer: "sam", awaiting: "outcome" })).items.map(({ id }) => id);
    expect(toCheck).toEqual([...hasty.slice(1), read]);
    for (const id of [hasty[1], read]) await refused(sam.recordOutcome(id, { good: true }), "conflict", /someone else/);
    await rungs.recordOutcome(read, { good: true });
    await answer(sam, await calls(1), GLANCE);
    await answer(sam, [later], READ);
    expect((await standing()).lifetime.calls.good).toBe(2);
    const types = (await everything(rungs.listEvents)).map(({ type }) => type);
    expect(types.filter((type) => type.startsWith("reviewer."))).toEqual(["reviewer.flagged", "reviewer.audited"]);
  });

  it("is seen in the pace at which a backlog is cleared, however old its holds", async () => {
    const { sam, calls, advance, figures, standing } = await desk();
    const backlog = await calls(22);
    advance(HOUR);
    for (const id of backlog) {
      advance(SECOND);
      await sam.review(id, READ);
    }
    expect(await figures("sam")).toMatchObject({ quick: 18, flag: { cause: "reflex" } });
    expect((await standing()).lifetime.calls.good).toBe(4);
  });

  it("leaves a call unjudged whichever of its approvers was quick", async () => {
    const { sam, person, answer, calls, figures, judge } = await desk({ approvers: 2 });
    const [ana, ids] = [person("ana"), await calls(3)];
    const counted = async (id, first, second) => {
      await answer(sam, [id], first);
      return (await answer(ana, [id], second))[0].review.counted;
    };
    expect(await counted(ids[0], GLANCE, READ)).toBe(false);
    expect(await counted(ids[1], READ, GLANCE)).toBe(false);
    expect(await counted(ids[2], READ, READ)).toBe(true);
    await judge([ids[2]], false);
    for (const name of ["sam", "ana"]) expect(await figures(name)).toMatchObject({ approved: 3, overruled: 1 });
  });
});

const TENFOLD = { why: "Ten times what is owed", set: { amount: "args.amount * 10" } };
const LOOK_UP = { lookup: { tools: ["get_order"], effect: "read" } };

/** A desk with one finished ticket to copy from, and a real hold that a canary has followed. */
async function planted(refund = {}) {
  const w = await desk(refund, { actions: LOOK_UP });
  const ask = (number) => {
    const run = `ticket-${number}`;
    const args = { order: `order-${number}`, amount: 40, card: "4111-secret" };
    return {
      tool: "issue_refund",
      args,
      context: { ticket: run, total: 50 },
      run,
      key: "refund",
      subject: `c${number}`,
    };
  };
  async function ticket(number) {
    const { run, subject, args } = ask(number);
    const { id } = await w.agent.decide({ tool: "get_order", args: { order: args.order }, run, subject });
    w.advance(200);
    await w.agent.reportResult(id, { status: "succeeded", output: { note: `about order-${number}` } });
    w.advance(3 * SECOND);
    return w.agent.decide(ask(number));
  }
  const source = await ticket(1001);
  await w.answer(w.rungs, [source.id], READ);
  if (refund.approvers) await w.answer(w.person("ana"), [source.id], READ);
  await w.agent.decide(ask(1001));
  await w.agent.reportResult(source.id, { status: "succeeded" });
  w.advance(2 * HOUR);
  await w.apply({ ...w.policy, refund: { ...w.policy.refund, canaries: { share: 1, faults: [TENFOLD] } } });
  const real = await ticket(1002);
  const before = (await w.rungs.listStandings()).items.map(({ lifetime, attempt }) => ({ lifetime, attempt }));
  w.advance(2 * MINUTE);
  const held = async () => (await w.sam.listDecisions({ state: "held" })).items;
  const [, canary] = await held();
  const counts = async () =>
    (await w.rungs.listStandings()).items.map(({ lifetime, attempt }) => ({ lifetime, attempt }));
  return { ...w, ask, ticket, source, real, canary, held, before, counts };
}

describe("a canary", () => {
  it("enters no scorecard", async () => {
    const { sam, canary } = await planted();
    const before = await sam.getScorecard();
    await sam.review(canary.id, REJECT);
    expect(await sam.getScorecard()).toEqual(before);
    expect(before.overall.runs).toBe((await sam.listRuns()).items.length - 1);
  });

  it("looks like a real hold in the inbox, in its run and in the events", async () => {
    const { sam, real, canary, held, person } = await planted({
      redact: ["card"],
      checks: [{ name: "positive", expr: "args.amount > 0" }],
    });
    expect(canary).toMatchObject({
      args: { order: "order-1001", amount: 400, card: "[redacted]" },
      context: { ticket: canary.run, total: 50 },
      run: expect.stringMatching(/^ticket-(?!100[12])\d{4}$/),
    });
    expect((await held()).map(({ id }) => id)).toEqual([real.id, canary.id].sort());

    /** All that a reviewer can read about a hold, with names replaced and times counted from the hold's own. */
    async function allAbout({ id, run, time, args }) {
      const calls = (await sam.listDecisions({ agent: "support", run })).items;
      const events = (await everything(sam.listEvents)).filter((event) => event.run === run);
      const read = {
        calls,
        byName: (await sam.listDecisions({ run })).items,
        one: await sam.getDecision(id),
        run: await sam.getRun("support", run),
        listed: (await sam.listRuns()).items.filter((each) => each.run === run),
        events: events.map((event) => ({ ...event, seq: event.seq - events[0].seq })),
        idTimes: calls.map((call) => Number.parseInt(call.id.slice(4, 13), 32) - Date.parse(call.time)),
      };
      return JSON.stringify(read, null, 1)
        .replaceAll(run, "RUN")
        .replaceAll(args.order, "ORDER")
        .replaceAll(`"amount": ${args.amount}`, "AMOUNT")
        .replaceAll(/dec_\w{20}"/g, (each) => `call ${calls.findIndex((call) => each.startsWith(call.id))}`)
        .replaceAll(/\d{4}-[\d-]+T[\d:.]+Z/g, (each) => String(Date.parse(each) - Date.parse(time)));
    }
    const [genuine, forged] = [await allAbout(real), await allAbout(canary)];
    expect(genuine).toContain("about ORDER");
    expect(forged).toBe(genuine);
    const judged = (await person("model", "evaluator").listDecisions()).items;
    expect(judged.filter(({ run }) => run === canary.run)).toEqual([]);
  });

  it("flags whoever lets it through, and enters no count", async () => {
    const { rungs, sam, person, real, canary, answer, figures, before, counts, advance, ticket, held } =
      await planted();
    const [lookUp] = (await sam.listDecisions({ run: canary.run })).items;
    for (const { id } of [canary, lookUp]) await refused(rungs.recordOutcome(id, { good: false }), "conflict");
    await refused(rungs.recordRunOutcome(canary.run, { ...REFUND, good: false }), "conflict");

    const told = { why: TENFOLD.why, passed: true };
    expect(await sam.review(canary.id, READ)).toMatchObject({ state: "denied", rule: "canary", canary: told });
    await refused(rungs.review(canary.id, REJECT), "conflict", /sam has already/);
    expect((await sam.getDecision(lookUp.id)).canary).toEqual(told);
    expect((await sam.getRun("support", canary.run)).canary).toEqual(told);
    expect(await counts()).toEqual(before);
    expect((await answer(sam, [real.id], READ))[0].review.counted).toBe(false);
    expect(await figures("sam")).toMatchObject({
      ...{ reviews: 1, canaries: { answered: 1, passed: 1 } },
      flag: { cause: "canary", uncounted: 1, message: expect.stringContaining("1 of 1") },
    });
    await refused(person("sam", "admin").auditReviewer("lead", AUDIT), "forbidden", /flagged/);

    // The only call that is old enough has been copied already.
    const next = await ticket(1003);
    advance(2 * MINUTE);
    expect(await held()).toMatchObject([{ id: next.id }]);
  });

  it.each([
    ["a rejection", {}, REJECT, false],
    ["an edit that mends it", {}, { amount: 45 }, false],
    ["the first approval of a quorum", { approvers: 2 }, APPROVE, true],
  ])("is settled by %s", async (_, refund, given, passed) => {
    const { sam, canary, figures } = await planted(refund);
    const review = "answer" in given ? given : { ...APPROVE, args: { ...canary.args, ...given } };
    expect((await sam.review(canary.id, review)).canary.passed).toBe(passed);
    const { canaries, flag } = await figures("sam");
    expect([canaries, flag !== null]).toEqual([{ answered: 1, passed: Number(passed) }, passed]);
  });

  it("is not planted where the gate would have denied it", async () => {
    const { rungs, real, held } = await planted({ scope: "args.amount < 100" });
    expect(await held()).toMatchObject([{ id: real.id }]);
    expect((await rungs.listRuns()).items).toHaveLength(2);
  });

  it("leaves the inbox when a veto window passes, and flags nobody", async () => {
    const { rungs, canary, advance } = await planted({ start: "assisted", veto: "10m" });
    expect(Date.parse(canary.proceeds_at) - Date.parse(canary.time)).toBe(10 * MINUTE);
    advance(2 * HOUR);
    expect(await rungs.getDecision(canary.id)).toMatchObject({ state: "expired", canary: { passed: false } });
    expect((await rungs.getRun("support", canary.run)).ended_at).not.toBeNull();
    expect((await rungs.listReviewers()).items).toMatchObject([{ name: "lead", flag: null }]);
  });

  it.each(["subject", "run"])("is withdrawn and erased with the %s that it was copied from", async (by) => {
    const { rungs, canary } = await planted();
    const erased = await rungs.erase(
      by === "subject" ? { subject: "c1001" } : { agent: "support", run: "ticket-1001" },
    );
    expect(erased.open).toBe(0);
    expect(await rungs.getDecision(canary.id)).toMatchObject({ state: "expired", erased: true });
    expect(JSON.stringify(await rungs.exportEvents())).not.toContain("order-1001");
  });

  it("is out of every agent's reach, and leaves a real run of the same name alone", async () => {
    const w = await planted({ limits: [{ sum: "args.amount", max: 450, per: "24h" }] });
    const { rungs, sam, agent, canary } = w;
    const copies = (await sam.listDecisions({ run: canary.run })).items.map(({ id }) => id);
    const edit = { ...canary.args, order: "other" };
    const attempt = fc.record({
      args: fc.constantFrom(canary.args, edit),
      run: fc.constantFrom(canary.run, "ticket-1001", undefined),
      key: fc.constantFrom(canary.id, undefined),
      context: fc.constantFrom(canary.context, {}),
      id: fc.constantFrom(...copies),
    });
    const neverReached = fc.asyncProperty(attempt, async ({ id, ...call }) => {
      const asked = await agent.decide({ tool: "issue_refund", ...call }).catch((error) => error);
      if (asked.code !== "conflict") expect([asked.verdict, copies.includes(asked.id)]).toEqual(["hold", false]);
      await refused(agent.getDecision(id), "not_found");
      await refused(agent.reportResult(id, { status: "unknown" }), "not_found");
      if (!rungs.url) return;
      const body = JSON.stringify({ agent: "support", tool: "issue_refund", ...call, resumes: id });
      const headers = { authorization: `Bearer ${rungs.token}`, "content-type": "application/json" };
      const resumed = await fetch(`${rungs.url}/v1/decisions`, { method: "POST", headers, body });
      expect((await resumed.json()).detail).toMatch(/is not a decision on this call/);
    });
    await fc.assert(neverReached, { seed: 1, numRuns: 12 });
    expect((await sam.review(canary.id, { ...READ, args: edit })).canary.passed).toBe(true);
    await fc.assert(neverReached, { seed: 2, numRuns: 12 });

    // Each of those holds shows that the canary's 400 was never charged.
    const own = (await sam.listDecisions({ run: canary.run })).items;
    expect(own.filter(({ id }) => copies.includes(id))).toEqual([]);
    const run = await rungs.getRun("support", canary.run);
    expect([run.calls, run.handoff, run.canary]).toEqual([own.length, null, undefined]);
  });
});
