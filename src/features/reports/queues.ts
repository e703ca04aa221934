import type { QueueSizes } from "../../api/reports.js";
import { authorize, visibleTo } from "../../core/access/roles.js";
import { AWAITING_OUTCOME, DECISIONS } from "../../core/decisions/tables.js";
import { PLANS } from "../../core/plans/tables.js";
import { OPEN_HANDOFF, RUNS } from "../../core/runs/table.js";
import type { Session } from "../../core/session.js";
import { countRows } from "../../store/paging.js";
import type { Table } from "../../store/table.js";

const COUNTED_UP_TO = 100_000;

export async function getQueueSizes({ store, identity }: Session): Promise<QueueSizes> {
  authorize(identity, "read evidence");
  return store.read(async ({ connection }) => {
    const count = (table: Table<unknown>, where: string): Promise<number> =>
      countRows(connection, table, [[where], visibleTo(identity)], COUNTED_UP_TO);
    return {
      held: await count(DECISIONS, `queue = 'held'${identity.role === "evaluator" ? " AND canary IS NULL" : ""}`),
      plans: await count(PLANS, "state = 'proposed'"),
      awaiting_outcome: await count(DECISIONS, AWAITING_OUTCOME),
      unknown: await count(DECISIONS, "queue = 'unknown'"),
      handoffs: await count(RUNS, OPEN_HANDOFF),
    };
  });
}
