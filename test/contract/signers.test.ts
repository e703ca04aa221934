import { expect, it } from "vitest";
import { REFUND, refused } from "../gate/helpers.js";
import { DAY, everything, QUICK_BAR, world } from "../support/world.js";

const GRANT = { ...REFUND, grant: true, to: "advisory", reason: "pilot" };

async function earned(signers) {
  const w = await world({ refund: { signers } });
  await w.judge(await w.calls(19), true);
  const sign = (name, role, input = REFUND) => w.rungs.as({ name, role }).signPromotion(input);
  return { ...w, sign };
}

it("promotes on the second signature, and the receipt names both and recomputes", async () => {
  const { rungs, sign, standing } = await earned(2);
  await refused(rungs.promote(REFUND), "conflict", /1 further signer/);
  expect((await standing()).signatures).toEqual([]);
  await refused(sign("risk", "reviewer"), "forbidden", /Only an admin/);

  expect(await sign("owner", "admin")).toMatchObject({ signed_by: ["owner"], needed: 1, receipt: null });
  expect(await sign("owner", "admin")).toMatchObject({ signed_by: ["owner"], needed: 1, receipt: null });
  expect(await standing()).toMatchObject({ rung: "shadow", signatures: [{ by: "owner", to: "advisory" }] });

  const receipt = await rungs.promote(REFUND);
  expect(receipt).toMatchObject({ to: "advisory", basis: "earned", by: "lead", signed_by: ["owner", "lead"] });
  expect(await rungs.recomputeReceipt(receipt.id)).toMatchObject({ ok: true, problems: [] });
  expect(await standing()).toMatchObject({ rung: "advisory", signatures: [] });
});

it("lets named reviewers sign what was earned, and nobody else, and never a grant", async () => {
  const { rungs, sign } = await earned({ count: 2, names: ["risk", "finance"] });
  await refused(rungs.signPromotion(REFUND), "forbidden");
  await refused(sign("intern", "reviewer"), "forbidden");
  await refused(sign("risk", "evaluator"), "forbidden");
  await refused(sign("risk", "reviewer", GRANT), "forbidden");
  await sign("risk", "reviewer");
  expect((await sign("finance", "reviewer")).receipt.signed_by).toEqual(["risk", "finance"]);
});

it("takes the same signatures for a grant, and counts none that was for something else", async () => {
  const { rungs, sign } = await earned(2);
  await sign("owner", "admin");
  await sign("deputy", "admin", { ...GRANT, to: "autonomous" });
  expect(await rungs.signPromotion(GRANT)).toMatchObject({ signed_by: ["lead"], receipt: null });
  const { receipt } = await sign("owner", "admin", GRANT);
  expect(receipt).toMatchObject({ to: "advisory", basis: "granted", signed_by: ["lead", "owner"] });
});

it("lets a signature lapse after a week", async () => {
  const { rungs, sign, standing, advance } = await earned(2);
  await sign("owner", "admin");
  advance(7 * DAY - 1);
  expect((await standing()).signatures).toHaveLength(1);
  advance(1);
  expect(await rungs.signPromotion(REFUND)).toMatchObject({ signed_by: ["lead"], receipt: null });
});

it("clears the signatures when a new attempt starts", async () => {
  const { rungs, sign, standing, apply, judge, calls } = await earned(2);
  await sign("owner", "admin");
  await apply({ refund: { signers: 2 }, bar: { ...QUICK_BAR, confidence: 0.9 } });
  await judge(await calls(40), true);
  expect(await standing()).toMatchObject({ signatures: [], next: { ready: true } });
  expect(await rungs.signPromotion(REFUND)).toMatchObject({ signed_by: ["lead"], receipt: null });
});

it("checks the evidence again at the last signature", async () => {
  const { rungs, sign, judge } = await earned(2);
  await sign("owner", "admin");
  await judge([(await rungs.listDecisions()).items[0].id], false);
  await refused(rungs.signPromotion(REFUND), "not_earned");
});

it("says once that a promotion is ready", async () => {
  const { rungs, judge, calls } = await world();
  const announced = async () => (await everything(rungs.listEvents)).filter(({ type }) => type === "promotion.ready");
  await judge(await calls(18), true);
  expect(await announced()).toEqual([]);
  await judge(await calls(1), true);
  await judge(await calls(2), true);
  expect(await announced()).toMatchObject([{ ...REFUND, version: "default" }]);
});
