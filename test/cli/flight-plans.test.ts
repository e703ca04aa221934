import { join } from "node:path";
import { expect, it } from "vitest";
import { workspace } from "../support/cli.js";
import { world } from "../support/world.js";

it("shows a plan's bounds as text, and answers it", async () => {
  const cli = workspace();
  const db = join(cli.dir, "rungs.db");
  const w = await world({ refund: { start: "assisted" } }, { db });
  w.advance(Date.now() - w.clock());
  const steps = [{ tool: "issue_refund", args: { amount: { max: 5, sum: 9 }, note: { any: true } } }];
  const { id } = await w.agent.proposePlan({ run: "r", summary: "Refund\u001b[2J", steps });
  const shown = await cli.text("flight-plans", "--db", db);
  expect(shown).toMatch(/amount: 0 to 5, and 9 in all\s+note: ANYTHING/);
  expect(shown).not.toContain("\u001b");
  expect(await cli.refusal("flight-plans", "--agent", "other", "approve", id, "--db", db)).toContain("--agent is for");
  expect(await cli.json("flight-plans", "approve", id, "--db", db)).toMatchObject({ state: "approved" });
  expect(await cli.text("flight-plans", "revoke", id, "--db", db)).toContain("is revoked");
});
