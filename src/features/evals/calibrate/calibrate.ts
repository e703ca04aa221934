import type { CalibrateOptions, Calibration } from "../../../api/calibration.js";
import { RungsError } from "../../../api/errors.js";
import { refusal } from "../../../formats/faults.js";
import { foldColumn } from "../../../formats/names.js";
import { readTable } from "../../../formats/table.js";
import { quoted } from "../../../policy/wording.js";
import { Calibrator } from "./calibrator.js";

/** How well a judge's labels agree with people's. */
export async function calibrate({ file, group_by: by, pass }: CalibrateOptions): Promise<Calibration> {
  if (typeof file !== "string") throw new RungsError("invalid_input", "file must be the path of a table.");
  if (pass !== undefined && !Number.isFinite(pass)) throw new RungsError("invalid_input", "pass must be a number.");
  if (by !== undefined && ["human", "judge", ""].includes(foldColumn(by)))
    throw refusal([{ message: `The rows cannot be grouped by ${quoted(by)}`, fix: "Name another column." }]);
  const tally = new Calibrator(pass);
  const sides = ["human", "judge"];
  await readTable(file, { required: by === undefined ? sides : [...sides, by], numbers: sides }, (cells, line) =>
    tally.add(cells.human ?? "", cells.judge ?? "", by === undefined ? undefined : cells[by], line),
  );
  return tally.result(file);
}
