import type { EvalDefinition } from "../../../api/eval-definitions.js";
import { type CheckOptions, compileCheck } from "./checks.js";
import type { Scorers } from "./score-item.js";

export interface ScorerOptions extends CheckOptions {
  /** What the spending is booked to. */
  cycle: string;
  seed: string;
  cache?: string | null;
}

/** The caller closes `panel`. */
export async function openScorers(definition: EvalDefinition, options: ScorerOptions): Promise<Scorers> {
  const { cycle, seed, signal, cache = process.env.RUNGS_EVAL_CACHE || ".rungs" } = options;
  const checks = await Promise.all(definition.checks.map((check) => compileCheck(check, options)));
  if (definition.dials.length === 0) return { definition, checks, panel: null };
  const { openPanel } = await import("../judges/panel.js");
  const panel = await openPanel({ judges: definition.panel, budget: definition.budget, cycle, seed, cache, signal });
  return { definition, checks, panel };
}
