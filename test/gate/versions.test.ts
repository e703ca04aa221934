import { describe, expect, it } from "vitest";
import { world } from "../support/world.js";

/** `v1` is the incumbent, and `v2` a challenger at shadow. */
async function versions(start, { challenge = true } = {}) {
  const w = await world({ refund: { start } });
  await w.calls(1, { version: "v1" });
  if (challenge) await w.rungs.openChallenge({ agent: "support", action: "refund", challenger: "v2" });
  const ask = (version, more) => w.agent.decide({ tool: "issue_refund", args: { amount: 5 }, version, ...more });
  return { ...w, ask };
}

describe.each([[{ run: "ticket" }], [{ key: "step" }], [{ context: { ticket: 1 } }]])(
  "identical calls with %j",
  (same) => {
    it("do not release a version at shadow on another's approval", async () => {
      const w = await versions("assisted");
      const { id } = await w.ask("v1", same);
      await w.rungs.review(id, { answer: "approve" });
      await expect(w.ask("v2", same)).rejects.toMatchObject({
        code: "conflict",
        message: expect.stringContaining("a run of their own"),
      });
      expect(await w.ask("v1", same)).toMatchObject({ id, verdict: "execute" });
    });

    it("do not answer the incumbent with a shadowed decision", async () => {
      const w = await versions("autonomous");
      expect((await w.ask("v2", same)).verdict).toBe("shadow");
      expect(await w.ask("v1", same)).toMatchObject({ version: "v1", verdict: "execute" });
    });

    it("resume a hold after an upgrade", async () => {
      const w = await versions("assisted", { challenge: false });
      const { id } = await w.ask("v1", same);
      await w.rungs.review(id, { answer: "approve" });
      expect(await w.ask("v3", same)).toMatchObject({ id, verdict: "execute" });
    });
  },
);

it.each([[{}], [{ key: "own" }]])("releases once, when a shadow call with %j comes before the retry", async (more) => {
  const w = await versions("autonomous");
  const { id } = await w.ask("v1", { run: "ticket" });
  expect((await w.ask("v2", { run: "ticket", ...more })).verdict).not.toBe("execute");
  expect(await w.ask("v1", { run: "ticket" })).toMatchObject({ id, rule: "already_released" });
});
