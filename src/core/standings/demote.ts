import * as z from "zod";
import type { Identity, Rung } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";
import type { DemoteInput, Receipt } from "../../api/standings.js";
import { isAbove, rungBelow } from "../../ladder/rungs.js";
import { dependenciesOf } from "../../policy/policy.js";
import type { Transaction } from "../../store/transaction.js";
import { authorize, maySee } from "../access/roles.js";
import { name, parseInput, prose, rung } from "../input.js";
import { currentPolicy, type Governed, requireAction } from "../policies/current.js";
import type { Session } from "../session.js";
import { recordDemotion } from "./changes.js";
import { versionsOf } from "./lookup.js";
import { receiptView } from "./receipts.js";
import { RECEIPTS, STANDINGS, type StandingRow, standingKey } from "./tables.js";

export const demoteInput = z
  .strictObject({
    agent: name.optional(),
    action: name.optional(),
    version: name.optional(),
    depends_on: name.optional(),
    to: rung.optional(),
    reason: prose.optional(),
  })
  .refine(
    ({ agent, action, depends_on }) => (depends_on === undefined ? agent && action : !agent && !action),
    "Name either an agent and an action, or `depends_on`",
  );

/** A person's order goes below `floor`. Standings that are already low enough are left as they are. */
export async function demote({ store, identity }: Session, input: DemoteInput): Promise<Receipt[]> {
  const { agent, action, version, depends_on, to, reason } = parseInput(demoteInput, input);
  authorize(identity, "stop or demote", agent);
  return store.write(async (tx) => {
    const actions =
      agent && action ? [await requireAction(tx, { agent, action })] : await dependants(tx, identity, depends_on);
    const orders: { governed: Governed; standing: StandingRow; target: Rung | null }[] = [];
    for (const governed of actions) {
      for (const standing of await versionsOf(tx, { agent: governed.agent.name, action: governed.action.name })) {
        const target = to ?? rungBelow(governed.action, standing.step.rung, "shadow");
        if ((version ?? standing.version) === standing.version) orders.push({ governed, standing, target });
      }
    }
    if (orders.length === 0) throw new RungsError("not_found", `No standing has the version ${version}.`);

    const receipts: Receipt[] = [];
    for (const { governed, standing, target } of orders) {
      // An earlier demotion of this same order may have taken an unregistered version down with it.
      const current = await tx.rows.require(STANDINGS, standingKey(standing));
      if (target === null || !isAbove(current.step.rung, target)) continue;
      for (const id of await recordDemotion(tx, governed, current, {
        to: target,
        cause: "order",
        by: identity.name,
        reason,
      })) {
        receipts.push(await receiptView(tx, await tx.rows.require(RECEIPTS, id)));
      }
    }
    return receipts;
  });
}

async function dependants(tx: Transaction, identity: Identity, dependency = ""): Promise<Governed[]> {
  const current = await currentPolicy(tx);
  const found = current?.policy.agents
    .filter((agent) => maySee(identity, agent.name))
    .flatMap((agent) => agent.actions.map((action) => ({ agent, action, policy_version: current.policy_version })))
    .filter(({ agent, action }) => dependenciesOf(agent, action).includes(dependency));
  if (found?.length) return found;
  throw new RungsError("not_found", `No agent or action lists ${dependency} under depends_on.`);
}
