import { escapeUnsafe } from "../api/unseen.js";

/** One line to a row: line breaks and other unseen characters are spelled out. */
export function csvLine(cells: readonly (string | number | null | undefined)[]): string {
  return escapeUnsafe(cells.map((cell) => csvCell(cell ?? "")).join());
}

/**
 * A spreadsheet runs a cell that begins like a formula, even in quotes, unless an apostrophe comes first. One that
 * splits on semicolons would begin a cell after each of those too.
 */
function csvCell(value: string | number): string {
  const text = String(value).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
