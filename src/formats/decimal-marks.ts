import { thousandsOrFraction } from "./decimal.js";
import { refusal } from "./faults.js";

type Mark = "." | ",";

/** A number with a mark in it, and perhaps a unit after it. */
const MARKED = /^([+-]?[\d\s'’]*[.,][\d.,]*\d)(?: ?[a-z]+)?$/i;
const EITHER_WAY = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const OTHER = { ".": ",", ",": "." } as const;

interface Guess {
  column: string;
  mark: Mark;
  isFraction: boolean;
  digits: string;
  line: number;
}

/**
 * 1.234 is a fraction in London and thousands in Berlin, and 1,234 the reverse. Each is read as the numbers seen so far
 * suggest, and is refused in the end unless the whole file bears that out.
 */
export class DecimalMarks {
  /** The columns in which each mark has plainly begun a fraction. */
  private readonly fractions = { ".": new Set<string>(), ",": new Set<string>() };
  /** The marks that have plainly set off thousands, as in 1,234.5 or 1,234,567. */
  private readonly grouping = new Set<Mark>();
  /** The first of each kind. */
  private readonly guesses = new Map<string, Guess>();

  constructor(
    private readonly file: string,
    private readonly delimiter: string,
  ) {}

  learn(column: string, cell: string): void {
    const digits = MARKED.exec(cell)?.[1];
    if (digits === undefined || EITHER_WAY.test(digits)) return;
    const last = lastMark(digits);
    const decimal = digits.indexOf(last) === digits.lastIndexOf(last) ? last : OTHER[last];
    this.fractions[decimal].add(column);
    if (digits.includes(OTHER[decimal])) this.grouping.add(OTHER[decimal]);
  }

  /** The cell, spelt so that it has one reading. `parseDecimal` refuses a 1,234 that is left as it was. */
  settle(column: string, cell: string, line: number): string {
    const digits = MARKED.exec(cell)?.[1];
    if (digits === undefined || !EITHER_WAY.test(digits)) return cell;
    const mark = lastMark(digits);
    const isFraction = !this.meansThousands(mark);
    if (isFraction && mark === "," && !this.meansFraction(mark, column)) return cell;
    const kind = `${column} ${mark} ${isFraction}`;
    if (!this.guesses.has(kind)) this.guesses.set(kind, { column, mark, isFraction, digits, line });
    return cell.replace(mark, isFraction ? "." : "");
  }

  finish(): void {
    for (const { column, mark, isFraction, digits, line } of this.guesses.values()) {
      if (isFraction ? this.meansFraction(mark, column) : this.meansThousands(mark)) continue;
      throw refusal(thousandsOrFraction(column, digits).problems.map((each) => ({ ...each, file: this.file, line })));
    }
  }

  private meansThousands(mark: Mark): boolean {
    return this.grouping.has(mark) && this.fractions[mark].size === 0;
  }

  private meansFraction(mark: Mark, column: string): boolean {
    if (this.fractions[OTHER[mark]].has(column)) return false;
    if (this.fractions[mark].has(column)) return true;
    // Spreadsheets separate with semicolons where the comma is the decimal mark.
    return mark === "." && this.delimiter !== ";" && this.fractions[","].size === 0;
  }
}

function lastMark(digits: string): Mark {
  return digits.lastIndexOf(",") > digits.lastIndexOf(".") ? "," : ".";
}
