import { CsvError, parse } from "csv-parse/sync";
import { quoted } from "../policy/wording.js";
import { type Column, nameColumns } from "./columns.js";
import { refusal } from "./faults.js";
import { foldColumn } from "./names.js";

const DELIMITERS = [",", ";", "\t", "|"];

export interface Header<Name extends string> {
  line: number;
  delimiter: string;
  /** As the file spells them. */
  names: string[];
  /** The wanted columns that it has. */
  found: (Column<Name> & { index: number })[];
  missing: Column<Name>[];
}

/**
 * The first line that names every required column, under the separator that makes it do so; what stands above it is
 * a title. Failing that, the line that comes closest.
 */
export function findHeader<Name extends string>(lines: string[], columns: Column<Name>[]): Header<Name> | null {
  let closest: Header<Name> | null = null;
  for (const [index, text] of lines.entries()) {
    const folded = foldColumn(text);
    if (!columns.some(({ spellings }) => spellings.some((spelling) => folded.includes(spelling)))) continue;
    for (const delimiter of DELIMITERS) {
      const header = readHeader(text, index + 1, delimiter, columns);
      if (header.found.length === 0) continue;
      if (header.missing.length === 0) return header;
      if (closest === null || header.missing.length < closest.missing.length) closest = header;
    }
  }
  return closest;
}

function readHeader<Name extends string>(
  text: string,
  line: number,
  delimiter: string,
  columns: Column<Name>[],
): Header<Name> {
  const names = splitLine(text, delimiter);
  const folded = names.map(foldColumn);
  const header: Header<Name> = { line, delimiter, names, found: [], missing: [] };
  for (const column of columns) {
    const spelling = column.spellings.find((candidate) => folded.includes(candidate));
    if (spelling !== undefined) header.found.push({ ...column, index: folded.indexOf(spelling) });
    else if (column.required) header.missing.push(column);
  }
  return header;
}

function splitLine(text: string, delimiter: string): string[] {
  try {
    return parse(text, { delimiter, trim: true, relax_quotes: true })[0] ?? [];
  } catch (error) {
    if (error instanceof CsvError) return [];
    throw error;
  }
}

/** Refuses a header that lacks a required column, or that names a wanted one twice. */
export function checkHeader(file: string, { line, names, found, missing }: Header<string>): void {
  if (missing.length > 0) {
    const message = `The header has no column ${nameColumns(missing)}`;
    const fix = `Add or rename a column; the header has ${names.slice(0, 20).map(quoted).join(", ")}.`;
    throw refusal([{ file, line, message, fix }]);
  }
  const folded = names.map(foldColumn);
  const twice = found.find(({ index }) => folded.lastIndexOf(folded[index] ?? "") !== index);
  if (twice !== undefined) {
    throw refusal([{ file, line, message: `Two columns are named ${twice.name}`, fix: "Rename or remove one." }]);
  }
}
