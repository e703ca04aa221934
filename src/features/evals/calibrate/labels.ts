import { isMissing } from "../../../formats/columns.js";
import { parseDecimal } from "../../../formats/decimal.js";
import { foldName } from "../../../formats/names.js";
import { isOutcomeWord, parseOutcome } from "../../../formats/outcome-words.js";

/** A verdict, where true is a pass; a score; or any other category. */
export type Label = boolean | number | string;

/** Null where that side gave no label. 1 and 0 stay numbers, since only the whole column says what they are. */
export function parseLabel(column: string, cell: string): Label | null {
  // People end a typed word with a full stop.
  const text = foldName(cell).replace(/\.$/, "");
  if (isMissing(text) || text === "-") return null;
  const score = parseDecimal(column, text);
  if (score !== null) return score + 0;
  return isOutcomeWord(text) ? parseOutcome(text) === "good" : text;
}

export function isVerdict(label: Label): boolean {
  return typeof label === "boolean" || label === 0 || label === 1;
}

export function labelText(label: Label): string {
  return typeof label === "boolean" ? (label ? "pass" : "fail") : String(label);
}
