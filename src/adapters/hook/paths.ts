import { lstatSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, parse, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Json, JsonObject } from "../../api/common.js";
import { RungsError } from "../../api/errors.js";

const MAX_LINKS = 40;
const MAX_PATH_LENGTH = 4096;
const MAX_PATHS = 10_000;
const PATH_FIELD = /(^|_)(path|file|filename|dir|directory|folder)s?$|^(source|destination|src|dest|cwd)$/;
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.*)$/gm;
const GLOB_FIELDS = new Map([
  ["Glob", "pattern"],
  ["Grep", "glob"],
  ["glob", "pattern"],
  ["read_many_files", "include"],
]);

/** Follows each link as the system would, also one whose target a write has yet to create. */
export function followLinks(absolute: string, seen = new Map<string, boolean>()): string {
  const stepsOf = (path: string): string[] => path.slice(parse(path).root.length).split(sep).reverse();
  const steps = stepsOf(absolute);
  let reached = parse(absolute).root;
  let links = 0;
  for (let step = steps.pop(); step !== undefined; step = steps.pop()) {
    if (step === "..") reached = dirname(reached);
    if (step === ".." || step === "." || step === "") continue;
    reached += reached.endsWith(sep) ? step : sep + step;
    if (!seen.has(reached)) seen.set(reached, isLink(reached));
    if (!seen.get(reached)) continue;
    if (++links > MAX_LINKS) throw new RungsError("invalid_input", `${absolute} leads through a loop of links.`);
    const target = readlinkSync(reached);
    reached = parse(target).root || dirname(reached);
    steps.push(...stepsOf(target));
  }
  return reached;
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    // What the hook cannot look into, the tool cannot pass through either.
    return false;
  }
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** A tool may drop `link/..` before it opens a path, or leave that to the system, so a name can lead to two files. */
export function filesNamed(name: string, cwd: string): string[] {
  if (name.length > MAX_PATH_LENGTH) throw new RungsError("too_large", "A path is over 4,096 characters.");
  const path = name.startsWith("file:///") ? fileURLToPath(name) : name.replace(/^~(?=\/|$)/, homedir);
  const written = isAbsolute(path) ? path : cwd + sep + path;
  return [...new Set([...new Set([written, resolve(written)])].map((each) => followLinks(each)))];
}

/** The files that a tool other than a shell names. */
export function pathsOf(tool: string, input: JsonObject, cwd: string): string[] {
  const names = new Set([
    ...namesIn(input, false),
    ...(tool === "apply_patch" ? patchedFiles(input) : []),
    ...globRoots(tool, input),
  ]);
  if (names.size > MAX_PATHS) throw new RungsError("too_large", "The call names over 10,000 files.");
  return [...new Set([...names].flatMap((name) => filesNamed(name, cwd)))];
}

function namesIn(value: Json, isPath: boolean): string[] {
  // Some tools keep a whole text under `source` or `file`.
  if (typeof value === "string") return isPath && value !== "" && !/\n.|^(?!file:)\w+:\/\//s.test(value) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => namesIn(item, isPath));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([field, item]) => {
    const words = field.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase();
    return typeof item === "string" && item !== "" && words.endsWith("path")
      ? [item]
      : namesIn(item, PATH_FIELD.test(words));
  });
}

function patchedFiles(input: JsonObject): string[] {
  const texts = Object.values(input).flatMap((value) => (Array.isArray(value) ? value : [value]));
  return texts.flatMap((text) => [...String(text).matchAll(PATCHED_FILE)].map(([, name = ""]) => name.trim()));
}

/** What comes before a pattern's first wildcard, since that can lead out of the folder searched. */
function globRoots(tool: string, input: JsonObject): string[] {
  const field = GLOB_FIELDS.get(tool);
  const folder = input.path ?? input.dir_path;
  return [field === undefined ? [] : (input[field] ?? [])].flat().map((pattern) => {
    const steps = String(pattern).split("/");
    const wild = steps.findIndex((step) => /[*?[{]/.test(step));
    const root = wild === -1 ? String(pattern) : `${steps.slice(0, wild).join("/")}${wild === 0 ? "." : "/"}`;
    return typeof folder === "string" && folder !== "" && !/^[/~]/.test(root) ? `${folder}/${root}` : root;
  });
}
