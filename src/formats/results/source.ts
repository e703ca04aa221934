import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { messageOf, RungsError } from "../../api/errors.js";
import { refusal } from "../faults.js";
import { unreadable } from "./refusals.js";

const CHUNK_BYTES = 64 * 1024;

export type Bytes = AsyncIterable<Buffer> | Iterable<Buffer>;

/** A file that can be read more than once. */
export interface Source {
  file: string;
  size: number;
  sha256: string;
  modified: number;
}

export async function openSource(file: string): Promise<Source> {
  try {
    const found = file === "-" ? null : await stat(file);
    if (found?.isDirectory()) throw refusal([{ file, message: "This is a directory", fix: "Name the files in it." }]);
    if (!found?.isFile()) {
      throw refusal([{ file, message: "Results cannot be read from a pipe or a device", fix: "Save them to a file." }]);
    }
    if (found.size === 0) throw unreadable({ file }, "The file is empty");
    const hash = createHash("sha256");
    for await (const bytes of createReadStream(file, { highWaterMark: 16 * CHUNK_BYTES })) hash.update(bytes);
    return { file, size: found.size, sha256: hash.digest("hex"), modified: found.mtimeMs };
  } catch (error) {
    throw explained(file, error);
  }
}

export async function* bytesOf({ file }: Source, onProgress?: (done: number) => void): AsyncGenerator<Buffer> {
  let done = 0;
  try {
    for await (const bytes of createReadStream(file, { highWaterMark: CHUNK_BYTES })) {
      done += bytes.length;
      yield bytes;
      onProgress?.(done);
    }
  } catch (error) {
    throw explained(file, error);
  }
}

/** The digest must be of the bytes that gave the trials. */
export async function checkUnchanged({ file, size, modified }: Source): Promise<void> {
  const now = await stat(file).catch(() => null);
  if (now?.size === size && now.mtimeMs === modified) return;
  throw refusal([{ file, message: "The file changed while it was read", fix: "Wait for the run to end." }]);
}

function explained(file: string, error: unknown): RungsError {
  if (error instanceof RungsError) return error;
  const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
  const message = missing ? "There is no such file" : `The file cannot be read: ${messageOf(error)}`;
  return refusal([{ file, message, fix: missing ? "Check the path." : "Check the path and its permissions." }], error);
}
