import type { RungsError } from "../api/errors.js";
import { quoted } from "../policy/wording.js";
import { fault } from "./faults.js";
import { foldName } from "./names.js";

const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?$/;

/** A number as spreadsheets write it: 1234.5, 1,234.5, 1.234,5 or 1 234,5. Null if the cell is no number. */
export function parseDecimal(column: string, cell: string): number | null {
  const plain = PLAIN.test(cell) ? cell : respelt(column, cell);
  return PLAIN.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : null;
}

export function thousandsOrFraction(column: string, digits: string): RungsError {
  const fix = `Write it as ${digits.replace(/[.,]/, "")}, or as ${digits}0 if it is a fraction.`;
  return fault(`${column} ${quoted(digits)} could be thousands or a fraction`, fix);
}

function respelt(column: string, cell: string): string {
  const digits = foldName(cell)
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, "")
    .replace("−", "-");
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits)) throw thousandsOrFraction(column, digits);
  if (/^[+-]?\d{1,3}((,\d{3})+\.\d+|(,\d{3}){2,})$/.test(digits)) return digits.replaceAll(",", "");
  return (/^[+-]?\d{1,3}((\.\d{3})+,\d+|(\.\d{3}){2,})$/.test(digits) ? digits.replaceAll(".", "") : digits).replace(
    ",",
    ".",
  );
}
