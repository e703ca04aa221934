import { join } from "node:path";
import fc from "fast-check";
import { open } from "rungs";
import { expect, it } from "vitest";
import { everything, MINUTE, QUICK_BAR, scratchFolder, world } from "../support/world.js";
import { APPROVE_ABOVE, BUDGET, MINUTES, ReferenceGate, RUNGS } from "./reference.js";

const REFUND = { agent: "support", action: "refund" };
const anyRung = fc.constantFrom(...RUNGS);

/** Moves the rung by a person's word, and returns nothing if it is already there. */
async function moveTo(w, to) {
  const rise = RUNGS.indexOf(to) > RUNGS.indexOf(await w.rung());
  return rise ? w.rungs.promote({ ...REFUND, grant: true, to, reason: "test" }) : w.rungs.demote({ ...REFUND, to });
}

it("1. fails closed: a tool runs only if it is known and its condition is exactly true", async () => {
  const w = await world({ refund: { start: "autonomous", scope: "args.amount <= 100 && args.confirmed" } });
  const args = fc.record(
    {
      amount: fc.oneof(
        fc.integer({ min: 0, max: 150 }),
        fc.jsonValue({ maxDepth: 2 }),
        fc.constant({ $typeName: "x" }),
      ),
      confirmed: fc.oneof(fc.constant(true), fc.constantFrom(false, "true", 1, null, [true], {})),
    },
    { requiredKeys: [] },
  );
  let runs = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom("support", "support", "other"),
      fc.constantFrom("issue_refund", "issue_refund", "Issue_refund"),
      args,
      async (agent, tool, given) => {
        const before = runs;
        await w.rungs
          .agent(agent)
          .guard(
            tool,
            () => runs++,
          )(given)
          .catch((error) => expect(error.code).toBe("invalid_input"));
        const inScope = typeof given.amount === "number" && given.amount <= 100 && given.confirmed === true;
        expect(runs - before).toBe(Number(agent === "support" && tool === "issue_refund" && inScope));
      },
    ),
    { seed: 1, numRuns: 600 },
  );
  expect(runs).toBeGreaterThan(10);
});

it("2. records a verdict before it is answered, with all that allowed it", async () => {
  const db = join(scratchFolder(), "rungs.db");
  const w = await world({ refund: { scope: "args.amount < 80" } }, { db });
  const witness = await open({ db, clock: w.clock });
  let serial = 0;
  await fc.assert(
    fc.asyncProperty(anyRung, fc.array(fc.nat(100), { minLength: 1, maxLength: 8 }), async (rung, amounts) => {
      await moveTo(w, rung);
      const { receipt } = await w.standing();
      await Promise.all(
        amounts.map(async (amount) => {
          const { id, verdict, rule } = await w.agent.decide({
            tool: "issue_refund",
            args: { amount },
            key: `call-${serial++}`,
          });
          const authority = { rung, receipt, rule, policy_version: 1, requested_by: "lead" };
          expect(await witness.getDecision(id)).toMatchObject({ verdict, ...authority });
        }),
      );
    }),
    { seed: 2, numRuns: 25 },
  );
  await witness.close();
});

it("3 and 4. releases at most once, what was approved, and never past an unknown outcome", async () => {
  const key = fc.nat(7);
  const amountOf = (index) => [10, 10, 30, 30, 50, 70, 90, 120][index];
  const step = fc.oneof(
    { weight: 12, arbitrary: fc.record({ ask: key, times: fc.constantFrom(1, 1, 3) }) },
    { weight: 8, arbitrary: fc.record({ review: key, as: fc.constantFrom("approve", "approve", "reject", 5, 99) }) },
    { weight: 4, arbitrary: fc.record({ report: key, status: fc.constantFrom("succeeded", "failed", "unknown") }) },
    { weight: 2, arbitrary: fc.record({ settle: key }) },
    { weight: 2, arbitrary: fc.record({ pass: fc.constantFrom(1, 14, 15, 59, 60, 180) }) },
    { weight: 2, arbitrary: fc.record({ rung: anyRung }) },
    { weight: 1, arbitrary: fc.record({ stopped: fc.constantFrom(true, false, false) }) },
    { weight: 1, arbitrary: fc.record({ scope: fc.constantFrom(20, 100) }) },
  );
  const policy = (start, scope) => ({
    bar: QUICK_BAR,
    refund: {
      start,
      floor: "autonomous",
      scope: `args.amount <= ${scope}`,
      approve_if: `args.amount > ${APPROVE_ABOVE}`,
      limits: [{ sum: "args.amount", max: BUDGET, per: `${MINUTES.window}m` }],
      expires: `${MINUTES.expires}m`,
    },
  });
  const rules = new Set();

  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom("advisory", "autonomous"),
      fc.array(step, { minLength: 30, maxLength: 60 }),
      async (start, steps) => {
        const w = await world(policy(start, 100));
        const model = new ReferenceGate(start);
        const ids = new Map();
        const released = [];
        for (const step of steps) {
          if ("ask" in step) {
            const call = { tool: "issue_refund", args: { amount: amountOf(step.ask) }, key: `call-${step.ask}` };
            for (const reply of await Promise.all(Array.from({ length: step.times }, () => w.agent.decide(call)))) {
              expect(reply.verdict).toBe(model.ask(step.ask, call.args.amount));
              if (reply.verdict === "execute") released.push({ key: step.ask, amount: reply.args.amount });
              ids.set(step.ask, reply.id);
              rules.add(reply.rule);
            }
          } else if ("review" in step && ids.has(step.review)) {
            const edit = typeof step.as === "number" ? step.as : undefined;
            const answer = edit ? "approve" : step.as;
            const reviewing = w.rungs.review(ids.get(step.review), { answer, args: edit && { amount: edit } });
            expect(await reviewing.then(Boolean, () => false)).toBe(model.review(step.review, answer, edit));
          } else if (model.calls.get(step.report)?.state === "released") {
            await w.agent.reportResult(ids.get(step.report), { status: step.status });
            model.finish(step.report, "released", step.status);
          } else if (model.calls.get(step.settle)?.state === "unknown") {
            await w.rungs.settle(ids.get(step.settle), { status: "failed" });
            model.finish(step.settle, "unknown", "failed");
          } else if ("pass" in step) {
            w.advance(step.pass * MINUTE);
            model.pass(step.pass);
          } else if ("rung" in step) {
            await moveTo(w, step.rung);
            model.rung = step.rung;
          } else if ("stopped" in step && step.stopped !== model.stopped) {
            await (step.stopped ? w.rungs.stop() : w.rungs.resume());
            model.stopped = step.stopped;
          } else if ("scope" in step) {
            await w.apply(policy(start, step.scope));
            model.scope = step.scope;
          }
        }
        expect(released).toEqual(model.releases.map(({ key, amount }) => ({ key, amount })));
        expect(new Set(released.map(({ key }) => key)).size).toBe(released.length);
        const states = (await everything(w.rungs.listDecisions)).map(({ state }) => state);
        expect(states).toEqual([...model.calls.values()].map(({ state }) => state));
      },
    ),
    { seed: 3, numRuns: 120 },
  );
  const reached =
    "already_released approval approve_if expired lapsed limit rejected rung scope stopped unknown_outcome";
  expect([...rules].sort()).toEqual(reached.split(" "));
});

it("8. lets a demotion bind the very next call of a run, and no promotion reach it", async () => {
  const step = fc.oneof(fc.record({ rung: anyRung }), fc.record({ call: fc.nat(2) }), fc.record({ end: fc.nat(2) }));
  await fc.assert(
    fc.asyncProperty(anyRung, fc.array(step, { minLength: 20, maxLength: 40 }), async (start, steps) => {
      const w = await world({ refund: { start } });
      let level = RUNGS.indexOf(start);
      const lowestSinceStart = new Map();
      for (const step of steps) {
        if ("rung" in step) {
          await moveTo(w, step.rung);
          level = RUNGS.indexOf(step.rung);
          for (const [run, lowest] of lowestSinceStart) lowestSinceStart.set(run, Math.min(lowest, level));
        } else if ("end" in step) {
          await w.agent.endRun(`run-${step.end}`);
          lowestSinceStart.delete(step.end);
        } else {
          if (!lowestSinceStart.has(step.call)) lowestSinceStart.set(step.call, level);
          const [id] = await w.calls(1, { run: `run-${step.call}` });
          expect((await w.agent.getDecision(id)).rung).toBe(RUNGS[lowestSinceStart.get(step.call)]);
        }
      }
    }),
    { seed: 8, numRuns: 40 },
  );
});

it("10. gives an agent's identity nothing but its own calls, with no sign of which were picked", async () => {
  const w = await world({ refund: { start: "autonomous", audit: 0.5 } });
  const ids = await w.calls(40);
  await w.calls(1, { run: "ticket" });
  await w.judge(ids.slice(0, 20), true);
  await w.rungs.recordRunOutcome("ticket", { agent: "support", good: true });
  const { receipt } = await w.standing();
  const self = w.rungs.as({ name: "support", role: "agent", agents: ["support"] });

  const [id] = ids;
  const version = { agent: "support", version: "v2" };
  const attempts = {
    listDecisions: [{ awaiting: "outcome" }],
    review: [id, { answer: "approve" }],
    recordOutcome: [id, { good: true }],
    recordOutcomes: [[{ id, good: true }]],
    compare: [id, { actual: null }],
    settle: [id, { status: "succeeded" }],
    recordRunOutcome: ["ticket", { agent: "support", good: true }],
    recordTouch: ["ticket", { agent: "support", kind: "assessment" }],
    getCheckpointedRun: ["billing", "ticket"],
    closeCycle: ["support", "batch-1"],
    promote: [REFUND],
    demote: [REFUND],
    getRun: ["support", "ticket"],
    getReceipt: [receipt],
    recomputeReceipt: [receipt],
    addVersion: [version],
    retireVersion: [version],
    applyPolicy: [{ text: "agents: {}" }],
    erase: [{ agent: "support", run: "ticket" }],
  };
  const allowed = ["agent", "getDecision", "getPlan", "getIdentity", "close"];
  for (const method of Object.keys(self).filter((name) => !allowed.includes(name))) {
    await expect(self[method](...(attempts[method] ?? [])), method).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(() => self.agent("billing")).toThrow(/only on support/);

  const seen = await Promise.all(ids.map((each) => self.getDecision(each)));
  expect(new Set(seen.map(({ id, args, ...rest }) => JSON.stringify(rest))).size).toBe(1);
  expect(await w.agent.endRun("ticket")).not.toHaveProperty("outcome");
});
