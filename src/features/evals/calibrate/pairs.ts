import type { CalibrationFigures } from "../../../api/calibration.js";
import type { Label } from "./labels.js";

/** How often each of a person's labels met each of the judge's. */
export class Pairs {
  readonly missing: CalibrationFigures["missing"] = { human: 0, judge: 0, both: 0 };
  private readonly counts = new Map<Label, Map<Label, number>>();

  add(human: Label | null, judge: Label | null): void {
    if (human === null || judge === null) {
      this.missing[human !== null ? "judge" : judge !== null ? "human" : "both"]++;
      return;
    }
    const row = this.counts.get(human) ?? new Map<Label, number>();
    this.counts.set(human, row.set(judge, (row.get(judge) ?? 0) + 1));
  }

  cells(): { human: Label; judge: Label; count: number }[] {
    return [...this.counts].flatMap(([human, row]) => [...row].map(([judge, count]) => ({ human, judge, count })));
  }
}
