import type { Calibration } from "../../../api/calibration.js";
import { fault } from "../../../formats/faults.js";
import { foldName } from "../../../formats/names.js";
import { number } from "../../../policy/wording.js";
import { figuresOf } from "./figures.js";
import { labelText, parseLabel } from "./labels.js";
import { Pairs } from "./pairs.js";
import { ScaleReader } from "./scale.js";

const MAX_GROUPS = 1000;

/** Counts rows as they come, in memory that does not grow with them. */
export class Calibrator {
  private readonly reader: ScaleReader;
  private readonly all = new Pairs();
  private readonly groups = new Map<string, { group: string; pairs: Pairs }>();

  constructor(pass?: number) {
    this.reader = new ScaleReader(pass);
  }

  add(human: string, judge: string, group: string | undefined, line = 0): void {
    const labels = [
      this.reader.note("human", parseLabel("human", human), line),
      this.reader.note("judge", parseLabel("judge", judge), line),
    ] as const;
    this.all.add(...labels);
    if (group === undefined) return;
    const known = this.groups.get(foldName(group)) ?? { group, pairs: new Pairs() };
    if (this.groups.set(foldName(group), known).size > MAX_GROUPS)
      throw fault(`There are more than ${number(MAX_GROUPS)} groups`, "Group by a column with fewer values.");
    known.pairs.add(...labels);
  }

  result(file?: string): Calibration {
    const scale = this.reader.scale(file);
    return {
      ...figuresOf(this.all, scale),
      categories: scale.kind === "verdicts" ? null : scale.categories.map(labelText),
      groups: [...this.groups.values()].map(({ group, pairs }) => ({ group, ...figuresOf(pairs, scale) })),
    };
  }
}
