import { describe, expect, it } from "vitest";
import { DAY, MINUTE, world } from "../support/world.js";
import { APPROVE, idOf, ruled } from "./helpers.js";

const RUN = { run: "r" };

async function shop(agent = {}, refund = {}) {
  const checks = [{ name: "not-13", expr: "args.amount != 13" }];
  const w = await world({
    agent,
    refund: { start: "autonomous", scope: "args.amount > 0", checks, ...refund },
    actions: {
      card: { tools: ["get_card"], effect: "read" },
      email: { tools: ["send_email"], effect: "irreversible", start: "autonomous" },
    },
  });
  const [card, email] = ["get_card", "send_email"].map((tool) => w.agent.guard(tool, () => "done"));
  const pay = (amount) => w.refund({ amount }, RUN);
  return { ...w, card, email, pay, handoff: async () => (await w.rungs.getRun("support", "r")).handoff };
}

/** Each does all but the last step, checks that the run is not yet lowered, and returns the evidence. */
const CAUSES = {
  async failed_checks(w) {
    const first = await idOf(w.pay(13));
    expect(await ruled(w.pay(1))).toBe("executed: rung");
    return [first, await idOf(w.pay(13))];
  },
  async denials_in_a_row(w) {
    for (const amount of [0, 0, 1]) await w.pay(amount);
    const ids = [await idOf(w.pay(0)), await idOf(w.pay(0))];
    expect(await w.handoff()).toBeNull();
    return [...ids, await idOf(w.pay(0))];
  },
  async denials(w) {
    const ids = [];
    for (let n = 1; n <= 20; n++) {
      expect(await ruled(w.pay(1))).toBe("executed: rung");
      ids.push(await idOf(w.pay(0)));
    }
    return ids;
  },
  async unknown_outcome(w) {
    const { id } = await w.agent.decide({ tool: "issue_refund", args: { amount: 9 }, ...RUN });
    expect(await w.handoff()).toBeNull();
    w.advance(15 * MINUTE);
    return [id];
  },
};

describe("lowering a run", () => {
  it.each(Object.keys(CAUSES))("%s sends its writes to a person, with a handoff", async (cause) => {
    const w = await shop();
    const evidence = await CAUSES[cause](w);
    const { decision } = await w.email({}, RUN);
    expect(decision).toMatchObject({ verdict: "hold", rule: "run_lowered", rung: "autonomous" });
    const handoff = await w.handoff();
    expect(handoff).toMatchObject({ cause, evidence, reason: decision.reason });
    expect(handoff.state.at(-1)).toEqual({ id: decision.id, action: "email", tool: "send_email", state: "held" });

    expect(await ruled(w.card({}, RUN))).toBe("executed: rung");
    expect(await ruled(w.email({}, { run: "other" }))).toBe("executed: rung");
    expect((await w.rungs.listRuns({ handoff: true })).items).toMatchObject([{ run: "r" }]);
    expect((await w.rungs.review(decision.id, APPROVE)).evidence.picked).toBe(false);
    expect(await ruled(w.email({}, RUN))).toBe("executed: approval");
  });

  it("outlasts settling, the run's end and idleness", async () => {
    const w = await shop();
    const [id] = await CAUSES.unknown_outcome(w);
    await w.rungs.settle(id, { status: "succeeded" });
    await w.agent.endRun("r");
    w.advance(DAY);
    expect(await ruled(w.email({}, RUN))).toBe("held: run_lowered");
  });

  it("keeps an earlier hold from proceeding on silence", async () => {
    const w = await shop({}, { start: "assisted", veto: "1m" });
    await w.pay(1);
    for (let n = 0; n < 3; n++) await w.pay(0);
    w.advance(MINUTE);
    expect(await ruled(w.pay(1))).toBe("held: run_lowered");
  });
});

describe("ratchets", () => {
  it("narrow only the listed actions, in that run, once the trigger has run", async () => {
    const w = await shop({ ratchet: [{ after: "card", deny: ["email"] }] });
    expect(await ruled(w.email({}, RUN))).toBe("executed: rung");
    await w.card({}, RUN);
    expect(await ruled(w.email({}, RUN))).toBe("denied: ratchet");
    expect(await ruled(w.pay(1))).toBe("executed: rung");
    expect(await ruled(w.email({}, { run: "other" }))).toBe("executed: rung");
    expect(await w.handoff()).toBeNull();
  });

  it("hold for a person, and are not set off by a denied call", async () => {
    const w = await shop({ ratchet: [{ after: "refund", hold: ["email"] }] });
    await w.pay(0);
    expect(await ruled(w.email({}, RUN))).toBe("executed: rung");
    await w.pay(1);
    expect(await ruled(w.email({}, RUN))).toBe("held: ratchet");
  });

  it("deny a call that was approved before the trigger ran", async () => {
    const w = await shop({ ratchet: [{ after: "card", deny: ["refund"] }] }, { start: "advisory" });
    await w.rungs.review(await idOf(w.pay(1)), APPROVE);
    await w.card({}, RUN);
    expect(await ruled(w.pay(1))).toBe("denied: ratchet");
  });

  it("lower the whole run when they list nothing", async () => {
    const w = await shop({ ratchet: [{ after: "card" }] });
    const id = await idOf(w.card({}, RUN));
    expect(await ruled(w.pay(1))).toBe("held: run_lowered");
    expect(await w.handoff()).toMatchObject({ cause: "ratchet", evidence: [id] });
  });

  it("bind the very next write of a run under way when a policy adds one that lists nothing", async () => {
    const actions = { card: { tools: ["get_card"], effect: "read" } };
    const w = await world({ refund: { start: "autonomous" }, actions });
    await w.agent.decide({ tool: "get_card", args: {}, ...RUN });
    await w.apply({ refund: { start: "autonomous" }, actions, agent: { ratchet: [{ after: "card" }] } });
    expect(await ruled(w.refund({}, RUN))).toBe("held: run_lowered");
  });
});
