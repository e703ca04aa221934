import { describe, expect, it } from "vitest";
import { DAY, QUICK_BAR, world } from "../support/world.js";

const REFUND = { agent: "support", action: "refund" };

describe("versions", () => {
  it("gives the first `start`, and a later one the lowest rung in use, up to `new_version`", async () => {
    const w = await world({ refund: { start: "autonomous" } });
    await w.calls(1, { version: "v1" });
    await w.calls(1, { version: "v2" });
    expect(await w.standing("v1")).toMatchObject({ rung: "autonomous", basis: "granted", registered: true });
    expect(await w.standing("v2")).toMatchObject({ rung: "assisted", basis: "granted", registered: false });

    await w.rungs.demote({ ...REFUND, version: "v2", to: "shadow" });
    await w.calls(1, { version: "v3" });
    expect([await w.rung("v1"), await w.rung("v3")]).toEqual(["autonomous", "shadow"]);
    w.advance(8 * DAY);
    await w.calls(1, { version: "v1" });
    await w.calls(1, { version: "v4" });
    expect(await w.rung("v4")).toBe("assisted");
  });

  it("keeps each version's evidence apart, and asks which to promote", async () => {
    const w = await world();
    await w.judge(await w.calls(18, { version: "v1" }), true);
    await w.judge(await w.calls(18, { version: "v2" }), true);
    await expect(w.rungs.promote(REFUND)).rejects.toThrow(/which version/);
    await w.judge(await w.calls(1, { version: "v1" }), true);
    expect(await w.rungs.promote(REFUND)).toMatchObject({ version: "v1", to: "advisory" });
  });

  it("gives a fresh allowance only to a version that an admin registered", async () => {
    const w = await world();
    await w.rungs.addVersion({ agent: "support", version: "registered" });
    const numbers = [];
    for (const version of ["first", "renamed", "renamed-again", "registered"]) {
      await w.judge(await w.calls(1, { version }), false);
      numbers.push((await w.standing(version)).attempt.number);
    }
    expect(numbers).toEqual([1, 2, 3, 1]);
  });

  it("takes unregistered versions down with any version's demotion", async () => {
    const w = await world({ refund: { start: "autonomous", new_version: "autonomous", audit: 1 } });
    await w.rungs.addVersion({ agent: "support", version: "registered" });
    for (const version of ["first", "spare", "registered"]) await w.calls(1, { version });
    await w.judge(await w.calls(4, { version: "first" }), false);
    expect([await w.rung("spare"), await w.rung("registered")]).toEqual(["assisted", "autonomous"]);
  });

  it("denies a retired version until it is added again", async () => {
    const w = await world({ refund: { start: "autonomous" } });
    const version = { agent: "support", version: "default" };
    await w.rungs.retireVersion(version);
    expect((await w.refund({ amount: 1 })).decision.rule).toBe("version_retired");
    await w.rungs.addVersion(version);
    expect((await w.refund({ amount: 1 })).status).toBe("executed");
  });

  it("refuses a caller that makes up a version for every call", async () => {
    const w = await world({}, { audit: false });
    await Promise.all(Array.from({ length: 500 }, (_, run) => w.calls(1, { version: `run-${run}` })));
    await expect(w.calls(1, { version: "one-more" })).rejects.toMatchObject({ code: "too_large" });
  });
});

describe("a new policy", () => {
  it.each([
    ["the bar", { bar: { ...QUICK_BAR, success: 0.7 } }],
    ["tools", { refund: { tools: ["issue_refund", "issue_credit"] } }],
    ["when", { refund: { when: "args.amount < 50" } }],
    ["scope", { refund: { scope: "args.amount < 50" } }],
  ])("starts a new attempt when it changes %s, and earlier calls no longer count", async (_, policy) => {
    const w = await world();
    await w.judge(await w.calls(10), true);
    const late = await w.calls(30);
    expect((await w.apply(policy)).effects).toEqual([{ ...REFUND, version: "default", effect: "new_attempt" }]);
    await w.judge(late, true);
    expect((await w.standing()).attempt).toMatchObject({ number: 2, good: 0 });
  });

  it("keeps the attempt when it changes only limits, owner, rollback, redact or start", async () => {
    const w = await world({ refund: { limits: [{ max: 500, per: "1d" }] } });
    await w.judge(await w.calls(10), true);
    const refund = { limits: [{ max: 50, per: "1d" }], rollback: "Undo it.", redact: ["card"], start: "autonomous" };
    expect(await w.apply({ refund, agent: { owner: "lead" } })).toMatchObject({ changed: true, effects: [] });
    expect(await w.standing()).toMatchObject({ rung: "shadow", attempt: { number: 1, good: 10 } });
  });

  it("spends nothing on an attempt with no judged unit", async () => {
    const w = await world();
    for (const success of [0.7, 0.75, 0.8]) {
      await w.calls(1);
      await w.apply({ bar: { ...QUICK_BAR, success } });
    }
    expect(await w.standing()).toMatchObject({ attempt: { number: 1 }, next: { reviews_needed: 19 } });
  });

  it("demotes when it lowers the ceiling, and raising it again restores nothing", async () => {
    const w = await world({ refund: { start: "autonomous" } });
    expect((await w.apply({ refund: { ceiling: "advisory" } })).effects).toMatchObject([{ effect: "demoted" }]);
    await w.apply({ refund: { start: "autonomous" } });
    expect(await w.rung()).toBe("advisory");
  });
});

it("flags an action that is parked at assisted", async () => {
  const w = await world({ refund: { start: "assisted" } });
  w.advance(30 * DAY - 1);
  expect((await w.standing()).stale).toBe(false);
  w.advance(1);
  expect((await w.standing()).stale).toBe(true);
});

describe("a change of version name", () => {
  const AUTONOMOUS = { start: "autonomous", new_version: "autonomous", audit: 1 };

  /** One bad unit under each name, after the action's first version. */
  async function failUnder(w, versions) {
    await w.calls(1);
    for (const version of versions) await w.judge(await w.calls(1, { version }), false);
  }

  it("does not outrun demotion", async () => {
    const w = await world({ refund: AUTONOMOUS });
    await failUnder(w, ["a", "b", "c"]);
    const [, receipt] = (await w.rungs.listReceipts({ version: "c" })).items;
    expect(receipt).toMatchObject({ to: "assisted", evidence: { pooled: "versions", incidents: 3, units: 3 } });
    expect((await w.refund({}, { version: "d" })).status).toBe("held");
    expect([await w.rung("a"), await w.rung("default")]).toEqual(["assisted", "autonomous"]);
  });

  it("does not hide bad audits among the calls that were not audited", async () => {
    const w = await world({ refund: { ...AUTONOMOUS, audit: 0 } });
    await w.calls(1);
    await w.calls(100, { version: "a" });
    await w.apply({ refund: AUTONOMOUS });
    await failUnder(w, ["a", "b", "c"]);
    expect(await w.rung("c")).toBe("assisted");
  });

  it("pools neither registered versions nor one version with itself", async () => {
    const w = await world({ refund: AUTONOMOUS });
    for (const version of ["a", "b"]) await w.rungs.addVersion({ agent: "support", version });
    await failUnder(w, ["a", "b", "c", "c", "c"]);
    expect([await w.rung("a"), await w.rung("c")]).toEqual(["autonomous", "autonomous"]);
  });

  it("does not bring a promotion to a run under way", async () => {
    const w = await world({ refund: { new_version: "autonomous" } });
    await w.calls(1, { run: "r" });
    await w.rungs.promote({ ...REFUND, grant: true, to: "autonomous", reason: "pilot" });
    expect((await w.refund({ n: 1 }, { run: "later", version: "v2" })).status).toBe("executed");
    for (const version of ["v2", "v3"])
      expect((await w.refund({ version }, { run: "r", version })).status).toBe("shadowed");
  });

  it.each(["before", "after"])("gains nothing from a version that is retired %s its last call", async (when) => {
    const w = await world({ refund: AUTONOMOUS });
    for (const version of ["v1", "v2"]) await w.calls(1, { version });
    await w.rungs.demote({ ...REFUND, version: "v2", to: "shadow" });
    w.advance(8 * DAY);
    const retire = () => w.rungs.retireVersion({ agent: "support", version: "v1" });
    if (when === "before") await retire();
    await w.calls(1, { version: "v1" });
    const { last_used_at } = await retire();
    expect(last_used_at).toMatch(when === "before" ? "2026-03-02" : "2026-03-10");
    expect((await w.refund({}, { version: "v3" })).status).toBe("shadowed");
  });
});
