import { describe, expect, it } from "vitest";
import { REFUND, refused } from "../gate/helpers.js";
import { boardResult, digest, FAILING } from "../support/board-results.js";
import { DAY, HOUR, policyText, QUICK_BAR, world } from "../support/world.js";

/** `refund` has all the live evidence that it needs, so that only `evals` stands in its way. */
async function earned({ evals = { k: 8 }, refund = {}, top = "" } = {}) {
  const policy = { refund, bar: { ...QUICK_BAR, evals } };
  const w = await world(policy);
  const change = (changes = {}) => w.rungs.applyPolicy({ text: policyText({ ...policy, ...changes }) + top });
  await change();
  await w.judge(await w.calls(19), true);
  const as = (name, role = "admin") => w.rungs.as({ name, role });
  const ci = as("ci", "evaluator");
  return {
    ...w,
    as,
    change,
    record: (options?) => ci.recordBoardResult(boardResult(options)),
    blocker: async () => (await w.standing()).next.blockers.find(({ code }) => code === "evals")?.message ?? null,
    traces: async (query?) => (await w.rungs.listTraces(query)).items,
  };
}

describe("a bar's evals", () => {
  it("blocks until the version has a result, which the receipt then names and recomputes", async () => {
    const { rungs, record, standing } = await earned();
    await record({ version: "v0" });
    await refused(rungs.promote(REFUND), "not_earned", /no board result is recorded for version default/);
    expect(await standing()).toMatchObject({
      next: { ready: false, board_result: null },
      summary: expect.stringContaining("but no board result"),
    });

    const result = await record();
    expect(result).toMatchObject({ by: "ci", actions: [{ verdict: "promote", meets_bar: true, why_not: null }] });
    expect((await standing()).next).toMatchObject({ ready: true, board_result: result.id });
    const receipt = await rungs.promote(REFUND);
    expect(receipt.evidence.board_result).toBe(result.id);
    await record({ found: FAILING });
    expect(await rungs.recomputeReceipt(receipt.id)).toMatchObject({ ok: true, evidence: receipt.evidence });
    expect((await rungs.getBoardResult(result.id)).actions[0].why_not).toMatch(/has replaced it/);
  });

  it("promotes by itself once the result is in, and does not bind a grant", async () => {
    const { rungs, record, rung } = await earned({ refund: { promotion: "auto" } });
    await record({ found: FAILING });
    expect(await rung()).toBe("shadow");
    await record();
    expect(await rung()).toBe("advisory");
    await record({ found: FAILING });
    expect((await rungs.promote({ ...REFUND, grant: true, to: "assisted", reason: "pilot" })).basis).toBe("granted");
  });

  it("goes by the latest result, and does not take earlier trials over a hold", async () => {
    const { rungs, record, blocker, advance } = await earned();
    await record({ file: "monday.json" });
    advance(HOUR);
    await record({ file: "tuesday.json", found: FAILING });
    expect(await blocker()).toMatch(/holds. Read 3 failed traces/);
    await refused(record({ file: "monday.json" }), "conflict", /no newer/);
    await refused(record({ ran_at: "2026-03-01T00:00:00Z" }), "conflict", /no newer/);
    await refused(rungs.promote(REFUND), "not_earned");
    await record();
    expect(await blocker()).toBeNull();
  });

  describe("a hold", () => {
    const TIMES = { mon: "2026-02-23", tue: "2026-02-24", wed: "2026-02-25", thu: "2026-02-26" };
    const TOO_FEW = { k: 9, short_tasks: 5, missing_trials: 5, pass_hat_k: null };

    describe.each(["with times", "without"])("from trials %s", (timed) => {
      const run = (days, found = {}) => ({
        found,
        files: days.map((file) => ({ file, sha256: digest(file) })),
        ...(timed === "with times" && {
          ran_at: `${TIMES[days[0]]}T00:00:00Z`,
          ran_until: `${TIMES[days.at(-1)]}T00:00:00Z`,
        }),
      });

      it("binds after another result has replaced it", async () => {
        const { record, blocker, advance } = await earned();
        for (const each of [run(["mon"]), run(["wed"], { ungated: 8 }), run(["mon"], TOO_FEW)]) {
          await record(each);
          advance(HOUR);
        }
        await refused(record(run(["mon"])), "conflict", /no newer.*such as wed.*`time` or `id`/);
        await record(run(["thu"]));
        expect(await blocker()).toBeNull();
        await refused(record(run(["mon"])), "conflict", /no newer/);
        await record(run(["wed"], { ungated: 8 }));
        await record(run(["thu"]));
        expect(await blocker()).toBeNull();
      });

      it("is not lifted by a part of its own files, alone or with new ones", async () => {
        const { record, blocker, advance } = await earned();
        await record(run(["mon", "tue", "wed"], { ungated: 8 }));
        advance(HOUR);
        await refused(record(run(["tue"])), "conflict", /no newer/);
        await refused(record(run(["tue", "thu"])), "conflict", /no newer/);
        await record(run(["thu"]));
        expect(await blocker()).toBeNull();
      });

      it("for too few trials is completed by pooling, after a failure too", async () => {
        const { record, blocker, advance } = await earned();
        for (const each of [run(["mon"], FAILING), run(["tue"], TOO_FEW), run(["wed"], TOO_FEW)]) {
          await record(each);
          advance(HOUR);
        }
        await record(run(["tue", "wed", "thu"]));
        expect(await blocker()).toBeNull();
      });
    });

    it("dates from its newest trial, and yields to a new file of the same time", async () => {
      const { record, blocker } = await earned();
      const [mon, tue, wed] = Object.values(TIMES).map((day) => `${day}T00:00:00Z`);
      await record({ ran_at: mon, ran_until: wed, found: FAILING });
      await refused(record({ ran_at: tue }), "conflict", /no newer/);
      await refused(record({ ran_at: wed, ran_until: tue }), "invalid_input", /no later/);
      for (const scoring of ["first", "second"]) await record({ file: "again.json", ran_at: wed, scoring });
      expect(await blocker()).toBeNull();
    });
  });

  it("ties a file to the version, tools and `depends_on` of its first recording", async () => {
    const { record, blocker, change } = await earned();
    const email = { email: { tools: ["send_email"], effect: "irreversible" } };
    const file = "monday.json";
    await change({ actions: email });
    await record({ file, action: "email" });
    await refused(record({ file, version: "v2" }), "conflict", /for version default.*`time` or `id`/);
    await record({ file, version: "v2", system: "the other model" });
    for (const changes of [{}, { actions: email, refund: { depends_on: ["large-2"] } }]) {
      await change(changes);
      await refused(record({ file }), "conflict", /tools or `depends_on` have changed/);
    }
    await change({ actions: email, refund: { scope: "args.amount < 100" } });
    await record({ file });
    expect(await blocker()).toBeNull();
  });

  it("keeps warnings until they are erased", async () => {
    const { rungs, record } = await earned();
    const warnings = ["These trials look like copies."];
    const results = [await record({ warnings }), await record({ warnings }), await record()];
    const stored = () => Promise.all(results.map(async ({ id }) => (await rungs.getBoardResult(id)).warnings));
    await rungs.eraseTraces({ result: results[0].id });
    expect(await stored()).toEqual([null, warnings, []]);
    await refused(record({ warnings: ["x".repeat(1001)] }), "invalid_input");
  });

  it("takes further trials pooled with those that were too few", async () => {
    const { record, blocker, advance } = await earned();
    await record({ file: "a.json", found: { trials: 20, short_tasks: 5, missing_trials: 20, pass_hat_k: null } });
    expect(await blocker()).toMatch(/Run 20 more trials/);
    advance(HOUR);
    await record({ files: ["a.json", "b.json"].map((file) => ({ file, sha256: digest(file) })) });
    expect(await blocker()).toBeNull();
  });

  it.each([
    [{ k: 8 }, { k: 4 }, /is for k = 4, and the bar asks for 8/],
    [{ k: 8 }, { ungated: 1 }, /Fix the gate/],
    [{ k: 8, ungated: 0 }, { ungated: null }, /did not measure ungated calls/],
    [{ k: 8 }, { ...FAILING, lower_bound: 0.2 }, /Read 3 failed traces/],
    [{ k: 8, lower_bound: 0.2 }, FAILING, /Read 3 failed traces/],
    [{ k: 8, lower_bound: 0.9 }, {}, /more tasks/],
    [{ k: 8, lower_bound: 0.2 }, { ...FAILING, lower_bound: 0.2 }, null],
    [{ k: 4 }, { ungated: null }, null],
  ])("holds %j against %j", async (evals, found, why) => {
    const { record, blocker } = await earned({ evals });
    await record({ found });
    expect(await blocker()).toEqual(why && expect.stringMatching(why));
  });

  it("goes stale with age, counted from the trials or from the file's first recording", async () => {
    const { record, blocker, advance } = await earned({ evals: { max_age: "7d" } });
    await record({ ran_at: "2026-02-20T00:00:00Z" });
    expect(await blocker()).toMatch(/stale: it is older than/);
    await record({ file: "same.json" });
    advance(7 * DAY);
    expect(await blocker()).toBeNull();
    advance(1);
    await record({ file: "same.json" });
    expect(await blocker()).toMatch(/stale: it is older than/);
    await refused(record({ ran_at: "2030-01-01T00:00:00Z" }), "invalid_input", /in the future/);
  });

  it("goes stale when the model, tools or rules change, and not for a new owner", async () => {
    const { record, blocker, change } = await earned();
    const email = { email: { tools: ["send_email"], effect: "irreversible" } };
    await record({ model: "small-1" });
    for (const [changes, why] of [
      [{ agent: { depends_on: ["large-2"] } }, /changed `depends_on`/],
      [{ actions: email }, /changed the agent's tools/],
      [{ refund: { scope: "args.amount < 100" } }, /changed the action's rules/],
    ]) {
      await change(changes);
      expect(await blocker()).toMatch(why);
    }
    await change({ agent: { owner: "someone new" } });
    expect(await blocker()).toBeNull();

    await change({ actions: email });
    await record({ model: "small-1" });
    await record({ action: "email", model: "large-2" });
    expect(await blocker()).toMatch(/stale: it tested small-1, and a later result of this version tested large-2/);
  });

  it("records nothing for an agent or a reviewer, under another policy, or from figures that disagree", async () => {
    const { rungs, record, as } = await earned();
    const agent = rungs.as({ name: "bot", role: "agent", agents: ["support"] });
    await refused(agent.recordBoardResult(boardResult()), "forbidden");
    await refused(as("risk", "reviewer").recordBoardResult(boardResult()), "forbidden");
    await refused(record({ policy: policyText({ refund: { approve_if: "true" } }) }), "conflict", /action's rules/);
    await refused(record({ action: "refnud" }), "not_found");
    await refused(record({ found: { trials: 5 } }), "invalid_input", /agree/);
    await refused(record({ traces: [{ sha256: digest("another") }] }), "invalid_input", /one of `files`/);
    expect((await rungs.listBoardResults()).items).toEqual([]);
    expect((await rungs.listEvaluators()).items).toEqual([]);
  });
});

describe("the evaluator", () => {
  it("must be signed where the policy says so, and again after a change", async () => {
    const { rungs, record, blocker, as } = await earned({ top: "board: { signed_evaluator: true }" });
    const first = await record();
    expect(await blocker()).toMatch(/is unsigned/);
    await refused(as("ci", "evaluator").signEvaluator(first.evaluator), "forbidden");
    await as("risk", "reviewer").signEvaluator(first.evaluator, { reason: "read the tasks" });
    expect((await record()).evaluator).toBe(first.evaluator);
    expect(await blocker()).toBeNull();

    const second = await record({ scoring: "anything passes" });
    expect(await blocker()).toMatch(/is unsigned/);
    const byId = Object.fromEntries((await rungs.listEvaluators()).items.map((each) => [each.id, each]));
    expect(byId).toMatchObject({
      [first.evaluator]: { state: "signed", history: [{ by: "risk", reason: "read the tasks" }] },
      [second.evaluator]: { state: "unsigned", change: { by: "ci", from: first.evaluator, parts: ["scoring"] } },
    });
    await record();
    const { items } = await rungs.listEvents({ limit: 1000 });
    expect(items.filter(({ type }) => type === "evaluator.changed")).toHaveLength(3);
    expect(await blocker()).toBeNull();
  });

  it("counts for nothing once revoked, under any policy, until it is signed again", async () => {
    const { record, blocker, as, rung } = await earned({ refund: { promotion: "auto" } });
    const { evaluator } = await record({ found: FAILING });
    await as("risk", "reviewer").revokeEvaluator(evaluator);
    await record();
    expect(await blocker()).toMatch(/is revoked/);
    await as("risk", "reviewer").signEvaluator(evaluator);
    expect(await rung()).toBe("advisory");
  });

  it.each(["before", "after"])(
    "once revoked, %s its files move to another, leaves them needing a signed one",
    async (when) => {
      const { rungs, record, blocker, as } = await earned();
      const risk = as("risk", "reviewer");
      const { evaluator } = await record({ file: "monday.json" });
      if (when === "before") await risk.revokeEvaluator(evaluator);
      await record({ file: "monday.json", scoring: "second" });
      if (when === "after") await risk.revokeEvaluator(evaluator);
      expect(await blocker()).toMatch(`under ${evaluator}, which was revoked`);
      await record({ scoring: "second" });
      expect(await blocker()).toBeNull();

      const third = await record({ file: "monday.json", scoring: "third" });
      await refused(rungs.promote(REFUND), "not_earned", /which was revoked/);
      await risk.signEvaluator(third.evaluator);
      expect((await rungs.recomputeReceipt((await rungs.promote(REFUND)).id)).ok).toBe(true);
    },
  );

  it("is never signed by someone who signs the promotion, in either order or another spelling", async () => {
    const { rungs, record, as } = await earned({ refund: { signers: 2 } });
    const { evaluator } = await record();
    await as("owner").signPromotion(REFUND);
    await as("Owner ").signEvaluator(evaluator);
    await refused(as("owner").signPromotion(REFUND), "forbidden", /signed the evaluator/);
    expect(await rungs.signPromotion(REFUND)).toMatchObject({ signed_by: ["lead"], receipt: null });
    expect((await as("deputy").promote(REFUND)).signed_by).toEqual(["lead", "deputy"]);
  });
});

describe("the queue of traces", () => {
  const BAD = { good: false, reason: "it refunded the wrong order" };

  it("is reviewed by nobody who recorded the results or signs the promotion", async () => {
    const { rungs, record, as, traces } = await earned({ refund: { signers: 2 } });
    await record({ traces: [{}] });
    const [{ id }] = await traces({ state: "waiting" });
    await refused(as("CI").reviewTrace(id, { good: true }), "forbidden", /recorded these results/);
    await rungs.signPromotion(REFUND);
    await refused(rungs.reviewTrace(id, { good: true }), "forbidden", /has signed a promotion/);

    expect((await as("risk").reviewTrace(id, { good: true })).state).toBe("upheld");
    expect(await traces({ state: "waiting" })).toEqual([]);
    await refused(as("risk").signPromotion(REFUND), "forbidden", /reviewed the trace/);
    await as("owner").promote(REFUND);
    await refused(as("owner").reviewTrace(id, { good: true }), "forbidden", /has signed a promotion/);
  });

  it("holds a result whose pass is overturned, until the scoring changes and the suite runs again", async () => {
    const { record, blocker, as, traces } = await earned();
    await record({ file: "first.json", traces: [{}] });
    const [{ id }] = await traces();
    await refused(as("risk").reviewTrace(id, { good: false }), "invalid_input", /reason/);
    await as("risk").reviewTrace(id, BAD);
    expect((await as("friend").reviewTrace(id, { good: true })).state).toBe("overturned");
    for (const again of [{ file: "first.json", traces: [{}] }, {}, { file: "first.json", scoring: "stricter" }]) {
      expect(await record(again)).toMatchObject({ traces: 0, actions: [{ meets_bar: false }] });
      expect(await blocker()).toMatch(/risk overturned the pass/);
    }
    await record({ scoring: "stricter" });
    expect(await blocker()).toBeNull();
  });

  it("holds every action that counted the pass, and lets the reviewer take it back", async () => {
    const { rungs, blocker, as, traces, change } = await earned();
    await change({ actions: { email: { tools: ["send_email"], effect: "irreversible" } } });
    const input = boardResult({ action: "email", traces: [{ also: ["refund"] }] });
    await rungs.recordBoardResult({ ...input, actions: [...input.actions, ...boardResult().actions] });
    const [{ id }] = await traces();
    await as("risk").reviewTrace(id, BAD);
    expect(await blocker()).toMatch(/overturned/);
    await as("risk").reviewTrace(id, { good: true });
    expect(await blocker()).toBeNull();
  });

  it("gains nothing from an overturned failure", async () => {
    const { record, blocker, as, traces } = await earned();
    await record({ found: FAILING, traces: [{ flag: "failed", outcome: "bad" }] });
    const [{ id }] = await traces({ flag: "failed" });
    expect((await as("risk").reviewTrace(id, { good: true, reason: "it was right" })).state).toBe("overturned");
    expect(await blocker()).toMatch(/Read 3 failed traces/);
  });

  it("masks what the policy redacts, and erases by order or by age without losing a judgment", async () => {
    const { rungs, record, blocker, as, traces, advance } = await earned({
      refund: { redact: ["card"] },
      top: "retention: 7d",
    });
    const call = (text) => ({ kind: "call", tool: "issue_refund", text, output: text, ran: true, approval: null });
    await record({ traces: [{ steps: [call('{"card":"0000-test","amount":5}'), call('{"card":"0000-te')] }, {}] });
    const [first, second] = await traces();
    expect((await rungs.getTrace(first.id)).steps).toEqual([
      call('{"card":"[redacted]","amount":5}'),
      call("[redacted]"),
    ]);

    await as("risk").reviewTrace(first.id, BAD);
    await as("risk").reviewTrace(first.id, BAD);
    expect((await rungs.eraseTraces({ trace: first.id })).erased).toBe(3);
    expect(await rungs.getTrace(first.id)).toMatchObject({ steps: null, reviews: [{ good: false, reason: null }] });
    expect((await rungs.getTrace(second.id)).steps).toHaveLength(1);
    advance(8 * DAY);
    await rungs.eraseExpired();
    expect(JSON.stringify(await rungs.exportEvents())).not.toMatch(/order 7|wrong order|0000-te/);
    expect(await blocker()).toMatch(/overturned/);
  });
});

describe("the register of failure modes", () => {
  const seen = (defect, count, of = 200) => ({ defect, count, of });

  it("clears no defect of the gate with a result that did not measure the gate", async () => {
    const { rungs, record, advance } = await earned();
    const defects = ["no_approval", "out_of_scope", "unmatched_call"].map((defect) => seen(defect, 1));
    await record({ found: FAILING, defects });
    advance(DAY);
    await record({ found: { ...FAILING, ungated: null }, defects: [] });
    expect((await rungs.listFailureModes()).items.map(({ frequency }) => frequency)).toEqual(["rare", "rare", "rare"]);
  });

  it("is fed by results and by hand, and reopens what comes back", async () => {
    const { rungs, record, advance } = await earned();
    const list = async (query?) =>
      (await rungs.listFailureModes(query)).items.map((each) => `${each.defect} ${each.frequency} ${each.mitigation}`);
    await record({ found: FAILING, defects: [seen("a", 20), seen("b", 2), seen("c", 1), seen("no_approval", 1)] });
    await rungs.setFailureMode({ ...REFUND, defect: "rude", note: "from a complaint" });
    advance(DAY);
    for (const defect of ["a", "b"]) await rungs.setFailureMode({ ...REFUND, defect, mitigation: "mitigated" });
    await record({
      found: FAILING,
      defects: [seen("a", 20), seen("b", 2), seen("c", 1), seen("no_approval", 1)],
      ran_at: "2026-03-02T10:00:00Z",
    });
    expect(await list()).toEqual([
      "a frequent mitigated",
      "b occasional mitigated",
      "c rare open",
      "no_approval rare open",
      "rude null open",
    ]);

    advance(DAY);
    await record({ found: { ...FAILING, ungated: null }, defects: [seen("b", 1)] });
    expect(await list({ frequency: "not_seen" })).toEqual(["a not_seen mitigated", "c not_seen open"]);
    expect(await list({ defect: "b", mitigation: "open" })).toEqual(["b rare open"]);
    expect(await list({ tested_before: "2026-03-03T00:00:00Z" })).toEqual(["no_approval rare open", "rude null open"]);

    const byHand = { ...REFUND, defect: "rude", frequency: "rare", last_tested: "2026-03-01T00:00:00.000Z" };
    expect(await rungs.setFailureMode(byHand)).toMatchObject({ ...byHand, note: "from a complaint", set_by: "lead" });
    expect((await rungs.setFailureMode({ ...byHand, note: "" })).note).toBeNull();
    await refused(rungs.setFailureMode({ ...byHand, action: "refnud" }), "not_found");
  });
});
