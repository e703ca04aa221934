import { RungsError } from "../../../api/errors.js";
import { fault, refusal } from "../../../formats/faults.js";
import { foldColumn, foldName } from "../../../formats/names.js";
import { readTable } from "../../../formats/table.js";
import { number, quoted } from "../../../policy/wording.js";
import { type CalibrationFigures, figuresOf } from "./figures.js";
import { labelText, parseLabel } from "./labels.js";
import { Pairs } from "./pairs.js";
import { ScaleReader } from "./scale.js";

const MAX_GROUPS = 1000;

export interface CalibrateOptions {
  /** CSV or JSON Lines with the columns `human` and `judge`. */
  file: string;
  /** A column whose values each get figures of their own. */
  by?: string;
  /** The least score that passes. It turns scores into verdicts. */
  pass?: number;
}

export interface Calibration extends CalibrationFigures {
  /** The labels that were compared. Null for verdicts. */
  categories: string[] | null;
  /** In the order in which they first appear. */
  groups: (CalibrationFigures & { group: string })[];
}

/** How well a judge's labels agree with people's. */
export async function calibrate({ file, by, pass }: CalibrateOptions): Promise<Calibration> {
  if (typeof file !== "string") throw new RungsError("invalid_input", "file must be the path of a table.");
  if (pass !== undefined && !Number.isFinite(pass)) throw new RungsError("invalid_input", "pass must be a number.");
  if (by !== undefined && ["human", "judge", ""].includes(foldColumn(by)))
    throw refusal([{ message: `The rows cannot be grouped by ${quoted(by)}`, fix: "Name another column." }]);
  const tally = new Calibrator(pass);
  await readTable(file, { required: ["human", "judge", ...(by === undefined ? [] : [by])] }, (cells, line) =>
    tally.add(cells.human ?? "", cells.judge ?? "", by === undefined ? undefined : cells[by], line),
  );
  return tally.result(file);
}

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
      this.reader.note("human", parseLabel(human), line),
      this.reader.note("judge", parseLabel(judge), line),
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
