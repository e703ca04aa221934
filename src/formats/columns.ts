import { foldColumn } from "./names.js";

export interface Columns<Name extends string> {
  /** The file must have these columns. A cell in them may still be empty. */
  required: readonly Name[];
  optional?: readonly Name[];
  /** Other names for a column, used when the file lacks the first. */
  aliases?: Partial<Record<Name, readonly string[]>>;
  /** The columns that hold numbers, in which a point or a comma could be misread. */
  numbers?: readonly Name[];
}

/** Trimmed text. An empty cell, a JSON null and a column that the file lacks are all "". */
export type Cells<Name extends string> = Record<Name, string>;

export interface Column<Name extends string> {
  name: Name;
  required: boolean;
  numeric: boolean;
  /** Folded, best first. */
  spellings: string[];
}

/** Turns lines into rows. Both table formats have one. */
export interface RowParser {
  write(lines: string[]): void | Promise<void>;
  end(): void | Promise<void>;
}

export interface RowSink<Name extends string> {
  row(cells: Cells<Name>, line: number): void;
  fault(error: unknown, line: number): void;
}

export function listColumns<Name extends string>(columns: Columns<Name>): Column<Name>[] {
  const { required, optional = [], aliases, numbers = [] } = columns;
  return [...required, ...optional].map((name) => ({
    name,
    required: required.includes(name),
    numeric: numbers.includes(name),
    spellings: [name, ...(aliases?.[name] ?? [])].map(foldColumn),
  }));
}

export function emptyCells<Name extends string>(columns: Column<Name>[]): Cells<Name> {
  return Object.fromEntries(columns.map(({ name }) => [name, ""])) as Cells<Name>;
}

/** Such as `time, id (or decision)`. */
export function nameColumns(columns: Column<string>[]): string {
  return columns
    .map(({ name, spellings }) => (spellings.length > 1 ? `${name} (or ${spellings.slice(1).join(", ")})` : name))
    .join(", ");
}

/** What data frames and spreadsheets write where there is no value. */
export function isMissing(cell: string): boolean {
  return /^(|#?n\/?a|<na>|nan|null)$/i.test(cell);
}
