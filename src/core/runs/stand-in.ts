import { DECISION_MADE } from "../../gate/events.js";
import { stepForRun } from "../../ladder/standing.js";
import type { Transaction } from "../../store/transaction.js";
import { DECISIONS, type DecisionRow } from "../decisions/tables.js";
import type { Governed } from "../policies/current.js";
import { standingFor } from "../standings/opening.js";
import { placeCall } from "../standings/placement.js";
import type { RunRow } from "./table.js";

interface StandIn {
  version: string;
  /** The use of the run's name that it belongs to, and the event at which that began. */
  use: number;
  since: number;
  by: string;
  reason: string;
  plan?: string;
}

/** Stands in for a call that was never made, so that it is picked, or is an incident, as that call would have been. */
export async function recordStandIn(
  tx: Transaction,
  governed: Governed,
  { agent, run, serial }: RunRow,
  { version, use, since, by, reason, plan }: StandIn,
): Promise<DecisionRow> {
  const { action, policy_version } = governed;
  const standing = await standingFor(tx, governed, version);
  const step = stepForRun(standing, since);
  const id = tx.newId("dec");
  const unit = await placeCall(tx, action, standing, {
    id,
    run: { serial, use },
    cycle: null,
    step,
    planned: plan !== undefined,
  });
  const { rung, basis, receipt } = step;
  await tx.record(
    DECISION_MADE,
    {
      ...{ id, agent, run, action: action.name, version, tool: "", effect: action.effect, by, unit },
      ...{ verdict: "deny", rule: "missed", key: null, fingerprint: "", earlier: null, hold: null, release: null },
      authority: { mode: governed.agent.mode, would: null, rung, basis, receipt, policy_version, checks: [], plan },
    },
    { args: {}, context: {}, reason },
  );
  return tx.rows.require(DECISIONS, id);
}
