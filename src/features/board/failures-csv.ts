import type { FailureMode } from "../../api/board-records.js";
import { csvLine } from "../../documents/csv.js";

const COLUMNS = [
  ...(["agent", "action", "defect", "frequency", "mitigation", "last_tested"] as const),
  ...(["count", "of", "version", "result", "note", "set_by"] as const),
];

export function failuresCsv(modes: FailureMode[]): string {
  const rows = modes.map((mode) => ({ ...mode, ...mode.measured }));
  return `${[COLUMNS, ...rows.map((row) => COLUMNS.map((column) => row[column]))].map(csvLine).join("\n")}\n`;
}
