import * as z from "zod";
import { shortened } from "../../policy/wording.js";
import type { Draft } from "./reader.js";
import type { TrialOutcome } from "./trial.js";
import { Anything, isFullReward, noteOf, Text } from "./values.js";

/** The part of a sample that says how it went. */
export const Scored = z.object({
  scores: z.record(z.string(), z.object({ value: Anything, explanation: Text }).nullable()).nullish(),
  error: z.object({ message: Text }).nullish(),
  invalidation: Anything,
  limit: z.object({ type: Text }).nullish(),
});

/** Correct, incorrect, partly correct and no answer, then the words that Inspect also takes for 1 and 0. */
const WORDS = new Map<string, TrialOutcome>([
  ...["c", "yes", "true"].map((word) => [word, "good"] as const),
  ...["i", "p", "n", "no", "false"].map((word) => [word, "bad"] as const),
]);

export function verdictOf(sample: z.output<typeof Scored>, scorer = ""): Pick<Draft, "outcome" | "note" | "defect"> {
  if (sample.error) return { outcome: "error", note: noteOf(sample.error.message) };
  if (sample.invalidation) return { outcome: "error", note: "The sample was invalidated." };
  const { value, explanation } = sample.scores?.[scorer] ?? {};
  if (value === undefined || value === null) return { outcome: "error", note: "The sample has no score." };
  const outcome = outcomeOf(value);
  if (outcome === "good") return { outcome };
  const score = `The ${scorer} score is ${shortened(JSON.stringify(value), 200)}`;
  if (outcome === "error") return { outcome, note: noteOf(`${score}, which is neither a pass nor a failure.`) };
  const defect = sample.limit?.type ? `${sample.limit.type}_limit` : scorer;
  return { outcome, defect, note: noteOf(`${score}. ${explanation ?? ""}`) };
}

/** A score of several values passes only if each does. */
function outcomeOf(value: unknown): TrialOutcome {
  if (typeof value === "object") {
    const outcomes = Object.values(value ?? {}).map(outcomeOf);
    if (outcomes.includes("bad")) return "bad";
    return outcomes.length === 0 || outcomes.includes("error") ? "error" : "good";
  }
  const text = String(value).trim().toLowerCase();
  const number = text === "" ? Number.NaN : Number(text);
  return WORDS.get(text) ?? (isFullReward(number) ? "good" : number < 1 ? "bad" : "error");
}
