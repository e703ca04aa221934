import { quoted } from "../policy/wording.js";
import { type Cells, type Column, emptyCells, nameColumns, type RowParser, type RowSink } from "./columns.js";
import { fault, refusal } from "./faults.js";
import { isFence } from "./lines.js";
import { foldColumn } from "./names.js";

/** One way in which the file lays out its objects. Most files have one, or a few. */
interface Layout<Name extends string> {
  keys: string[];
  wanted: { name: Name; key: string }[];
}

type JsonRow = Record<string, unknown>;

const MAX_LAYOUTS = 32;
export const A_LIST = {
  message: "This is a JSON list, not JSON Lines",
  fix: "Put one object on each line: jq -c '.[]' FILE",
};

export function jsonRows<Name extends string>(file: string, columns: Column<Name>[], sink: RowSink<Name>): RowParser {
  const empty = emptyCells(columns);
  const layouts: Layout<Name>[] = [];
  const unseen = new Set(columns.filter((column) => column.required));
  let firstRow: { line: number; keys: string[] } | undefined;
  let line = 0;

  function layoutOf(keys: string[]): Layout<Name> {
    for (const known of layouts) if (sameKeys(known.keys, keys)) return known;
    const folded = keys.map(foldColumn);
    const layout: Layout<Name> = { keys, wanted: [] };
    for (const column of columns) {
      const spelling = column.spellings.find((candidate) => folded.includes(candidate));
      const [key, twin] = keys.filter((_, index) => folded[index] === spelling);
      if (key === undefined) continue;
      if (twin !== undefined) throw fault(`${quoted(key)} and ${quoted(twin)} name one field`, "Remove one.");
      layout.wanted.push({ name: column.name, key });
      unseen.delete(column);
    }
    firstRow ??= { line, keys };
    if (layouts.unshift(layout) > MAX_LAYOUTS) layouts.pop();
    return layout;
  }

  function take(text: string, parsed: JsonRow | undefined): void {
    const cells: Cells<Name> = { ...empty };
    try {
      const object = parsed ?? parseLine(text.trim());
      if (object === null) return;
      for (const { name, key } of layoutOf(Object.keys(object)).wanted) cells[name] = cellText(name, object[key]);
    } catch (error) {
      sink.fault(error, line);
      return;
    }
    sink.row(cells, line);
  }

  return {
    write(lines) {
      const objects = parseTogether(lines);
      for (let index = 0; index < lines.length; index++) {
        line++;
        take(lines[index] as string, objects[index]);
      }
    },
    // One row may leave out a field that it has no value for. If all do, the field is misnamed.
    end() {
      if (unseen.size === 0 || firstRow === undefined) return;
      const message = `No row has the field ${nameColumns([...unseen])}`;
      const fix = `Add or rename a field; this row has ${firstRow.keys.slice(0, 20).map(quoted).join(", ") || "none"}.`;
      throw refusal([{ file, line: firstRow.line, message, fix }]);
    },
  };
}

function sameKeys(a: string[], b: string[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** One call for many lines takes a third less time. Empty unless each line gave one object. */
function parseTogether(lines: string[]): JsonRow[] {
  try {
    const values: unknown[] = JSON.parse(`[${lines.join(",\n")}]`);
    return values.length === lines.length && values.every(isRow) ? values : [];
  } catch {
    return [];
  }
}

function isRow(value: unknown): value is JsonRow {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Null for a line that holds no row. */
export function parseLine(text: string): JsonRow | null {
  if (text === "" || isFence(text)) return null;
  try {
    if (text.startsWith("{")) return JSON.parse(text);
  } catch {
    // Reported below, like any other line that is not an object.
  }
  throw fault("The line is not a whole JSON object", "Put one object on each line, with no comma after it.");
}

function cellText(name: string, value: unknown): string {
  if (typeof value === "string") return value.trim();
  if (value === null) return "";
  if (typeof value === "object") throw fault(`${name} is a list or an object`, "Give it one value.");
  // Two long ids could round to the same number, and so be taken for one.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw fault(`${name} is too large a number to be read exactly`, "Put it in quotes.");
  }
  return String(value);
}
