import { describe, expect, it } from "vitest";
import { QUICK_BAR, SECOND, world } from "../support/world.js";

describe("an answer at the agent's own prompt", () => {
  const refund = { start: "advisory", limits: [{ max: 1, per: "24h" }] };
  const call = { tool: "issue_refund", args: { amount: 1 }, key: "1" };

  it.each([true, false])("records that the tool ran and gives no leave, with inferred_reviews: %s", async (counts) => {
    const w = await world({ refund, agent: { inferred_reviews: counts } });
    const { id } = await w.agent.decide(call);
    for (const _ of ["once", "again"]) {
      expect(await w.agent.reportAnswer(id, { answer: "approve" })).toMatchObject({
        state: "released",
        rule: "own_prompt",
        review: { inferred: true },
      });
    }
    expect((await w.agent.decide(call)).rule).toBe("already_released");
    expect((await w.agent.decide({ ...call, key: "2" })).rule).toBe("limit");
    expect((await w.agent.reportResult(id, { status: "succeeded" })).state).toBe("succeeded");
    expect((await w.standing()).attempt).toMatchObject(counts ? { good: 1 } : { good: 0, unjudged: 1 });
    expect((await w.rungs.listReviewers()).items).toEqual([]);
  });

  it("counts a refusal as bad and a reflex as nothing, and overrules no reviewer", async () => {
    const policy = {
      refund: { start: "advisory" },
      agent: { inferred_reviews: true },
      bar: { ...QUICK_BAR, min_review: "2s" },
    };
    const w = await world(policy);
    const [refused, quick, rejected, approved, named] = await w.calls(5);
    w.advance(10 * SECOND);
    await w.agent.reportAnswer(refused, { answer: "reject" });
    await w.agent.reportAnswer(quick, { answer: "approve", review_seconds: 1 });
    expect((await w.standing()).attempt).toMatchObject({ good: 0, bad: 1 });

    await w.rungs.review(rejected, { answer: "reject" });
    await expect(w.agent.reportAnswer(rejected, { answer: "approve" })).rejects.toMatchObject({ code: "conflict" });
    await w.rungs.review(approved, { answer: "approve" });
    expect(await w.agent.reportAnswer(approved, { answer: "approve" })).toMatchObject({
      state: "released",
      review: { by: "lead" },
    });
    await w.apply({ ...policy, refund: { start: "advisory", approvers: 2 } });
    await expect(w.agent.reportAnswer(named, { answer: "approve" })).rejects.toMatchObject({ code: "forbidden" });
  });
});

it("starts a new attempt when a tool's definition changes, and only then", async () => {
  const w = await world();
  const described = async (definition, source = "shop") =>
    (await w.agent.describeTools({ source, tools: [{ name: "issue_refund", definition }] })).changed;
  expect(await described({ description: "Refunds", schema: {} })).toEqual([]);
  await w.judge(await w.calls(3), true);
  expect(await described({ schema: {}, description: "Refunds" })).toEqual([]);
  expect(await described({ description: "Another server's" }, "bank")).toEqual([]);
  expect((await w.standing()).attempt).toMatchObject({ number: 1, good: 3 });
  expect(await described({ description: "Refunds twice", schema: {} })).toEqual(["issue_refund"]);
  expect((await w.standing()).attempt).toMatchObject({ number: 2, good: 0 });
});
