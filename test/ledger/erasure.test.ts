import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { APPROVE, filesHolding, idOf, REFUND, REJECT, refused, ruled } from "../gate/helpers.js";
import { scratchFolder, world } from "../support/world.js";

const RUN = { agent: "support", run: "r" };

async function onDisk(refund, options = {}) {
  const folder = scratchFolder();
  return { ...(await world({ refund }, { db: join(folder, "rungs.db"), ...options })), folder };
}

describe("erasure", () => {
  it("takes every text of a run out of the files, and nothing of another", async () => {
    const w = await onDisk({ start: "advisory" });
    const tool = w.agent.guard("issue_refund", () => "PRIVATE output");
    const options = { run: "r", context: { customer: "PRIVATE context" } };
    const args = { note: "PRIVATE args ".repeat(2000) };
    const edited = await idOf(tool(args, options));
    await w.rungs.review(edited, { ...APPROVE, args: { note: "PRIVATE edit" }, reason: "PRIVATE review" });
    await tool(args, options);
    await w.rungs.recordOutcome(edited, { good: false, reason: "PRIVATE outcome" });
    await w.rungs.compare(edited, { actual: { args: { note: "PRIVATE actual" } } });
    await w.rungs.review(await idOf(tool({ n: 1 }, options)), { ...REJECT, reason: "PRIVATE rejection" });
    await tool({ n: 1 }, { run: "r", key: "PRIVATE key" });
    await w.rungs.recordRunOutcome("r", { agent: "support", good: false, reason: "PRIVATE run" });
    const kept = await idOf(tool({ note: "kept" }, { run: "other" }));
    expect(filesHolding(w.folder, "PRIVATE")).not.toEqual([]);

    const { erased } = await w.rungs.erase(RUN);
    expect(filesHolding(w.folder, "PRIVATE")).toEqual([]);
    expect(await w.rungs.verify()).toMatchObject({ ok: true, erased });
    expect(await w.rungs.getDecision(edited)).toMatchObject({ erased: true, state: "succeeded" });
    expect(JSON.stringify(await w.rungs.listDecisions())).not.toContain("PRIVATE");
    expect((await w.rungs.getDecision(kept)).args).toEqual({ note: "kept" });
    expect(await w.rungs.erase(RUN)).toEqual({ erased: 0, open: 0, open_decisions: [] });
  });

  // `secure_delete` alone fails these: rows that SQLite has moved between pages leave copies behind.
  it.each([
    ["erased runs", {}, (w, { run }) => w.rungs.erase({ agent: "support", run })],
    ["redacted fields", { start: "advisory", redact: ["card"] }, (w, { id }) => w.rungs.review(id, REJECT)],
  ])("leaves no stray copy of %s among 1,500 that come and go", async (_, refund, forget) => {
    const w = await onDisk(refund, { audit: false });
    let seed = 1;
    const random = (below) => {
      seed = (seed * 48271) % 2147483647;
      return seed % below;
    };
    const ask = (run) =>
      w.agent.decide({ tool: "issue_refund", run, args: { card: `<${run}>`.repeat(1 + random(80)) } });
    const live = new Map();
    for (let round = 0; round < 15; round++) {
      const made = await Promise.all(Array.from({ length: 100 }, (_, n) => ask(`r-${round}-${n}`)));
      for (const decision of made) live.set(decision.run, decision);
      const leaving = [...live.values()].filter(() => random(3) === 0);
      await Promise.all(leaving.map((decision) => forget(w, decision)));
      for (const { run } of leaving) live.delete(run);
      const bytes = readdirSync(w.folder).map((name) => readFileSync(join(w.folder, name), "latin1"));
      expect(new Set(bytes.join().match(/(?<=<)r-\d+-\d+(?=>)/g))).toEqual(new Set(live.keys()));
    }
  });

  it("leaves a call that is still open, and names it", async () => {
    const w = await world({ refund: { start: "advisory" } });
    await refused(w.rungs.erase(RUN), "not_found");
    const id = await idOf(w.refund({}, { run: "r" }));
    expect(await w.rungs.erase(RUN)).toEqual({ erased: 0, open: 1, open_decisions: [id] });
  });

  it("keeps standings, receipts, limits, keys and blocks through a rebuild", async () => {
    const w = await world({ refund: { limits: [{ sum: "args.amount", max: 100, per: "24h" }] } });
    const runs = Array.from({ length: 19 }, (_, n) => `run-${n}`);
    for (const run of runs) {
      await w.judge(await w.calls(1, { run }), true);
      await w.agent.endRun(run);
    }
    const receipt = await w.rungs.promote(REFUND);
    const pay = (amount, key) => w.agent.decide({ tool: "issue_refund", args: { amount }, run: "r", key });
    await w.rungs.review((await pay(30, "a")).id, APPROVE);
    await w.agent.reportResult((await pay(30, "a")).id, { status: "unknown" });
    await w.rungs.review((await pay(5, "b")).id, REJECT);
    const readings = async () => [await w.rungs.listStandings(), await w.rungs.listReceipts()];
    const before = await readings();

    for (const run of [...runs, "r"]) await w.rungs.erase({ agent: "support", run });
    await w.rungs.rebuild();
    expect(await readings()).toEqual(before);
    expect((await w.rungs.recomputeReceipt(receipt.id)).ok).toBe(true);
    const rules = [await pay(30, "a"), await pay(30, "c"), await pay(5, "d")].map(({ rule }) => rule);
    expect(rules).toEqual(["already_released", "unknown_outcome", "rejected"]);
    expect(await ruled(w.refund({ amount: 71 }))).toBe("denied: limit");
    expect(await ruled(w.refund({ amount: 70 }))).toBe("held: rung");
  });
});
