import type { BoardFigures } from "../../api/board.js";
import { samePerson } from "../../policy/quorum.js";
import type { BoardRecorded, TraceReviewed } from "./events.js";
import type { Setup } from "./setup.js";

/** The latest result of one action, which is the only one that counts. */
export interface RulingResult
  extends Pick<BoardRecorded, "result" | "by" | "model" | "tested_at" | "evaluator" | "earlier_evaluators"> {
  action: string;
  figures: BoardFigures;
  setup: Setup;
  /** Their digests. */
  files: string[];
}

/** All that has been recorded for one version of an agent and still matters. */
export interface VersionResults {
  agent: string;
  version: string;
  /** The last that a result named. */
  model: string | null;
  ruling: RulingResult[];
  reviews: Omit<TraceReviewed, "agent" | "version">[];
}

export function noResults({ agent, version }: { agent: string; version: string }): VersionResults {
  return { agent, version, model: null, ruling: [], reviews: [] };
}

export function withResult(results: VersionResults, recorded: BoardRecorded): VersionResults {
  const { result, by, model, tested_at, evaluator, earlier_evaluators, actions } = recorded;
  const files = recorded.files.map(({ sha256 }) => sha256);
  const fresh = actions.map(({ action, figures, setup }) => {
    return { action, result, by, model, tested_at, evaluator, earlier_evaluators, files, figures, setup };
  });
  const kept = results.ruling.filter(({ action }) => !actions.some((each) => each.action === action));
  return { ...results, model: model ?? results.model, ruling: [...kept, ...fresh] };
}

/** A person's latest review of a trace takes the place of their earlier one, and of nobody else's. */
export function withReview(
  results: VersionResults,
  { agent: _, version: __, ...review }: TraceReviewed,
): VersionResults {
  const others = results.reviews.filter(({ trace, by }) => trace !== review.trace || !samePerson(by, review.by));
  return { ...results, reviews: [...others, review] };
}

export function rulingResult(results: VersionResults, action: string): RulingResult | undefined {
  return results.ruling.find((each) => each.action === action);
}

/** Those whose histories bear on an action's ruling result. */
export function evaluatorsOf(results: VersionResults, action: string): string[] {
  const ruling = rulingResult(results, action);
  return ruling ? [ruling.evaluator, ...ruling.earlier_evaluators] : [];
}

/** An evaluator's signatures and revocations, oldest first. */
export type EvaluatorHistory = readonly { act: "signed" | "revoked"; by: string }[];

export function evaluatorState(history: EvaluatorHistory): "unsigned" | "signed" | "revoked" {
  return history.at(-1)?.act ?? "unsigned";
}
