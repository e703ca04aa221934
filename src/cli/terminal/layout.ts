import { type Text, toned } from "./text.js";
import { indent, widthOf, wrap } from "./wrap.js";

const GAP = 2;

export interface Row {
  cells: Text[];
  /** Printed beneath the row, indented. */
  notes?: Text[];
}

export function table(headings: string[], rows: Row[]): Text[] {
  const all: Row[] = [{ cells: headings.map((heading) => toned("dim", heading)) }, ...rows];
  const widths = headings.map((_, column) =>
    all.reduce((widest, row) => Math.max(widest, widthOf(row.cells[column] ?? "")), 0),
  );
  return all.flatMap(({ cells, notes = [] }) => {
    const last = cells.findLastIndex((cell) => widthOf(cell) > 0);
    const line = cells
      .slice(0, last + 1)
      .map((cell, column) =>
        column === last ? cell : [cell, " ".repeat((widths[column] ?? 0) - widthOf(cell) + GAP)],
      );
    return [line, ...notes.flatMap((note) => indent(note))];
  });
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
