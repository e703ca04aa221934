import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { messageOf } from "../api/errors.js";
import { refusal } from "./faults.js";

const MIB = 1024 * 1024;
/** In characters. It also bounds a CSV row that spans lines. */
export const MAX_LINE_LENGTH = 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

export interface ReadOptions {
  /** `bytesTotal` is 0 for a pipe. */
  onProgress?: (bytesDone: number, bytesTotal: number) => void;
}

/** Streams a text file as batches of whole lines, whatever ends them. `-` is standard input. */
export async function* readLines(
  file: string,
  options: ReadOptions = {},
  maxLength = MAX_LINE_LENGTH,
): AsyncGenerator<string[]> {
  let unfinished = "";
  let afterReturn = false;
  let count = 0;
  for await (const chunk of readText(file, options, () => count + 1)) {
    // A chunk may end between the two halves of a CRLF.
    const text = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    afterReturn = chunk.endsWith("\r");
    const lines = text.includes("\r") ? text.split(/\r\n?|\n/) : text.split("\n");
    const first = unfinished + lines[0];
    if (first.length > maxLength) {
      const message = `The line is longer than the limit of ${maxLength.toLocaleString("en-US")} characters`;
      throw refusal([{ file, line: count + 1, message, fix: "Put one row on each line, and leave out long texts." }]);
    }
    lines[0] = first;
    unfinished = lines.pop() ?? "";
    count += lines.length;
    if (lines.length > 0) yield lines;
  }
  if (unfinished !== "") yield [unfinished];
}

/** All of a small text file, with line feeds for its line ends. Reading stops as soon as it is past `maxBytes`. */
export async function readWhole(file: string, maxBytes: number, fix: string): Promise<string> {
  const onProgress = (done: number): void => {
    if (done <= maxBytes) return;
    const limit = maxBytes < MIB ? `${maxBytes / 1024} KiB` : `${maxBytes / MIB} MiB`;
    throw refusal([{ file, message: `The file is larger than the limit of ${limit}`, fix }]);
  };
  const batches: string[] = [];
  for await (const lines of readLines(file, { onProgress }, Infinity)) batches.push(`${lines.join("\n")}\n`);
  return batches.join("");
}

/** Whether a reader refused a path because nothing is there. */
export function isNoSuchFile(error: unknown): boolean {
  return error instanceof Error && (error.cause as NodeJS.ErrnoException | undefined)?.code === "ENOENT";
}

/** The line of backticks that comes with text copied from Markdown. */
export function isFence(line: string): boolean {
  return /^\s*```\w*\s*$/.test(line);
}

/** `nextLine` is the number of the line that the next chunk begins in. */
async function* readText(file: string, { onProgress }: ReadOptions, nextLine: () => number): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let previous: Buffer = Buffer.alloc(0);
  const decode = (bytes: Buffer, stream: boolean): string => {
    if (bytes.includes(0)) throw refusal([{ file, ...NOT_TEXT }]);
    try {
      return decoder.decode(bytes, { stream });
    } catch (error) {
      throw refusal([{ file, line: nextLine() + soundLines(previous, bytes), ...NOT_UTF8 }], error);
    }
  };
  for await (const { bytes, done, total } of readBytes(file)) {
    yield decode(bytes, true);
    previous = bytes;
    onProgress?.(done, total);
  }
  // Throws if the file ends inside a character.
  decode(Buffer.alloc(0), false);
}

/** How many lines of a chunk end before its first bad byte. A character or a CRLF may have begun in `previous`. */
function soundLines(previous: Buffer, bytes: Buffer): number {
  const [begun = ""] = /\r$|[\xc0-\xff][\x80-\xbf]*$/.exec(previous.subarray(-4).toString("latin1")) ?? [];
  const lines = (begun + bytes.toString("latin1")).split(/\r\n?|\n/).slice(begun === "\r" ? 1 : 0);
  return Math.max(
    0,
    lines.findIndex((line) => !isUtf8(Buffer.from(line, "latin1"))),
  );
}

async function* readBytes(file: string): AsyncGenerator<{ bytes: Buffer; done: number; total: number }> {
  try {
    const total = file === "-" ? 0 : (await stat(file)).size;
    let done = 0;
    for await (const bytes of file === "-" ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES })) {
      done += bytes.length;
      yield { bytes, done, total };
    }
  } catch (error) {
    const known = UNREADABLE.get((error as NodeJS.ErrnoException).code);
    throw refusal([{ file, ...(known ?? { message: `The file cannot be read: ${messageOf(error)}` }) }], error);
  }
}

const NOT_TEXT = {
  message: "The file is not UTF-8 text: it is binary, holds NUL characters or has another encoding",
  fix: 'Save it as UTF-8; in a spreadsheet, choose "CSV UTF-8".',
};

const NOT_UTF8 = {
  ...NOT_TEXT,
  message: "The line is not UTF-8 text: the file has another encoding, such as Windows-1252",
};

const UNREADABLE = new Map<unknown, { message: string; fix: string }>([
  ["ENOENT", { message: "There is no such file", fix: "Check the path." }],
  ["EISDIR", { message: "This is a directory", fix: "Name a file in it." }],
  ["EACCES", { message: "You may not read this file", fix: "Check its permissions." }],
]);
