import { type Holds, holdsOn } from "../../ladder/scores/holds.js";
import type { ActionPolicy } from "../../policy/policy.js";
import type { View } from "../../store/transaction.js";
import { type StandingRow, standingKey } from "../standings/tables.js";
import { actionKey, CAUGHT, RECENT_CYCLES } from "./tables.js";

/** Costs no query for an action that has neither thresholds nor known failures. */
export async function holdsOf({ rows }: View, action: ActionPolicy, standing: StandingRow): Promise<Holds> {
  const recent = standing.stint.bar.scores && (await rows.get(RECENT_CYCLES, standingKey(standing)));
  const tested = action.known_failures && (await rows.get(CAUGHT, actionKey(standing)));
  return holdsOn(action, standing, recent?.cycles ?? [], tested?.caught ?? []);
}
