import { quoted } from "../policy/wording.js";
import { fault } from "./faults.js";
import { foldName } from "./names.js";

export type OutcomeWord = "good" | "bad" | "critical";

// A data frame writes 1.0 and 0.0 in a column that also has empty cells.
const WORDS = new Map<string, OutcomeWord>([
  ...["good", "true", "pass", "yes", "1", "1.0"].map((word) => [word, "good"] as const),
  ...["bad", "false", "fail", "no", "0", "0.0"].map((word) => [word, "bad"] as const),
  ["critical", "critical"],
]);

/** Null for an empty cell: nobody judged that row. */
export function parseOutcome(cell: string): OutcomeWord | null {
  if (cell === "") return null;
  const word = WORDS.get(cell) ?? WORDS.get(cell.toLowerCase()) ?? WORDS.get(foldName(cell));
  if (word !== undefined) return word;
  throw fault(
    `${quoted(cell)} is not an outcome`,
    "Write good/bad, true/false, pass/fail, yes/no, 1/0 or critical, or leave it empty.",
  );
}
