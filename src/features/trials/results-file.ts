import { appendFileSync, fstatSync } from "node:fs";
import { type FileHandle, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import * as z from "zod";
import { messageOf, RungsError } from "../../api/errors.js";
import { parseJson } from "../../api/json.js";
import { refusal } from "../../formats/faults.js";
import { MAX_LINE_LENGTH } from "../../formats/lines.js";
import type { Origin } from "./row.js";

const ROW_START = '{"task":';
const ELSEWHERE = "Start a new file with --output.";
const NOT_A_FILE = { message: "Results need a regular file", fix: ELSEWHERE };
const NOT_A_ROW = "The line is not a row that rungs trials wrote";
/** No row is longer, at three bytes for a UTF-16 unit. */
const MAX_ROW_BYTES = 3 * MAX_LINE_LENGTH;

const storedRow = z.object({
  task: z.string(),
  trial: z.int(),
  outcome: z.enum(["good", "bad", "error"]),
  note: z.string().nullable(),
  suite_digest: z.string(),
  policy_version: z.string().nullable(),
});
export type StoredRow = z.infer<typeof storedRow>;

export interface ResultsFile {
  append(line: string): void;
  close(): Promise<void>;
}

/** Creates the file or, to resume, hands each of its rows to `onRow`. A file that is refused is left as it was. */
export async function openResults(
  file: string,
  origin: Origin,
  resume: boolean,
  onRow: (row: StoredRow) => void,
): Promise<ResultsFile> {
  if (file === "-") throw refusal([{ file, ...NOT_A_FILE }]);
  const handle = await mkdir(dirname(file), { recursive: true })
    .then(() => open(file, resume ? "a+" : "ax+"))
    .catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EEXIST" || error.syscall !== "open") throw unwritable(file, error);
      throw refusal([
        { file, message: "The file already exists", fix: "Continue it with --resume, or name another with --output." },
      ]);
    });
  try {
    await readBack(handle, file, origin, onRow);
  } catch (error) {
    await handle.close();
    throw error;
  }
  let { size } = await handle.stat();
  return {
    // Synchronous, so that rows never interleave and a signal never tears one.
    append(line) {
      if (fstatSync(handle.fd).size !== size) {
        throw new RungsError("conflict", `Something else is writing to ${file}, so this run has stopped.`);
      }
      try {
        appendFileSync(handle.fd, `${line}\n`);
      } catch (error) {
        throw unwritable(file, error);
      }
      size += Buffer.byteLength(line) + 1;
    },
    close: () => handle.close(),
  };
}

async function readBack(
  handle: FileHandle,
  file: string,
  origin: Origin,
  onRow: (row: StoredRow) => void,
): Promise<void> {
  const stat = await handle.stat();
  if (!stat.isFile()) throw refusal([{ file, ...NOT_A_FILE }]);
  let line = 0;
  const take = (text: string): void => {
    line++;
    if (text.trim() === "") return;
    const row = parseRow(text);
    const message = row ? changeSince(row, origin) : NOT_A_ROW;
    if (message) throw refusal([{ file, line, message, fix: ELSEWHERE }]);
    if (row) onRow(row);
  };
  // As bytes, since a torn line may end inside a character.
  const tail = await unendedLine(handle, stat.size);
  if (tail.length > MAX_ROW_BYTES) throw refusal([{ file, message: NOT_A_ROW, fix: ELSEWHERE }]);
  const whole = stat.size - tail.length;
  if (whole > 0) for await (const text of handle.readLines({ start: 0, end: whole - 1, autoClose: false })) take(text);
  if (tail.length === 0) return;
  const last = tail.toString();
  const torn = ROW_START.startsWith(last.slice(0, ROW_START.length)) && parseJson(last.trim()) === undefined;
  if (torn) return handle.truncate(whole);
  take(last);
  await handle.appendFile("\n");
}

async function unendedLine(handle: FileHandle, size: number): Promise<Buffer> {
  const length = Math.min(size, MAX_ROW_BYTES + 1);
  const { buffer } = await handle.read(Buffer.alloc(length), 0, length, size - length);
  return buffer.subarray(buffer.lastIndexOf("\n") + 1);
}

function parseRow(text: string): StoredRow | null {
  return storedRow.safeParse(parseJson(text.trim())).data ?? null;
}

function changeSince(row: Origin, now: Origin): string | null {
  if (row.suite_digest !== now.suite_digest) return "The suite or its tools have changed since this trial ran";
  if (row.policy_version === now.policy_version) return null;
  if (now.policy_version === null) return "This trial ran under a policy, and now there is no --policy";
  return "The policy has changed since this trial ran";
}

function unwritable(file: string, error: unknown): RungsError {
  return refusal([{ file, message: `The results cannot be written: ${messageOf(error)}` }], error);
}
