import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { postgresDb } from "./postgres.js";
import { DOORS } from "./server.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A bar on which only the evidence decides. */
export const QUICK_BAR = { settle: "0s", cycles: 0, min_review: "0s" };

/** The contract suite runs once for each pair of these. Other tests get `open` on SQLite. */
export const { RUNGS_TEST_DOOR: DOOR = "open", RUNGS_TEST_STORE: STORE = "sqlite" } = process.env;

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "rungs-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** One agent, `support`, with the action `refund` over the tool `issue_refund`, and whatever else is given. */
export function policyText({ refund = {}, actions = {}, agent = {}, bar = QUICK_BAR } = {}) {
  const all = { refund: { tools: ["issue_refund"], effect: "irreversible", ...refund }, ...actions };
  return stringify({ version: 1, bars: { default: bar }, agents: { support: { ...agent, actions: all } } });
}

/**
 * A real ledger on a clock that the test moves. When the test ends, the ledger must verify, receipts included, and a
 * rebuild must change nothing that can be read.
 */
export async function world(
  policy = {},
  { db = STORE === "postgres" ? postgresDb() : ":memory:", door = DOOR, audit = true } = {},
) {
  let now = Date.parse("2026-03-02T09:00:00Z");
  const clock = () => now;
  const rungs = await DOORS[door]({ db, clock, identity: { name: "lead", role: "admin" } });
  onTestFinished(async () => {
    try {
      if (audit) await expectSound(rungs);
    } finally {
      await rungs.close();
    }
  });
  const apply = (next) => rungs.applyPolicy({ text: policyText(next) });
  await apply(policy);

  const agent = rungs.agent("support");
  const ran = [];
  const refund = agent.guard("issue_refund", (args) => {
    ran.push(args);
    return "refunded";
  });
  const standing = async (version = "default", action = "refund") =>
    (await rungs.listStandings({ agent: "support", action })).items.find((each) => each.version === version);
  let serial = 0;

  return {
    rungs,
    db,
    agent,
    refund,
    ran,
    apply,
    standing,
    clock,
    advance: (ms) => {
      now += ms;
    },
    rung: async (version) => (await standing(version)).rung,
    /** Makes distinct calls, each a unit of its own unless `options` gives a run, and returns their ids. */
    async calls(count, options = {}) {
      const asks = Array.from({ length: count }, () =>
        agent.decide({ tool: "issue_refund", args: { amount: 1, serial: serial++ }, ...options }),
      );
      const decisions = await Promise.all(asks);
      const released = decisions.filter(({ verdict }) => verdict === "execute");
      await Promise.all(released.map(({ id }) => agent.reportResult(id, { status: "succeeded" })));
      return decisions.map(({ id }) => id);
    },
    judge: (ids, good) => rungs.recordOutcomes(ids.map((id) => ({ id, good }))),
  };
}

export async function everything(list, query = {}) {
  const items = [];
  for (let after: string | null | undefined; after !== null; ) {
    const page = await list({ ...query, after, limit: 1000 });
    items.push(...page.items);
    after = page.next;
  }
  return items;
}

export async function expectSound(rungs) {
  const readAll = async () => ({
    standings: await everything(rungs.listStandings),
    decisions: await everything(rungs.listDecisions),
    receipts: await everything(rungs.listReceipts),
    plans: await everything(rungs.listPlans),
    runs: await everything(rungs.listRuns),
    results: await everything(rungs.listBoardResults),
    evaluators: await everything(rungs.listEvaluators),
    traces: await everything(rungs.listTraces),
    failures: await everything(rungs.listFailureModes),
    reviewers: await everything(rungs.listReviewers),
    cycles: await everything(rungs.listEvalCycles),
    items: await everything(rungs.listEvalItems),
    challenges: await everything(rungs.listChallenges),
    checkpointed: await everything(rungs.listCheckpointedRuns),
    stops: await rungs.listStops(),
    versions: await rungs.listVersions(),
  });
  const before = await readAll();
  expect(await rungs.verify()).toMatchObject({ ok: true, first_bad: null, receipts: before.receipts.length });
  await rungs.rebuild();
  expect(await readAll()).toEqual(before);
}
