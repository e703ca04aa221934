import { thousandsOrFraction } from "./decimal.js";
import { refusal } from "./faults.js";

type Mark = "." | ",";

/** A number with a mark in it, and perhaps a unit after it. */
const MARKED = /^([+-]?[\d\s'’]*[.,][\d.,]*\d)(?: ?[a-z]+)?$/i;
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;

interface Seen {
  /** The marks that the column has been shown to use for fractions. */
  proved: Set<Mark>;
  /** The first number of each mark that was taken for a fraction, though it could be thousands. */
  taken: Map<Mark, { digits: string; line: number }>;
}

/**
 * 1.234 is a fraction in London and thousands in Berlin, and 1,234 the reverse. Each is taken for a fraction only while
 * the rest of the file agrees, and never for thousands.
 */
export class DecimalMarks {
  private readonly columns = new Map<string, Seen>();

  constructor(
    private readonly file: string,
    private readonly delimiter: string,
  ) {}

  learn(column: string, cell: string): void {
    const digits = MARKED.exec(cell)?.[1];
    if (digits === undefined || EITHER_WAY.test(digits)) return;
    const mark = lastMark(digits);
    // A mark that stands twice sets off thousands.
    const once = digits.indexOf(mark) === digits.lastIndexOf(mark);
    this.seen(column).proved.add(once ? mark : mark === "." ? "," : ".");
  }

  /** The cell, with a point for a comma that the column has settled. `parseDecimal` refuses one that is left. */
  settle(column: string, cell: string, line: number): string {
    const digits = MARKED.exec(cell)?.[1];
    if (digits === undefined || !EITHER_WAY.test(digits)) return cell;
    const mark = lastMark(digits);
    const { proved, taken } = this.seen(column);
    if (mark === "," && !proved.has(",")) return cell;
    if (!taken.has(mark)) taken.set(mark, { digits, line });
    return cell.replace(",", ".");
  }

  /** Refuses a number that was taken for a fraction, if the whole file does not bear that out. */
  finish(): void {
    // Spreadsheets separate with semicolons where the comma is the decimal mark.
    const commasLikely = this.delimiter === ";" || [...this.columns.values()].some(({ proved }) => proved.has(","));
    for (const [column, { proved, taken }] of this.columns) {
      for (const [mark, { digits, line }] of taken) {
        if (proved.size === 0 ? !commasLikely : proved.size === 1 && proved.has(mark)) continue;
        throw refusal(thousandsOrFraction(column, digits).problems.map((each) => ({ ...each, file: this.file, line })));
      }
    }
  }

  private seen(column: string): Seen {
    const seen: Seen = this.columns.get(column) ?? { proved: new Set(), taken: new Map() };
    this.columns.set(column, seen);
    return seen;
  }
}

function lastMark(digits: string): Mark {
  return digits.lastIndexOf(",") > digits.lastIndexOf(".") ? "," : ".";
}
