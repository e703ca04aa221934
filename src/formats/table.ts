import {
  type Cells,
  type Column,
  type Columns,
  listColumns,
  nameColumns,
  type RowParser,
  type RowSink,
} from "./columns.js";
import { csvRows } from "./csv.js";
import { checkHeader, findHeader } from "./csv-header.js";
import { RowFaults, refusal } from "./faults.js";
import { A_LIST, jsonRows } from "./json-lines.js";
import { isFence, MAX_LINE_LENGTH, type ReadOptions, readLines } from "./lines.js";

/** How far down the header may stand. */
export const MAX_HEADER_LINE = 100;

/**
 * `line` is the row's first line in the file, and `row` counts data rows from 1. To refuse the row, throw a `fault`:
 * the reader adds the file and the line, and reads a little further to report others with it.
 */
export type OnRow<Name extends string> = (cells: Cells<Name>, line: number, row: number) => void;

/** Streams a CSV or JSON Lines file, told apart by content, and returns how many data rows it had. */
export function readTable<Name extends string>(
  file: string,
  columns: Columns<Name>,
  onRow: OnRow<Name>,
  options: ReadOptions = {},
): Promise<{ rows: number }> {
  return readTableFrom(file, readLines(file, options), columns, onRow);
}

/** For a caller that has had to look at the first lines itself. */
export async function readTableFrom<Name extends string>(
  file: string,
  batches: AsyncIterable<string[]>,
  columns: Columns<Name>,
  onRow: OnRow<Name>,
): Promise<{ rows: number }> {
  const faults = new RowFaults(file);
  let rows = 0;
  const sink: RowSink<Name> = {
    fault: (error, line) => faults.add(error, line),
    row(cells, line) {
      try {
        onRow(cells, line, ++rows);
      } catch (error) {
        faults.add(error, line);
      }
    },
  };
  let parser: RowParser | undefined;
  for await (const lines of withHead(file, batches)) {
    if (parser === undefined) parser = await start(file, lines, listColumns(columns), sink);
    else await parser.write(lines);
  }
  await parser?.end();
  faults.throwIfAny();
  return { rows };
}

/** Makes the first batch long enough to hold the header, and refuses a file that has nothing in it. */
export async function* withHead(file: string, batches: AsyncIterable<string[]>): AsyncGenerator<string[]> {
  let head: string[] | null = [];
  let length = 0;
  for await (const lines of batches) {
    if (head === null) {
      yield lines;
      continue;
    }
    head = head.concat(lines);
    for (const line of lines) length += line.length;
    if (head.length < MAX_HEADER_LINE && length <= MAX_LINE_LENGTH) continue;
    yield head;
    head = null;
  }
  if (head === null) return;
  if (head.every((line) => line.trim() === "")) {
    throw refusal([{ file, message: "The file is empty", fix: "Export it again." }]);
  }
  yield head;
}

/** The index of the first line that says anything, or -1. */
export function firstFilled(lines: string[]): number {
  return lines.findIndex((line) => line.trim() !== "" && !isFence(line));
}

async function start<Name extends string>(
  file: string,
  lines: string[],
  columns: Column<Name>[],
  sink: RowSink<Name>,
): Promise<RowParser> {
  const top = lines.slice(0, MAX_HEADER_LINE);
  const first = top[firstFilled(top)]?.trim() ?? "";
  if (/^\[\s*(\{|$)/.test(first)) throw refusal([{ file, line: firstFilled(top) + 1, ...A_LIST }]);
  const header = first.startsWith("{") ? null : findHeader(top, columns);
  const complete = header !== null && header.missing.length === 0;
  if (!complete && top.some((line) => line.trimStart().startsWith("{"))) {
    const parser = jsonRows(file, columns, sink);
    await parser.write(lines);
    return parser;
  }
  if (header === null) {
    const wanted = nameColumns(columns.filter((column) => column.required));
    const fix = `Begin the file with a row that names the columns: ${wanted}.`;
    throw refusal([{ file, line: 1, message: `There is no header in the first ${MAX_HEADER_LINE} lines`, fix }]);
  }
  checkHeader(file, header);
  const parser = csvRows(file, header, columns, sink);
  await parser.write(lines.slice(header.line - 1));
  return parser;
}
