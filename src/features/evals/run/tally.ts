import type { ItemScore, ScoreTally } from "../../../api/evals.js";
import { count, number, quoted } from "../../../policy/wording.js";

/** Sums lose their last digits, and a mean of exactly 4 must not miss a threshold of 4. */
function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : Number((part / whole).toPrecision(12));
}

/** Adds up one scorer's scores. */
export class Tally {
  private readonly counts = { of: 0, scored: 0, failed: 0 };
  private readonly weights = { all: 0, missing: 0, scored: 0, values: 0, decided: 0, passed: 0 };
  private lastCause: string | null = null;

  constructor(readonly name: string) {}

  /** `weight` is how many items this one stands for. */
  add({ value, passed, reason }: ItemScore, weight = 1): void {
    const { counts, weights } = this;
    counts.of++;
    weights.all += weight;
    if (value === null) {
      weights.missing += weight;
      this.lastCause = reason;
      return;
    }
    counts.scored++;
    weights.scored += weight;
    weights.values += weight * value;
    if (passed !== null) weights.decided += weight;
    if (passed === true) weights.passed += weight;
    if (passed === false) counts.failed++;
  }

  figures(): ScoreTally {
    const { all, missing, scored, values, decided, passed } = this.weights;
    return {
      name: this.name,
      ...this.counts,
      mean: ratio(values, scored),
      share: ratio(passed, decided),
      missing: ratio(missing, all) ?? 0,
    };
  }

  /** Why items got no score, if any did. */
  warning(): string | null {
    const { of, scored } = this.counts;
    if (scored === of) return null;
    const cause = this.lastCause === null ? "" : `: ${this.lastCause.replace(/\.$/, "")}`;
    return `${quoted(this.name)} gave no score to ${number(of - scored)} of ${count(of, "item")}${cause}.`;
  }
}
