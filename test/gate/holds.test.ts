import { join } from "node:path";
import { open } from "rungs";
import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE, policyText, QUICK_BAR, SECOND, scratchFolder, world } from "../support/world.js";
import { APPROVE, idOf, REFUND, REJECT, refused, ruled } from "./helpers.js";

const advisory = (more = {}) => ({ refund: { start: "advisory", ...more } });
const KEYED = { run: "r", key: "k" };

describe("answering a hold", () => {
  it("keeps parallel calls apart: of 10 and 900, only the approved one runs", async () => {
    const w = await world(advisory());
    const both = () => Promise.all([10, 900].map((amount) => w.refund({ amount }, { run: "r" })));
    const [small, large] = await both();
    expect(small.decision.id).not.toBe(large.decision.id);
    await w.rungs.review(small.decision.id, APPROVE);
    expect((await both()).map(({ status }) => status)).toEqual(["executed", "held"]);
    expect(w.ran).toEqual([{ amount: 10 }]);
  });

  it("takes the first of two answers", async () => {
    const w = await world(advisory());
    const id = await idOf(w.refund({}));
    await Promise.all([
      w.rungs.review(id, REJECT),
      refused(w.rungs.review(id, APPROVE), "conflict", /lead has already/),
    ]);
    expect(await ruled(w.refund({}))).toBe("denied: rejected");
    await refused(w.rungs.review("dec_none", APPROVE), "not_found");
  });

  it("releases on an approval quicker than min_review, and leaves it unjudged", async () => {
    const w = await world({ ...advisory(), bar: { ...QUICK_BAR, min_review: "2s" } });
    const [quick, slow, glanced] = await w.calls(3);
    const judged = async (id, more) => (await w.rungs.review(id, { ...APPROVE, ...more })).evidence.good;
    expect(await judged(quick)).toBeNull();
    w.advance(2 * SECOND);
    expect(await judged(slow)).toBe(true);
    expect(await judged(glanced, { review_seconds: 0.5 })).toBeNull();
    expect(await ruled(w.refund({ amount: 1, serial: 0 }))).toBe("executed: approval");
  });

  it("can answer and resume 50 holds after the ledger is reopened", async () => {
    const db = join(scratchFolder(), "rungs.db");
    const calls = Array.from({ length: 50 }, (_, n) => ({
      tool: "issue_refund",
      args: { n, card: `c${n}` },
      key: `${n}`,
    }));
    const before = await open({ db });
    await before.applyPolicy({ text: policyText(advisory({ redact: ["card"] })) });
    await Promise.all(calls.map((call) => before.agent("support").decide(call)));
    await before.close();

    const after = await open({ db });
    const { items } = await after.listDecisions({ state: "held" });
    await Promise.all(items.map(({ id }) => after.review(id, APPROVE)));
    const resumed = await Promise.all(calls.map((call) => after.agent("support").decide(call)));
    await after.close();
    expect(resumed).toMatchObject(calls.map(({ args }) => ({ verdict: "execute", args })));
  });
});

describe("editing", () => {
  it("runs 50 for 500, tells the model, and holds a fresh 500 even when autonomous", async () => {
    const w = await world({ refund: { start: "autonomous", approve_if: "args.amount > 100" } });
    const id = await idOf(w.refund({ amount: 500 }, { run: "r" }));
    await w.rungs.review(id, { ...APPROVE, args: { amount: 50 }, reason: "one item only" });
    const result = await w.refund({ amount: 500 }, { run: "r" });
    expect(result.message).toContain('changed its arguments to {"amount":50} (one item only)');
    expect(result.decision).toMatchObject({ args: { amount: 50 }, original_args: { amount: 500 } });
    expect((await w.rungs.getDecision(id)).evidence.good).toBe(false);

    await w.apply({ refund: { start: "autonomous" } });
    const { decision } = await w.refund({ amount: 500 }, { run: "r" });
    expect(decision).toMatchObject({ verdict: "hold", rule: "edited_before", earlier: id });
    expect(w.ran).toEqual([{ amount: 50 }]);
  });

  it.each([KEYED, { run: "r" }, {}])("is reached by the edited arguments too, with %j", async (options) => {
    const w = await world(advisory());
    const id = await idOf(w.refund({ amount: 500 }, options));
    await w.rungs.review(id, { ...APPROVE, args: { amount: 50 } });
    expect(await w.refund({ amount: 50 }, options)).toMatchObject({ status: "executed", decision: { id } });
  });

  it("does not strand another hold whose arguments the edit happens to equal", async () => {
    const w = await world(advisory());
    const ask = (amount) => w.refund({ amount }, { run: "r" });
    const [small, large] = [await idOf(ask(10)), await idOf(ask(900))];
    await w.rungs.review(large, { ...APPROVE, args: { amount: 10 } });
    expect(await ask(10)).toMatchObject({ status: "held", decision: { id: small } });
    expect(await ask(900)).toMatchObject({ status: "executed", decision: { id: large } });
    await w.rungs.review(small, APPROVE);
    expect(await ask(10)).toMatchObject({ status: "executed", decision: { id: small } });
  });

  it("takes an edit that changes nothing as a plain approval", async () => {
    const w = await world(advisory());
    const reviewed = await w.rungs.review(await idOf(w.refund({ a: 1, b: 2 })), { ...APPROVE, args: { b: 2, a: 1 } });
    expect(reviewed).toMatchObject({ review: { edited: false }, original_args: null, evidence: { good: true } });
  });

  it("refuses an edit that the gate would deny, and keeps the hold open", async () => {
    const w = await world({
      refund: {
        start: "assisted",
        when: "!has(args.credit)",
        scope: "args.amount != 13",
        limits: [{ sum: "args.amount", max: 100, per: "1h" }],
        checks: [{ name: "not-seven", expr: "args.amount != 7" }],
      },
      actions: { credit: { tools: ["issue_refund"], effect: "reversible", start: "autonomous" } },
    });
    const id = await idOf(w.refund({ amount: 1 }));
    const edit = (args) => w.rungs.review(id, { ...APPROVE, args });
    await refused(edit({ amount: 13 }), "invalid_input", /scope/);
    await refused(edit({ amount: 101 }), "invalid_input", /limit/);
    await refused(edit({ amount: 7 }), "invalid_input", /not-seven/);
    await refused(edit({ amount: 1, credit: true }), "invalid_input", /belongs to credit/);
    await refused(w.rungs.review(id, { ...REJECT, args: {} }), "invalid_input");
    expect((await edit({ amount: 2 })).state).toBe("approved");
  });
});

describe("deadlines", () => {
  it("denies a hold that nobody answered, which can still be judged", async () => {
    const w = await world(advisory());
    const id = await idOf(w.refund({}, KEYED));
    w.advance(DAY - 1);
    expect(await ruled(w.refund({}, KEYED))).toBe("held: rung");
    w.advance(1);
    await refused(w.rungs.review(id, APPROVE), "conflict", /expired/);
    expect(await ruled(w.refund({}, KEYED))).toBe("denied: expired");
    expect((await w.rungs.getDecision(id)).evidence.good).toBeNull();
    expect((await w.rungs.recordOutcome(id, { good: true })).evidence.good).toBe(true);
  });

  it("tells a keyless caller once of the expiry, and then asks afresh", async () => {
    const w = await world(advisory({ expires: "1m" }));
    await w.refund({});
    w.advance(MINUTE);
    expect([await ruled(w.refund({})), await ruled(w.refund({}))]).toEqual(["denied: expired", "held: rung"]);
  });

  it("lets an unclaimed approval lapse, and keeps its judgment", async () => {
    const w = await world(advisory());
    const [first, second] = [await idOf(w.refund({ n: 1 })), await idOf(w.refund({ n: 2 }))];
    w.advance(DAY - 1);
    for (const id of [first, second]) await w.rungs.review(id, APPROVE);
    w.advance(HOUR - 1);
    expect(await ruled(w.refund({ n: 1 }))).toBe("executed: approval");
    w.advance(1);
    expect(await ruled(w.refund({ n: 2 }))).toBe("denied: lapsed");
    expect(await w.rungs.getDecision(second)).toMatchObject({ state: "lapsed", evidence: { good: true } });
  });

  it("meets more deadlines than one batch holds before it answers", async () => {
    const w = await world(advisory());
    await w.calls(520);
    w.advance(DAY);
    expect(await ruled(w.refund({ amount: 1, serial: 519 }))).toBe("denied: expired");
    expect((await w.rungs.listDecisions({ state: "held" })).items).toEqual([]);
  });

  it("does not revive a hold when the clock goes back", async () => {
    const w = await world(advisory());
    const id = await idOf(w.refund({}, KEYED));
    w.advance(DAY);
    await w.rungs.getDecision(id);
    w.advance(-5 * MINUTE);
    expect(await ruled(w.refund({}, KEYED))).toBe("denied: expired");
    expect((await idOf(w.refund({ n: 2 }))) > id).toBe(true);
  });

  it("decides nothing while the clock is far behind the ledger, and still stops, demotes and reads", async () => {
    const w = await world(advisory());
    w.advance(365 * DAY);
    const id = await idOf(w.refund({}, KEYED));
    await w.rungs.review(id, APPROVE);
    w.advance(-365 * DAY);
    const cause = /clock says 2026-03-02T09:00.*time of 2027-03-02T09:00/;
    await Promise.all([
      refused(w.refund({}, KEYED), "store_unavailable", cause),
      w.rungs.stop({ reason: "clock" }),
      w.rungs.demote(REFUND),
    ]);
    expect(await w.standing()).toMatchObject({ rung: "shadow", stopped: true });
    w.advance(365 * DAY);
    expect(await ruled(w.refund({}, KEYED))).toBe("denied: stopped");
    expect(w.ran).toEqual([]);
  });
});

describe("a veto window that the policy changes", () => {
  it.each([
    ["12h", 12 * HOUR],
    ["1m", 5 * MINUTE],
  ])("from 5m to %s is the longer of the two", async (veto, window) => {
    const w = await world({ refund: { start: "assisted", veto: "5m" } });
    await w.refund({}, KEYED);
    const proceeds_at = new Date(w.clock() + window).toISOString();
    await w.apply({ refund: { start: "assisted", veto } });
    w.advance(window - 1);
    expect((await w.refund({}, KEYED)).decision).toMatchObject({ verdict: "hold", proceeds_at });
    w.advance(1);
    expect(await ruled(w.refund({}, KEYED))).toBe("executed: veto_passed");
  });

  it("needs a person if it would outlast the hold", async () => {
    const w = await world({ refund: { start: "assisted", veto: "5m", expires: "2h" } });
    await w.refund({}, KEYED);
    await w.apply({ refund: { start: "assisted", veto: "12h" } });
    w.advance(HOUR);
    const held = { verdict: "hold", proceeds_at: null, reason: expect.stringMatching(/a person must answer/) };
    expect((await w.refund({}, KEYED)).decision).toMatchObject(held);
  });
});

describe("veto", () => {
  async function vetoed(more = {}) {
    const w = await world({ refund: { start: "assisted", veto: "5m", ...more } });
    const ask = () => w.refund({ amount: 1 }, KEYED);
    return { w, ask, decision: (await ask()).decision };
  }

  it("proceeds on silence, which is no success", async () => {
    const { w, ask, decision } = await vetoed({ expires: "1m" });
    expect(Date.parse(decision.proceeds_at)).toBe(w.clock() + 5 * MINUTE);
    w.advance(5 * MINUTE - 1);
    expect(await ruled(ask())).toBe("held: rung");
    w.advance(1);
    expect(await ruled(ask())).toBe("executed: veto_passed");
    expect((await w.rungs.getDecision(decision.id)).evidence.good).toBeNull();
  });

  it("can be rejected until it is claimed", async () => {
    const { w, ask, decision } = await vetoed();
    w.advance(6 * MINUTE);
    await w.rungs.review(decision.id, REJECT);
    expect(await ruled(ask())).toBe("denied: rejected");
  });

  it("needs a person once the silence is older than approval_ttl", async () => {
    const { w, ask } = await vetoed();
    w.advance(5 * MINUTE + HOUR);
    expect((await ask()).decision).toMatchObject({ verdict: "hold", proceeds_at: null });
  });

  it("does not proceed after a demotion, and does not say that it will", async () => {
    const { w, ask } = await vetoed();
    await w.rungs.demote(REFUND);
    w.advance(5 * MINUTE);
    expect((await ask()).decision).toMatchObject({ verdict: "hold", reason: expect.stringMatching(/is advisory/) });
  });

  it.each([{ approve_if: "args.amount > 0" }, { start: "advisory" }])("gives no window with %j", async (more) => {
    const { w, ask, decision } = await vetoed(more);
    expect(decision.proceeds_at).toBeNull();
    w.advance(5 * MINUTE);
    expect((await ask()).status).toBe("held");
  });
});
