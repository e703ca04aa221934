import { listColumns } from "../columns.js";
import { findHeader } from "../csv-header.js";
import { foldColumn } from "../names.js";
import { firstFilled, MAX_HEADER_LINE } from "../table.js";
import type { Format } from "./formats.js";
import { JsonScanner } from "./json-stream.js";
import { unreadable } from "./refusals.js";
import { bytesOf, type Source } from "./source.js";
import { COLUMNS } from "./table-row.js";

export interface Detected {
  format: Format;
  /** Where the trials or spans of a JSON file are. */
  at: string[];
}

const OTLP_SPANS = ["resourceSpans", "resource_spans", "batches", "*.resourceSpans", "trace.resourceSpans"].flatMap(
  (top) => ["scopeSpans", "scope_spans", "instrumentationLibrarySpans"].map((scope) => `${top}.*.${scope}.*.spans.*`),
);

/** A JSON file is of the first format whose keys it shows, all of them. `*` is any place in a list. */
const SIGNATURES: (Detected & { keys: string[] })[] = [
  { format: "tau-bench", keys: ["*.task_id", "*.reward"], at: ["*"] },
  { format: "tau2-bench", keys: ["info", "simulations"], at: ["simulations.*"] },
  { format: "inspect-json", keys: ["eval.task", "eval.model"], at: ["samples.*"] },
  { format: "promptfoo", keys: ["results.version", "results.results"], at: ["results.results.*"] },
  { format: "promptfoo", keys: ["results.*.provider", "results.*.success"], at: ["results.*"] },
  { format: "terminal-bench", keys: ["results.*.task_id", "results.*.is_resolved"], at: ["results.*"] },
  ...["resourceSpans", "resource_spans", "batches.*.resource", "*.resourceSpans", "trace.resourceSpans"].map((key) => ({
    format: "traces" as const,
    keys: [key],
    at: OTLP_SPANS,
  })),
  ...["span_id", "spanId", "context.span_id"].flatMap((key) => [
    { format: "traces" as const, keys: [`*.${key}`, "*.attributes"], at: ["*"] },
    { format: "traces" as const, keys: [key, "attributes"], at: [""] },
  ]),
];
const TELLING_KEYS = new Set(SIGNATURES.flatMap(({ keys }) => keys));
const TELLING_DEPTH = 3;
const ZIP = Buffer.from("PK\x03\x04");
const REQUIRED = listColumns({ required: COLUMNS.required, aliases: COLUMNS.aliases });

export async function detect(source: Source): Promise<Detected> {
  const { file } = source;
  const head = await headOf(source);
  if (head.subarray(0, ZIP.length).equals(ZIP)) return { format: "inspect-eval", at: [] };
  const text = head.toString().trimStart();
  if (head.includes(0)) {
    throw unreadable(
      { file },
      "The file is not UTF-8 text: it is binary, compressed or has another encoding. Save a table as CSV UTF-8",
    );
  }
  if (text === "" && head.length === source.size) throw unreadable({ file }, "The file is empty");

  if (/^<[?!a-z]/i.test(text)) return { format: "junit", at: [] };
  const lines = text.split(/\r\n?|\n/, MAX_HEADER_LINE);
  if (lines.some(isTableRow)) return { format: "jsonl", at: [] };
  if (/^(\{\s*("|\}|$)|\[\s*([{[\]]|$)|$)/.test(text)) return detectJson(source);
  if (findHeader(lines, REQUIRED) !== null) return { format: "csv", at: [] };
  const line = firstFilled(head.toString().split(/\r\n?|\n/)) + 1 || 1;
  throw unreadable({ file, line }, "This is not a known format of results");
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
async function detectJson(source: Source): Promise<Detected> {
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
    const signature = SIGNATURES.find(({ keys }) => keys.every((key) => seen.has(key)));
    if (signature) return signature;
    // The table reader says what is missing.
    if (columns.top.size > 1) return { format: "jsonl", at: [] };
    if (columns.listed.size >= REQUIRED.length) {
      const message = "The table is one JSON list, not JSON Lines; `jq -c '.[]'` puts each row on a line";
      throw unreadable({ file: source.file, line: 1 }, message);
    }
  }
  scanner.end();
  throw unreadable({ file: source.file, line: 1 }, "This JSON holds no results in a known format");
}
