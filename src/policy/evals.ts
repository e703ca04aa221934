import type { Json } from "../api/common.js";
import type { Dial, EvalDefinition, ItemCheck } from "../api/eval-definitions.js";
import { familyOf } from "./families.js";
import type { Policy } from "./policy.js";

export type ScorerDefinition = ItemCheck | Dial;

export function scorersOf({ checks, dials }: Pick<EvalDefinition, "checks" | "dials">): ScorerDefinition[] {
  return [...checks, ...dials];
}

export function isDial(scorer: ScorerDefinition): scorer is Dial {
  return "pass" in scorer;
}

/** The lowest and highest score. A reported score has no known bounds. */
export function rangeOf(scorer: ScorerDefinition): { low: number; high: number } {
  if (scorer.kind === "reported") return { low: -Infinity, high: Infinity };
  return scorer.kind === "rubric" ? { low: 1, high: scorer.scale } : { low: 0, high: 1 };
}

export function evalOf(policy: Policy, ref: { agent: string; action: string }): EvalDefinition | undefined {
  return policy.evals?.find(({ agent, action }) => agent === ref.agent && action === ref.action);
}

/** Models tend to favour their own family's writing. */
export function evalWarnings({ generator, panel }: Pick<EvalDefinition, "generator" | "panel">): string[] {
  if (generator === null) return [];
  const family = familyOf(generator) ?? generator.toLowerCase();
  return panel
    .filter((judge) => judge.family === family || judge.model === generator)
    .map(
      ({ name }) =>
        `The judge ${name} is of the same family as the generator ${generator}, and may favour its writing.`,
    );
}

/** What `hide` is unless an eval sets it. */
export const HIDDEN_FIELDS = ["agent", "author", "generator", "model", "version"];

/** An item as judges and labellers see it. */
export function withoutFields<Value extends Json>(value: Value, hide: readonly string[]): Value {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => withoutFields(each, hide)) as Value;
  const shown = Object.entries(value).filter(([key]) => !hide.includes(key));
  return Object.fromEntries(shown.map(([key, each]) => [key, withoutFields(each, hide)])) as Value;
}
