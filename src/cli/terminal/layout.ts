import { type Text, toned } from "./text.js";
import { indent, widthOf, wrap } from "./wrap.js";

const GAP = 2;

export interface Row {
  cells: Text[];
  /** Printed beneath the row, indented. */
  notes?: Text[];
}

/** Columns that a terminal has no room for go beneath their row. In a pipe, a row is always one line. */
export function table(headings: string[], rows: Row[]): Text[] {
  const widths = headings.map((heading, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row.cells[column] ?? "")), widthOf(heading)),
  );
  const kept = columnsThatFit(widths, process.stdout.columns || Number.POSITIVE_INFINITY);
  const aligned = (cells: Text[]): Text => {
    const last = cells.slice(0, kept).findLastIndex((cell) => widthOf(cell) > 0);
    return cells
      .slice(0, last + 1)
      .map((cell, column) =>
        column === last ? cell : [cell, " ".repeat((widths[column] ?? 0) - widthOf(cell) + GAP)],
      );
  };
  const moved = (cells: Text[]): Text[] =>
    cells
      .map((cell, column): Text => [toned("dim", `${headings[column]?.toLowerCase()}: `), cell])
      .slice(kept)
      .map((cell, index) => (index === 0 ? cell : ["   ", cell]));
  return [
    aligned(headings.map((heading) => toned("dim", heading))),
    ...rows.flatMap(({ cells, notes = [] }) => [
      aligned(cells),
      ...(cells.length > kept ? [moved(cells), ...notes] : notes).flatMap((note) => indent(note)),
    ]),
  ];
}

function columnsThatFit(widths: number[], room: number): number {
  let used = -GAP;
  const firstTooWide = widths.findIndex((width) => {
    used += GAP + width;
    return used > room;
  });
  return firstTooWide === -1 ? widths.length : Math.max(1, firstTooWide);
}

/** A label and its lines. Null lines are left out, and so is a field with none. */
export type Field = [label: string, ...lines: (Text | null)[]];

export function fields(list: Field[]): Text[] {
  const shown = list
    .map(([label, ...lines]) => ({ label, lines: lines.filter((line) => line !== null) }))
    .filter(({ lines }) => lines.length > 0);
  const labelWidth = Math.max(0, ...shown.map(({ label }) => label.length)) + GAP;
  return shown.flatMap(({ label, lines }) =>
    lines
      .flatMap((line) => wrap(line, GAP + labelWidth))
      .map((line, index) => [" ".repeat(GAP), toned("dim", (index === 0 ? label : "").padEnd(labelWidth)), line]),
  );
}

/** Joins the blocks that have lines, with an empty line between. */
export function paragraphs(...blocks: Text[][]): Text[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index === 0 ? block : ["", ...block]));
}
