import { RungsError } from "../../api/errors.js";

/** What became of the spans and events of one export. Those that tell of no tool call are not counted. */
export interface Tally {
  /** Tool spans that became decisions. */
  observed: number;
  /** Spans of calls that already have a decision, and events that were received before. */
  known: number;
  outcomes: number;
  /** Evaluations whose span has yet to arrive. */
  waiting: number;
  /** Answers at a coding agent's own prompt. */
  answers: number;
  rejected: number;
  /** The first few reasons for a rejection, each once. */
  reasons: string[];
}

export type Taken = Exclude<keyof Tally, "rejected" | "reasons">;

const MAX_REASONS = 5;

export function emptyTally(): Tally {
  return { observed: 0, known: 0, outcomes: 0, waiting: 0, answers: 0, rejected: 0, reasons: [] };
}

/** Sending the item again would not help. Any other failure fails the whole export, which is safe to repeat. */
export function isFaultOfItem(error: unknown): error is RungsError {
  return error instanceof RungsError && /^(invalid_input|too_large|forbidden|not_found|conflict)$/.test(error.code);
}

export function count(tally: Tally, taken: Taken | RungsError | null): void {
  if (typeof taken === "string") tally[taken]++;
  if (!(taken instanceof RungsError)) return;
  tally.rejected++;
  if (tally.reasons.length < MAX_REASONS && !tally.reasons.includes(taken.message)) tally.reasons.push(taken.message);
}
