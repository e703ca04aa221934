import { joinKey } from "../../ledger/events.js";
import { authorize } from "../access/roles.js";
import { name, parseInput } from "../input.js";
import { requireAgent } from "../policies/current.js";
import type { Session } from "../session.js";
import { endCycle } from "./deadlines.js";
import { CYCLE_CLOSED } from "./events.js";
import { CLOSED_CYCLES, CYCLES } from "./tables.js";

export async function closeCycle({ store, identity }: Session, agent: string, label: string): Promise<void> {
  authorize(identity, "record outcomes", parseInput(name, agent, "agent"));
  const key = joinKey(agent, parseInput(name, label, "cycle"));
  await store.write(async (tx) => {
    await requireAgent(tx, agent);
    if (await tx.rows.get(CLOSED_CYCLES, key)) return;
    await tx.record(CYCLE_CLOSED, { agent, label, by: identity.name });
    for (const cycle of await tx.rows.find(CYCLES, "awaits_close = ? ORDER BY key", [key])) await endCycle(tx, cycle);
  });
}
