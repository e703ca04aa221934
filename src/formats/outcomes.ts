import { quoted } from "../policy/wording.js";
import { fault } from "./faults.js";
import { type OutcomeWord, parseOutcome } from "./outcome-words.js";
import { readTable } from "./table.js";

/** As many as `recordOutcomes` applies as one. */
const MAX_OUTCOMES = 10_000;

export interface OutcomeRow {
  id: string;
  good: boolean;
  critical?: boolean;
  reason?: string;
  line: number;
}

/** Reads a sheet of judgments. A row whose outcome is empty has not been judged yet, and is left out. */
export async function readOutcomes(path: string): Promise<{ outcomes: OutcomeRow[]; unjudged: number }> {
  const outcomes: OutcomeRow[] = [];
  const firstOf = new Map<string, { word: OutcomeWord; line: number }>();
  const columns = { required: ["id", "outcome"], optional: ["reason"], aliases: { id: ["decision"] } } as const;
  const { rows } = await readTable(path, columns, ({ id, outcome, reason }, line) => {
    const word = parseOutcome(outcome);
    if (word === null) return;
    if (id === "") throw fault("The row has an outcome but no id", "Fill in the id of the decision that it judges.");
    if (outcomes.length === MAX_OUTCOMES) {
      throw fault(`The file has more than ${MAX_OUTCOMES.toLocaleString("en-US")} outcomes`, "Split it here.");
    }
    const first = firstOf.get(id) ?? { word, line };
    firstOf.set(id, first);
    if (first.word !== word) {
      throw fault(
        `${quoted(id)} is ${first.word} on line ${first.line} and ${word} on line ${line}`,
        "Keep the row that is right.",
      );
    }
    outcomes.push({
      id,
      good: word === "good",
      ...(word === "critical" && { critical: true }),
      ...(reason !== "" && { reason }),
      line,
    });
  });
  return { outcomes, unjudged: rows - outcomes.length };
}
