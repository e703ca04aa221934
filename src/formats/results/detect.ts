import { listColumns } from "../columns.js";
import { findHeader } from "../csv-header.js";
import { foldColumn } from "../names.js";
import { firstFilled, MAX_HEADER_LINE } from "../table.js";
import type { Format } from "./formats.js";
import { JsonScanner } from "./json-stream.js";
import { unreadable } from "./refusals.js";
import { bytesOf, type Source } from "./source.js";
import { COLUMNS } from "./table-row.js";

/** A JSON file is of the first format for which it shows every key of a line. `*` is any place in a list. */
const SIGNATURES: [Format, ...string[]][] = [["tau-bench", "*.task_id", "*.reward"]];
const TELLING_KEYS = new Set(SIGNATURES.flatMap(([, ...keys]) => keys));
const TELLING_DEPTH = 3;
const REQUIRED = listColumns({ required: COLUMNS.required, aliases: COLUMNS.aliases });

export async function detect(source: Source): Promise<Format> {
  const { file } = source;
  const head = await headOf(source);
  const text = head.toString().trimStart();
  if (head.includes(0)) {
    throw unreadable({ file }, "The file is not UTF-8 text: it is binary, compressed or has another encoding");
  }
  if (text === "" && head.length === source.size) throw unreadable({ file }, "The file is empty");

  const lines = text.split(/\r\n?|\n/, MAX_HEADER_LINE);
  if (lines.some(isTableRow)) return "jsonl";
  if (/^(\{\s*("|\}|$)|\[\s*([{[\]]|$)|$)/.test(text)) return detectJson(source);
  if (findHeader(lines, REQUIRED) !== null) return "csv";
  throw unreadable({ file, line: firstFilled(lines) + 1 || 1 }, "This is not a known format of results");
}

async function headOf(source: Source): Promise<Buffer> {
  for await (const bytes of bytesOf(source)) return bytes;
  return Buffer.alloc(0);
}

function isTableRow(line: string): boolean {
  if (!line.startsWith("{")) return false;
  try {
    return columnsAmong(Object.keys(JSON.parse(line))) === REQUIRED.length;
  } catch {
    return false;
  }
}

function columnsAmong(keys: string[]): number {
  const folded = keys.map(foldColumn);
  return REQUIRED.filter(({ spellings }) => spellings.some((spelling) => folded.includes(spelling))).length;
}

/** Reads only as far as it must. */
async function detectJson(source: Source): Promise<Format> {
  const seen = new Set<string>();
  const columns = { top: new Set<string>(), listed: new Set<string>() };
  const scanner = new JsonScanner(source.file, [], (path) => {
    if (path.length > TELLING_DEPTH) return;
    const key = path.map((step) => (typeof step === "number" ? "*" : step)).join(".");
    if (TELLING_KEYS.has(key)) seen.add(key);
    const name = key.replace(/^\*\./, "");
    if (columnsAmong([name]) > 0) columns[name === key ? "top" : "listed"].add(name);
  });
  for await (const bytes of bytesOf(source)) {
    scanner.write(bytes);
    const [format] = SIGNATURES.find(([, ...keys]) => keys.every((key) => seen.has(key))) ?? [];
    if (format) return format;
    // The table reader says what is missing, or that a list is not JSON Lines.
    if (columns.top.size > 1 || columns.listed.size >= REQUIRED.length) return "jsonl";
  }
  scanner.end();
  throw unreadable({ file: source.file, line: 1 }, "This JSON holds no results in a known format");
}
