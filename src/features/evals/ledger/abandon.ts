import * as z from "zod";
import { RungsError } from "../../../api/errors.js";
import type { EvalCycle } from "../../../api/evals.js";
import { authorize } from "../../../core/access/roles.js";
import { parseInput, prose } from "../../../core/input.js";
import { EVAL_CYCLES } from "../../../core/scores/tables.js";
import { evalCycleView } from "../../../core/scores/view.js";
import type { Session } from "../../../core/session.js";
import { refOf } from "../../../core/standings/tables.js";
import { EVAL_ABANDONED } from "../../../ladder/scores/events.js";
import { whyVerdictStands } from "../../../ladder/scores/verdict.js";
import { requireCycle } from "./lookup.js";

export const abandonInput = z.strictObject({ reason: prose.refine((text) => text.trim() !== "", "must not be blank") });

/** It takes an admin, since the items may then be put to scorers that have earned less. */
export async function abandonEvalCycle(
  { store, identity }: Session,
  id: string,
  input: { reason: string },
): Promise<EvalCycle> {
  authorize(identity, "administer");
  const { reason } = parseInput(abandonInput, input);
  return store.write(async (tx) => {
    const cycle = await requireCycle(tx, identity, id);
    if (!cycle.abandoned) {
      const stands = cycle.scored && whyVerdictStands(cycle.scored.scores);
      if (stands) throw new RungsError("conflict", `Cycle ${cycle.cycle} ${stands}`);
      await tx.record(EVAL_ABANDONED, { id: cycle.id, ...refOf(cycle), by: identity.name }, { reason });
    }
    return evalCycleView(await tx.rows.require(EVAL_CYCLES, id));
  });
}
