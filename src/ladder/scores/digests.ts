import type { EvalDefinition } from "../../api/eval-definitions.js";
import { sha256 } from "../../ledger/chain.js";
import { canonical } from "../../ledger/json.js";
import { isDial, type ScorerDefinition } from "../../policy/evals.js";

export function digestOf(value: object): string {
  return sha256(canonical(value)).slice(0, 16);
}

/** Covers what can change a scorer's verdicts or its bar. Time-outs, prices and limits on rate cannot. */
export function scorerDigest({ item, text, hide, panel, trust }: EvalDefinition, scorer: ScorerDefinition): string {
  if (!isDial(scorer)) return digestOf({ ...scorer, timeout_ms: null, item, trust });
  const models = panel.map(({ provider, model, url }) => canonical([provider, model, url])).sort();
  return digestOf({ ...scorer, item, trust, text, hide: hide.toSorted(), models });
}

export function knownFailuresOf(definition: EvalDefinition, scorer: string): { names: string[]; list: string } {
  const failures = definition.known_failures.filter(({ fails }) => fails.includes(scorer));
  return {
    names: failures.map(({ name }) => name),
    list: digestOf(failures.map(({ item }) => canonical(item)).sort()),
  };
}
