import type { CalibrationFigures } from "../../../api/calibration.js";
import { agreementOf, MIN_LABELS } from "../../../ladder/scores/agreement.js";
import { type Confusion, cohenKappa } from "../../../stats/kappa.js";
import type { Label } from "./labels.js";
import type { Pairs } from "./pairs.js";
import type { Scale } from "./scale.js";

const MAX_STEPS = 100;

export function figuresOf(counted: Pairs, scale: Scale): CalibrationFigures {
  const cells = counted.cells();
  const rest = { quadratic: null, missing: counted.missing };
  const counts = { both_pass: 0, both_fail: 0, false_pass: 0, false_fail: 0 };
  if (scale.kind === "verdicts") {
    for (const { human, judge, count } of cells) {
      const [person, model] = [scale.passes("human", human), scale.passes("judge", judge)];
      counts[person ? (model ? "both_pass" : "false_fail") : model ? "false_pass" : "both_fail"] += count;
    }
    return { ...agreementOf(counts), ...rest };
  }
  const pairs = cells.reduce((total, { count }) => total + count, 0);
  // Too few say nothing, whatever their labels.
  if (pairs < MIN_LABELS) return { ...agreementOf({ ...counts, both_pass: pairs }), ...rest };

  const tableOf = (size: number, indexOf: (label: Label) => number): Confusion => {
    const table = Array.from({ length: size }, () => new Array<number>(size).fill(0));
    for (const { human, judge, count } of cells) (table[indexOf(human)] as number[])[indexOf(judge)] = count;
    return table;
  };
  const categories: Label[] = scale.categories;
  const kappa = cohenKappa(tableOf(categories.length, (label) => categories.indexOf(label)));
  const steps = scale.kind === "scores" ? evenSteps(scale.categories) : null;
  const weighted = kappa && steps && cohenKappa(tableOf(steps.size, steps.indexOf), "quadratic");
  return {
    pairs,
    kappa: kappa?.value ?? null,
    interval: kappa && { low: kappa.low, high: kappa.high },
    false_pass: null,
    false_fail: null,
    note: kappa ? null : "both gave every item the same label, which shows no agreement beyond chance",
    ...rest,
    quadratic: weighted && { kappa: weighted.value, interval: { low: weighted.low, high: weighted.high } },
  };
}

/** The coarsest even scale that has all these rising scores, so that one that nobody gave still takes up its room. */
function evenSteps(scores: number[]): { size: number; indexOf(label: Label): number } | null {
  const [low = 0, high = 0] = [scores[0], scores.at(-1)];
  for (let steps = scores.length - 1; steps > 0 && steps <= MAX_STEPS; steps++) {
    const place = (label: Label): number => ((Number(label) - low) / (high - low)) * steps;
    if (scores.every((score) => Math.abs(place(score) - Math.round(place(score))) < 1e-9))
      return { size: steps + 1, indexOf: (label) => Math.round(place(label)) };
  }
  return null;
}
