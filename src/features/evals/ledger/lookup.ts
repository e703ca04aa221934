import type { Identity } from "../../../api/common.js";
import { RungsError } from "../../../api/errors.js";
import type { EvalDefinition } from "../../../api/eval-definitions.js";
import { maySee } from "../../../core/access/roles.js";
import { currentPolicy } from "../../../core/policies/current.js";
import { requireVisible } from "../../../core/records.js";
import { cycleName, EVAL_CYCLES, type EvalCycleRow } from "../../../core/scores/tables.js";
import type { StandingRef } from "../../../ladder/events.js";
import { evalOf } from "../../../policy/evals.js";
import { someOf } from "../../../policy/wording.js";
import type { View } from "../../../store/transaction.js";

export async function visibleEvals(view: View, identity: Identity): Promise<EvalDefinition[]> {
  return ((await currentPolicy(view))?.policy.evals ?? []).filter(({ agent }) => maySee(identity, agent));
}

export async function requireEval(view: View, identity: Identity, name: string): Promise<EvalDefinition> {
  const evals = await visibleEvals(view, identity);
  const found = evals.find((each) => each.name === name);
  if (found) return found;
  const hint =
    evals.length > 0 ? `It has ${someOf(evals.map((each) => each.name))}.` : "Add one under `evals`, and apply it.";
  throw new RungsError("not_found", `The policy in force has no eval ${name}. ${hint}`);
}

export async function definitionFor(
  view: View,
  ref: Omit<StandingRef, "version">,
): Promise<EvalDefinition | undefined> {
  const current = await currentPolicy(view);
  return current ? evalOf(current.policy, ref) : undefined;
}

export async function requireDefinition(view: View, cycle: EvalCycleRow): Promise<EvalDefinition> {
  const definition = await definitionFor(view, cycle);
  if (definition) return definition;
  throw new RungsError("conflict", `The eval ${cycle.eval} has left the policy.`);
}

export function requireCycle(view: View, identity: Identity, id: string): Promise<EvalCycleRow> {
  return requireVisible(view, identity, EVAL_CYCLES, "cycle", id);
}

export async function findCycle(view: View, ref: StandingRef & { cycle: string }): Promise<EvalCycleRow | undefined> {
  return (await view.rows.find(EVAL_CYCLES, "name = ?", [cycleName(ref)]))[0];
}
