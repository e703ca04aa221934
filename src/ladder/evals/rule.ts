import type { BoardFigures, EvalsBar } from "../../api/board.js";
import { formatDuration } from "../../policy/duration.js";
import { samePerson } from "../../policy/quorum.js";
import { holdCauses } from "../board-verdict.js";
import { setupChange, setupOf, type Tested } from "./setup.js";
import {
  type EvaluatorHistory,
  evaluatorState,
  type RulingResult,
  rulingResult,
  type VersionResults,
} from "./state.js";

export interface EvalsCase extends Tested {
  bar: EvalsBar;
  results: VersionResults;
  /** By evaluator: at least those of the ruling result, earlier ones too. */
  histories: ReadonlyMap<string, EvaluatorHistory>;
  now: number;
}

export interface EvalsCheck {
  /** The result that rules. */
  result: string | null;
  /** Why it does not meet the bar. Null when it does. */
  fault: string | null;
  /** Who may not sign a promotion that rests on it, and what they did. */
  barred: { by: string; did: string }[];
}

/** Whether what is on record meets a bar's `evals`. */
export function checkEvals(given: EvalsCase): EvalsCheck {
  const { results, action, histories } = given;
  const ruling = rulingResult(results, action.name);
  if (!ruling) return { result: null, fault: `no board result is recorded for version ${results.version}`, barred: [] };
  const fault =
    staleness(ruling, given) ??
    shortOfBar(ruling.figures, given.bar) ??
    overturned(ruling, results) ??
    distrust(ruling, given);
  const signers = (histories.get(ruling.evaluator) ?? []).filter(({ act }) => act === "signed");
  const reviews = results.reviews.filter(({ sha256 }) => ruling.files.includes(sha256));
  return {
    result: ruling.result,
    fault: fault && `board result ${ruling.result} ${fault}`,
    barred: [
      ...signers.map(({ by }) => ({ by, did: `signed the evaluator ${ruling.evaluator}` })),
      ...reviews.map(({ by, trace }) => ({ by, did: `reviewed the trace ${trace}` })),
    ],
  };
}

/** What a person did that bars them from signing, if anything. */
export function barredFor(check: EvalsCheck | null, name: string): string | undefined {
  return check?.barred.find(({ by }) => samePerson(by, name))?.did;
}

function staleness({ setup, model, tested_at }: RulingResult, given: EvalsCase): string | null {
  const { bar, results, now } = given;
  const change = setupChange(setup, setupOf(given));
  if (change) return `is stale: the policy has changed ${change}`;
  if (model !== null && model !== results.model)
    return `is stale: it tested ${model}, and a later result of this version tested ${results.model}`;
  return now - tested_at > bar.max_age_ms ? `is stale: it is older than ${formatDuration(bar.max_age_ms)}` : null;
}

/** It must pass by its own rule too, so that a bar loosened afterwards cannot turn a hold into a promotion. */
function shortOfBar(figures: BoardFigures, { k, lower_bound, ungated }: EvalsBar): string | null {
  const own = holdCauses(figures);
  if (own.length === 0 && figures.k < k) return `is for k = ${figures.k}, and the bar asks for ${k}`;
  const causes = own.length > 0 ? own : holdCauses({ ...figures, lower_bound });
  if (causes.length > 0) return `holds. ${causes.map(({ message }) => message).join(" ")}`.replace(/\.$/, "");
  return ungated !== null && figures.ungated === null ? "did not measure ungated calls, which the bar asks for" : null;
}

/** The queue is a sample, so one false pass stands for others. Only a new run under a changed evaluator clears it. */
function overturned({ action, evaluator, files }: RulingResult, { reviews }: VersionResults): string | null {
  const review = reviews.find(
    (each) => each.overturns.includes(action) && (each.evaluator === evaluator || files.includes(each.sha256)),
  );
  return review ? `holds. Fix the scoring and run again: ${review.by} overturned the pass ${review.trace}` : null;
}

/** Any change makes a new evaluator, so a revocation follows the files until someone vouches for what scores them. */
function distrust({ evaluator, earlier_evaluators }: RulingResult, { policy, histories }: EvalsCase): string | null {
  const state = evaluatorState(histories.get(evaluator) ?? []);
  if (state === "signed") return null;
  const fault = `does not count: its evaluator ${evaluator} is ${state}`;
  if (state === "revoked" || policy.board?.signed_evaluator) return fault;
  const revoked = earlier_evaluators.find((each) => histories.get(each)?.some(({ act }) => act === "revoked"));
  return revoked ? `${fault}, and it has a file that was recorded under ${revoked}, which was revoked` : null;
}
