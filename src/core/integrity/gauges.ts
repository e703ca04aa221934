import { RUNGS } from "../../api/common.js";
import { joinKey } from "../../ledger/events.js";
import type { View } from "../../store/transaction.js";
import { authorize } from "../access/roles.js";
import { DECISIONS, QUEUES } from "../decisions/tables.js";
import { governing } from "../policies/current.js";
import type { Session } from "../session.js";
import { STANDINGS } from "../standings/tables.js";
import { stopsInForce } from "../stops/table.js";

/** The state of the whole ledger in a few numbers, the same on every server. */
export interface LedgerGauges {
  events: number;
  stops: number;
  queues: { state: string; count: number; oldest_seconds: number }[];
  rungs: { agent: string; action: string; level: number }[];
}

export async function readGauges({ store, identity }: Session): Promise<LedgerGauges> {
  authorize(identity, "verify the ledger", null);
  return store.read(async (view) => ({
    events: view.head.seq,
    stops: (await stopsInForce(view)).length,
    queues: await Promise.all(QUEUES.map((state) => queueOf(view, state))),
    rungs: await latestRungs(view),
  }));
}

async function queueOf(view: View, state: string): Promise<LedgerGauges["queues"][number]> {
  const sql = "SELECT count(*) AS count FROM decisions WHERE queue = ?";
  const [size] = await view.connection.query<{ count: number }>(sql, [state]);
  const [oldest] = await view.rows.find(DECISIONS, "queue = ? ORDER BY key LIMIT 1", [state]);
  return { state, count: size?.count ?? 0, oldest_seconds: oldest ? (view.now - oldest.time) / 1000 : 0 };
}

async function latestRungs(view: View): Promise<LedgerGauges["rungs"]> {
  const latest = new Map<string, LedgerGauges["rungs"][number]>();
  for (const row of (await view.rows.find(STANDINGS, "1 = 1")).sort((a, b) => a.used_at - b.used_at)) {
    const { agent, action, step } = row;
    if (await governing(view, row))
      latest.set(joinKey(agent, action), { agent, action, level: RUNGS.indexOf(step.rung) });
  }
  return [...latest.values()];
}
