import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "rungs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { postgresDb } from "../support/postgres.js";
import { policyText, STORE, scratchFolder, world } from "../support/world.js";

const PAY = { tools: ["issue_refund"], effect: "irreversible", start: "autonomous" };
const LIMITED = { ...PAY, limits: [{ max: 1, per: "24h" }] };

const apply = (w, actions, agent = "support") =>
  w.rungs.applyPolicy({ text: stringify({ version: 1, agents: { [agent]: { actions } } }) });
const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe("applying a policy", () => {
  it("reports a rename that escapes a cap and a spent limit", async () => {
    const w = await world({ refund: LIMITED });
    const [id] = await w.calls(1);
    await w.rungs.recordOutcome(id, { good: false, critical: true });
    const { effects, warnings } = await apply(w, { pay: { ...LIMITED, tools: ["issue_*"] } });
    expect(effects).toMatchObject([
      { action: "pay", effect: "started", rung: "autonomous" },
      { action: "refund", effect: "removed", rung: "advisory" },
    ]);
    expect(warnings).toMatchObject([
      {
        action: "pay",
        code: "rung_raised",
        message: expect.stringContaining("rungs demote support pay --to advisory"),
      },
      { action: "pay", code: "limit_reset", message: expect.stringContaining("1 call per") },
    ]);
  });

  it("sees a rename in two steps, or of the agent, and warns only once", async () => {
    const w = await world();
    const other = { tools: ["get_order"], effect: "read" };
    expect(codes(await apply(w, { other }))).toEqual([]);
    expect(codes(await apply(w, { other, pay: PAY }))).toEqual(["rung_raised"]);
    expect(codes(await apply(w, { pay: PAY }))).toEqual([]);
    expect(codes(await apply(w, { pay: PAY }, "desk"))).toContain("rung_raised");
  });

  it("has no warning for a rename that gains nothing", async () => {
    expect(codes(await apply(await world({ refund: PAY }), { pay: PAY }))).toEqual([]);
  });

  it("reports a limit that starts from zero, but not one that keeps its count", async () => {
    const w = await world({ refund: LIMITED });
    await w.calls(1);
    const limited = (...limits) => w.apply({ refund: { ...PAY, limits } });
    expect(codes(await limited({ max: 5, per: "1h" }))).toEqual([]);
    expect(codes(await limited({ sum: "args.amount", max: 5, per: "1h" }))).toEqual(["limit_reset"]);
    expect(codes(await limited({ max: 5, per: "1h" }))).toEqual([]);
  });

  it("says that an edited start moves nothing, and what does", async () => {
    const w = await world({ refund: { start: "advisory" } });
    for (const [start, command] of [
      ["assisted", "--grant --to assisted"],
      ["shadow", "demote support refund --to shadow"],
    ]) {
      expect((await w.apply({ refund: { start } })).warnings).toMatchObject([
        { code: "start_ignored", message: expect.stringContaining(command) },
      ]);
    }
    expect(codes(await w.apply({ refund: { start: "advisory" } }))).toEqual([]);
  });
});

describe("the policy file of a starting process", () => {
  const capped = (max) => policyText({ refund: { limits: [{ max, per: "24h" }] } });

  function starter() {
    const folder = scratchFolder();
    const db = STORE === "postgres" ? postgresDb() : join(folder, "rungs.db");
    const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warned.mockRestore());
    async function start(text) {
      const policy = join(folder, "rungs.yaml");
      writeFileSync(policy, text);
      const rungs = await open({ db, policy });
      onTestFinished(() => rungs.close());
      return rungs;
    }
    return { start, warned };
  }

  it("does not undo a policy that was applied since, though a new file replaces it", async () => {
    const { start, warned } = starter();
    const first = await start(capped(100));
    await first.applyPolicy({ text: capped(1) });
    await first.rebuild();
    expect(await (await start(capped(100))).getPolicy()).toMatchObject({ policy_version: 2, text: capped(1) });
    expect(warned.mock.calls).toEqual([
      [expect.stringMatching(/version 1, .* version 2 .*rungs apply/), { type: "RungsWarning", code: "stale_policy" }],
    ]);
    expect(await (await start(capped(50))).getPolicy()).toMatchObject({ policy_version: 3, text: capped(50) });
  });

  it("is refused when it is faulty, by a new ledger and by one that has a policy", async () => {
    const { start } = starter();
    await expect(start("version: 1\nagents: 7")).rejects.toMatchObject({ code: "invalid_policy" });
    await start(capped(100));
    await expect(start(`${capped(100)}\nnonsense`)).rejects.toMatchObject({ code: "invalid_policy" });
    expect(await (await start(capped(100))).getPolicy()).toMatchObject({ policy_version: 1, text: capped(100) });
  });

  it("rolls back a policy that another start applied, and passes on the warnings of applying", async () => {
    const { start, warned } = starter();
    await start(capped(100));
    await start(capped(1));
    await (await start(capped(100))).rebuild();
    expect((await (await start(capped(1))).getPolicy()).policy_version).toBe(4);
    expect(warned).not.toHaveBeenCalled();
    await start(policyText({ refund: { start: "autonomous" } }));
    expect(warned.mock.calls).toMatchObject([[expect.any(String), { code: "start_ignored" }]]);
  });
});
