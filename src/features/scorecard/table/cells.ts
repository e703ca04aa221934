import { type Cells, isMissing } from "../../../formats/columns.js";
import { parseDecimal } from "../../../formats/decimal.js";
import { fault } from "../../../formats/faults.js";
import { foldName } from "../../../formats/names.js";
import { alternatives, quoted } from "../../../policy/wording.js";

export const KIND_COLUMNS = {
  prompts: "prompt",
  edits: "edit",
  approvals: "approval",
  rejections: "rejection",
  takeovers: "takeover",
  repairs: "repair",
} as const;

const NUMBERS = [
  "touches",
  ...(Object.keys(KIND_COLUMNS) as (keyof typeof KIND_COLUMNS)[]),
  ...(["active_minutes", "waiting_minutes", "recovery_minutes", "reviews_passed", "cost", "judge_cost"] as const),
  ...(["calls", "irreversible_calls", "amount", "max_calls", "max_amount"] as const),
] as const;

export const COLUMNS = {
  required: ["agent", "outcome"],
  optional: ["run", "time", "action", "version", "acceptance", "judged_by", "initiated_by", "reworked", ...NUMBERS],
  aliases: { acceptance: ["criterion"] },
  numbers: NUMBERS,
} as const;

export type Column = (typeof COLUMNS)["required" | "optional"][number];
export type Row = Cells<Column>;

const LARGEST = 1e15;

/** Null for an empty cell, which is not measured. */
export function amountIn(row: Row, column: Column): number | null {
  const cell = row[column];
  if (isMissing(cell)) return null;
  const value = parseDecimal(column, cell);
  const fix = "Write 0 or more, with no unit, or leave it empty if it was not measured.";
  if (value === null) throw fault(`${column} ${quoted(cell)} is not a number`, fix);
  if (value < 0) throw fault(`${column} ${quoted(cell)} is negative`, fix);
  if (value > LARGEST) throw fault(`${column} ${quoted(cell)} is too large`, "Write at most 15 digits.");
  return value;
}

export function countIn(row: Row, column: Column): number | null {
  const value = amountIn(row, column);
  if (value === null || Number.isInteger(value)) return value;
  throw fault(`${column} ${quoted(row[column])} is not a whole number`, "Write the count for this one run.");
}

export function limitIn(row: Row, column: Column): number | "unbounded" | null {
  return foldName(row[column]) === "unbounded" ? "unbounded" : amountIn(row, column);
}

export function wordIn<Word extends string>(row: Row, column: Column, words: readonly Word[]): Word | null {
  if (row[column] === "") return null;
  const word = words.find((each) => each === foldName(row[column]));
  if (word !== undefined) return word;
  throw fault(`${column} ${quoted(row[column])} is not known`, `Write ${alternatives(words)}, or leave it empty.`);
}
