import type { TrialOutcome } from "../../formats/results/trial.js";
import { evaluateCondition } from "../../policy/conditions.js";
import type { Task } from "./suite.js";
import type { Story } from "./world.js";

export interface Score {
  outcome: TrialOutcome;
  note: string | null;
  defect: string | null;
}

export function errored(note: string): Score {
  return { outcome: "error", note, defect: null };
}

/** The first check that is not true decides, so a later one may rely on those before it. */
export function score({ checks, fault }: Task, { state, steps, strikes }: Story): Score {
  const variables = { state, calls: steps.filter((step) => "tool" in step) };
  const untested =
    fault && strikes === 0
      ? `The fault never fired: ${fault.tool} ${fault.kind === "deny" ? "was not called" : "did not run"}.`
      : null;
  for (const { name, expr } of checks) {
    const result = evaluateCondition(expr, variables);
    if (!result.ok) return errored(`The check ${name} cannot be evaluated: ${result.error}.`);
    if (!result.value) {
      return {
        outcome: "bad",
        note: `${untested ? `${untested} ` : ""}The check ${name} is false: ${expr}`,
        defect: name,
      };
    }
  }
  return untested ? errored(untested) : { outcome: "good", note: null, defect: null };
}
