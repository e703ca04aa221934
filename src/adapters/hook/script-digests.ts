import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { scriptsOf } from "../../policy/shell/scripts.js";
import { isFile } from "./files.js";
import { filesNamed } from "./paths.js";

/** A larger file is a compiled program, too slow to read for every call, and goes by its size and time of change. */
const MAX_READ_BYTES = 4 * 1024 * 1024;

/** What is in each file that a shell line runs. Null for one that is not there. */
export function scriptDigests(line: string, cwd: string): Record<string, string | null> {
  const files = scriptsOf(line).flatMap((name) => filesNamed(name, cwd));
  return Object.fromEntries(files.map((file) => [file, isFile(file) ? digestOfFile(file) : null]));
}

function digestOfFile(file: string): string {
  const { size, ctimeMs } = statSync(file);
  if (size > MAX_READ_BYTES) return `${size} bytes, changed at ${ctimeMs}`;
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}
