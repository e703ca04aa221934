import { describe, expect, it } from "vitest";
import { policyText, world } from "../support/world.js";
import { APPROVE, REFUND, refused } from "./helpers.js";

const ADVISORY = { refund: { start: "advisory" } };
const READERS = ["reviewer", "evaluator", "auditor"];
const JUDGES = ["reviewer", "evaluator"];
const V2 = { agent: "support", version: "v2" };

/** Each operation, and who besides an admin may do it. */
const OPERATIONS = {
  decide: [["agent"], (as) => as.agent("support").decide({ tool: "issue_refund", args: {} })],
  getDecision: [["agent", ...READERS], (as, id) => as.getDecision(id)],
  listDecisions: [READERS, (as) => as.listDecisions()],
  listStandings: [READERS, (as) => as.listStandings()],
  listReceipts: [READERS, (as) => as.listReceipts()],
  getReceipt: [READERS, (as) => as.getReceipt("none")],
  recomputeReceipt: [READERS, (as) => as.recomputeReceipt("none")],
  listRuns: [READERS, (as) => as.listRuns()],
  getRun: [READERS, (as) => as.getRun("support", "r")],
  listStops: [READERS, (as) => as.listStops()],
  listVersions: [READERS, (as) => as.listVersions()],
  getPolicy: [READERS, (as) => as.getPolicy()],
  review: [["reviewer"], (as, id) => as.review(id, APPROVE)],
  settle: [["reviewer"], (as, id) => as.settle(id, { status: "failed" })],
  recordOutcome: [JUDGES, (as, id) => as.recordOutcome(id, { good: true })],
  recordOutcomes: [JUDGES, (as, id) => as.recordOutcomes([{ id, good: true }])],
  compare: [JUDGES, (as, id) => as.compare(id, { actual: null })],
  recordRunOutcome: [JUDGES, (as) => as.recordRunOutcome("r", { agent: "support", good: true })],
  closeCycle: [JUDGES, (as) => as.closeCycle("support", "week-1")],
  stop: [["reviewer"], (as) => as.stop(REFUND)],
  demote: [["reviewer"], (as) => as.demote(REFUND)],
  verify: [["auditor"], (as) => as.verify()],
  signCheckpoint: [["auditor"], (as) => as.signCheckpoint()],
  exportEvents: [["auditor"], (as) => as.exportEvents()],
  eraseExpired: [[], (as) => as.eraseExpired()],
  resume: [[], (as) => as.resume(REFUND)],
  promote: [[], (as) => as.promote(REFUND)],
  addVersion: [[], (as) => as.addVersion(V2)],
  retireVersion: [[], (as) => as.retireVersion(V2)],
  applyPolicy: [[], (as) => as.applyPolicy({ text: policyText() })],
  erase: [[], (as) => as.erase({ agent: "support", run: "r" })],
};

describe("roles", () => {
  it.each(["agent", ...READERS, "admin"])("%s may do what its role allows, and no more", async (role) => {
    const w = await world(ADVISORY);
    const [id] = await w.calls(1, { run: "r" });
    const handle = w.rungs.as({ name: role, role, agents: role === "agent" ? ["support"] : undefined });
    const [allowed, expected] = [[], []];
    for (const [name, [roles, act]] of Object.entries(OPERATIONS)) {
      const error = await (async () => void (await act(handle, id)))().catch((thrown) => thrown);
      if (error) expect(error.name, name).toBe("RungsError");
      if (error?.code !== "forbidden") allowed.push(name);
      if (role === "admin" || roles.includes(role)) expected.push(name);
    }
    expect(allowed).toEqual(expected);
  });

  it("shows an agent no evidence, even through an admin's handle", async () => {
    const w = await world(ADVISORY);
    const [id] = await w.calls(1, { run: "r" });
    await w.rungs.recordRunOutcome("r", { agent: "support", good: false });
    expect(await w.rungs.getDecision(id)).toHaveProperty("evidence");
    expect(await w.agent.getDecision(id)).not.toHaveProperty("evidence");
    expect(await w.agent.endRun("r")).not.toHaveProperty("outcome");
  });

  it("keeps an identity to its agents", async () => {
    const w = await world(ADVISORY);
    const [id] = await w.calls(1);
    const outsider = w.rungs.as({ name: "outsider", role: "admin", agents: ["billing"] });
    await refused(outsider.review(id, APPROVE), "not_found");
    await refused(w.rungs.agent("billing").getDecision(id), "not_found");
    await refused(w.rungs.agent("billing").reportResult(id, { status: "failed" }), "not_found");
    await refused(outsider.stop(), "forbidden");
    expect((await outsider.listDecisions()).items).toEqual([]);
    await refused((async () => outsider.agent("support").endRun("r"))(), "forbidden", /only on billing/);
    expect(outsider).not.toHaveProperty("as");
    await refused(
      (async () => w.rungs.as({ name: "bot", role: "agent" }).getIdentity())(),
      "invalid_input",
      /exactly one name in `agents`/,
    );
  });
});
