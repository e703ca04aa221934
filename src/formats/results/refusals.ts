import type { RungsError } from "../../api/errors.js";
import { refusal } from "../faults.js";
import { MAX_DEPTH, MAX_TRIAL_BYTES, MAX_TRIALS, mebibytes } from "./limits.js";

export const UNDERSTOOD =
  "Rungs reads τ-bench, τ²-bench, Inspect (.eval or .json), promptfoo, Terminal-Bench, JUnit XML, " +
  "CSV or JSON Lines with the columns task, trial and outcome, and OpenTelemetry or OpenInference traces.";

export interface Place {
  file: string;
  line?: number;
}

/** For a file that is empty, cut short, damaged or of another kind. */
export function unreadable(place: Place, message: string, cause?: unknown): RungsError {
  return refusal([{ ...place, message, fix: UNDERSTOOD }], cause);
}

export const TOO_DEEP = {
  message: `The nesting is deeper than the limit of ${MAX_DEPTH} levels`,
  fix: "Leave the deep value out.",
};

export function tooLarge(place: Place, what: string): RungsError {
  const message = `${what} is larger than the limit of ${mebibytes(MAX_TRIAL_BYTES)}`;
  return refusal([{ ...place, message, fix: "Leave out images and long outputs." }]);
}

export function tooManyTrials(file: string, limit = MAX_TRIALS): RungsError {
  const message = `There are more than ${limit.toLocaleString("en-US")} trials`;
  return refusal([{ file, message, fix: "Give fewer files, or one system at a time." }]);
}
