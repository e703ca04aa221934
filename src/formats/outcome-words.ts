import { RungsError } from "../api/errors.js";
import { quoted } from "../policy/wording.js";
import { fault } from "./faults.js";
import { foldColumn, foldName } from "./names.js";

export type OutcomeWord = "good" | "bad" | "critical";

const WORDS = new Map<string, OutcomeWord>([
  ...["good", "true", "pass", "passed", "success", "yes", "1"].map((word) => [word, "good"] as const),
  ...["bad", "false", "fail", "failed", "failure", "no", "0"].map((word) => [word, "bad"] as const),
  ["critical", "critical"],
]);

export function isOutcomeWord(folded: string): boolean {
  return WORDS.has(folded);
}

/** Null for an empty cell: nobody judged that row. */
export function parseOutcome(cell: string): OutcomeWord | null {
  if (cell === "") return null;
  const word = WORDS.get(cell) ?? WORDS.get(cell.toLowerCase()) ?? WORDS.get(foldName(cell));
  if (word !== undefined) return word;
  // A data frame or a spreadsheet writes 1 and 0 as 1.0, 0,00 or 1E+00.
  if (/^[01]([.,]0+)?(e[+-]?0+)?$/i.test(cell)) return cell.startsWith("1") ? "good" : "bad";
  throw fault(
    `${quoted(cell)} is not an outcome`,
    "Write good/bad, true/false, pass/fail, yes/no, 1/0 or critical, or leave it empty.",
  );
}

const HARNESS_WORDS = new Map<string, OutcomeWord | "error">([
  ["ok", "good"],
  ...["error", "errored", "timeout", "timedout", "skip", "skipped"].map((word) => [word, "error"] as const),
]);

/** For a trial, which may also have ended with no result. */
export function parseTrialOutcome(cell: string): OutcomeWord | "error" {
  try {
    return HARNESS_WORDS.get(foldColumn(cell)) ?? parseOutcome(cell) ?? "error";
  } catch (error) {
    if (!(error instanceof RungsError)) throw error;
    const fix = "Write good/bad, true/false, pass/fail, yes/no, 1/0 or critical; for no result, error or nothing.";
    throw fault(`${quoted(cell)} is not an outcome`, fix);
  }
}

/** Null for an empty cell. */
export function parseFlag(column: string, cell: string): boolean | null {
  if (cell === "") return null;
  if (/^(true|yes|y|1([.,]0+)?)$/.test(foldName(cell))) return true;
  if (/^(false|no|n|0([.,]0+)?)$/.test(foldName(cell))) return false;
  throw fault(`${column} ${quoted(cell)} is neither yes nor no`, "Write yes/no, true/false or 1/0.");
}
