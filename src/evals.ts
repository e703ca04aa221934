export { type CalibrateOptions, type Calibration, calibrate } from "./features/evals/calibrate/calibrate.js";
export type { CalibrationFigures } from "./features/evals/calibrate/figures.js";
export {
  type ChallengeLedger,
  type ChallengeRun,
  type RunChallengeOptions,
  runChallenge,
} from "./features/evals/challenges/run-challenge.js";
export { type EvalLedger, type RunEvalOptions, runEval } from "./features/evals/run/run-eval.js";
