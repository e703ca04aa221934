import { inspect } from "node:util";
import { CommanderError } from "commander";
import { RungsError, type RungsErrorCode } from "../api/errors.js";
import { print } from "./terminal/print.js";

export const CHECK_FAILED = 1;
const BAD_INPUT = 2;

const EXIT_CODES: Record<RungsErrorCode, number> = {
  invalid_input: BAD_INPUT,
  too_large: BAD_INPUT,
  invalid_policy: BAD_INPUT,
  unauthenticated: BAD_INPUT,
  forbidden: BAD_INPUT,
  not_found: BAD_INPUT,
  conflict: BAD_INPUT,
  not_configured: BAD_INPUT,
  store_corrupt: BAD_INPUT,
  store_too_new: BAD_INPUT,
  not_earned: CHECK_FAILED,
  overloaded: CHECK_FAILED,
  store_unavailable: CHECK_FAILED,
  closed: CHECK_FAILED,
  unreachable: CHECK_FAILED,
  internal: CHECK_FAILED,
};

export function usageError(message: string): RungsError {
  return new RungsError("invalid_input", message);
}

export function hasCode(error: unknown, ...codes: RungsErrorCode[]): error is RungsError {
  return error instanceof RungsError && codes.includes(error.code);
}

/** Tells the user what went wrong, and returns the exit code. */
export async function reportFailure(error: unknown): Promise<number> {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  if (error instanceof RungsError) {
    const { errorView } = await import("./views/error.js");
    print(await errorView(error), process.stderr);
    return EXIT_CODES[error.code];
  }
  print(["error: Rungs failed unexpectedly. This is a bug.", ...inspect(error).split("\n")], process.stderr);
  return CHECK_FAILED;
}
