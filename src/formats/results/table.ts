import { isDeepStrictEqual } from "node:util";
import { quoted } from "../../policy/wording.js";
import { fault, refusal } from "../faults.js";
import { readLines } from "../lines.js";
import { foldColumn, foldName } from "../names.js";
import { readTableFrom } from "../table.js";
import { TimeColumn } from "../time-column.js";
import { MAX_TRIALS } from "./limits.js";
import { PythonNumbers } from "./python-numbers.js";
import type { Draft, Sink } from "./reader.js";
import { TOO_DEEP, tooManyTrials, unreadable } from "./refusals.js";
import type { Source } from "./source.js";
import { COLUMNS, draftOf, type Row, trialKey } from "./table-row.js";
import { isTooDeep } from "./values.js";

const SYSTEM_NAMES = ["agent", "version", "model", "provider", "suite"] as const;
const WORST_FIRST = ["bad", "error", "good"] as const;

/**
 * Reads twice. A trial's rows may lie anywhere and a date may be settled only by a later one, so the first reading
 * finds each trial's last row and the times; the second then holds only the trials that are still incomplete.
 */
export async function readResultsTable(source: Source, sink: Sink, isJson: boolean): Promise<void> {
  const { file, size } = source;
  const spellings = new Map<string, string>();
  // A program's task ids may differ only in case, and a typist's do not.
  const names = isJson ? SYSTEM_NAMES : [...SYSTEM_NAMES, "task" as const];
  const respelt = (row: Row): Row => {
    for (const name of names) {
      if (row[name] === "") continue;
      const key = `${name} ${foldName(row[name])}`;
      if (!spellings.has(key)) spellings.set(key, row[name]);
      row[name] = spellings.get(key) ?? row[name];
    }
    return row;
  };
  const pass = (start: number, onRow: (row: Row, line: number) => void): Promise<unknown> => {
    const lines = readLines(file, { onProgress: (done) => sink.progress(Math.floor((start + done) / 2)) });
    return readTableFrom(file, isJson ? withListsAsText(file, lines) : lines, COLUMNS, (row, line) =>
      onRow(respelt(row), line),
    );
  };

  const lastLines = new Map<string, number>();
  const timeColumn = new TimeColumn(file);
  await pass(0, (row, line) => {
    if (lastLines.set(trialKey(row), line).size > MAX_TRIALS) throw tooManyTrials(file);
    if (row.time !== "") timeColumn.add(row.time, line);
  });

  const times = timeColumn.finish().values();
  const open = new Map<string, OpenTrial>();
  await pass(size, (row, line) => {
    const key = trialKey(row);
    const draft = draftOf(row, row.time === "" ? null : (times.next().value ?? null));
    const trial = open.get(key) ?? { draft, line, actionLines: new Map() };
    const earlier = trial.actionLines.get(foldName(row.action));
    if (earlier !== undefined) {
      const message = `Trial ${quoted(row.trial)} of task ${quoted(row.task)} is already on line ${earlier}`;
      throw fault(message, "Remove one row, or give it another trial or action.");
    }
    trial.actionLines.set(foldName(row.action), line);
    if (trial.draft !== draft) merge(trial.draft, draft);
    open.set(key, trial);
    if (lastLines.get(key) !== line) return;
    open.delete(key);
    lastLines.delete(key);
    sink.trial(trial.draft, `line ${trial.line}`);
  });
}

interface OpenTrial {
  draft: Draft;
  line: number;
  actionLines: Map<string, number>;
}

/** The worst row gives the outcome and its reasons. Lists join, unless a row only repeats them. */
function merge(trial: Draft, row: Draft): void {
  if (WORST_FIRST.indexOf(row.outcome) < WORST_FIRST.indexOf(trial.outcome)) {
    Object.assign(trial, { outcome: row.outcome, note: row.note, defect: row.defect });
    trial.severity = row.severity || trial.severity;
  } else if (row.outcome === trial.outcome) {
    trial.note ||= row.note;
    trial.defect ||= row.defect;
  }
  trial.actions?.push(...(row.actions ?? []));
  if (!isDeepStrictEqual(trial.steps, row.steps)) for (const step of row.steps ?? []) trial.steps?.push(step);
  if (!isDeepStrictEqual(trial.expected, row.expected))
    for (const call of row.expected ?? []) trial.expected?.push(call);
  for (const name of ["id", "severity", "trace_id", "policy_version", "task_digest", "scoring_digest"] as const) {
    trial[name] ||= row[name];
  }
  trial.records_calls ||= row.records_calls;
  trial.records_approvals ||= row.records_approvals;
  trial.latency_ms ??= row.latency_ms;
  trial.time ??= row.time;
}

/** The table reader takes one plain value for each cell, so a row's lists are written as CSV would hold them. */
async function* withListsAsText(file: string, batches: AsyncIterable<string[]>): AsyncGenerator<string[]> {
  let line = 0;
  for await (const lines of batches) {
    yield lines.map((written) => {
      line++;
      const text = /NaN|Infinity/.test(written) ? new PythonNumbers().asJson(Buffer.from(written)).toString() : written;
      if (!text.trimStart().startsWith("{") || (!text.includes("[") && text.endsWith("}"))) return text;
      const row = parsedRow(file, line, text);
      if (isTooDeep(row)) throw refusal([{ file, line, ...TOO_DEEP }]);
      for (const [key, value] of Object.entries(row)) {
        if (Array.isArray(value) && ["steps", "expected"].includes(foldColumn(key))) row[key] = JSON.stringify(value);
      }
      return JSON.stringify(row);
    });
  }
}

function parsedRow(file: string, line: number, text: string): Record<string, unknown> {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw unreadable({ file, line }, "The line is cut short, or is not one whole JSON object", error);
  }
}
