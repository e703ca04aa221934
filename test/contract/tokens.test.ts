import { expect, it } from "vitest";
import { refused } from "../gate/helpers.js";
import { DAY, everything, HOUR, world } from "../support/world.js";

it("shows a secret once, and lists each token as active, expired or revoked", async () => {
  const { rungs, advance, clock } = await world();
  const usual = await rungs.createToken({ name: "bot", role: "agent", agents: ["support"] });
  const brief = await rungs.createToken({ name: "guest", role: "auditor", expires_in: 3600 });
  const lasting = await rungs.createToken({ name: "risk", role: "reviewer", expires_in: null });
  expect(usual).toMatchObject({ token: expect.stringMatching(/^rungs_[0-9a-f]{64}$/), created_by: "lead" });
  expect([usual.expires_at, lasting.expires_at]).toEqual([new Date(clock() + 90 * DAY).toISOString(), null]);

  const revoked = await rungs.revokeToken(lasting.id, { reason: "left" });
  advance(HOUR);
  expect(await rungs.revokeToken(lasting.id)).toEqual(revoked);
  const listed = (await everything(rungs.listTokens)).slice(-3);
  expect(listed).toMatchObject([
    { id: usual.id, state: "active", agents: ["support"] },
    { id: brief.id, state: "expired" },
    { id: lasting.id, state: "revoked" },
  ]);
  expect(JSON.stringify(listed)).not.toMatch(/[0-9a-f]{64}/);
  await refused(rungs.revokeToken(usual.token), "not_found", /^(?!.*rungs_)/);
});

it("refuses a token that makes no sense, or that is wider than its maker", async () => {
  const { rungs } = await world();
  for (const input of [
    { role: "agent" },
    { role: "agent", agents: ["support", "billing"] },
    { role: "reviewer", agents: [] },
    { role: "root" },
    { role: "admin", expires_in: 0 },
  ]) {
    await refused(rungs.createToken({ name: "any", ...input }), "invalid_input");
  }
  const confined = { name: "team", role: "admin", agents: ["support"] };
  expect(await rungs.as(confined).getIdentity()).toEqual(confined);
  await refused(rungs.as(confined).createToken({ name: "any", role: "admin" }), "forbidden");
});
