import { readInspectEval, readInspectJson } from "./inspect.js";
import { readJunit } from "./junit.js";
import { readPromptfoo } from "./promptfoo.js";
import type { Reader } from "./reader.js";
import { readResultsTable } from "./table.js";
import { readTauBench } from "./tau-bench.js";
import { readTau2Bench } from "./tau2-bench.js";
import { readTerminalBench } from "./terminal-bench.js";
import { readTraces } from "./traces.js";

export const READERS = {
  "tau-bench": readTauBench,
  "tau2-bench": readTau2Bench,
  "inspect-eval": readInspectEval,
  "inspect-json": readInspectJson,
  promptfoo: readPromptfoo,
  "terminal-bench": readTerminalBench,
  junit: readJunit,
  csv: (source, sink) => readResultsTable(source, sink, false),
  jsonl: (source, sink) => readResultsTable(source, sink, true),
  traces: readTraces,
} satisfies Record<string, Reader>;

export type Format = keyof typeof READERS;
