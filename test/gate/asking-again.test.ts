import { describe, expect, it } from "vitest";
import { DAY, world } from "../support/world.js";
import { APPROVE, idOf, REFUND, REJECT, refused, ruled } from "./helpers.js";

const [ADVISORY, AUTONOMOUS] = [{ refund: { start: "advisory" } }, { refund: { start: "autonomous" } }];
const KEYED = { run: "r", key: "k" };
const grant = (w) => w.rungs.promote({ ...REFUND, grant: true, to: "autonomous", reason: "pilot" });

describe("with a key", () => {
  it("denies a re-run step with the recorded state, and the tool ran once", async () => {
    const w = await world(AUTONOMOUS);
    const id = await idOf(w.refund({ a: 1, b: 2 }, KEYED));
    w.advance(30 * DAY);
    expect(await w.refund({ b: 2, a: 1 }, KEYED)).toMatchObject({
      status: "denied",
      message: expect.stringContaining("NOT run again"),
      decision: { id, rule: "already_released", state: "succeeded", result: { output: "refunded" } },
    });
    expect(w.ran).toHaveLength(1);
    expect((await w.rungs.getDecision(id)).verdict).toBe("execute");
  });

  it("gives one approval to one of twenty callers", async () => {
    const w = await world(ADVISORY);
    await w.rungs.review(await idOf(w.refund({}, KEYED)), APPROVE);
    await Promise.all(Array.from({ length: 20 }, () => w.refund({}, KEYED)));
    expect(w.ran).toHaveLength(1);
  });

  it("refuses other arguments or another tool, and spends no approval on them", async () => {
    const w = await world(ADVISORY);
    await w.rungs.review(await idOf(w.refund({ amount: 1 }, KEYED)), APPROVE);
    await refused(w.refund({ amount: 900 }, KEYED), "conflict", /new key/);
    await refused(w.agent.decide({ tool: "other", args: { amount: 1 }, ...KEYED }), "conflict");
    expect(await ruled(w.refund({ amount: 1 }, KEYED))).toBe("executed: approval");
  });

  it("scopes the key to its agent and run", async () => {
    const w = await world(AUTONOMOUS);
    for (const run of ["a", "b", undefined]) await w.refund({}, { run, key: "k" });
    expect(w.ran).toHaveLength(3);
    const other = await w.rungs.agent("other").decide({ tool: "issue_refund", args: {}, run: "a", key: "k" });
    expect(other.rule).toBe("no_policy");
  });

  it("keeps a shadowed call shadowed, and a held one held, after a promotion", async () => {
    for (const [start, ruling] of [
      ["shadow", "shadowed: rung"],
      ["advisory", "held: rung"],
    ]) {
      const w = await world({ refund: { start } });
      await w.refund({}, { key: "k" });
      await grant(w);
      expect(await ruled(w.refund({}, { key: "k" }))).toBe(ruling);
    }
  });
});

describe("without a key", () => {
  it("makes identical writes of a run one decision until it has a result", async () => {
    const w = await world(AUTONOMOUS);
    const ask = () => w.agent.decide({ tool: "issue_refund", args: {}, run: "r" });
    const { id } = await ask();
    expect(await ask()).toMatchObject({ id, verdict: "deny", rule: "already_released", state: "released" });
    await w.agent.reportResult(id, { status: "succeeded" });
    expect(await ask()).toMatchObject({ verdict: "execute", earlier: id });
  });

  it("lets identical reads, and identical writes with no run, each run", async () => {
    const w = await world({ ...AUTONOMOUS, actions: { lookup: { tools: ["get"], effect: "read" } } });
    const [read, write] = [
      { tool: "get", args: {}, run: "r" },
      { tool: "issue_refund", args: {} },
    ];
    const decisions = await Promise.all([read, read, write, write].map((call) => w.agent.decide(call)));
    expect(decisions.map(({ verdict }) => verdict)).toEqual(Array(4).fill("execute"));
  });

  it("records a repeated shadow call once in a run", async () => {
    const w = await world();
    expect(await idOf(w.refund({}, { run: "r" }))).toBe(await idOf(w.refund({}, { run: "r" })));
  });

  it("binds a rejection with no run until `expires` has passed", async () => {
    const w = await world(ADVISORY);
    await w.rungs.review(await idOf(w.refund({})), REJECT);
    w.advance(DAY - 1);
    expect(await ruled(w.refund({}))).toBe("denied: rejected");
    w.advance(1);
    expect(await ruled(w.refund({}))).toBe("held: rung");
  });
});

describe("after a rejection", () => {
  it.each([KEYED, { run: "r" }, { key: "k" }, {}])("denies even once promoted, with %j", async (options) => {
    const w = await world(ADVISORY);
    await w.rungs.review(await idOf(w.refund({}, options)), REJECT);
    await w.agent.endRun("r");
    await grant(w);
    expect(await ruled(w.refund({}, options))).toBe("denied: rejected");
    expect(w.ran).toEqual([]);
  });

  it("binds across keys in its run, and not in another run", async () => {
    const w = await world(ADVISORY);
    const id = await idOf(w.refund({}, KEYED));
    await w.rungs.review(id, REJECT);
    expect((await w.refund({}, { run: "r", key: "new" })).decision).toMatchObject({ rule: "rejected", earlier: id });
    expect(await ruled(w.refund({}, { run: "other" }))).toBe("held: rung");
  });

  it("gives an endless repeater the reviewer's reason, asks nobody twice, and lowers the run", async () => {
    const w = await world(ADVISORY);
    const id = await idOf(w.refund({}, { run: "r" }));
    await w.rungs.review(id, { ...REJECT, reason: "already refunded" });
    const sizes = [];
    for (let n = 0; n < 8; n++) {
      expect((await w.refund({}, { run: "r" })).message).toContain("Rejected by lead: already refunded");
      sizes.push((await w.rungs.verify()).events);
    }
    expect(sizes[7]).toBe(sizes[2]);
    expect((await w.rungs.listDecisions()).items).toHaveLength(1);
    expect((await w.rungs.getRun("support", "r")).handoff).toMatchObject({ cause: "denials_in_a_row", evidence: [id] });
  });
});

describe("at the moment of release", () => {
  const renamed = { refund: { tools: ["x"] }, actions: { pay: { tools: ["issue_refund"], effect: "read" } } };
  it.each([
    ["a narrowed scope", (w) => w.apply({ refund: { scope: "args.amount < 5" } }), "denied: scope"],
    ["a new limit", (w) => w.apply({ refund: { limits: [{ max: 0, per: "1h" }] } }), "denied: limit"],
    ["a stop", (w) => w.rungs.stop(), "denied: stopped"],
    ["a demotion to shadow", (w) => w.rungs.demote({ ...REFUND, to: "shadow" }), "shadowed: rung"],
    ["a retirement", (w) => w.rungs.retireVersion({ agent: "support", version: "default" }), "denied: version_retired"],
    ["a removed action", (w) => w.apply({ refund: { tools: ["x"] } }), "denied: unmatched"],
    ["a move to another action", (w) => w.apply(renamed), "denied: unmatched"],
  ])("%s overrules the approval for good", async (_, change, ruling) => {
    const w = await world(ADVISORY);
    await w.rungs.review(await idOf(w.refund({ amount: 10 }, KEYED)), APPROVE);
    await change(w);
    expect(await ruled(w.refund({ amount: 10 }, KEYED))).toBe(ruling);
    await w.apply(ADVISORY);
    expect(await ruled(w.refund({ amount: 10 }, KEYED))).toBe(ruling);
    expect(w.ran).toEqual([]);
  });
});

describe("asking again with another context", () => {
  const VERIFIED = { refund: { start: "advisory", scope: "context.verified" } };
  const customer = (name, verified = true) => ({ context: { name, verified } });

  it("is another call when there is neither key nor run, and each keeps its own answer", async () => {
    const w = await world(VERIFIED);
    const [a, b] = [await idOf(w.refund({}, customer("a"))), await idOf(w.refund({}, customer("b")))];
    await w.rungs.review(a, APPROVE);
    expect(await ruled(w.refund({}, customer("c", false)))).toBe("denied: scope");
    expect((await w.refund({}, customer("b"))).decision).toMatchObject({ id: b, verdict: "hold" });
    expect((await w.refund({}, customer("a"))).decision).toMatchObject({ id: a, verdict: "execute" });
  });

  it.each([[{ key: "k" }], [{ run: "r" }]])(
    "with %o needs any context that it brings to be in scope too",
    async (options) => {
      const w = await world(VERIFIED);
      const approveThenAsk = async (args, again) => {
        const own = { ...options, ...(options.key && { key: `k${args.n}` }) };
        await w.rungs.review(await idOf(w.refund(args, { ...own, ...customer("a") })), APPROVE);
        return (await w.refund(args, { ...own, ...again })).decision;
      };
      expect(await approveThenAsk({ n: 1 }, customer("b"))).toMatchObject({ verdict: "execute", ...customer("a") });
      expect(await approveThenAsk({ n: 2 }, customer("b", false))).toMatchObject({ state: "denied", rule: "scope" });
      expect(await approveThenAsk({ n: 3 }, {})).toMatchObject({ verdict: "execute", ...customer("a") });
      expect(w.ran).toEqual([{ n: 1 }, { n: 3 }]);
    },
  );
});
