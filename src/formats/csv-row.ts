import type { RungsError } from "../api/errors.js";
import { quoted } from "../policy/wording.js";
import type { Header } from "./csv-header.js";
import { fault } from "./faults.js";

const TOTAL = /^((grand|sub)[ -]?)?totals?:?$/i;
/** Only as a spreadsheet writes them: `sum` and `mean` are likely names for a task. */
const OTHER_SUMMARY = /^(Sum|SUM|Average|AVERAGE|Mean|Summe|Gesamt):?$/;
const FIGURE = /^[^\p{L}]*$/u;
const WHOLE = /^\d+$/;

/** Gives a function that says why a row of cells is no row of data, or null. `last` is its last filled cell. */
export function rowChecker(header: Header<string>): (record: string[], last: number) => RungsError | null {
  const { found, names, delimiter } = header;
  const required = found.filter((column) => column.required).map(({ index }) => index);
  const shortest = Math.max(...required) + 1;
  const splittable = delimiter === "," ? found.filter((column) => column.numeric) : [];
  const separator = JSON.stringify(delimiter);

  function totalIn(record: string[]): string | undefined {
    const first = record.findIndex((cell) => cell !== "");
    const label = record[first] ?? "";
    if ((TOTAL.test(label) || OTHER_SUMMARY.test(label)) && record.slice(first + 1).every((cell) => FIGURE.test(cell)))
      return label;
    // One for each agent, say, stands in a later column, and leaves another empty.
    if (required.every((index) => record[index])) return undefined;
    return required.map((index) => record[index] ?? "").find((cell) => TOTAL.test(cell));
  }

  return (record, last) => {
    const total = totalIn(record);
    if (total !== undefined)
      return fault(`The row ${quoted(total)} looks like a total`, "Remove it. If it is data, give it another name.");
    if (record.length >= shortest && record.length <= names.length) return null;
    const message = `The row has ${record.length} cell${record.length === 1 ? "" : "s"}, and the header has ${names.length}`;
    if (record.length < shortest)
      return fault(message, `Give it a cell for each column, separated by ${separator}, or remove the line.`);
    // Empty cells past the header are padding, unless a decimal comma may have pushed them there.
    const split = splittable.some(
      ({ index }) => WHOLE.test(record[index] ?? "") && WHOLE.test(record[index + 1] ?? ""),
    );
    return last >= names.length || split ? fault(message, `Put quotes around a cell that holds ${separator}.`) : null;
  };
}
