import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { everything, expectSound, scratchFolder } from "../support/world.js";
import { inProcesses, ledgerFile, opened, startWorker } from "./helpers.js";

describe("several processes on one file", () => {
  it("run each approved call once when four race to claim it", async () => {
    const numbers = Array.from({ length: 25 }, (_, n) => n);
    const db = await ledgerFile({ refund: { start: "advisory" } }, async (rungs) => {
      const approve = async (n) => {
        const { id } = await rungs.agent("support").decide({ tool: "issue_refund", args: { n }, key: `${n}` });
        await rungs.review(id, { answer: "approve" });
      };
      await Promise.all(numbers.map(approve));
    });
    const said = await inProcesses(4, "claim", db);
    expect(said.map(({ ran }) => ran).sort((a, b) => a - b)).toEqual(numbers);
    await expectSound(await opened(db));
  });

  it("append to one chain, and share one limit", async () => {
    const db = await ledgerFile({ refund: { start: "autonomous", limits: [{ max: 100, per: "1h" }] } });
    const said = await inProcesses(3, "append", db);
    expect(said).toHaveLength(180);
    expect(said.filter(({ verdict }) => verdict === "execute")).toHaveLength(100);
    const rungs = await opened(db);
    expect((await everything(rungs.listDecisions)).map(({ id }) => id)).toEqual(said.map(({ id }) => id).sort());
    await expectSound(rungs);
  });

  it("create one ledger when several connections find none", async () => {
    const db = join(scratchFolder(), "new/rungs.db");
    const handles = await Promise.all([1, 2, 3, 4].map(() => opened(db)));
    await Promise.all(handles.map((rungs) => rungs.stop()));
    expect(await handles[0].verify()).toMatchObject({ ok: true, events: 4 });
  });

  it("obey at once a stop or demotion made through another connection", async () => {
    const db = await ledgerFile();
    const [agent, other] = [(await opened(db)).agent("support"), await opened(db)];
    const verdict = async () => (await agent.decide({ tool: "issue_refund", args: {} })).verdict;
    expect(await verdict()).toBe("execute");
    await other.demote({ agent: "support", action: "refund" });
    expect(await verdict()).toBe("hold");
    await other.stop();
    expect(await verdict()).toBe("deny");
  });
});

describe("kill -9 under load", () => {
  it("loses no verdict that was answered, and releases none again", async () => {
    const db = await ledgerFile({ refund: { start: "autonomous", approve_if: "args.lane < 3" } });
    const answered = [];
    for (const count of [1, 60, 150]) {
      const worker = startWorker("load", db);
      await worker.ready;
      worker.go();
      await vi.waitUntil(() => worker.said.length >= count, { interval: 1, timeout: 60_000 });
      worker.child.kill("SIGKILL");
      expect(await worker.ended).toEqual([null, "SIGKILL"]);
      answered.push(...worker.said);
    }

    const rungs = await opened(db);
    const stored = new Map((await everything(rungs.listDecisions)).map(({ id, verdict }) => [id, verdict]));
    expect(answered.filter(({ id, verdict }) => stored.get(id) !== verdict)).toEqual([]);
    const again = await Promise.all(answered.map(({ call }) => rungs.agent("support").decide(call)));
    expect(again.filter(({ verdict }) => verdict === "execute")).toEqual([]);
    await expectSound(rungs);
  });
});
