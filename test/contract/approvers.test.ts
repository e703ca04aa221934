import { expect, it } from "vitest";
import { APPROVE, idOf, REJECT, refused, ruled } from "../gate/helpers.js";
import { world } from "../support/world.js";

const KEY = { run: "ticket", key: "call-1" };

async function held(refund, args = { amount: 500 }) {
  const w = await world({ refund: { start: "advisory", ...refund } });
  const ask = () => w.refund(args, KEY);
  const id = await idOf(ask());
  const answer = (name, review = APPROVE) => w.rungs.as({ name, role: "reviewer" }).review(id, review);
  return { ...w, id, ask, answer };
}

it("releases a call only when two different people have approved it", async () => {
  const { ask, answer, ran, standing } = await held({ approvers: 2 });
  expect(await answer("risk", { ...APPROVE, reason: "within terms" })).toMatchObject({
    state: "held",
    review: null,
    approvers: { count: 2, names: null },
    approvals: [{ by: "risk", args: null, reason: "within terms" }],
    evidence: { good: null },
  });
  expect((await ask()).status).toBe("held");
  // Through a server, each answer here is made with a new token.
  await refused(answer("risk"), "conflict", /risk has already approved .* 1 more/);
  expect((await ask()).status).toBe("held");

  expect(await answer("finance")).toMatchObject({ state: "approved", review: { by: "finance" } });
  expect((await ask()).decision.reason).toMatch(/risk and finance/);
  expect(await ruled(ask())).toBe("denied: already_released");
  expect(ran).toEqual([{ amount: 500 }]);
  expect((await standing()).lifetime.calls).toEqual({ total: 1, good: 1, bad: 0 });
});

it("counts only the people named, and an admin is no exception", async () => {
  const { rungs, id, ask, answer } = await held({ approvers: { count: 2, names: ["risk", "finance", "legal"] } });
  await refused(answer("intern"), "forbidden", /Only .*risk.* may approve/);
  await refused(rungs.review(id, APPROVE), "forbidden");
  await Promise.all([answer("legal"), answer("risk")]);
  expect(await ruled(ask())).toBe("executed: approval");
});

it("lets any reviewer reject, whatever was approved before", async () => {
  const { ask, answer, ran } = await held({ approvers: { count: 2, names: ["risk", "finance"] } });
  await answer("risk");
  expect(await answer("intern", REJECT)).toMatchObject({ state: "rejected", review: { by: "intern" } });
  await refused(answer("finance"), "conflict");
  expect(await ruled(ask())).toBe("denied: rejected");
  expect(ran).toEqual([]);
});

it("counts approvals together only if they are for the same arguments", async () => {
  const { ask, answer, ran } = await held({ approvers: 2 });
  await answer("risk", { ...APPROVE, args: { amount: 50 } });
  await answer("finance");
  const third = await answer("legal", { ...APPROVE, args: { amount: 60 } });
  expect(third).toMatchObject({ state: "held", args: { amount: 500 } });
  expect(third.approvals.map(({ args }) => args)).toEqual([{ amount: 50 }, null, { amount: 60 }]);

  expect(await answer("finance", { ...APPROVE, args: { amount: 50 } })).toMatchObject({ state: "approved" });
  await ask();
  expect(ran).toEqual([{ amount: 50 }]);
});

it("withdraws a person's approval when they approve other arguments", async () => {
  const { answer } = await held({ approvers: 2 });
  await answer("risk");
  await answer("risk", { ...APPROVE, args: { amount: 50 } });
  expect((await answer("finance")).state).toBe("held");
});

it("shows no approver a redacted field, and runs the edit with its real value", async () => {
  const args = { amount: 500, card: "4111-secret" };
  const { rungs, id, ask, answer, ran } = await held({ approvers: 2, redact: ["card"] }, args);
  const edit = { ...(await rungs.getDecision(id)).args, amount: 50 };
  const first = await answer("risk", { ...APPROVE, args: edit });
  const second = await answer("finance", { ...APPROVE, args: first.approvals[0].args });
  expect(second.state).toBe("approved");
  expect(JSON.stringify([first, second])).not.toContain("4111");
  await ask();
  expect(ran).toEqual([{ amount: 50, card: "4111-secret" }]);
});

it("does not take two edits for one when they differ only in a redacted field", async () => {
  const { answer } = await held({ approvers: 2, redact: ["card"] }, { amount: 500, card: "4111" });
  await answer("risk", { ...APPROVE, args: { amount: 500, card: "5222" } });
  expect((await answer("finance", { ...APPROVE, args: { amount: 500, card: "6333" } })).state).toBe("held");
});

it.each([2, { names: ["finance"] }])("denies an approved call if the policy then asks for %j", async (approvers) => {
  const { apply, ask, answer, ran } = await held({});
  await answer("risk");
  await apply({ refund: { start: "advisory", approvers } });
  expect(await ruled(ask())).toBe("denied: approvers");
  expect(ran).toEqual([]);
});

it("takes a second spelling of one name for the same person", async () => {
  const { ask, answer } = await held({ approvers: 2 });
  await answer("Risk Desk");
  await refused(answer("risk  desk"), "conflict", /already approved/);
  expect((await ask()).status).toBe("held");
});
