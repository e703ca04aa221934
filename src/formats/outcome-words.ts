import { quoted } from "../policy/wording.js";
import { fault } from "./faults.js";
import { foldName } from "./names.js";

export type OutcomeWord = "good" | "bad" | "critical";

const WORDS = new Map<string, OutcomeWord>([
  ...["good", "true", "pass", "yes", "1"].map((word) => [word, "good"] as const),
  ...["bad", "false", "fail", "no", "0"].map((word) => [word, "bad"] as const),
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
