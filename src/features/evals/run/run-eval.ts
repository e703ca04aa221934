import type { RunEvalOptions } from "../../../api/eval-runs.js";
import type { EvalCycle } from "../../../api/evals.js";
import type { Rungs } from "../../../api/rungs.js";
import { runCycle } from "./run-cycle.js";

/** Scores one cycle and records its verdict. A cycle that has its final verdict is returned as it is, at no cost. */
export function runEval(rungs: Rungs, options: RunEvalOptions): Promise<EvalCycle> {
  return runCycle(rungs, options, { commands: true });
}
