export type { CalibrateOptions, Calibration, CalibrationFigures } from "./api/calibration.js";
export type { ChallengeRun, RunChallengeOptions, RunEvalOptions } from "./api/eval-runs.js";
export { calibrate } from "./features/evals/calibrate/calibrate.js";
export { runChallenge } from "./features/evals/challenges/run-challenge.js";
export { runEval } from "./features/evals/run/run-eval.js";
