import type { Reader } from "./reader.js";
import { readResultsTable } from "./table.js";
import { readTauBench } from "./tau-bench.js";

export const READERS = {
  "tau-bench": readTauBench,
  csv: (source, sink) => readResultsTable(source, sink, false),
  jsonl: (source, sink) => readResultsTable(source, sink, true),
} satisfies Record<string, Reader>;

export type Format = keyof typeof READERS;
