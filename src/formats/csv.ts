import { CsvError, type Options, Parser } from "csv-parse";
import { type Cells, type Column, emptyCells, type RowParser, type RowSink } from "./columns.js";
import type { Header } from "./csv-header.js";
import { rowChecker } from "./csv-row.js";
import { DecimalMarks } from "./decimal-marks.js";
import { refusal } from "./faults.js";
import { isFence, MAX_LINE_LENGTH } from "./lines.js";
import { foldColumn } from "./names.js";

const QUOTE_FIX = 'Put the whole cell in quotes, and write each quote inside it twice ("").';

/** Reads the header's line and all below it. */
export function csvRows<Name extends string>(
  file: string,
  header: Header<Name>,
  columns: Column<Name>[],
  sink: RowSink<Name>,
): RowParser {
  const { found, names, delimiter } = header;
  const empty = emptyCells(columns);
  const faultOf = rowChecker(header);
  const numeric = found.filter((column) => column.numeric);
  const marks = new DecimalMarks(file, delimiter);
  const parser = new NumberingParser(header.line, {
    delimiter,
    record_delimiter: "\n",
    trim: true,
    skip_empty_lines: true,
    relax_column_count: true,
    // Databases write tab-separated text with no quoting. Elsewhere a stray quote could swallow the rows below it.
    relax_quotes: delimiter === "\t",
    max_record_size: MAX_LINE_LENGTH,
  });

  function isHeader(record: string[]): boolean {
    for (const { index } of found) {
      const cell = record[index] ?? "";
      const name = names[index] ?? "";
      // The first test spares nearly every row the cost of folding.
      if (cell.length > name.length + 2 || foldColumn(cell) !== foldColumn(name)) return false;
    }
    return true;
  }

  function take(record: string[], line: number): void {
    const last = record.findLastIndex((cell) => cell.trim() !== "");
    if (last < 0 || isHeader(record) || (last === 0 && isFence(record[0] ?? ""))) return;
    const unfit = faultOf(record, last);
    if (unfit !== null) {
      sink.fault(unfit, line);
      return;
    }
    const cells: Cells<Name> = { ...empty };
    for (const { name, index } of found) cells[name] = record[index]?.trim() ?? "";
    for (const { name } of numeric) cells[name] = marks.settle(name, cells[name], line);
    sink.row(cells, line);
  }

  // Rows are taken a batch late, so that the numbers just below a row can show how to read its own.
  let waiting: NumberingParser["records"] = [];

  async function feed(send: (done: (error?: Error | null) => void) => void, isLast = false): Promise<void> {
    const error = await new Promise<Error | null | undefined>(send);
    const records = parser.records.splice(0);
    for (const { name, index } of numeric) for (const { record } of records) marks.learn(name, record[index] ?? "");
    for (const { record, line } of waiting) take(record, line);
    waiting = records;
    if (error || isLast) for (const { record, line } of records) take(record, line);
    if (error instanceof CsvError) throw refusal([{ file, line: parser.nextLine(), ...explain(error) }], error);
    if (error) throw error;
  }

  return {
    write: (lines) => feed((done) => parser.write(`${lines.join("\n")}\n`, done)),
    end: () => feed((done) => parser.end(done), true).then(() => marks.finish()),
  };
}

function explain({ code }: CsvError): { message: string; fix: string } {
  if (code === "CSV_QUOTE_NOT_CLOSED") return { message: "A quote in this row is never closed", fix: QUOTE_FIX };
  if (code !== "CSV_MAX_RECORD_SIZE") return { message: "A quote in this row is out of place", fix: QUOTE_FIX };
  return {
    message: `The row is longer than the limit of ${MAX_LINE_LENGTH.toLocaleString("en-US")} characters`,
    fix: "Look for a quote that is never closed.",
  };
}

/** Notes each record's first line as it is pushed: csv-parse's own `info` option copies a dozen fields per record. */
class NumberingParser extends Parser {
  readonly records: { record: string[]; line: number }[] = [];
  private linesTaken = 0;
  private emptyLinesTaken = 0;

  constructor(
    private readonly firstLine: number,
    options: Options,
  ) {
    super(options);
    // The callbacks of write and end are given the same error.
    this.on("error", () => {});
  }

  nextLine(): number {
    return this.firstLine + this.linesTaken + this.info.empty_lines - this.emptyLinesTaken;
  }

  override push(record: string[] | null): boolean {
    if (record === null) return super.push(null);
    this.records.push({ record, line: this.nextLine() });
    this.linesTaken = this.info.lines;
    this.emptyLinesTaken = this.info.empty_lines;
    return true;
  }
}
