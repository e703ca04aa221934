import { isEvent, joinKey, type LedgerEvent } from "../../ledger/events.js";
import { BOARD_RECORDED, EVALUATOR_REVOKED, EVALUATOR_SIGNED, TRACE_REVIEWED } from "./events.js";
import { checkEvals, type EvalsCheck } from "./rule.js";
import type { Tested } from "./setup.js";
import { type EvaluatorHistory, noResults, type VersionResults, withResult, withReview } from "./state.js";

/** Follows recorded results through the ledger's events alone, for the auditor. */
export class EvalsAudit {
  readonly #results = new Map<string, VersionResults>();
  readonly #histories = new Map<string, EvaluatorHistory>();

  observe(event: LedgerEvent): void {
    if (isEvent(BOARD_RECORDED, event)) this.#keep(withResult(this.#of(event.facts), event.facts));
    else if (isEvent(TRACE_REVIEWED, event)) this.#keep(withReview(this.#of(event.facts), event.facts));
    else if (isEvent(EVALUATOR_SIGNED, event)) this.#note("signed", event.facts);
    else if (isEvent(EVALUATOR_REVOKED, event)) this.#note("revoked", event.facts);
  }

  /** Null where the action's bar has no `evals`. */
  check(tested: Tested, version: string, now: number): EvalsCheck | null {
    const bar = tested.action.bar.evals;
    if (!bar) return null;
    const results = this.#of({ agent: tested.agent.name, version });
    return checkEvals({ ...tested, bar, results, histories: this.#histories, now });
  }

  #of(ref: { agent: string; version: string }): VersionResults {
    return this.#results.get(joinKey(ref.agent, ref.version)) ?? noResults(ref);
  }

  #keep(results: VersionResults): void {
    this.#results.set(joinKey(results.agent, results.version), results);
  }

  #note(act: "signed" | "revoked", { evaluator, by }: { evaluator: string; by: string }): void {
    this.#histories.set(evaluator, [...(this.#histories.get(evaluator) ?? []), { act, by }]);
  }
}
