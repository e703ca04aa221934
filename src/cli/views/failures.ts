import type { FailureMode } from "../../api/board-records.js";
import { table } from "../terminal/layout.js";
import { escapeUnsafe, type Text, toned } from "../terminal/text.js";
import { number } from "../terminal/words.js";

export function failuresView(modes: FailureMode[]): Text[] {
  if (modes.length === 0)
    return ["No failure mode is listed. `rungs board --record` and `rungs failures set` add them."];
  return table(
    ["AGENT", "ACTION", "DEFECT", "FREQUENCY", "MITIGATION", "LAST TESTED", "LAST RESULT"],
    modes.map(({ agent, action, defect, frequency, mitigation, last_tested, measured, note }) => ({
      cells: [
        agent,
        action,
        defect,
        frequency ?? "unknown",
        mitigation === "open" ? toned("red", mitigation) : mitigation,
        last_tested?.slice(0, 10) ?? "never",
        measured ? `${number(measured.count)} of ${number(measured.of)} trials` : "none",
      ],
      notes: note === null ? [] : [toned("dim", note)],
    })),
  );
}

const COLUMNS = [
  ...(["agent", "action", "defect", "frequency", "mitigation", "last_tested"] as const),
  ...(["count", "of", "version", "result", "note", "set_by"] as const),
];

/** One line to a row: printing spells out line breaks and other unseen characters. */
export function failuresCsv(modes: FailureMode[]): string {
  const rows = modes.map((mode) => ({ ...mode, ...mode.measured }));
  const lines = [COLUMNS.join(), ...rows.map((row) => COLUMNS.map((column) => csvCell(row[column] ?? "")).join())];
  return `${lines.map(escapeUnsafe).join("\n")}\n`;
}

/**
 * A spreadsheet runs a cell that begins like a formula, even in quotes, unless an apostrophe comes first. One that
 * splits on semicolons would begin a cell after each of those too.
 */
export function csvCell(value: string | number): string {
  const text = String(value).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
