import { fault } from "./faults.js";
import { parseOutcome } from "./outcome-words.js";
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
export async function readOutcomes(path: string): Promise<OutcomeRow[]> {
  const outcomes: OutcomeRow[] = [];
  const columns = { required: ["id", "outcome"], optional: ["reason"], aliases: { id: ["decision"] } } as const;
  await readTable(path, columns, ({ id, outcome, reason }, line) => {
    const word = parseOutcome(outcome);
    if (word === null) return;
    if (id === "") throw fault("The row has an outcome but no id", "Fill in the id of the decision that it judges.");
    if (outcomes.length === MAX_OUTCOMES) {
      throw fault(`The file has more than ${MAX_OUTCOMES.toLocaleString("en-US")} outcomes`, "Split it here.");
    }
    outcomes.push({
      id,
      good: word === "good",
      ...(word === "critical" && { critical: true }),
      ...(reason !== "" && { reason }),
      line,
    });
  });
  return outcomes;
}
