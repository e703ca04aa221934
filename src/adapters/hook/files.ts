import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import type { Json } from "../../api/common.js";
import { parseJson as parseJsonText } from "../../api/json.js";

const KEPT_MS = 30 * 24 * 3_600_000;

/** Where the hook keeps what it must remember between its processes. */
export function stateFolder(): string {
  const { XDG_STATE_HOME: given = "" } = process.env;
  return join(isAbsolute(given) ? given : join(homedir(), ".local/state"), "rungs");
}

/** False for a pipe or a device, whose reading might never end. */
export function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

export function isMissing(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === "ENOENT";
}

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

export function untouched(folder: string, ms: number): string[] {
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((path) => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < Date.now() - ms);
}

export function dropOldFiles(folder: string): void {
  for (const path of untouched(folder, KEPT_MS)) rmSync(path, { recursive: true, force: true });
}

export function readText(path: string): string | undefined {
  try {
    return isFile(path) ? readFileSync(path, "utf8") : undefined;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function parseJson(text: string): Json | undefined {
  return parseJsonText(text.replace(/^\ufeff/, "")) as Json | undefined;
}

export function readJson(path: string): Json | undefined {
  return parseJson(readText(path) ?? "");
}

/** By renaming, so that no reader sees half of it. */
export function writePrivately(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const partial = `${path}.${process.pid}.partial`;
  writeFileSync(partial, content, { mode: 0o600 });
  renameSync(partial, path);
}
